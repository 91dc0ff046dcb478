//! The difference between a pattern and a line, token by token: the cheapest edits that would make it match.
//!
//! A plain diff knows neither holes nor open ends, so those take a table ([`super::table`]). It is quadratic, and
//! a long line is therefore first cut at the runs of tokens that a plain diff finds unchanged.

use std::ops::Range;

use super::anchors::equal_runs;
use super::pointers::tokens_with_types;
use super::table::{self, Step, Wanted};
use super::tokens::Filled;

/// A table with more cells than this is cut, at runs of at least so many tokens.
const MOST_CELLS_UNCUT: usize = 10_000;
const SHORTEST_RUN: usize = 6;

/// Bytes of the filled pattern, and the bytes of the line that stand in their place. Either may be empty.
#[derive(Clone, Debug)]
pub struct Pair {
    pub expected: Range<usize>,
    pub found: Range<usize>,
}

#[derive(Default)]
pub struct Difference {
    pub edits: Vec<Pair>,
    /// One for each token of the pattern that the line has.
    pub agreements: Vec<Pair>,
    pub cost: u32,
    /// What it would cost to lose every token of the pattern.
    pub weight: u32,
    /// The size of the tables that it took.
    pub cells: usize,
}

impl Difference {
    pub fn new(pattern: &Filled, line: &[u8]) -> Difference {
        let [expected, found] = tokens_with_types(&pattern.text, line);
        let wanted = Wanted::all(pattern, &expected);
        let had: Vec<&[u8]> = found.iter().map(|token| &line[token.clone()]).collect();
        let mut runs = Vec::new();
        if wanted.len() * had.len() > MOST_CELLS_UNCUT {
            runs = equal_runs(wanted.iter().map(|token| token.text), had.iter().copied(), SHORTEST_RUN);
        }
        let mut difference = Difference { weight: wanted.iter().map(|token| token.loss).sum(), ..Default::default() };
        let (mut steps, mut row, mut column) = (Vec::new(), 0, 0);
        for run in runs.iter().map(Some).chain([None]) {
            let (row_end, column_end) = run.map_or((wanted.len(), had.len()), |run| (run.before, run.after));
            let is_open = [row == 0 && !pattern.is_anchored[0], run.is_none() && !pattern.is_anchored[1]];
            let (piece, cost) = table::cheapest(&wanted, row..row_end, &had, column..column_end, is_open);
            difference.cost += cost;
            difference.cells += (row_end - row + 1) * (column_end - column + 1);
            steps.extend(piece);
            (row, column) = (row_end, column_end);
            for _ in 0..run.map_or(0, |run| run.length) {
                steps.push(Step { rows: row..row + 1, columns: column..column + 1, agrees: true });
                (row, column) = (row + 1, column + 1);
            }
        }
        for Step { rows, columns, agrees } in steps {
            let pair = Pair { expected: bytes(&expected, rows), found: bytes(&found, columns) };
            if agrees { difference.agreements.push(pair) } else { difference.edits.push(pair) }
        }
        difference.join_edits(&pattern.text, line);
        difference
    }

    /// One mark that agrees between an addition or a loss and another edit does so by chance.
    fn join_edits(&mut self, pattern: &[u8], line: &[u8]) {
        self.edits.dedup_by(|later, earlier| {
            let between = pattern[earlier.expected.end..later.expected.start].trim_ascii();
            let is_uneven = [&*earlier, later].iter().any(|edit| edit.expected.is_empty() || edit.found.is_empty());
            let is_chance =
                is_uneven && matches!(between, [mark] if mark.is_ascii_punctuation()) && !pattern.contains(&b'*');
            if is_chance {
                let trimmed =
                    |text: &[u8], start: usize, end: usize| end - text[start..end].trim_ascii_start().len()..end;
                earlier.expected = trimmed(pattern, earlier.expected.start, later.expected.end);
                earlier.found = trimmed(line, earlier.found.start, later.found.end);
            }
            is_chance
        });
    }
}

/// The bytes of a run of tokens. An empty run stands at the end of the token before it.
fn bytes(tokens: &[Range<usize>], run: Range<usize>) -> Range<usize> {
    let end = run.end.checked_sub(1).map_or(0, |last| tokens[last].end);
    if run.is_empty() { end..end } else { tokens[run.start].start..end }
}
