//! The `log` request.

use serde::Serialize;

use super::error::admit;
use super::recording::causes;
use super::{Cause, CheckReport, Error, ExplainReport};
use crate::filecheck::Outcome;
use crate::lit::{Failure, FailureKind, GivenTest};
use crate::text::{MAX_BYTES, Source};
use crate::triage::Diagnosis;
use crate::{diagnose, lit};

/// How many bytes the copies of a given test may take in one report. The first copy is always made.
const MAX_COPIED_BYTES: usize = 16 << 20;

/// The failures that a log records.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LogReport {
    /// Each run of FileCheck that failed, and each test that failed without one, in the log's order.
    /// There are none in a text that is no log.
    pub failures: Vec<LoggedFailure>,
    /// The causes across them, as far as the log shows, in the order of [`TriageReport::causes`](super::TriageReport::causes).
    pub causes: Vec<Cause>,
}

/// One run of FileCheck, as far as a log shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LoggedFailure {
    /// The harness's name for the test, or else the check file's path.
    pub name: String,
    /// What went wrong.
    pub kind: FailureKind,
    /// The log's own line that says most about why. It may be empty.
    pub message: String,
    /// The start of what a command printed that crashed or failed.
    pub output: Vec<String>,
    /// The check file's path, as the log has it.
    pub check_file: String,
    /// FileCheck's flags or, where the log has no command, the prefixes that its messages name.
    pub flags: Vec<String>,
    /// The line of the RUN command that failed.
    pub run_line: Option<u32>,
    /// Which version of this failure's test was given. `None` if it is another test, or there is none.
    pub test_version: Option<TestVersion>,
    /// The given test if it is the version that ran, or else the lines that the log quotes, with empty ones
    /// between. Once its copies take 16 MiB, later failures have only its lines around their errors.
    pub test: String,
    /// The lines of the input that the log shows, with empty ones between.
    pub input: String,
    /// The log's own verdicts, with spans of `test` and `input`. What it leaves out is skipped.
    pub check: CheckReport,
    /// How each directive that failed differs from the lines that the log shows.
    pub explain: ExplainReport,
}

/// How a given test stands to a failure of that test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TestVersion {
    /// It has each line that the log quotes, where the log quotes it.
    Same,
    /// It has changed since it ran.
    Other,
}

/// Reads FileCheck's messages and input dumps, bare or inside a harness's output. Every verdict is the log's own.
///
/// ```
/// let log = "t.ll:2:10: error: CHECK: expected string not found in input\n; CHECK: ret\n         ^\n";
/// let failure = &phiscope::api::log(log, None)?.failures[0];
/// assert_eq!((failure.check_file.as_str(), failure.check.directives[0].line), ("t.ll", 2));
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn log(log: &str, test: Option<&str>) -> Result<LogReport, Error> {
    log_with_test(log, "", test.unwrap_or_default())
}

/// As [`log`], for a test whose path is known. That tells its failures from others where the log quotes no line.
pub fn log_with_test(log: &str, path: &str, test: &str) -> Result<LogReport, Error> {
    if lit::is_recording(log.as_bytes()) {
        return Err(Error::new("this is a recording, and no log; `phiscope triage` reads it"));
    }
    let source = admit(test)?;
    // A log may hold a diff or a tool's binary output, so it is taken for those only if it names no failure.
    let failures = if log.len() <= MAX_BYTES { lit::read_log(log) } else { Vec::new() };
    if failures.is_empty() {
        admit(log)?;
    }
    let mut given = [GivenTest::new(path, &source)];
    let mut joined = lit::join_tests(&failures, &given);
    if !path.is_empty() && joined.iter().all(Option::is_none) {
        // The test may have been saved under another name.
        given[0].name = "";
        joined = lit::join_tests(&failures, &given);
    }
    let mut copied = 0;
    let logged = |(failure, joined): (Failure, Option<(usize, lit::Tie)>)| {
        let version =
            joined.map(|(_, tie)| if tie.is_other_version() { TestVersion::Other } else { TestVersion::Same });
        let is_near_only = version == Some(TestVersion::Same) && copied >= MAX_COPIED_BYTES;
        let (text, outcome) = if is_near_only {
            failure.outcome_near_errors(&given[0])
        } else if version == Some(TestVersion::Same) {
            copied += test.len();
            (test.to_owned(), failure.outcome_in(&given[0]))
        } else {
            (failure.test.text.clone(), failure.outcome(&Source::new(&*failure.test.text)))
        };
        let explain = if is_near_only { diagnose::explain_logged_errors } else { diagnose::explain_logged };
        let explanation = explain(text.as_bytes(), &failure, &outcome);
        let diagnosis = Diagnosis::of_logged(&failure, text.as_bytes(), &explanation);
        (LoggedFailure::new(failure, version, text, outcome, explanation), diagnosis)
    };
    let (failures, diagnoses): (_, Vec<_>) = failures.into_iter().zip(joined).map(logged).unzip();
    Ok(LogReport { failures, causes: causes(&diagnoses) })
}

impl LoggedFailure {
    fn new(
        failure: Failure,
        test_version: Option<TestVersion>,
        test: String,
        outcome: Outcome,
        explanation: diagnose::Explanation,
    ) -> LoggedFailure {
        let Failure { name, kind, message, output, test_path: check_file, flags, run_line, input, .. } = failure;
        let input = input.text;
        let explain = ExplainReport::new(outcome.clone(), explanation, test.as_bytes(), input.as_bytes());
        let check = CheckReport::new(outcome, test.as_bytes(), input.as_bytes());
        LoggedFailure {
            name,
            kind,
            message,
            output,
            check_file,
            flags,
            run_line,
            test_version,
            test,
            input,
            check,
            explain,
        }
    }
}
