//! Says why a test fails: every mismatch at once, as a difference between tokens, grouped by cause.
//! Reads a verdict, and can never change one.
//!
//! The input is cut at its labels ([`blocks`]), and each block is walked directive by directive
//! ([`walk`]). Where FileCheck would stop, the walk chooses between "changed", "missing" and "matches
//! further on" ([`choice`]) by asking how well the directives still to come would then fit
//! ([`forecast`]). A variable whose definition did not match stands for anything, so that one change
//! gives one mismatch, and what it then stands for says which line its definition has become ([`evidence`]).
//!
//! Within this module spans of the input are of its folded bytes. Those of a [`Mismatch`] are not.

mod anchors;
mod blocks;
mod causes;
mod change;
mod choice;
mod difference;
mod evidence;
mod forecast;
mod groups;
mod lines;
mod logged;
mod misread;
mod moves;
mod operands;
mod pointers;
mod recorded;
mod report;
mod table;
#[cfg(test)]
mod tests;
mod titles;
mod tokens;
mod topics;
mod unmatched;
mod unordered;
mod walk;
mod window;

use serde::Serialize;

use crate::filecheck::engine::{Blocks, Budget, Input, Matcher, Plan, is_utf16, line_breaks};
use crate::filecheck::{Options, Outcome, Place, Status, Verdict};
use crate::text::Span;
pub use change::{Cause, Change, Fate, Topic};
use lines::Lines;
pub use logged::{explain_logged, explain_logged_errors};
use report::{MOST_CELLS, Reporter};
use walk::Walk;

/// How a pattern is compared with a line, for those who then rewrite it.
pub mod engine {
    pub use super::difference::{Difference, Pair};
    pub use super::lines::{Lines, Sketch};
    pub use super::titles::title;
    pub use super::tokens::{Filled, HOLE, Hole, is_number, is_operand, opcode, result, tokens};
    pub use super::topics::of_edits;
}

/// An input with more lines is not explained.
const MAX_LINES: usize = 8_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// The most telling first. Each mismatch is in at least one.
    pub groups: Vec<Group>,
    /// In the test's order.
    pub mismatches: Vec<Mismatch>,
    /// The directives that FileCheck skipped or failed, in order, with the input that they line up with.
    pub aligned: Vec<(usize, Span)>,
    /// For each directive, the match that was meant or the line that it stands for. Empty for a log.
    pub places: Vec<Option<Span>>,
    /// The directive from which a limit leaves only FileCheck's own errors.
    pub cut_short_at: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub title: String,
    /// What the title says: one change, or several edits that always come together.
    pub changes: Vec<Change>,
    pub mismatches: Vec<usize>,
}

/// How a directive and the input are at odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MismatchKind {
    /// The line that it stands for reads differently.
    Changed,
    /// No line stands for it.
    Missing,
    /// Lines that no directive expects come before its own.
    Extra,
    /// It matches, but out of order.
    Moved,
    /// The input has what a `-NOT` or an `--implicit-check-not` excludes.
    Excluded,
    /// It would match, but for something before it, which the causes name.
    Misled,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub kind: MismatchKind,
    /// `None` for an `--implicit-check-not`.
    pub directive: Option<usize>,
    /// Of the test: the pattern.
    pub expected: Option<Span>,
    /// Of the input: the lines found instead.
    pub found: Option<Span>,
    /// Of the input: where it is, or belongs.
    pub near: Span,
    /// The tokens that differ, in order.
    pub expected_marks: Vec<Span>,
    pub found_marks: Vec<Span>,
    pub causes: Vec<(Place, String)>,
    /// For one that is misled: the directive that takes a match that was not meant.
    pub culprit: Option<usize>,
    /// What is wrong. There is one at least.
    pub topics: Vec<Topic>,
}

/// `outcome` is what `filecheck::check` gave for the same arguments.
pub fn explain(test: &[u8], input: &[u8], options: &Options, outcome: &Outcome) -> Explanation {
    explain_within(test, input, options, outcome, &Budget::for_bytes(test.len() + input.len()))
}

/// Takes about half of `budget` for matching.
fn explain_within(test: &[u8], input: &[u8], options: &Options, outcome: &Outcome, budget: &Budget) -> Explanation {
    if outcome.verdict != Verdict::Fail {
        return Explanation::default();
    }
    if has_too_many_lines(input) {
        return Explanation { cut_short_at: Some(0), ..Explanation::default() };
    }
    let is_due = due_blocks(test, outcome);
    let plan = is_due.as_ref().and_then(|is_due| Plan::read_due(test, options, &outcome.directives.raw, is_due));
    let plan = plan.unwrap_or_else(|| Plan::read(test, options));
    if plan.refusal.is_some() {
        return Explanation::default();
    }
    let folded = Input::new(input, options);
    let lines = Lines::new(folded.bytes());
    let matcher = Matcher::new(&folded, plan.definitions.clone(), options, budget.share(2));
    let mut walk = Walk::new(&plan, options, outcome, Reporter::new(matcher, &lines));
    // Whatever the walk does not account for is still told, from FileCheck's own errors.
    let cut_short_at = if is_utf16(input) { None } else { walk.all_blocks(is_due.as_deref()) };
    let (mut reporter, places) = walk.finish();
    let first_unexplained = if reporter.mismatches.is_empty() { 0 } else { cut_short_at.unwrap_or(usize::MAX) };
    *reporter.matcher.budget() = budget.share(16);
    reporter.cells_left = MOST_CELLS / 8;
    recorded::report_failures(test, outcome, first_unexplained, &mut reporter);
    let is_open = |index: usize| matches!(outcome.directives[index].status, Status::Failed | Status::Skipped);
    let aligned = places.iter().enumerate().filter_map(|(index, span)| Some((index, span.filter(|_| is_open(index))?)));
    Explanation { cut_short_at, places: places.clone(), ..groups::gather(reporter.mismatches, aligned.collect()) }
}

/// The label blocks that need a walk: those with a failure, their neighbours, which may share a label's match with
/// them, and those that variables tie to these. `None` if all do, as when a label is not found.
fn due_blocks(test: &[u8], outcome: &Outcome) -> Option<Vec<bool>> {
    let (directives, ends) = (&outcome.directives.raw, &outcome.block_ends);
    let mut blocks = Blocks::new(test, directives).filter(|blocks| blocks.is_due.len() == ends.len())?;
    let mut reported = 0;
    for (block, end) in ends.iter().enumerate() {
        if std::mem::replace(&mut reported, end.diagnostics) < end.diagnostics {
            // A label that fails is the next block's first directive.
            blocks.is_due[block.saturating_sub(1)..ends.len().min(block + 3)].fill(true);
        }
    }
    blocks.add_users(Vec::new());
    blocks.add_definers();
    Some(blocks.is_due)
}

/// Explains the failures that a log records, and no others. Lines that the log leaves out are empty.
pub fn explain_recorded(test: &[u8], input: &[u8], outcome: &Outcome) -> Explanation {
    if has_too_many_lines(input) {
        return Explanation::default();
    }
    let options = Options::default();
    let folded = Input::new(input, &options);
    let lines = Lines::new(folded.bytes());
    let matcher = Matcher::new(&folded, Default::default(), &options, Budget::for_bytes(test.len() + input.len()));
    let mut reporter = Reporter::new(matcher, &lines);
    recorded::report_failures(test, outcome, 0, &mut reporter);
    let aligned = reporter.mismatches.iter().filter(|mismatch| mismatch.kind == MismatchKind::Changed);
    let aligned = aligned.filter_map(|mismatch| mismatch.directive.zip(mismatch.found)).collect();
    groups::gather(reporter.mismatches, aligned)
}

fn has_too_many_lines(input: &[u8]) -> bool {
    input.len() > MAX_LINES && line_breaks(input).nth(MAX_LINES).is_some()
}
