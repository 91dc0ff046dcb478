//! Causes across the tests of a recording or of a log, and their repair.
//!
//! Each failed test is diagnosed alone, so that callers can share the work out. A [`Diagnosis`] keeps no text,
//! only [`symptom`]s: changes made general enough to span tests. [`causes`] gathers the tests by those.

mod causes;
mod repair;
mod run;
mod symptom;
#[cfg(test)]
mod tests;

pub use causes::{Cause, causes};
pub use repair::{TestRepair, Wanted, repair};
pub use run::{Patch, Run};
pub use symptom::Key;
use symptom::Symptom;

use crate::diagnose::{self, Explanation};
use crate::filecheck::{self, Options, Verdict};
use crate::lit::{Failure, FailureKind, RecordedCall, RecordedTest, without_repeats};
use crate::text::Source;

const DAMAGED: &str = "its texts in the recording are damaged, or too large";

/// Why one test fails. It has no symptom if the test passed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnosis {
    symptoms: Vec<Symptom>,
    /// Of the test: the first directive that is at odds with an output, or else the RUN line that failed.
    pub line: Option<u32>,
}

impl Diagnosis {
    /// `explanation` is the failure's own, for `test`.
    pub fn of_logged(failure: &Failure, test: &[u8], explanation: &Explanation) -> Diagnosis {
        let mut diagnosis = Diagnosis::default();
        if failure.kind == FailureKind::Mismatch {
            diagnosis.add(explanation, test, failure.input.text.as_bytes());
            diagnosis.line = first_line(explanation, test);
        }
        if diagnosis.symptoms.is_empty() {
            diagnosis.symptoms.push(Symptom::apart(failure.kind, &failure.message));
        }
        Diagnosis { line: diagnosis.line.or(failure.run_line), ..diagnosis }
    }

    pub fn of_recorded(test: &RecordedTest) -> Diagnosis {
        let Some(failure) = test.failure() else { return Diagnosis::default() };
        let mut diagnosis = Diagnosis::default();
        if failure.kind == FailureKind::Mismatch {
            let text = test.text.as_ref().and_then(|text| text.unpack());
            for call in test.calls.iter().filter(|call| !call.negated) {
                if diagnosis.add_call(call, text.as_deref()).is_none() {
                    diagnosis.symptoms.push(Symptom::apart(FailureKind::Unknown, DAMAGED));
                }
            }
        }
        if !diagnosis.symptoms.is_empty() {
            diagnosis.symptoms.extend(test.stopped.then(|| Symptom::apart(FailureKind::ToolError, "a later RUN line")));
            return Diagnosis { line: diagnosis.line.or(failure.run_line), ..diagnosis };
        }
        // A call inside `sh -c`, or another program's, is known only from the log.
        Diagnosis::of_quoted(&failure)
    }

    /// From the lines of the test that the log quotes.
    pub fn of_quoted(failure: &Failure) -> Diagnosis {
        let (quoted, source) = (failure.test.text.as_bytes(), Source::new(&*failure.test.text));
        Diagnosis::of_logged(failure, quoted, &diagnose::explain_logged(quoted, failure, &failure.outcome(&source)))
    }

    /// `None` if a text cannot be had.
    fn add_call(&mut self, call: &RecordedCall, test: Option<&[u8]>) -> Option<()> {
        let other = call.check_file.as_ref().map(|text| text.unpack());
        let (checks, input) = (other.as_ref().map_or(test, Option::as_deref)?, call.input.unpack()?);
        let Ok(options) = Options::parse(&call.flags) else { return Some(()) };
        let outcome = filecheck::check(checks, &input, &options);
        if outcome.verdict == Verdict::Fail {
            let explanation = diagnose::explain(checks, &input, &options, &outcome);
            self.add(&explanation, checks, &input);
            self.line = self.line.or_else(|| first_line(&explanation, checks).filter(|_| other.is_none()));
        }
        Some(())
    }

    fn add(&mut self, explanation: &Explanation, checks: &[u8], input: &[u8]) {
        self.symptoms.extend(explanation.mismatches.iter().flat_map(|mismatch| Symptom::of(mismatch, checks, input)));
        self.symptoms = without_repeats(std::mem::take(&mut self.symptoms));
    }
}

fn first_line(explanation: &Explanation, checks: &[u8]) -> Option<u32> {
    let first = explanation.mismatches.iter().find_map(|mismatch| mismatch.expected)?;
    Some(memchr::memchr_iter(b'\n', &checks[..first.start as usize]).count() as u32 + 1)
}
