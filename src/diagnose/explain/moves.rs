//! Pairs a directive that is missing in one place with a line that is extra in another.
//!
//! A directive's other matches are looked for at once, while its variables have their values. They are
//! judged at the end of the block, when it is known which lines other directives match.

use std::ops::Range;

use super::MismatchKind;
use super::blocks::Block;
use super::lines::{FARTHEST, Sketch};
use super::topics;
use super::walk::Walk;
use crate::filecheck::Place;
use crate::filecheck::engine::Unusable;
use crate::text::Span;

/// How far a line may have moved, each way, and how many of a directive's matches are kept.
const REACH_LINES: usize = 40;
const MOST_MATCHES: usize = 4;

/// More lines than this in the place of a missing directive say nothing about it.
const MOST_LINES_IN_PLACE: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Free,
    /// The line is extra, or was paired with a directive that does not match it.
    Doubted,
    Matched,
}

pub struct Moves {
    claims: Vec<Claim>,
    /// A directive, and the lines too many before it.
    extras: Vec<(usize, Range<usize>)>,
    /// A mismatch, and a place where its directive does match.
    candidates: Vec<(usize, Span)>,
    /// The mismatch of a directive that is missing, what it asks for, and the line where it belongs.
    orphans: Vec<(usize, Sketch, usize)>,
}

impl Moves {
    pub fn new(line_count: usize) -> Moves {
        Moves { claims: vec![Claim::Free; line_count], extras: Vec::new(), candidates: Vec::new(), orphans: Vec::new() }
    }

    pub fn is_free(&self, line: usize) -> bool {
        self.claims[line] == Claim::Free
    }

    pub fn is_matched(&self, line: usize) -> bool {
        self.claims[line] == Claim::Matched
    }

    /// Forgets a walk over these lines.
    pub fn forget(&mut self, lines: Range<usize>) {
        self.claims[lines].fill(Claim::Free);
        (self.extras, self.candidates, self.orphans) = Default::default();
    }

    pub fn take(&mut self, line: usize) {
        self.claims[line] = Claim::Matched;
    }

    pub fn doubt(&mut self, line: usize) {
        if self.is_free(line) {
            self.claims[line] = Claim::Doubted;
        }
    }

    pub fn add_orphan(&mut self, mismatch: usize, sketch: Sketch, line: usize) {
        self.orphans.push((mismatch, sketch, line));
    }

    pub fn add_extra(&mut self, directive: usize, lines: Range<usize>) {
        lines.clone().for_each(|line| self.doubt(line));
        self.extras.push((directive, lines));
    }
}

impl Walk<'_> {
    /// Keeps the nearby matches of the directive that was last reported.
    pub fn look_for_move(&mut self, index: usize) -> Result<(), Unusable> {
        let (lines, line) = (self.reporter.lines, self.next_line());
        let mut range = lines.span(line.saturating_sub(REACH_LINES)).join(lines.span(line + REACH_LINES));
        range.end = range.end.min(self.at.rest.end);
        let kept = self.moves.candidates.len();
        while range.start < range.end
            && self.moves.candidates.len() < kept + MOST_MATCHES
            && self.allowance.spend_on_scan(range.len()).is_ok()
            && let Some(found) = self.find(index, range)?.filter(|found| !found.is_empty())
        {
            let line = lines.index_at(found.start);
            if !self.moves.is_matched(line) {
                self.moves.candidates.push((self.reporter.mismatches.len() - 1, found));
            }
            range.start = found.end.max(lines.span(line).end);
        }
        Ok(())
    }

    /// Turns mismatches into moves, and then reports the extra lines that are left.
    pub fn settle_moves(&mut self, block: &Block) {
        let lines = self.reporter.lines;
        for (mismatch, found) in std::mem::take(&mut self.moves.candidates) {
            let (kind, line) = (self.reporter.mismatches[mismatch].kind, lines.index_at(found.start));
            let Some(index) = self.reporter.mismatches[mismatch].directive else { continue };
            let is_tied = self.plan.directives[index].kind.line_breaks_before().is_some();
            let own_line = self.aligned[index].map(|span| lines.index_at(span.start));
            let is_open = match self.moves.claims[line] {
                Claim::Free => kind == MismatchKind::Missing && !is_tied,
                Claim::Doubted => kind != MismatchKind::Moved && own_line != Some(line),
                Claim::Matched => false,
            };
            if is_open && block.input.covers(found) {
                self.moves.take(line);
                self.aligned[index] = Some(found);
                self.reporter.turn_into_move(mismatch, found);
            }
        }
        self.hint_at_similar_lines(block);
        for (index, extra) in std::mem::take(&mut self.moves.extras) {
            let left: Vec<Span> =
                extra.filter(|&line| !self.moves.is_matched(line)).map(|line| lines.span(line)).collect();
            for run in left.chunk_by(|line, next| lines.index_at(line.start) + 1 == lines.index_at(next.start)) {
                let text = self.reporter.matcher.input.bytes();
                let topic = topics::of_extra(&run.iter().map(|line| &text[line.range()]).collect::<Vec<_>>());
                self.report(MismatchKind::Extra, index, run[0].join(run[run.len() - 1]), topic);
            }
        }
    }

    /// Shows, for each directive that is still missing, a nearby line that is like it and that no other
    /// matches, or else the lines in its place.
    fn hint_at_similar_lines(&mut self, block: &Block) {
        let (lines, claims) = (self.reporter.lines, &self.moves.claims);
        for (mismatch, sketch, line) in self.moves.orphans.drain(..) {
            let is_inside = |&line: &usize| block.input.covers(lines.span(line));
            let nearby =
                (line.saturating_sub(REACH_LINES)..lines.count().min(line + 4 * REACH_LINES)).filter(is_inside);
            let open = nearby.filter(|&line| claims[line] != Claim::Matched);
            let closest = open.map(|line| (sketch.unlikeness(lines.sketch(line)), line)).min();
            let similar = closest.filter(|&(distance, _)| distance <= FARTHEST / 3).map(|(_, line)| lines.span(line));
            let in_place = (line..lines.count()).take_while(|line| is_inside(line) && claims[*line] == Claim::Free);
            let shown = if in_place.clone().nth(MOST_LINES_IN_PLACE).is_some() { 0 } else { MOST_LINES_IN_PLACE };
            let in_place = in_place.take(shown).map(|line| lines.span(line)).filter(|line| !line.is_empty());
            let hint = similar.map(|span| (span, "this line is the most like it"));
            let hint = hint.or_else(|| Some((in_place.reduce(Span::join)?, "the input has this in its place")));
            let mismatch = &mut self.reporter.mismatches[mismatch];
            if let Some((span, message)) = hint.filter(|_| mismatch.kind == MismatchKind::Missing) {
                mismatch
                    .causes
                    .push((Place::Input(self.reporter.matcher.input.given(lines.around(span))), message.into()));
            }
        }
    }
}
