//! Warnings for tests that pass for the wrong reason. `docs/warnings.md` lists the rules.
//!
//! A warning that cries wolf is worse than none, so each rule stays silent where it is unsure.
//! No rule matches or compiles a regex: this runs on every keystroke, in time linear in the text.

mod escapes;
mod graphs;
mod openings;
mod prefixes;
mod spelling;
mod test;
mod variables;

use crate::filecheck::Prefixes;
use crate::test_file::TestFile;
use crate::text::{Code, Diagnostic};
use test::Test;

pub use crate::text::{Diagnostic as Finding, Fix};

/// Declares [`Rule`] from each rule's variant and name.
macro_rules! rules {
    ($($rule:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule { $($rule),* }

        impl From<Rule> for Code {
            fn from(rule: Rule) -> Code {
                Code::Lint(match rule { $(Rule::$rule => $name),* })
            }
        }
    };
}

rules! {
    MissingColon "missing-colon",
    MisspelledDirective "misspelled-directive",
    EscapedLetter "escaped-letter",
    PrefixWithoutDirectives "prefix-without-directives",
    UnusedPrefix "unused-prefix",
    VariableCrossesLabel "variable-crosses-label",
    UntiedBranchTargets "untied-branch-targets",
    UnknownTarget "unknown-target",
    StalePreds "stale-preds",
    PhiPredecessors "phi-predecessors",
}

/// The findings in the text's order. `prefixes` stand in for those of the RUN lines.
pub fn lint(file: &TestFile, prefixes: Option<&[String]>) -> Vec<Diagnostic> {
    let given = prefixes.map(|prefixes| file.directives_instead(&Prefixes::checking(prefixes.to_vec())));
    let test = Test::new(file, given.as_deref());
    let mut findings = Vec::new();
    let strangers = spelling::check(&test, &mut findings);
    escapes::check(&test, &mut findings);
    // The other rules reason from what is absent, and a listing leaves most lines out.
    if !file.source.is_listing() {
        prefixes::check(&test, &strangers, &mut findings);
        variables::check(&test, file.module(), &mut findings);
        graphs::check(&test, file.module(), &mut findings);
    }
    findings.sort_by_key(|finding| finding.span().start);
    findings
}

#[cfg(test)]
mod tests;
