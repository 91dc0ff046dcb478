//! How well the directives still to come would fit the lines still to come: an edit distance.
//!
//! It knows only the patterns' literal text, so it hopes for the best of regexes and variables. A large
//! block is covered by one window after another, which keeps the time linear. A window cannot see past a long
//! run of new or lost lines, so it is stretched to, and drawn towards, what a plain diff finds unchanged.

use std::ops::{Range, RangeInclusive};

use super::anchors::{Run, skeleton};
use super::lines::{FARTHEST, Lines, Sketch};
use super::tokens::Filled;
use crate::filecheck::Kind;
use crate::filecheck::engine::Directive;

/// A directive that no line stands for.
pub const MISSING: u32 = 100;

/// A line that has changed at all. One that has changed wholly costs [`CHANGED`] and [`WHOLLY`], which is
/// still less than a missing line and an extra one.
const CHANGED: u32 = 30;
const WHOLLY: u32 = 120;

/// Lines that a `-NEXT` has to pass over: for there being any, for each, and at most.
const GAP: u32 = 50;
const GAP_LINE: u32 = 10;
const GAP_MOST: u32 = 300;

/// A directive that shares its line with the one before, without being a `-SAME`.
const SHARED_LINE: u32 = 10;

/// A block with no more pairs of a directive and a line than this is one window.
const WHOLE_CELLS: usize = 1 << 21;
const WINDOW_ROWS: usize = 64;
pub const WINDOW_LINES: Range<usize> = 256..16_384;
const STRETCHED_WINDOW_LINES: usize = 1 << 17;

/// A directive that takes its turn: neither a `-NOT` nor a `-DAG`.
pub struct Row {
    pub kind: Kind,
    pub sketch: Sketch,
    /// Whether its line is fixed by the row before.
    pub is_tied: bool,
    pub skeleton: u64,
}

pub fn rows(directives: &[Directive]) -> Vec<Row> {
    let (mut rows, mut follows_group) = (Vec::new(), false);
    for &Directive { kind, ref pattern, .. } in directives {
        if !matches!(kind, Kind::Not | Kind::Dag) {
            let (text, is_tied) =
                (Filled::new(pattern, None).text, kind.line_breaks_before().is_some() && !follows_group);
            rows.push(Row { kind, sketch: Sketch::of(&text), is_tied, skeleton: skeleton(&text) });
        }
        follows_group = kind == Kind::Dag || (follows_group && kind == Kind::Not);
    }
    rows
}

impl Row {
    /// Whether this directive has that line's opcode, and so leaves nothing of it to the directive before.
    fn starts(&self, lines: &Lines, line: usize) -> bool {
        self.sketch.shares_opcode(lines.sketch(line))
    }

    /// The least that it can cost to give this directive that line.
    pub fn hope(&self, lines: &Lines, line: usize) -> u32 {
        let distance = match self.kind {
            Kind::Empty if lines.span(line).is_empty() => 0,
            Kind::Empty => FARTHEST,
            _ if lines.span(line).is_empty() && !self.sketch.is_empty() => FARTHEST,
            _ => self.sketch.distance(lines.sketch(line)),
        };
        if distance == 0 { 0 } else { change_cost(distance) }
    }
}

pub fn change_cost(distance: u32) -> u32 {
    CHANGED + WHOLLY * distance / FARTHEST
}

pub fn gap_cost(lines: usize) -> u32 {
    if lines == 0 { 0 } else { (GAP + GAP_LINE * lines.min(GAP_MOST as usize) as u32).min(GAP_MOST) }
}

pub struct Window {
    pub rows: Range<usize>,
    pub lines: Range<usize>,
    /// The lines among which the row after these belongs, where that is known.
    pub goal: Option<RangeInclusive<usize>>,
}

#[derive(Default)]
pub struct Forecast {
    pub rows: Range<usize>,
    pub lines: Range<usize>,
    /// For each row and one more, the cost from each line and from the end.
    costs: Vec<u32>,
}

impl Forecast {
    pub fn is_one_window(rows: &Range<usize>, lines: &Range<usize>) -> bool {
        rows.len().saturating_mul(lines.len()) <= WHOLE_CELLS && lines.len() <= WINDOW_LINES.end
    }

    /// The rows and lines to cover, out of all those that are left of a block.
    pub fn window(rows: Range<usize>, lines: Range<usize>, anchors: &[Run]) -> Window {
        if Forecast::is_one_window(&rows, &lines) {
            return Window { rows, lines, goal: None };
        }
        let line_count = (4 * WINDOW_ROWS).saturating_mul(lines.len().div_ceil(rows.len().max(1)));
        let line_count = line_count.clamp(WINDOW_LINES.start, WINDOW_LINES.end);
        let row_end = rows.end.min(rows.start + WINDOW_ROWS);
        let (before, after) = anchors.split_at(anchors.partition_point(|run| run.before <= row_end));
        let earliest = before.last().map_or(0, |run| run.after + run.length.min(row_end - run.before));
        let latest = match (before.last(), after.first()) {
            (Some(run), _) if row_end < run.before + run.length => earliest,
            (_, next) => next.map_or(usize::MAX, |run| run.after),
        };
        let is_near = after.first().is_some_and(|run| run.before < row_end + WINDOW_ROWS);
        let reach =
            (if is_near { latest } else { earliest } + WINDOW_LINES.start).min(lines.start + STRETCHED_WINDOW_LINES);
        let lines = lines.start..lines.end.min(reach.max(lines.start + line_count));
        let goal = (latest >= lines.start && earliest <= lines.end).then_some(earliest..=latest);
        Window { rows: rows.start..row_end, lines, goal }
    }

    pub fn new(all_rows: &[Row], all_lines: &Lines, Window { rows, lines, goal }: Window) -> Forecast {
        let width = lines.len() + 1;
        let mut costs = vec![0; (rows.len() + 1) * width];
        if let Some(goal) = goal {
            for (line, cost) in (lines.start..).zip(&mut costs[rows.len() * width..]) {
                *cost = gap_cost(goal.start().saturating_sub(line)) + MISSING * line.saturating_sub(*goal.end()) as u32;
            }
        }
        for (index, row) in all_rows[rows.clone()].iter().enumerate().rev() {
            let (here, below) = costs[index * width..].split_at_mut(width);
            // The least cost of taking a later line, without and with what the gap costs by the line.
            let (mut later, mut later_by_line) = (u32::MAX / 2, u32::MAX / 2);
            let (mut anywhere_below, mut hope) = (u32::MAX, u32::MAX / 2);
            for at in (0..width).rev() {
                let taken = hope + below[(at + 1).min(width - 1)];
                // From here on `hope` is that of the line before: the one on which the last match ended.
                hope = (lines.start + at).checked_sub(1).map_or(MISSING, |line| row.hope(all_lines, line));
                anywhere_below = anywhere_below.min(below[at]);
                here[at] = match row.kind {
                    Kind::Same => below[at] + hope.min(MISSING),
                    _ if row.is_tied => taken.min(GAP + later_by_line).min(GAP_MOST + later).min(MISSING + below[at]),
                    _ if hope == 0 && !row.starts(all_lines, lines.start + at - 1) => {
                        taken.min(later).min(MISSING + anywhere_below).min(SHARED_LINE + below[at])
                    }
                    _ => taken.min(later).min(MISSING + anywhere_below),
                };
                (later, later_by_line) = (later.min(taken), later_by_line.min(taken) + GAP_LINE);
            }
        }
        Forecast { rows, lines, costs }
    }

    /// Whether the window still reaches well beyond this row and line, or else to the block's end.
    pub fn serves(&self, row: usize, line: usize, row_end: usize, line_end: usize) -> bool {
        let reaches = |window: &Range<usize>, at: usize, end: usize| {
            window.start <= at && (window.end == end || at <= window.start.midpoint(window.end))
        };
        !self.costs.is_empty() && reaches(&self.rows, row, row_end) && reaches(&self.lines, line, line_end)
    }

    /// The cost of the rows from `row` on, when `line` is the first that no match has reached.
    pub fn cost(&self, row: usize, line: usize) -> u32 {
        let at = line.clamp(self.lines.start, self.lines.end) - self.lines.start;
        self.costs[(row - self.rows.start) * (self.lines.len() + 1) + at]
    }

    /// The same where nothing fixes the row's line.
    pub fn cost_adrift(&self, row: usize, line: usize) -> u32 {
        (line.min(self.lines.end)..=self.lines.end).map(|line| self.cost(row, line)).min().unwrap_or(0)
    }
}
