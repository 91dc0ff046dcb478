//! What a passing test really checks: changes its output in small ways, and sees which go unnoticed.
//!
//! `changes` makes the changes, and `replay` matches each changed output without starting from the top.

mod changes;
mod replay;
mod steps;
#[cfg(test)]
pub(super) mod tests;
mod untransformed;
mod wording;
mod words;

pub use changes::{Change, ChangeKind};
pub use wording::WeakSpot;

use super::output::Output;
use super::refusal::Refusal;
use crate::filecheck::engine::{Budget, Input, Plan};
use crate::filecheck::{self, Options, Outcome, Verdict};
use crate::ir::FunctionId;
use crate::test_file::TestFile;
use crate::text::Span;
use replay::Replay;

#[derive(Clone, Debug, Default)]
pub struct Strength {
    /// How many changes were matched.
    pub tried: usize,
    /// Those with which the test still passes, in the order of the output's lines.
    pub unnoticed: Vec<Change>,
    /// The same, gathered by line or by stretch, and in words.
    pub weak_spots: Vec<WeakSpot>,
    /// Where the budget ran out: the line of the output from which on nothing is known.
    pub stopped_at: Option<Span>,
    /// The output's functions that differ from the test's own code, if the test passes on that code too.
    pub passes_untransformed: Vec<FunctionId>,
}

/// The test must pass on the output.
pub fn strength(test: &TestFile, options: &Options, output: &TestFile) -> Result<Strength, Refusal> {
    let output = Output::of(output)?;
    let mut strength = strength_within(test.source.given(), options, &output, Span::new(0, output.text.len()))?;
    strength.passes_untransformed = untransformed::differing_functions(test, options, &output);
    Ok(strength)
}

/// Changes only the lines that start within `part`.
pub(super) fn strength_within(test: &str, options: &Options, output: &Output, part: Span) -> Result<Strength, Refusal> {
    let budget = Budget::for_bytes(test.len() + output.text.len());
    measure(test, options, output, part, budget)
}

fn measure(test: &str, options: &Options, output: &Output, part: Span, budget: Budget) -> Result<Strength, Refusal> {
    let outcome = passing(test, options, output)?;
    let (plan, input) = (Plan::read(test.as_bytes(), options), Input::new(output.text.as_bytes(), options));
    let mut replay = Replay::new(test, options, output.text, &plan, &input, &outcome, budget);
    let changes = changes::Changes::new(output, &outcome);
    let mut strength = Strength::default();
    'lines: for (id, line) in output.lines.iter_enumerated().filter(|(_, line)| part.contains(line.span.start)) {
        for change in changes.of_line(id) {
            match replay.passes_with(&change.edit) {
                Ok(true) => strength.unnoticed.push(change),
                Ok(false) => {}
                Err(_) => {
                    strength.stopped_at = Some(line.span);
                    break 'lines;
                }
            }
            strength.tried += 1;
        }
    }
    strength.weak_spots = wording::weak_spots(output, &changes, &strength.unnoticed);
    Ok(strength)
}

/// What matched where, if the test passes.
pub(super) fn passing(test: &str, options: &Options, output: &Output) -> Result<Outcome, Refusal> {
    let mut outcome = filecheck::check(test.as_bytes(), output.text.as_bytes(), options);
    match outcome.verdict {
        Verdict::Pass => Ok(outcome),
        Verdict::Fail => Err(Refusal::Fails),
        Verdict::Error => Err(Refusal::Unusable(outcome.diagnostics.swap_remove(0).message)),
    }
}
