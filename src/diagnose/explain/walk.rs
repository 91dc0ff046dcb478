//! Takes a block's directives in turn, and gives each its place in the input or its mismatch.
//!
//! A block is first walked strictly, by FileCheck's rules alone, so that one which holds can never be
//! given a mismatch. Only if that fails is it walked again, with choices, and once more if that gave evidence.

use super::anchors::Run;
use super::blocks::{Block, Label};
use super::change::{Cause, Topic};
use super::choice::Choice;
use super::evidence::Evidence;
use super::forecast::{Forecast, Row, WINDOW_LINES, rows};
use super::moves::Moves;
use super::report::{MOST_CELLS, Reporter};
use super::{Mismatch, MismatchKind};
use crate::filecheck::engine::{Budget, Plan, Unusable};
use crate::filecheck::{Kind, Options, Outcome, Place};
use crate::text::Span;

pub struct Walk<'a> {
    pub plan: &'a Plan<'a>,
    pub options: &'a Options,
    pub outcome: &'a Outcome,
    pub reporter: Reporter<'a>,
    /// For looking beyond a window. Once it is spent the walk goes on, and looks only nearby.
    pub allowance: Budget,
    /// For each directive, what it matched or the line that it stands for.
    pub aligned: Vec<Option<Span>>,
    /// For each variable, the directive that last defined it.
    pub definers: Vec<Option<usize>>,
    /// Where FileCheck finds the labels that cut no block here, in order.
    pub first_label_matches: Vec<Label>,
    pub moves: Moves,
    pub evidence: Evidence,
    pub at: Position,
}

/// How far the walk of one block has come.
#[derive(Default)]
pub struct Position {
    pub is_strict: bool,
    /// Whether a strict walk has met a directive that does not match.
    pub is_stuck: bool,
    /// From the end of the last match to the end of the block.
    pub rest: Span,
    /// The directive that made that match, if it was exact.
    pub previous: Option<usize>,
    /// Whether nothing fixes the line of the next directive, because the one that should is missing.
    pub is_adrift: bool,
    /// Whether the last label is missing, and so is everything since.
    pub lacks_label: bool,
    /// The `-NOT`s whose range has no end yet. `None` stands for those of the flags.
    pub waiting: Vec<Option<usize>>,
    pub rows: Vec<Row>,
    /// The row of the next directive that takes its turn.
    pub row: usize,
    pub forecast: Forecast,
    /// The rows that a plain diff finds among the lines. Made once a block needs more than one window.
    pub anchors: Option<Vec<Run>>,
    /// The directives before this one are settled.
    pub reached: usize,
}

impl<'a> Walk<'a> {
    pub fn new(plan: &'a Plan<'a>, options: &'a Options, outcome: &'a Outcome, reporter: Reporter<'a>) -> Walk<'a> {
        Walk {
            allowance: Budget::for_bytes(0).share(4),
            aligned: vec![None; plan.directives.len()],
            definers: Vec::new(),
            first_label_matches: Vec::new(),
            moves: Moves::new(reporter.lines.count()),
            evidence: Evidence::default(),
            at: Position::default(),
            plan,
            options,
            outcome,
            reporter,
        }
    }

    /// Gives the first directive that was not reached, if the budget ran out. The directives of a label block that
    /// is not due are where FileCheck found them.
    pub fn all_blocks(&mut self, is_due: Option<&[bool]>) -> Option<usize> {
        let Ok(blocks) = self.blocks() else { return Some(0) };
        let (input, mut labels) = (self.reporter.matcher.input, 0);
        blocks.iter().find_map(|block| {
            let (first, own) = (labels + usize::from(block.label.is_some()), block.directives.clone());
            labels += self.plan.directives[own.clone()].iter().filter(|it| it.kind == Kind::Label).count();
            if is_due.is_none_or(|is_due| is_due[first..=labels].contains(&true)) {
                return self.block(block).err();
            }
            own.for_each(|at| {
                self.aligned[at] = self.outcome.directives[at].matches.last().map(|&it| input.folded(it))
            });
            None
        })
    }

    /// The reporter, and what each directive matched or stands for in the input as given.
    pub fn finish(self) -> (Reporter<'a>, Vec<Option<Span>>) {
        let input = self.reporter.matcher.input;
        (self.reporter, self.aligned.into_iter().map(|span| span.map(|span| input.given(span))).collect())
    }

    /// The error is the first directive that was not reached before the budget ran out.
    pub fn block(&mut self, block: &Block) -> Result<(), usize> {
        let directives = &self.plan.directives[block.directives.clone()];
        let saved = self.reporter.matcher.values.save(directives.iter().map(|directive| &directive.pattern));
        let (lines, reported) = (self.reporter.lines, self.reporter.mismatches.len());
        let walk_again = |walk: &mut Self| {
            walk.reporter.matcher.values.restore(saved.clone());
            walk.reporter.mismatches.truncate(reported);
            walk.aligned[block.directives.clone()].fill(None);
            walk.moves.forget(lines.index_at(block.input.start)..lines.index_at(block.input.end));
            walk.at = Position { rows: rows(&directives[usize::from(block.label.is_some())..]), ..Position::default() };
            walk.directives(block)
        };
        self.at = Position { is_strict: true, ..Position::default() };
        let mut result = self.directives(block);
        if self.at.is_stuck {
            self.evidence = Evidence::default();
            result = walk_again(self);
            if result.is_ok() && self.reporter.cells_left > MOST_CELLS / 2 && self.weigh_evidence(block) {
                result = walk_again(self);
            }
            self.settle_moves(block);
        }
        result.map_err(|_| {
            let reached = self.at.reached.max(block.directives.start);
            self.reporter.mismatches.retain(|mismatch| mismatch.directive.is_none_or(|index| index < reached));
            reached
        })
    }

    fn directives(&mut self, block: &Block) -> Result<(), Unusable> {
        (self.at.rest, self.at.waiting) = (block.input, vec![None]);
        let mut index = block.directives.start;
        while index < block.directives.end && !self.at.is_stuck {
            let kind = self.plan.directives[index].kind;
            self.at.reached = index;
            match (kind, block.label.filter(|label| label.index == index)) {
                (_, Some(label)) => self.pinned(label),
                (Kind::Not, _) => self.at.waiting.push(Some(index)),
                (Kind::Dag, _) => index = self.unordered_group(index)?,
                _ => {
                    self.ordered(index)?;
                    self.at.row += 1;
                    self.at.waiting = vec![None];
                }
            }
            if kind == Kind::Label && self.options.enable_var_scope {
                self.reporter.matcher.values.clear_locals();
            }
            index += 1;
        }
        if self.at.is_stuck { Ok(()) } else { self.exclude_before(block.input.end) }
    }

    fn pinned(&mut self, Label { index, found, is_out_of_order }: Label) {
        (self.aligned[index], self.at.rest.start, self.at.previous) = (Some(found), found.end, Some(index));
        if is_out_of_order {
            let mismatch = self.report(MismatchKind::Moved, index, found, Cause::LabelOrder);
            mismatch.causes.push((Place::Input(mismatch.near), "this comes before the previous label's match".into()));
        }
    }

    fn ordered(&mut self, index: usize) -> Result<(), Unusable> {
        let Some(choice) = self.choose(index)? else { return Ok(()) };
        let (kind, next_line) = (self.plan.directives[index].kind, self.next_line());
        let place = match choice {
            Choice::Exact(found) | Choice::Later(found, _) | Choice::Changed(found) => found,
            Choice::Missing => return self.missing(index),
        };
        // The `-NOT`s before a directive see its captures.
        if !matches!(choice, Choice::Changed(_)) {
            self.accept(index, place)?;
        }
        self.exclude_before(place.start)?;
        let line = self.reporter.lines.index_at(place.start);
        if kind.line_breaks_before() == Some(1) && !self.at.is_adrift && line > next_line {
            self.moves.add_extra(index, next_line..line);
        }
        (self.at.is_adrift, self.at.lacks_label) = (false, false);
        if let Choice::Changed(line) = choice {
            self.at.rest.start = self.changed(index, line)?.min(self.at.rest.end);
            self.at.previous = None;
            return Ok(());
        }
        (self.at.rest.start, self.at.previous) = (place.end, Some(index));
        let cut = self.first_label_matches.binary_search_by_key(&index, |label| label.index);
        match (cut.map(|at| self.first_label_matches[at].found), choice) {
            (Ok(first), _) if first == place => {}
            (Ok(first), _) | (_, Choice::Later(_, first)) => self.blame_first_match(index, first, place),
            _ => {}
        }
        if let Kind::Count(count) = kind { self.repeat(index, count) } else { Ok(()) }
    }

    /// Takes the match that the last search found, with its captures.
    pub fn accept(&mut self, index: usize, found: Span) -> Result<(), Unusable> {
        let pattern = &self.plan.directives[index].pattern;
        if !self.at.is_strict {
            self.keep_evidence(index);
        }
        self.reporter.matcher.keep_captures(pattern)?;
        for name in pattern.definitions() {
            self.definers.resize(self.definers.len().max(name.id + 1), None);
            self.definers[name.id] = Some(index);
        }
        self.aligned[index] = Some(found);
        if !self.at.is_strict {
            self.moves.take(self.reporter.lines.index_at(found.start));
        }
        Ok(())
    }

    /// A mismatch of a directive that matches at `found`.
    pub fn report(&mut self, kind: MismatchKind, index: usize, found: Span, topic: impl Into<Topic>) -> &mut Mismatch {
        self.reporter.add(kind, Some((index, self.plan.directives[index].shown())), found, topic)
    }

    /// The first line that no match has reached.
    pub fn next_line(&self) -> usize {
        let has_begun = self.at.rest.start > 0 || self.at.previous.is_some();
        self.reporter.lines.index_at(self.at.rest.start) + usize::from(has_begun)
    }

    /// The first match. A pattern that cannot be filled in has none.
    pub fn find(&mut self, index: usize, range: Span) -> Result<Option<Span>, Unusable> {
        if self.reporter.cells_left == 0 {
            return Err(Unusable::Exhausted);
        }
        match self.reporter.matcher.find_directive(&self.plan.directives[index], range) {
            Err(Unusable::Undefined(_) | Unusable::Unwritable(_)) => Ok(None),
            result => result,
        }
    }

    /// The first match in a range that may be long, and is cut short once the allowance is spent.
    pub fn find_far(&mut self, index: usize, mut range: Span) -> Result<Option<Span>, Unusable> {
        if !self.at.is_strict && self.allowance.spend(0).is_err() {
            let lines = self.reporter.lines;
            range.end =
                range.end.min(lines.span(lines.index_at(range.start) + WINDOW_LINES.start).end).max(range.start);
        }
        let found = self.find(index, range)?;
        _ = self.allowance.spend_on_scan(if found.is_none() { range.len() } else { 0 });
        Ok(found)
    }
}
