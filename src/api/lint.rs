//! The `lint` request.

use serde::Serialize;

use super::error::{admit_test, within_limits};
use super::{Error, Span, Suite};
use crate::{diagnose, text};

/// What is suspect in a test.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LintReport {
    /// In the text's order.
    pub findings: Vec<Finding>,
}

/// One reason for which a test may pass without checking what it seems to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Finding {
    /// The name that the text was given.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The byte of that line at which `span` starts, counted from 1.
    pub column: u32,
    /// What is at fault.
    pub span: Span,
    /// The rule's name, such as `missing-colon`.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// In words for the user; backticks mark code.
    pub message: String,
    /// The remedy, where it is mechanical.
    pub fix: Option<Fix>,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Most likely a mistake.
    Warning,
    /// A weakness that many good tests have.
    Note,
}

/// A change that removes a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Fix {
    /// What it does, as a button would say it.
    pub title: String,
    /// In order, and apart from each other.
    pub edits: Vec<Edit>,
    /// Whether it wakes or tightens a check, so that a test that passed may then fail.
    pub may_fail_test: bool,
}

/// One replacement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Edit {
    /// What goes; it may be empty.
    pub span: Span,
    /// What takes its place.
    pub text: String,
}

/// Finds what makes a test check less than it seems to.
/// With no `prefixes`, they come from the RUN lines, and are `CHECK` where there are none; a `file` in a folder
/// named `Inputs` is then no test, and has no findings. After 10,000, a last one with the rule `limit` ends the list.
///
/// ```
/// let report = phiscope::api::lint("; CHECK: ret\n; CHECK-NOT udiv", "a.ll", &[])?;
/// assert_eq!((report.findings[0].line, report.findings[0].rule.as_str()), (2, "missing-colon"));
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn lint(text: &str, file: &str, prefixes: &[String]) -> Result<LintReport, Error> {
    lint_in(&Suite::default(), text, file, prefixes)
}

/// As [`lint`], with the flags that the test's suite adds to its calls.
pub fn lint_in(suite: &Suite, text: &str, file: &str, prefixes: &[String]) -> Result<LintReport, Error> {
    let test = admit_test(file, text)?.in_suite(suite.read.clone());
    let (source, script) = (&test.source, test.script());
    if let Some(limit) = script.problems.last().filter(|_| script.is_past_limit) {
        return Err(Error::new(&limit.message));
    }
    within_limits(test.code())?;
    let found = diagnose::lint(&test, Some(prefixes).filter(|it| !it.is_empty()));
    let located = |span: text::Span| Span::on_line(source.line_at(span.start).number, span);
    let edit = |text::Edit { span, text }| Edit { span: located(span), text };
    let finding = |found: text::Diagnostic| {
        let line = source.line_at(found.span().start);
        Finding {
            file: file.into(),
            line: line.number,
            column: found.span().start.saturating_sub(line.span.start) + 1,
            span: located(found.span()),
            rule: found.code.rule().unwrap_or("limit").into(),
            severity: if found.severity == text::Severity::Note { Severity::Note } else { Severity::Warning },
            message: found.message,
            fix: found.fix.map(|fix| Fix {
                title: fix.title,
                edits: fix.edits.into_iter().map(edit).collect(),
                may_fail_test: diagnose::may_fail_test(found.code),
            }),
        }
    };
    Ok(LintReport { findings: found.into_iter().map(finding).collect() })
}

/// The names that findings have as their `rule`.
pub fn lint_rules() -> Vec<&'static str> {
    diagnose::rule_names()
}

/// Whether a file has anything for lit, or for rustc's harness, to run.
pub fn is_test(bytes: &[u8]) -> bool {
    crate::tree::has_commands(bytes)
}
