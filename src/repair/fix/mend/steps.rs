//! A pattern cut into steps, each with the part of a line that stands in its place.
//!
//! A step is a token, or an edit of several. It never cuts a block or a regex in two, so its text can be copied.

use std::ops::Range;

use crate::diagnose::engine::{Difference, Filled, Hole, Pair};
use crate::filecheck::engine::{Part, Pattern};
use crate::text::Span;

pub struct Step {
    /// Of the test. Empty where the line has tokens that the pattern lacks.
    pub source: Span,
    /// Of the filled pattern.
    pub filled: Range<usize>,
    /// Of the folded input. Empty where the pattern has tokens that the line lacks.
    pub found: Span,
    pub agrees: bool,
}

/// `found` is the text at `start` of the input.
pub fn steps(pattern: &Pattern, filled: &Filled, found: &[u8], start: u32) -> Vec<Step> {
    let Difference { edits, agreements, .. } = Difference::new(filled, found);
    let mut pairs: Vec<(Pair, bool)> = edits.into_iter().map(|edit| (edit, false)).collect();
    pairs.extend(agreements.into_iter().map(|agreement| (agreement, true)));
    pairs.sort_by_key(|(pair, _)| (pair.expected.start, pair.found.start, pair.expected.end));
    let mut steps: Vec<Step> = Vec::new();
    for (Pair { expected, found }, agrees) in pairs {
        let after = expected.start.checked_sub(1).map_or(pattern.span.start, |last| filled.origins[last].span.end);
        let source =
            if expected.is_empty() { Span { start: after, end: after } } else { filled.origin(expected.clone()) };
        let found = Span::new(start as usize + found.start, start as usize + found.end);
        let mut step = Step { source, filled: expected, found, agrees };
        while let Some(earlier) = steps.pop_if(|earlier| {
            step.source.start < earlier.source.end
                || earlier.source.is_empty() && !step.agrees && step.source.start == earlier.source.end
        }) {
            step = earlier.join(step);
        }
        steps.push(step);
    }
    steps
}

impl Step {
    /// One edit of all that a pattern spells, into all of `found`.
    pub fn whole(pattern: &Pattern, filled: &Filled, found: Span) -> Step {
        Step { source: pattern.span, filled: 0..filled.text.len(), found, agrees: false }
    }

    fn join(self, later: Step) -> Step {
        let found = match (self.found.is_empty(), later.found.is_empty()) {
            (true, _) => later.found,
            (_, true) => self.found,
            _ => self.found.join(later.found),
        };
        let filled = self.filled.start..self.filled.end.max(later.filled.end);
        Step { source: self.source.join(later.source), filled, found, agrees: self.agrees && later.agrees }
    }

    /// Its blocks and regexes, in order.
    pub fn parts<'p>(&self, filled: &Filled<'p>) -> Vec<&'p Part> {
        let mut parts: Vec<&Part> = filled.origins[self.filled.clone()].iter().filter_map(|it| it.part).collect();
        parts.dedup_by_key(|part| part.span);
        parts
    }

    /// Whether it has a regex that may also take the blanks beside it.
    pub fn is_loose(&self, filled: &Filled) -> bool {
        self.agrees && filled.origins[self.filled.clone()].iter().any(|origin| origin.hole >= Some(Hole::Capture))
    }
}
