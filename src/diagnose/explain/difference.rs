//! The difference between a pattern and a line, token by token: the cheapest edits that would make it match.
//!
//! A token with a hole in it stands for any run of tokens that begins and ends as it does. The line may
//! have more tokens at either end, unless the pattern is anchored there.

use std::ops::Range;

use super::pointers::{is_opaque, is_typed, tokens_with_types};
use super::tokens::{Filled, HOLE, is_number, is_operand};

/// Dropping or replacing a mark, a word, and the word that begins the pattern.
const LOSE_MARK: u32 = 14;
const LOSE_WORD: u32 = 24;
const LOSE_FIRST_WORD: u32 = 44;
/// Replacing a number, a register or a value by another.
const RENAME: u32 = 16;
/// Adding a token, and each one after it.
const ADD: u32 = 18;
const ADD_MORE: u32 = 7;
/// For each token that a hole or an open end takes beyond what it plainly stands for.
const STRETCH: u32 = 1;
const EMPTY_HOLE: u32 = 8;
/// For an open end that cuts an edit or a list of operands short. The rest of the line is nearly free, and
/// would otherwise swallow what the pattern's last tokens stand for.
const CUT_SHORT: u32 = 18;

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
    /// The size of the table that it took.
    pub cells: usize,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    cost: u32,
    /// The column that it was reached from: in the row above, unless a token was added.
    from: u16,
    step: Step,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Step {
    Agree,
    ReplaceOrDrop,
    #[default]
    Add,
}

impl Difference {
    pub fn new(pattern: &Filled, line: &[u8]) -> Difference {
        let [expected, found] = tokens_with_types(&pattern.text, line);
        let width = found.len() + 1;
        let cells = fill(pattern, &expected, line, &found);
        let [open_start, open_end] = pattern.is_anchored.map(|is_anchored| !is_anchored);
        let last_row = &cells[expected.len() * width..];
        let with_rest = |&column: &usize| {
            let Cell { cost, step, .. } = last_row[column];
            let cuts = u32::from(step != Step::Agree)
                + u32::from(found.get(column).is_some_and(|next| line[next.start] == b','));
            cost + CUT_SHORT * cuts + STRETCH * (found.len() - column) as u32
        };
        let mut column = if open_end { (0..width).min_by_key(with_rest).unwrap_or(0) } else { found.len() };
        let (mut difference, mut row, mut is_within_edit) = (Difference::default(), expected.len(), false);
        while row > 0 || (column > 0 && !open_start) {
            let Cell { from, step, .. } = cells[row * width + column];
            let (above, from) = (row - usize::from(step != Step::Add), usize::from(from));
            let pair = Pair { expected: bytes(&expected, above..row), found: bytes(&found, from..column) };
            match difference.edits.last_mut().filter(|_| is_within_edit) {
                _ if step == Step::Agree => difference.agreements.push(pair),
                Some(later) => {
                    *later =
                        Pair { expected: join(pair.expected, &later.expected), found: join(pair.found, &later.found) }
                }
                None => difference.edits.push(pair),
            }
            (row, column, is_within_edit) = (above, from, step != Step::Agree);
        }
        difference.cells = cells.len();
        difference.edits.reverse();
        difference.agreements.reverse();
        difference.edits.dedup_by(|later, earlier| {
            // One mark that agrees between an addition or a loss and another edit does so by chance.
            let between = pattern.text[earlier.expected.end..later.expected.start].trim_ascii();
            let is_uneven = [&*earlier, later].iter().any(|edit| edit.expected.is_empty() || edit.found.is_empty());
            let is_chance =
                is_uneven && matches!(between, [mark] if mark.is_ascii_punctuation()) && !pattern.text.contains(&b'*');
            if is_chance {
                let trimmed =
                    |text: &[u8], start: usize, end: usize| end - text[start..end].trim_ascii_start().len()..end;
                let (expected, found) = (later.expected.end, later.found.end);
                earlier.expected = trimmed(&pattern.text, earlier.expected.start, expected);
                earlier.found = trimmed(line, earlier.found.start, found);
            }
            is_chance
        });
        difference
    }
}

/// The bytes of a run of tokens. An empty run stands at the end of the token before it.
fn bytes(tokens: &[Range<usize>], run: Range<usize>) -> Range<usize> {
    let end = run.end.checked_sub(1).map_or(0, |last| tokens[last].end);
    if run.is_empty() { end..end } else { tokens[run.start].start..end }
}

fn join(earlier: Range<usize>, later: &Range<usize>) -> Range<usize> {
    if earlier.is_empty() { later.clone() } else { earlier.start..later.end.max(earlier.end) }
}

/// For tokens of one kind.
fn replacement_cost(wanted: &[u8], had: &[u8]) -> Option<u32> {
    if is_typed(wanted) && is_opaque(had) {
        return Some(STRETCH);
    }
    (is_operand(wanted) && is_operand(had) || is_number(wanted) && is_number(had)).then_some(RENAME)
}

/// The least cost of turning each number of the pattern's tokens into each number of the line's.
fn fill(pattern: &Filled, expected: &[Range<usize>], line: &[u8], found: &[Range<usize>]) -> Vec<Cell> {
    let width = found.len() + 1;
    let [open_start, open_end] = pattern.is_anchored.map(|is_anchored| !is_anchored);
    let lead = if open_start { STRETCH } else { ADD };
    let mut cells = Vec::with_capacity((expected.len() + 1) * width);
    cells.extend((0..width as u16).map(|column| Cell {
        cost: lead * u32::from(column),
        from: column.saturating_sub(1),
        step: Step::Add,
    }));
    for (row, token) in expected.iter().enumerate() {
        let wanted = &pattern.text[token.clone()];
        let (is_first, is_last) = (open_start && row == 0, open_end && row + 1 == expected.len());
        let loss = match wanted {
            [mark] if mark.is_ascii_punctuation() => LOSE_MARK,
            _ if row == 0 => LOSE_FIRST_WORD,
            _ => LOSE_WORD,
        };
        let mut around_holes = wanted.split(|&byte| byte == HOLE);
        let (start, end) = (around_holes.next().unwrap_or_default(), around_holes.next_back());
        // The cheapest column at which this token's hole can have opened, and what it has cost since.
        let mut opened: Option<(u32, usize)> = None;
        for column in 0..width {
            let above = |column: usize| cells[row * width + column].cost;
            let mut best = Cell { cost: above(column) + loss, from: column as u16, step: Step::ReplaceOrDrop };
            let mut offer = |cost: u32, from: usize, step: Step| {
                if cost < best.cost {
                    best = Cell { cost, from: from as u16, step };
                }
            };
            if wanted.iter().all(|&byte| byte == HOLE) {
                offer(above(column) + EMPTY_HOLE, column, Step::Agree);
            }
            if let Some(before) = column.checked_sub(1) {
                let had = &line[found[before].clone()];
                if let Some(end) = end {
                    let fresh =
                        (had.starts_with(start) || (is_first && had.ends_with(start))).then(|| (above(before), before));
                    opened = opened.map(|(cost, from)| (cost + 2 * STRETCH, from)).into_iter().chain(fresh).min();
                    if let Some((cost, from)) = opened.filter(|_| had.ends_with(end) || is_last) {
                        offer(cost, from, Step::Agree);
                    }
                } else if had == wanted {
                    offer(above(before), before, Step::Agree);
                } else if (is_first && had.ends_with(wanted)) || (is_last && had.starts_with(wanted)) {
                    offer(above(before) + EMPTY_HOLE, before, Step::Agree);
                }
                let left: Cell = cells[cells.len() - 1];
                offer(left.cost + if left.step == Step::Add { ADD_MORE } else { ADD }, before, Step::Add);
                offer(above(before) + replacement_cost(wanted, had).unwrap_or(loss), before, Step::ReplaceOrDrop);
            }
            cells.push(best);
        }
    }
    cells
}
