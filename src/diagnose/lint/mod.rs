//! Warnings for tests that pass for the wrong reason. `docs/warnings.md` lists the rules.
//!
//! A warning that cries wolf is worse than none, so each rule stays silent where it is unsure.
//! No rule matches or compiles a regex: this runs on every keystroke, in time linear in the text.
//!
//! A rule is one file, with its reason and its fix, and a row of the table below.

mod captures;
mod code;
mod openings;
mod test;

mod escaped_letter;
mod missing_colon;
mod misspelled_directive;
mod phi_predecessors;
mod prefix_without_directives;
mod stale_preds;
mod unknown_target;
mod untied_branch_targets;
mod unused_prefix;
mod variable_crosses_label;

pub use prefix_without_directives::GENERATED_MARK;

use crate::filecheck::Prefixes;
use crate::test_file::TestFile;
use crate::text::{Code, Diagnostic};
use test::Test;

/// How much of a test a rule must see. A listing leaves most lines out, so nothing follows from what it lacks.
#[derive(PartialEq)]
enum Needs {
    Lines,
    Whole,
}

type Check = fn(&Test, &mut Findings);

macro_rules! rules {
    ($($rule:ident $name:literal $module:ident $needs:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule { $($rule),* }

        const RULES: &[(&str, Check, Needs)] = &[$(($name, $module::check, Needs::$needs)),*];
    };
}

rules! {
    MissingColon "missing-colon" missing_colon Lines,
    MisspelledDirective "misspelled-directive" misspelled_directive Lines,
    EscapedLetter "escaped-letter" escaped_letter Lines,
    PrefixWithoutDirectives "prefix-without-directives" prefix_without_directives Whole,
    UnusedPrefix "unused-prefix" unused_prefix Whole,
    VariableCrossesLabel "variable-crosses-label" variable_crosses_label Whole,
    UntiedBranchTargets "untied-branch-targets" untied_branch_targets Whole,
    UnknownTarget "unknown-target" unknown_target Whole,
    StalePreds "stale-preds" stale_preds Whole,
    PhiPredecessors "phi-predecessors" phi_predecessors Whole,
}

impl From<Rule> for Code {
    fn from(rule: Rule) -> Code {
        Code::Lint(RULES[rule as usize].0)
    }
}

type Findings = Vec<Diagnostic>;

/// The findings in the text's order. `prefixes` stand in for those of the RUN lines.
pub fn lint(file: &TestFile, prefixes: Option<&[String]>) -> Vec<Diagnostic> {
    let given = prefixes.map(|prefixes| file.directives_instead(&Prefixes::checking(prefixes.to_vec())));
    let test = Test::new(file, given.as_deref());
    let mut findings = Findings::default();
    for (_, check, _) in RULES.iter().filter(|(.., needs)| *needs == Needs::Lines || !file.source.is_listing()) {
        check(&test, &mut findings);
    }
    findings.sort_by_key(|finding| finding.span().start);
    findings
}

#[cfg(test)]
mod tests;
