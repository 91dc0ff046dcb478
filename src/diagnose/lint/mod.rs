//! Warnings for tests that pass for the wrong reason. `docs/warnings.md` lists the rules.
//!
//! A warning that cries wolf is worse than none, so each rule stays silent where it is unsure.
//! No rule matches or compiles a regex: this runs on every keystroke, in time linear in the text.
//!
//! A rule is one file, with its reason and its fix, and its two lines here.

mod captures;
mod code;
mod meant_prefix;
mod openings;
mod test;

mod captured_again;
mod escaped_letter;
mod filecheck_after_or;
mod missing_colon;
mod misspelled_directive;
mod phi_predecessors;
mod prefix_without_directives;
mod stale_preds;
mod unchecked_function;
mod unknown_target;
mod untied_branch_targets;
mod unused_prefix;
mod variable_crosses_label;

pub use test::generator;

use crate::filecheck::Prefixes;
use crate::lit::Call;
use crate::test_file::TestFile;
use crate::text::{Code, Diagnostic, Severity, SharedSort, Source};
use test::Test;

/// How many findings of one text are given.
const MAX_FINDINGS: usize = 10_000;
/// A finding that would take more edits has no fix.
const MAX_EDITS: usize = 1000;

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
    FileCheckAfterOr "filecheck-after-or" filecheck_after_or Lines,
    PrefixWithoutDirectives "prefix-without-directives" prefix_without_directives Whole,
    UnusedPrefix "unused-prefix" unused_prefix Whole,
    UncheckedFunction "unchecked-function" unchecked_function Whole,
    CapturedAgain "captured-again" captured_again Whole,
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

pub fn rule_names() -> Vec<&'static str> {
    RULES.iter().map(|rule| rule.0).collect()
}

/// Whether a finding's fix changes what FileCheck looks for. Those of two rules cannot.
pub fn may_fail_test(code: Code) -> bool {
    ![Rule::StalePreds, Rule::PrefixWithoutDirectives].map(Code::from).contains(&code)
}

/// Whether the line before a finding has `phiscope: allow(RULE)`, or its rule among several.
fn is_silenced(source: &Source, finding: &Diagnostic) -> bool {
    let before =
        source.line_index(finding.span().start).checked_sub(1).map_or("", |at| source.slice(source.lines()[at].span));
    let rules = before.split_once("phiscope: allow(").and_then(|(_, rest)| rest.split(')').next());
    rules.is_some_and(|rules| rules.split(',').any(|rule| Some(rule.trim()) == finding.code.rule()))
}

/// One rule's findings, up to the first that is past the limit.
#[derive(Default)]
struct Findings(Vec<Diagnostic>);

impl Findings {
    fn push(&mut self, finding: Diagnostic) {
        self.extend([finding]);
    }

    fn extend(&mut self, findings: impl IntoIterator<Item = Diagnostic>) {
        self.0.extend(findings.into_iter().take(MAX_FINDINGS + 1 - self.0.len()));
    }
}

/// The findings in the text's order. `prefixes` stand in for those of the RUN lines.
/// Past the limit, a last finding with [`Code::Limit`] says where the list stops.
pub fn lint(file: &TestFile, prefixes: Option<&[String]>) -> Vec<Diagnostic> {
    // lit runs nothing in such a folder. Its files are read by tests elsewhere, with prefixes that they alone know.
    if prefixes.is_none() && file.name.rsplit(['/', '\\']).skip(1).any(|folder| folder == "Inputs") {
        return Vec::new();
    }
    let given = prefixes.map(|prefixes| {
        let own = file.script().calls.first().map(Call::all_prefixes).unwrap_or_default();
        file.directives_instead(&Prefixes { check: prefixes.to_vec(), ..own })
    });
    let test = Test::new(file, given.as_deref());
    let mut all = Vec::new();
    for (_, check, _) in RULES.iter().filter(|(.., needs)| *needs == Needs::Lines || !file.source.is_listing()) {
        let mut findings = Findings::default();
        check(&test, &mut findings);
        all.append(&mut findings.0);
    }
    all.retain(|finding| !is_silenced(&file.source, finding));
    all.sort_stably_by(|finding| finding.span().start);
    if let Some(span) = all.get(MAX_FINDINGS).map(Diagnostic::span) {
        let message = format!("there are more findings than the limit of {MAX_FINDINGS}, and the list stops here");
        all.truncate(MAX_FINDINGS);
        all.push(Diagnostic { severity: Severity::Warning, ..Diagnostic::new(Code::Limit, span, message) });
    }
    all
}

#[cfg(test)]
mod tests;
