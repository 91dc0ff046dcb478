//! Says whether a test that passes on an output still passes after one edit of it, and matches as little as it can.
//!
//! A *step* is a directive that takes its turn, with the `-NOT`s and `-DAG`s before it. Between two steps FileCheck
//! remembers only a position and the variables. So the steps that ended on a line above the edit need no new
//! match, and nor do those after a step that ends where it did before, once no changed variable is still needed.
//!
//! That holds unless a pattern can match a line break, the edit can move a label, or a changed variable outlives
//! its label's block. The first goes back to that pattern's step; the others match the whole output again.

use std::ops::Range;

use super::steps::{Matching, Steps};
use crate::filecheck::engine::{Budget, Exhausted, Input, Matcher, Plan, Unusable, Values};
use crate::filecheck::{self, Kind, Options, Outcome, Verdict};
use crate::repair::style::line_around;
use crate::text::{Edit, Span, apply_edits};

/// What a whole match costs for each byte of the test and of the output, in the budget's steps.
const STEPS_PER_BYTE: usize = 4;

pub struct Replay<'a> {
    test: &'a str,
    options: &'a Options,
    output: &'a str,
    plan: &'a Plan<'a>,
    input: &'a Input,
    /// `None` where every edit needs a whole match.
    steps: Option<Steps>,
    /// Has the variables as they were before the step `resumed`. Edits come in the output's order, so it only advances.
    unchanged: Matcher<'a>,
    resumed: usize,
    budget: Budget,
}

impl<'a> Replay<'a> {
    pub fn new(
        test: &'a str,
        options: &'a Options,
        output: &'a str,
        plan: &'a Plan<'a>,
        input: &'a Input,
        outcome: &Outcome,
        budget: Budget,
    ) -> Replay<'a> {
        let unchanged =
            Matcher::new(input, plan.definitions.clone(), options, Budget::for_bytes(test.len() + output.len()));
        let steps = Steps::of(plan, input, outcome);
        Replay { test, options, output, plan, input, steps, unchanged, resumed: 0, budget }
    }

    /// No edit may start on a line above that of an earlier one.
    pub fn passes_with(&mut self, edit: &Edit) -> Result<bool, Exhausted> {
        match self.resume(edit)? {
            Some(passes) => Ok(passes),
            None => self.match_whole(edit),
        }
    }

    pub(super) fn match_whole(&mut self, edit: &Edit) -> Result<bool, Exhausted> {
        self.budget.spend(STEPS_PER_BYTE * (self.test.len() + self.output.len()))?;
        let edited = apply_edits(self.output.as_bytes(), std::slice::from_ref(edit)).unwrap_or_default();
        match filecheck::check(self.test.as_bytes(), &edited, self.options).verdict {
            Verdict::Error if !edited.is_empty() => Err(Exhausted),
            verdict => Ok(verdict == Verdict::Pass),
        }
    }

    /// `None` where only a whole match can tell.
    pub(super) fn resume(&mut self, edit: &Edit) -> Result<Option<bool>, Exhausted> {
        let (bytes, span) = (self.input.bytes(), self.input.folded(edit.span));
        let lines = line_around(bytes, span.start).join(line_around(bytes, span.end - 1));
        let Some(steps) = self.steps.as_ref().filter(|_| span.len() < bytes.len()) else { return Ok(None) };
        let Some((replayed, range)) = steps.affected_by(lines) else { return Ok(None) };
        for index in self.resumed..replayed.start {
            let (step, range) = (&steps.all[index], steps.range_of(index));
            let mut matching = Matching::new(self.plan, self.options, &mut self.unchanged);
            matching.step(step, range).ok().flatten().ok_or(Exhausted)?;
            if step.ends_block && self.options.enable_var_scope {
                self.unchanged.values.clear_locals();
            }
        }
        self.resumed = replayed.start;
        let (before, after) = (Span { end: span.start, ..range }, Span { start: span.end, ..range });
        let edited = [&bytes[before.range()], edit.text.as_bytes(), &bytes[after.range()]].concat();
        self.budget.spend_on_scan(4 * edited.len() + 64 * steps.variable_count)?;
        let input = Input::new(&edited, self.options);
        let values: Values = self.unchanged.values.clone();
        let mut matcher = Matcher::new(&input, values, self.options, self.budget.share(1));
        let edited = Edited { original: range, lines, length: input.bytes().len() as u32 };
        let passes = self.run(steps, replayed, &edited, &mut matcher);
        self.budget = matcher.budget().share(1);
        match passes {
            Ok(passes) => Ok(passes),
            Err(Unusable::Exhausted) => Err(Exhausted),
            Err(_) => Ok(Some(false)),
        }
    }

    fn run(
        &self,
        steps: &Steps,
        replayed: Range<usize>,
        edited: &Edited,
        matcher: &mut Matcher,
    ) -> Result<Option<bool>, Unusable> {
        let block_end = steps.all[replayed.end - 1].directives.end;
        let label = self.plan.directives[..block_end].last().filter(|_| steps.all[replayed.end - 1].ends_block);
        if let Some(label) = label.filter(|label| label.kind == Kind::Label)
            && matcher.find(&label.pattern, edited.lines())?.is_some()
        {
            return Ok(None);
        }
        let mut matching = Matching::new(self.plan, self.options, matcher);
        let mut rest = Span { start: 0, end: edited.length };
        let mut needed_until = 0;
        for step in &steps.all[replayed] {
            let Some(end) = matching.step(step, rest)? else { return Ok(Some(false)) };
            rest.start = end;
            needed_until = needed_until.max(steps.last_use_of_changed(step, self.input, matching.values()));
            if needed_until < step.directives.end && edited.is_same_place(step.end, end) {
                return Ok(Some(true));
            }
        }
        Ok((needed_until < block_end).then_some(true))
    }
}

/// The edited copy of what is left of a block. The spans are of the folded, unchanged output.
struct Edited {
    original: Span,
    /// The whole lines that the edit touches.
    lines: Span,
    length: u32,
}

impl Edited {
    /// Those lines in the copy.
    fn lines(&self) -> Span {
        Span { start: self.lines.start - self.original.start, end: self.length - (self.original.end - self.lines.end) }
    }

    /// Whether the same text follows `before` in the output and `now` in the copy.
    fn is_same_place(&self, before: u32, now: u32) -> bool {
        before >= self.lines.end && self.original.end - before == self.length - now
    }
}
