//! Cuts the test and the input at their labels, as FileCheck does, but goes on where it gives up.
//!
//! A label that is not found, or that matches twice beside a failure, cuts nothing: the walk places it
//! like any other directive. A label that is found only further up starts a block there.

use std::ops::Range;

use super::walk::Walk;
use crate::filecheck::engine::Unusable;
use crate::filecheck::{Kind, Status};
use crate::text::{SharedSort, Span};

pub struct Block {
    pub directives: Range<usize>,
    /// From the start of its label to that of the next in the input.
    pub input: Span,
    /// `None` for what precedes the first label.
    pub label: Option<Label>,
}

#[derive(Clone, Copy)]
pub struct Label {
    pub index: usize,
    pub found: Span,
    pub is_out_of_order: bool,
}

impl Walk<'_> {
    pub fn blocks(&mut self) -> Result<Vec<Block>, Unusable> {
        let whole = self.reporter.matcher.input.whole();
        let labels = self.find_labels()?;
        let mut cuts: Vec<Label> = Vec::new();
        for (place, &label) in labels.iter().enumerate() {
            let next = labels.get(place + 1);
            let first = place.checked_sub(1).map_or(0, |before| labels[before].index);
            let nearby =
                &self.outcome.directives.raw[first..next.map_or(self.plan.directives.len(), |next| next.index)];
            let is_doubted = nearby.iter().any(|checked| matches!(checked.status, Status::Failed | Status::Skipped));
            let end = next.map_or(whole.end, |next| next.found.start).max(label.found.end);
            let rest = Span { start: label.found.end, end };
            if is_doubted && !label.is_out_of_order && self.find(label.index, rest)?.is_some() {
                self.first_label_matches.push(label);
            } else {
                cuts.push(label);
            }
        }
        let mut starts: Vec<u32> = cuts.iter().map(|label| label.found.start).collect();
        starts.sort_stably();
        let end_after = |at| starts.get(starts.partition_point(|&start| start < at)).copied().unwrap_or(whole.end);
        let labels = std::iter::once(None).chain(cuts.iter().copied().map(Some));
        let ends = cuts.iter().map(|label| label.index).chain([self.plan.directives.len()]);
        let blocks = labels.zip(ends).map(|(label, end)| {
            let (first, found) = label.map_or((0, Span::default()), |label| (label.index, label.found));
            Block { directives: first..end, input: Span { start: found.start, end: end_after(found.end) }, label }
        });
        Ok(blocks.collect())
    }

    fn find_labels(&mut self) -> Result<Vec<Label>, Unusable> {
        let (plan, whole) = (self.plan, self.reporter.matcher.input.whole());
        let mut labels: Vec<Label> = Vec::new();
        let mut is_taken = vec![false; self.reporter.lines.count()];
        for index in (0..plan.directives.len()).filter(|&index| plan.directives[index].kind == Kind::Label) {
            let start = labels.last().map_or(0, |label| label.found.end);
            let ahead = self.find_far(index, Span { start, ..whole })?;
            let found = if ahead.is_some() { ahead } else { self.find_far(index, Span { end: start, ..whole })? };
            if let Some(found) = found
                && (!std::mem::replace(&mut is_taken[self.reporter.lines.index_at(found.start)], true)
                    || ahead.is_some())
            {
                labels.push(Label { index, found, is_out_of_order: ahead.is_none() });
            }
        }
        Ok(labels)
    }
}
