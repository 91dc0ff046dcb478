//! Chooses what became of a directive that takes its turn: the cheapest story, counting what each would
//! cost the directives after it.

use std::ops::Range;

use super::anchors::{equal_runs, skeleton};
use super::forecast::{Forecast, MISSING, Window, change_cost, gap_cost};
use super::lines::Sketch;
use super::walk::Walk;
use crate::filecheck::Kind;
use crate::filecheck::engine::Unusable;
use crate::text::{SharedSort, Span};

/// What it costs to prefer a later match to the first, which is the one that FileCheck takes.
const LATER_MATCH: u32 = 90;

/// How many lines a `-NEXT` is looked for before the forecast is asked.
const NEARBY_LINES: usize = 32;

const MOST_INSERTED: usize = 2;

/// How many changed lines are compared token by token, and how much worse than the best their sketches may be.
const MOST_RIVALS: usize = 4;
const RIVAL_MARGIN: u32 = 30;

/// Fewer equal lines in a row than this may be chance.
const SHORTEST_ANCHOR: usize = 3;

/// A match that is chosen is also the last that was searched for, so its captures are at hand.
#[derive(Clone, Copy)]
pub enum Choice {
    Exact(Span),
    /// The match that was meant, and the one that FileCheck takes.
    Later(Span, Span),
    /// The line, or for a `-SAME` the rest of it.
    Changed(Span),
    Missing,
}

/// The cheapest choice so far, with the range in which to find its match again.
struct Cheapest {
    cost: u32,
    choice: Choice,
    range: Span,
}

impl Cheapest {
    fn offer(&mut self, cost: u32, choice: Choice, range: Span) {
        if cost < self.cost {
            *self = Cheapest { cost, choice, range };
        }
    }
}

impl Walk<'_> {
    /// `None` where a strict walk is stuck.
    pub fn choose(&mut self, index: usize) -> Result<Option<Choice>, Unusable> {
        let (kind, lines, rest) = (self.plan.directives[index].kind, self.reporter.lines, self.at.rest);
        let breaks = kind.line_breaks_before().filter(|_| !self.at.is_adrift);
        let this_line = lines.index_at(rest.start);
        if !self.at.is_strict {
            self.name_undefined(index)?;
        }
        let nearby = Span { end: lines.span(this_line + NEARBY_LINES).end.clamp(rest.start, rest.end), ..rest };
        let range = if breaks.is_some() && !self.at.is_strict { nearby } else { rest };
        let first = self.find_far(index, range)?;
        let is_in_place = |found: &Span| breaks.is_none_or(|breaks| lines.index_at(found.start) == this_line + breaks);
        if self.at.is_strict || (breaks.is_some() && first.is_some_and(|first| is_in_place(&first))) {
            self.at.is_stuck = first.filter(is_in_place).is_none();
            return Ok(first.filter(is_in_place).map(Choice::Exact));
        }
        if !first.is_some_and(|first| is_in_place(&first))
            && let Some(found) = self.blame_greedy_neighbour(index)?
        {
            return Ok(Some(Choice::Exact(found)));
        }
        if kind == Kind::Same && !self.at.is_adrift {
            let remainder = Span { end: lines.span(this_line).end.clamp(rest.start, rest.end), ..rest };
            let is_blank = self.reporter.matcher.input.bytes()[remainder.range()].trim_ascii().is_empty();
            let choice = if is_blank { Choice::Missing } else { Choice::Changed(remainder) };
            return Ok(Some(self.blame_variable(index, remainder)?.map_or(choice, Choice::Exact)));
        }
        self.weigh(index, first.map(|first| (first, range)), breaks.is_some()).map(Some)
    }

    /// `first` is the match that FileCheck would take, with the range in which it was found.
    fn weigh(&mut self, index: usize, first: Option<(Span, Span)>, is_tied: bool) -> Result<Choice, Unusable> {
        self.renew_forecast();
        let (directive, lines, next_line) = (&self.plan.directives[index], self.reporter.lines, self.next_line());
        let gap = |line: usize| if is_tied { gap_cost(line.saturating_sub(next_line)) } else { 0 };
        let sketch = self.reporter.sketch(&directive.pattern);
        let (forecast, row, below) = (&self.at.forecast, &self.at.rows[self.at.row], self.at.row + 1);

        let is_continued = self.at.rows.get(below).is_some_and(|row| row.kind == Kind::Same);
        let stays_tied = is_tied && !is_continued;
        let ahead = if stays_tied { forecast.cost(below, next_line) } else { forecast.cost_adrift(below, next_line) };
        let mut cheapest = Cheapest { cost: MISSING + ahead, choice: Choice::Missing, range: Span::default() };
        let mut most_hopeful = (u32::MAX, u32::MAX, 0);
        let (mut rivals, defining_line) = (Vec::new(), self.evidence.lines.get(&index).copied());
        for line in next_line..forecast.lines.end {
            let around = gap(line) + forecast.cost(below, line + 1);
            if around > cheapest.cost {
                continue;
            }
            let (distance, may_match) = (sketch.unlikeness(lines.sketch(line)), row.hope(lines, line) == 0);
            if directive.kind != Kind::Empty && !lines.span(line).is_empty() {
                // A line that may well match must not be cheaper as a changed one, and a `-SAME` that fails
                // is no reason to doubt the match before it.
                let least =
                    if (may_match || is_continued) && first.is_some() && !is_tied { LATER_MATCH + 1 } else { 0 };
                let cost = around + change_cost(if defining_line == Some(line) { 0 } else { distance }).max(least);
                cheapest.offer(cost, Choice::Changed(lines.span(line)), Span::default());
                rivals.extend((cost <= cheapest.cost + RIVAL_MARGIN).then_some((cost, around, line)));
            }
            if may_match {
                most_hopeful = most_hopeful.min((around, sketch.distance(lines.sketch(line)), line));
            }
        }
        let is_poor = cheapest.cost > MISSING * (forecast.rows.end - self.at.row) as u32 / 3;

        let mut first = first;
        if first.is_none() && is_tied && is_poor {
            first = self.find_far(index, self.at.rest)?.map(|found| (found, self.at.rest));
        }
        let first_line = first.map(|(found, _)| lines.index_at(found.start));
        if let (Some((found, range)), Some(line)) = (first, first_line)
            && (line >= next_line || !is_tied)
        {
            // Where costs are equal, FileCheck's own choice stands.
            cheapest.cost += 1;
            cheapest.offer(gap(line) + self.cost_after(found), Choice::Exact(found), range);
        }
        let (around, _, line) = most_hopeful;
        if around < cheapest.cost && Some(line) != first_line {
            // An empty line is matched by the line break before it.
            let range = lines.span(line);
            let range = Span { start: range.start - u32::from(directive.kind == Kind::Empty && line > 0), ..range };
            match (self.find(index, range)?, first) {
                (Some(found), Some((first, _))) if !is_tied || first_line < Some(next_line) => {
                    cheapest.offer(around + if is_tied { 0 } else { LATER_MATCH }, Choice::Later(found, first), range);
                }
                (Some(found), _) => cheapest.offer(around, Choice::Exact(found), range),
                (None, _) if matches!(cheapest.choice, Choice::Exact(_)) => {}
                (None, _) => {
                    if let Some(found) = self.blame_variable(index, range)? {
                        return Ok(Choice::Exact(found));
                    }
                }
            }
        }
        match cheapest.choice {
            Choice::Exact(_) | Choice::Later(..) => _ = self.find(index, cheapest.range)?,
            Choice::Changed(line) if Some(lines.index_at(line.start)) == defining_line => {}
            Choice::Changed(line) if !is_tied => {
                let line = self.closest_rival(index, rivals).unwrap_or(line);
                return Ok(if self.reporter.resembles(&directive.pattern, line) {
                    Choice::Changed(line)
                } else {
                    Choice::Missing
                });
            }
            Choice::Changed(chosen) => {
                let chosen = self.closest_rival(index, rivals).unwrap_or(chosen);
                let line = lines.span(self.past_insertion(&sketch, lines.index_at(chosen.start)));
                let found = if line == chosen { None } else { self.find(index, line)? };
                return Ok(found.map_or(Choice::Changed(line), Choice::Exact));
            }
            Choice::Missing => {}
        }
        Ok(cheapest.choice)
    }

    /// A sketch weighs a token by its length, so lines that are nearly as cheap are told apart by their tokens.
    /// Each rival is its cost, the part of that which is not its own, and its line.
    fn closest_rival(&mut self, index: usize, mut rivals: Vec<(u32, u32, usize)>) -> Option<Span> {
        rivals.sort_stably();
        let least = rivals.first()?.0;
        rivals.retain(|&(cost, ..)| cost <= least + RIVAL_MARGIN);
        rivals.truncate(MOST_RIVALS);
        let (pattern, lines) = (&self.plan.directives[index].pattern, self.reporter.lines);
        let closest = rivals.iter().filter(|_| rivals.len() > 1).min_by_key(|&&(cost, around, line)| {
            cost + 2 * (around + change_cost(self.reporter.distance(pattern, lines.span(line))))
        });
        closest.map(|&(.., line)| lines.span(line))
    }

    /// An inserted instruction often has the operands of the one that it displaces. So this gives a line just
    /// below `chosen` that has the pattern's opcode, if no later directive needs it.
    fn past_insertion(&self, pattern: &Sketch, chosen: usize) -> usize {
        let (forecast, below) = (&self.at.forecast, self.at.row + 1);
        let is_free = |line: usize| forecast.cost(below, line + 1) <= forecast.cost(below, chosen + 1);
        let mut nearby = (chosen..forecast.lines.end).take(1 + MOST_INSERTED);
        nearby.find(|&line| pattern.shares_opcode(self.reporter.lines.sketch(line)) && is_free(line)).unwrap_or(chosen)
    }

    /// What the rows after this one would cost after a match, which may lie beyond the window.
    fn cost_after(&mut self, found: Span) -> u32 {
        let (lines, left) = (self.reporter.lines, self.lines_left());
        let (line, below) = (lines.index_at(found.end) + 1, self.at.row + 1);
        let forecast = &self.at.forecast;
        if forecast.serves(self.at.row, line.max(forecast.lines.start), self.at.rows.len(), left.end) {
            return forecast.cost(below, line);
        }
        let (rows, far) = (below..forecast.rows.end, line.min(left.end)..left.end.min(line + forecast.lines.len()));
        if self.allowance.spend(rows.len() * far.len()).is_err() {
            return forecast.cost(below, left.start);
        }
        Forecast::new(&self.at.rows, lines, Window { rows, lines: far, goal: None }).cost(below, line)
    }

    /// The lines of the block that no match has reached. The line of the next label is not among them.
    fn lines_left(&self) -> Range<usize> {
        let (lines, end) = (self.reporter.lines, self.at.rest.end);
        let last = lines.index_at(end);
        let end = last + usize::from(lines.span(last).end == end && !lines.span(last).is_empty());
        self.next_line().min(end)..end
    }

    pub fn renew_forecast(&mut self) {
        let (left, at) = (self.lines_left(), &mut self.at);
        if !at.forecast.serves(at.row, left.start, at.rows.len(), left.end) {
            let rows = at.row..at.rows.len();
            if at.anchors.is_none() && !Forecast::is_one_window(&rows, &left) {
                let lines = left.clone().map(|line| skeleton(self.reporter.compared(self.reporter.lines.span(line))));
                let mut runs = equal_runs(at.rows[at.row..].iter().map(|row| row.skeleton), lines, SHORTEST_ANCHOR);
                runs.iter_mut().for_each(|run| (run.before, run.after) = (run.before + at.row, run.after + left.start));
                at.anchors = Some(runs);
            }
            let window = Forecast::window(rows, left, at.anchors.as_deref().unwrap_or_default());
            self.reporter.spend_cells(window.rows.len() * window.lines.len());
            at.forecast = Forecast::new(&at.rows, self.reporter.lines, window);
        }
    }

    /// Whether a match on this line would leave the rows from `row` on about as well placed as they are.
    pub fn is_harmless(&mut self, row: usize, line: usize) -> bool {
        if self.at.is_strict {
            return true;
        }
        self.renew_forecast();
        let forecast = &self.at.forecast;
        let is_beyond = line >= forecast.lines.end;
        is_beyond || forecast.cost(row, line + 1) <= forecast.cost(row, self.next_line()) + MISSING
    }
}
