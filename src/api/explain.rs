//! The `explain` request.

use serde::Serialize;

use super::Span;
use super::check::{CheckError, CheckReport, errors};
use super::location::{Locator, Note, TextRole};
use crate::diagnose::MismatchKind;
use crate::filecheck::{self, Options, Verdict};
use crate::{diagnose, text};

/// Why a test fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ExplainReport {
    /// FileCheck's answer, as [`check`](super::check) gives it.
    pub verdict: Verdict,
    /// The mismatches by cause, the most telling group first. Each mismatch is in one at least.
    pub groups: Vec<MismatchGroup>,
    /// In the test's order. A directive that fails only because an earlier one did has none.
    pub mismatches: Vec<Mismatch>,
    /// False where a limit cut the list short: from some directive on, it has only FileCheck's own errors.
    pub complete: bool,
    /// FileCheck's own errors, as [`check`](super::check) gives them.
    pub errors: Vec<CheckError>,
}

/// Mismatches that have one cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct MismatchGroup {
    /// In words for the user; backticks mark code.
    pub title: String,
    /// Indexes into [`ExplainReport::mismatches`].
    pub mismatches: Vec<usize>,
}

/// One way in which a directive is at odds with the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Mismatch {
    /// The directive's line in the test; 0 for an `--implicit-check-not`.
    pub line: u32,
    /// How they are at odds.
    pub kind: MismatchKind,
    /// Of the test: the pattern.
    pub expected: Option<Span>,
    /// Of the input: the lines that were found instead.
    pub found: Option<Span>,
    /// Of the input: the line where it is, or before which it belongs.
    pub near: Span,
    /// Of the test: the tokens that differ.
    pub expected_marks: Vec<Span>,
    /// Of the input: the tokens that differ.
    pub found_marks: Vec<Span>,
    /// What else bears on it, such as where a variable was captured.
    pub causes: Vec<Note>,
}

impl From<CheckReport> for ExplainReport {
    /// Keeps the verdict and the errors, and explains nothing.
    fn from(report: CheckReport) -> ExplainReport {
        ExplainReport {
            verdict: report.verdict,
            groups: Vec::new(),
            mismatches: Vec::new(),
            complete: true,
            errors: report.errors,
        }
    }
}

/// Takes what [`check`](super::check) takes, and finds every mismatch where FileCheck stops at the first.
///
/// ```
/// let test = b"CHECK: entry:\nCHECK-NEXT: load i32, i32* %p\nCHECK-NEXT: store i8 0, i8* %q";
/// let report = phiscope::api::explain(test, b"entry:\n  load i32, ptr %p\n  store i8 0, ptr %q\n", &[]);
/// assert_eq!(report.groups[0].title, "Typed pointers became `ptr` in 2 places");
/// ```
pub fn explain(test: &[u8], input: &[u8], flags: &[String]) -> ExplainReport {
    let options = match Options::parse(flags) {
        Ok(options) => options,
        Err(error) => return CheckReport::refusal(Verdict::Fail, error.message).into(),
    };
    let outcome = filecheck::check(test, input, &options);
    if text::foreign_pair(test, input).is_some() {
        return CheckReport::new(outcome, test, input).into();
    }
    let explanation = diagnose::explain(test, input, &options, &outcome);
    ExplainReport::new(outcome, explanation, test, input)
}

impl ExplainReport {
    pub(super) fn new(
        outcome: filecheck::Outcome,
        explanation: diagnose::Explanation,
        test: &[u8],
        input: &[u8],
    ) -> ExplainReport {
        let locator = Locator::new(test, input);
        let in_test = |span: text::Span| locator.span(TextRole::Test, span);
        let in_input = |span: text::Span| locator.span(TextRole::Input, span);
        let mismatches = explanation.mismatches.into_iter().map(|mismatch| Mismatch {
            line: mismatch.directive.map_or(0, |index| in_test(outcome.directives[index].head).line),
            kind: mismatch.kind,
            expected: mismatch.expected.map(in_test),
            found: mismatch.found.map(in_input),
            near: in_input(mismatch.near),
            expected_marks: mismatch.expected_marks.into_iter().map(in_test).collect(),
            found_marks: mismatch.found_marks.into_iter().map(in_input).collect(),
            causes: locator.notes(mismatch.causes),
        });
        let groups = explanation
            .groups
            .into_iter()
            .map(|group| MismatchGroup { title: group.title, mismatches: group.mismatches });
        ExplainReport {
            verdict: outcome.verdict,
            groups: groups.collect(),
            mismatches: mismatches.collect(),
            complete: explanation.cut_short_at.is_none(),
            errors: errors(outcome.diagnostics, &locator),
        }
    }
}
