//! The `log` request.

use serde::Serialize;

use super::error::admit;
use super::{CheckReport, Error, ExplainReport};
use crate::lit::Tie;
use crate::text::Source;
use crate::{diagnose, lit};

/// The failures that a log records.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LogReport {
    /// Each run of FileCheck that failed, and each test that failed without one, in the log's order.
    /// There are none in a text that is no log.
    pub failures: Vec<LoggedFailure>,
}

/// One run of FileCheck, as far as a log shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LoggedFailure {
    /// lit's name for the test, or else the check file's path.
    pub name: String,
    /// The check file's path, as the log has it.
    pub check_file: String,
    /// FileCheck's flags or, where the log has no command, the prefixes that its messages name.
    pub flags: Vec<String>,
    /// The line of the RUN command that failed.
    pub run_line: Option<u32>,
    /// The given test if it is this failure's, or else the lines that the log quotes, with empty ones between.
    pub test: String,
    /// The lines of the input that the log shows, with empty ones between.
    pub input: String,
    /// The log's own verdicts, with spans of `test` and `input`. What it leaves out is skipped.
    pub check: CheckReport,
    /// How each directive that failed differs from the lines that the log shows.
    pub explain: ExplainReport,
}

/// Reads FileCheck's messages and input dumps, bare or inside lit's output. Nothing is matched again.
///
/// ```
/// let log = "t.ll:2:10: error: CHECK: expected string not found in input\n; CHECK: ret\n         ^\n";
/// let failure = &phiscope::api::log(log, None)?.failures[0];
/// assert_eq!((failure.check_file.as_str(), failure.check.directives[0].line), ("t.ll", 2));
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn log(log: &str, test: Option<&str>) -> Result<LogReport, Error> {
    let given = test.map(admit).transpose()?;
    let failures = lit::read_log(admit(log)?.given());
    // A failure that quotes nothing gets the test only if no other has a better claim.
    let ties: Vec<Tie> = failures.iter().map(|it| given.as_ref().map_or(Tie::None, |test| it.tie("", test))).collect();
    let least = ties.iter().copied().fold(Tie::Possible, Tie::max).min(Tie::Quoted);
    let logged = |(failure, tie): (lit::Failure, Tie)| {
        let quoted = Source::new(failure.test.text.as_str());
        let test = given.as_ref().filter(|_| tie >= least).unwrap_or(&quoted);
        let (outcome, texts) = (failure.outcome(test), (test.given().as_bytes(), failure.input.text.as_bytes()));
        let explanation = diagnose::explain_logged(texts.0, &failure, &outcome);
        let explain = ExplainReport::new(outcome.clone(), explanation, texts.0, texts.1);
        let check = CheckReport::new(outcome, texts.0, texts.1);
        let test = test.given().to_owned();
        let lit::Failure { name, test_path, flags, run_line, input, .. } = failure;
        LoggedFailure { name, check_file: test_path, flags, run_line, test, input: input.text, check, explain }
    };
    Ok(LogReport { failures: failures.into_iter().zip(ties).map(logged).collect() })
}
