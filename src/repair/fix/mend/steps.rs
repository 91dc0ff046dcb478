//! A pattern cut into steps, each with the part of a line that stands in its place.
//!
//! A step is a token, or an edit of several. It never cuts a block or a regex in two, so its text can be copied.

use std::ops::Range;

use super::lines::OutputLines;
use crate::diagnose::engine::{Difference, Filled, Hole, Pair, is_number, opcode, tokens};
use crate::filecheck::engine::{Part, Pattern};
use crate::text::{SharedSort, Span};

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
    pairs.sort_stably_by(|(pair, _)| (pair.expected.start, pair.found.start, pair.expected.end));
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

/// Whether an open end of the new pattern would lose the opcode, or stop in the middle of what is new.
pub fn is_ragged(output: &OutputLines, filled: &Filled, steps: &[Step], share: Span) -> bool {
    let mut written = steps.iter().filter(|step| !step.found.is_empty());
    let Some(first) = written.next() else { return true };
    let last = written.next_back().unwrap_or(first);
    let text = output.bytes(share);
    let own_opcode = opcode(text)
        .filter(|_| opcode(&filled.text).is_some() && share.start == output.spelled(output.line_at(share)).start);
    let loses_opcode = own_opcode
        .is_some_and(|word| first.found.start > share.start + (word.as_ptr() as usize - text.as_ptr() as usize) as u32);
    let (old, new) = (&filled.text[last.filled.clone()], output.bytes(last.found));
    let rest = output.bytes(Span { start: last.found.end.min(share.end), ..share }).trim_ascii_start();
    let is_at_boundary = rest.first().is_none_or(|next| b",)]}:;(".contains(next)) && !new.ends_with(b",");
    let depth = new
        .iter()
        .filter(|byte| b"([<{".contains(byte))
        .count()
        .saturating_sub(new.iter().filter(|byte| b")]>}".contains(byte)).count());
    let is_one_for_one =
        tokens(old).len() == 1 && tokens(new).len() == 1 && is_number(old) == is_number(new) && !rest.starts_with(b"<");
    let is_cut = !last.agrees && !is_one_for_one && (!is_at_boundary || depth > 0);
    let lost = steps
        .last()
        .filter(|step| step.found.is_empty() && !step.agrees)
        .map_or(&[][..], |it| &filled.text[it.filled.clone()]);
    let is_further_on =
        |word: &[u8]| word[0].is_ascii_alphanumeric() && tokens(rest).into_iter().any(|it| &rest[it] == word);
    let is_closing = |mark: Option<&u8>| mark.is_some_and(|mark| b")]>}".contains(mark));
    let is_left_open =
        is_closing(filled.text.last()) && is_closing(rest.first()) && steps.last().is_some_and(|it| !it.agrees);
    let is_cut = is_cut || is_left_open || tokens(lost).into_iter().any(|token| is_further_on(&lost[token]));
    loses_opcode && !steps[0].agrees && !filled.is_anchored[0] || is_cut && !filled.is_anchored[1]
}
