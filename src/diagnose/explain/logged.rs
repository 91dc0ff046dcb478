//! Gives a logged failure the explanation that its whole input would get, as far as the dump shows enough.
//!
//! A dump that shows all the input is explained as that input is. Otherwise each error is explained in its
//! [`Window`] or, where that does not show enough, told from FileCheck's own messages.

use super::recorded::add_hint;
use super::window::Window;
use super::{Explanation, explain, explain_recorded, groups};
use crate::filecheck::{self, Checked, Diagnostic, Options, Outcome, Place, Status, Verdict, without_suffix};
use crate::lit::{Failure, is_pattern_error, without_repeats};
use crate::text::SharedSort;

/// Each window copies the texts up to its end. Later errors are told from FileCheck's messages.
const MAX_WINDOWS: usize = 256;
/// A whole test is matched again only if it is within this many bytes of so many times its input. The work
/// then grows with the log, and not with the number of failures times the size of the test.
const FREE_TEST_BYTES: usize = 32 << 10;
const TEST_BYTES_PER_INPUT_BYTE: usize = 16;

/// `outcome` is the failure's own for `test`, which may be its excerpt.
pub fn explain_logged(test: &[u8], failure: &Failure, outcome: &Outcome) -> Explanation {
    explain_whole(test, failure, outcome).unwrap_or_else(|| explain_logged_errors(test, failure, outcome))
}

/// The same for FileCheck's own errors alone. `test` needs only the lines around those.
pub fn explain_logged_errors(test: &[u8], failure: &Failure, outcome: &Outcome) -> Explanation {
    if outcome.verdict != Verdict::Fail {
        return Explanation::default();
    }
    let recorded = explain_recorded(test, failure.input.text.as_bytes(), outcome);
    if is_excerpt(test, failure) {
        return with_hints(recorded, outcome);
    }
    let (mut mismatches, mut aligned) = (recorded.mismatches, recorded.aligned);
    for (failed, error) in errors(outcome).filter(|(_, error)| !is_pattern_error(&error.message)).take(MAX_WINDOWS) {
        if let Some((own, place)) = Window::of(test, failure, outcome, failed).and_then(|it| it.explain(error)) {
            mismatches.retain(|mismatch| mismatch.directive != Some(failed));
            mismatches.extend(own);
            aligned.retain(|(index, _)| *index != failed);
            aligned.extend(place.map(|place| (failed, place)));
        }
    }
    aligned.sort_stably_by(|(index, _)| *index);
    with_hints(groups::gather(mismatches, aligned), outcome)
}

fn is_excerpt(test: &[u8], failure: &Failure) -> bool {
    test == failure.test.text.as_bytes()
}

/// Each error of a directive, with that directive's index.
fn errors(outcome: &Outcome) -> impl Iterator<Item = (usize, &Diagnostic)> {
    outcome.diagnostics.iter().filter_map(|error| {
        let Place::Test(span) = error.place else { return None };
        let index =
            outcome.directives.raw.partition_point(|checked| checked.head.start <= span.start).checked_sub(1)?;
        (outcome.directives[index].status == Status::Failed).then_some((index, error))
    })
}

fn with_hints(mut explanation: Explanation, outcome: &Outcome) -> Explanation {
    for (failed, error) in errors(outcome) {
        let at = explanation.mismatches.partition_point(|it| it.directive.is_some_and(|index| index < failed));
        let own = explanation.mismatches.get_mut(at).filter(|mismatch| mismatch.directive == Some(failed));
        own.into_iter().for_each(|mismatch| add_hint(mismatch, error));
    }
    explanation
}

/// The logged flags, with the prefixes of `directives`: a log without its command names only those that failed.
pub fn options(test: &[u8], failure: &Failure, directives: &[Checked]) -> Options {
    let prefix = |checked: &Checked| {
        let head = String::from_utf8_lossy(&test[checked.head.range()]);
        without_suffix(head.split([':', '{']).next().unwrap_or_default()).to_owned()
    };
    let mut options = Options::parse(&failure.flags).unwrap_or_default();
    options.check_prefixes = without_repeats(directives.iter().map(prefix).collect());
    options
}

/// A suite may give flags that the log does not show, so matching again must give the log's errors, and no others.
fn explain_whole(test: &[u8], failure: &Failure, logged: &Outcome) -> Option<Explanation> {
    let input = failure.input.text.as_bytes();
    let is_cheap = test.len() <= FREE_TEST_BYTES + input.len().saturating_mul(TEST_BYTES_PER_INPUT_BYTE);
    if logged.verdict != Verdict::Fail || !failure.input.is_whole || !is_cheap || is_excerpt(test, failure) {
        return None;
    }
    let options = options(test, failure, &logged.directives.raw);
    let outcome = filecheck::check(test, input, &options);
    let failing = |checked: &Checked| (checked.head, checked.status == Status::Failed);
    let agrees = outcome.directives.iter().map(failing).eq(logged.directives.iter().map(failing));
    let explanation = agrees.then(|| explain(test, input, &options, &outcome))?;
    (!explanation.mismatches.is_empty()).then(|| with_hints(explanation, logged))
}
