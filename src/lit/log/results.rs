//! The failed tests of the JSON that `lit -o` writes.

use serde::Deserialize;

use super::harness::failed_result;
use super::reason::FailureKind;

/// A test as a report gives it, with its output apart from every other's.
pub struct FailedTest {
    pub name: String,
    pub result: FailureKind,
    pub output: String,
}

#[derive(Deserialize)]
struct Results {
    tests: Vec<TestResult>,
}

#[derive(Deserialize)]
struct TestResult {
    code: String,
    name: String,
    output: Option<String>,
}

/// `None` if the text is no such report.
pub fn failed_tests(text: &str) -> Option<Vec<FailedTest>> {
    let results: Results = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let failed = |TestResult { code, name, output }| {
        Some(FailedTest { name, result: failed_result(&code)?, output: output.unwrap_or_default() })
    };
    Some(results.tests.into_iter().filter_map(failed).collect())
}
