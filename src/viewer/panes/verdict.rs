//! The verdict in the header.

use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, LoggedRun, Matching, Verdicts};
use crate::filecheck::{self, Status};
use crate::lit::{ExpectedFailure, FailureKind};
use crate::text::counted;
use crate::viewer::work::OpenWork;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// FileCheck's: `pass`, `fail` or `error`.
    pub name: String,
    pub standing: Standing,
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    /// It is what the test wants: under `not` or `XFAIL`, a failure is.
    Wanted,
    Unwanted,
    /// The real test may fare otherwise.
    Doubtful,
}

impl Verdict {
    pub fn new(analysis: &Analysis, work: &OpenWork) -> Option<Verdict> {
        let Some(matching) = analysis.matching() else {
            let is_matched = matches!(analysis.verdicts, Verdicts::Matcher) && analysis.output.exists();
            let bad_flags =
                || Verdict { name: "error".into(), standing: Standing::Unwanted, label: "Bad flags".into() };
            return (is_matched && analysis.check.options.is_err()).then(bad_flags);
        };
        let (mut standing, mut label) = match analysis.logged() {
            Some(logged) => (Standing::Unwanted, logged_label(logged, matching)),
            None => judge(analysis, matching),
        };
        if work.is_stale(work.calls().chosen) {
            (standing, label) = (Standing::Doubtful, format!("{label}, on a stale output"));
        }
        let name = match matching.outcome.verdict {
            filecheck::Verdict::Pass => "pass",
            filecheck::Verdict::Fail => "fail",
            filecheck::Verdict::Error => "error",
        };
        Some(Verdict { name: name.into(), standing, label })
    }
}

fn judge(analysis: &Analysis, matching: &Matching) -> (Standing, String) {
    use Standing::*;
    use filecheck::Verdict::*;
    let (verdict, is_negated) = (matching.outcome.verdict, analysis.check.is_negated());
    let plain = match (verdict, is_negated) {
        (Pass, false) => "Passes".to_owned(),
        (Pass, true) => "Passes, but is expected to fail".to_owned(),
        (Fail, false) => format!("Fails: {}", errors(matching)),
        (Fail, true) => "Fails, as expected".to_owned(),
        (Error, false) => "Cannot be checked".to_owned(),
        (Error, true) => "Is refused, as expected".to_owned(),
    };
    let succeeds = (verdict == Pass) != is_negated;
    let has_unknowns = analysis.check.options.as_ref().is_ok_and(|options| !options.unknown_variables.is_empty());
    // One failing call is enough for `XFAIL`, so a pass is unexpected only where there is no other.
    let is_only_call = analysis.test.script().calls.len() <= 1;
    match analysis.expected_failure() {
        Some(ExpectedFailure::Always) if !succeeds => (Wanted, format!("{plain}, as XFAIL expects")),
        Some(ExpectedFailure::If(_)) if !succeeds => (Doubtful, format!("{plain}, which XFAIL may expect")),
        Some(ExpectedFailure::Always) if is_only_call => (Unwanted, format!("{plain}, but is marked XFAIL")),
        _ if verdict == Pass && has_unknowns => (Doubtful, format!("{plain}, with a value unknown")),
        _ => (if succeeds { Wanted } else { Unwanted }, plain),
    }
}

fn errors(matching: &Matching) -> String {
    let failed = matching.outcome.directives.iter().filter(|directive| directive.status == Status::Failed).count();
    counted(failed.max(matching.outcome.diagnostics.len()), "error")
}

fn logged_label(logged: &LoggedRun, matching: &Matching) -> String {
    match logged.failure.kind {
        FailureKind::Crash => "Failed: a crash in the log".into(),
        FailureKind::Timeout => "Failed: a time-out in the log".into(),
        FailureKind::UnexpectedPass => "Failed: an unexpected pass in the log".into(),
        FailureKind::Unresolved => "Failed: lit could not run it".into(),
        FailureKind::Unknown => "Failed: the log does not say why".into(),
        _ => format!("Failed: {} in the log", errors(matching)),
    }
}
