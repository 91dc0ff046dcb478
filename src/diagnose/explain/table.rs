//! The edit distance between a pattern's tokens and a line's, with a cost for opening an edit (Gotoh's).
//!
//! A token with a hole in it stands for any run of tokens that begins and ends as it does. At an open end the
//! line may have more tokens, and the pattern's last token may be only a part of the line's.

use std::ops::Range;

use super::pointers::{is_opaque, is_typed};
use super::tokens::{Filled, HOLE, Hole, is_number, is_operand};

const OPEN_EDIT: u32 = 9;
const ADD: u32 = 4;
/// Losing a mark, a word, a variable or a value, and the word that begins the pattern.
const LOSE_MARK: u32 = 6;
const LOSE_WORD: u32 = 13;
const LOSE_VALUE: u32 = 24;
const LOSE_FIRST_WORD: u32 = 33;
/// Replacing a number, a register, a value or a word by its like.
const RENAME: u32 = 3;
/// For each token that an open end passes over.
const SKIP: u32 = 1;
/// For a hole that takes nothing or an unlikely token, and for a token that is only a part of the line's.
const DOUBT: u32 = 12;
/// For an open end that cuts an edit or a list of operands short. The rest of the line is nearly free, and
/// would otherwise swallow what the pattern's last tokens stand for.
const CUT_SHORT: u32 = 18;
const CUT_LIST: u32 = 22;

/// A larger table is not filled: all its tokens are one edit.
const MOST_CELLS: usize = 1 << 20;
const NEVER: u32 = u32::MAX / 2;

/// A token of a pattern.
pub struct Wanted<'t> {
    pub text: &'t [u8],
    pub loss: u32,
    hole: Option<Hole>,
    /// Whether it may begin, and whether it may end, within a token of the line.
    is_open: [bool; 2],
}

/// Tokens of the pattern, and the tokens of the line that stand in their place.
pub struct Step {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    pub agrees: bool,
}

/// The cheapest way to a cell, and the cell that it comes from.
#[derive(Clone, Copy)]
struct Way {
    cost: u32,
    column: u16,
    is_from_above: bool,
    is_from_edit: bool,
}

/// The ways that end with an agreement, and with an edit.
type Cell = [Way; 2];

impl<'t> Wanted<'t> {
    pub fn all(pattern: &'t Filled, tokens: &[Range<usize>]) -> Vec<Wanted<'t>> {
        let hole = |token: &Range<usize>| pattern.origins[token.clone()].iter().filter_map(|it| it.hole).max();
        let is_open = |beside: Option<&Range<usize>>, end: usize| {
            beside.map_or(!pattern.is_anchored[end], |token| hole(token) == Some(Hole::BeforeSame))
        };
        let wanted = tokens.iter().enumerate().map(|(index, token)| {
            let (text, hole) = (&pattern.text[token.clone()], hole(token));
            let loss = match text {
                _ if hole == Some(Hole::BeforeSame) => NEVER / 1024,
                [mark] if mark.is_ascii_punctuation() => LOSE_MARK,
                _ if index == 0 => LOSE_FIRST_WORD,
                [b'%', ..] => LOSE_VALUE,
                _ if pattern.origins[token.clone()].iter().any(|it| it.part.is_some()) => LOSE_VALUE,
                _ => LOSE_WORD,
            };
            let before = index.checked_sub(1).map(|before| &tokens[before]);
            Wanted { text, loss, hole, is_open: [is_open(before, 0), is_open(tokens.get(index + 1), 1)] }
        });
        wanted.collect()
    }

    /// The cost of taking this token, which has no hole, for `had`.
    fn agreement(&self, had: &[u8]) -> u32 {
        // `1` in `16` and `%a` in `%ab` would match, but are not meant.
        let may_be_part = !is_number(self.text) && !is_operand(self.text);
        let [start, end] = self.is_open.map(|is_open| is_open && may_be_part);
        match had {
            _ if had == self.text => 0,
            _ if start && had.ends_with(self.text) || end && had.starts_with(self.text) => DOUBT,
            _ => NEVER,
        }
    }

    fn replacement(&self, had: &[u8]) -> u32 {
        let is_mark = |text: &[u8]| matches!(text, [mark] if mark.is_ascii_punctuation());
        let shared = self.text.iter().zip(had).take_while(|(left, right)| left == right).count();
        match (self.text, had) {
            (wanted, had) if is_mark(wanted) || is_mark(had) => NEVER,
            (wanted, had) if is_typed(wanted) && is_opaque(had) => 0,
            (wanted, had) if is_operand(wanted) && is_operand(had) || is_number(wanted) && is_number(had) => RENAME,
            (wanted, had) if 2 * shared >= wanted.len().max(had.len()) => RENAME,
            _ => self.loss - 1,
        }
    }

    /// The cost of each token that its hole takes after the first.
    fn stretch(&self) -> u32 {
        match (self.hole, self.text[0]) {
            (Some(Hole::BeforeSame), _) => SKIP,
            (Some(Hole::Any | Hole::Capture), HOLE) => 2,
            (Some(Hole::Any), _) => 3,
            _ => 20,
        }
    }

    /// The cost of the first token that its hole takes.
    fn doubt(&self, had: &[u8]) -> u32 {
        let is_likely = match self.hole {
            Some(Hole::Digits) => had.iter().any(u8::is_ascii_digit),
            Some(Hole::Word | Hole::Capture) => had.iter().any(u8::is_ascii_alphanumeric),
            _ => true,
        };
        if is_likely { 0 } else { 2 * DOUBT }
    }
}

/// The steps from these rows of `wanted` to these columns of `had`, and their cost.
pub fn cheapest(
    wanted: &[Wanted],
    rows: Range<usize>,
    had: &[&[u8]],
    columns: Range<usize>,
    [open_start, open_end]: [bool; 2],
) -> (Vec<Step>, u32) {
    let (wanted, had) = (&wanted[rows.clone()], &had[columns.clone()]);
    if wanted.len() * had.len() > MOST_CELLS {
        return (vec![Step { rows, columns, agrees: false }], wanted.len() as u32 * LOSE_WORD);
    }
    let (cells, width) = (fill(wanted, had, open_start), had.len() + 1);
    let ends_with_mark = wanted.last().is_some_and(|last| last.loss == LOSE_MARK);
    // A name that is left open can stand for the first operand of several.
    let ends_with_name = wanted.last().is_some_and(|last| matches!(last.text, [b'%' | b'!', HOLE]));
    let with_rest = |(column, is_edit): (usize, bool)| {
        let rest = (had.len() - column) as u32;
        // A closing mark that the line has further on is the pattern's own, however far that is.
        let each = if is_edit && ends_with_mark { ADD } else { SKIP };
        // An alignment or an attachment is no operand, and tests often leave those out.
        let is_trailer = had.get(column + 1).is_some_and(|word| *word == b"align" || word.starts_with(b"!"));
        let cuts_list = !ends_with_name && !is_trailer && had.get(column).is_some_and(|&next| next == b",");
        let cuts = if is_edit { CUT_SHORT } else { 0 } + if cuts_list { CUT_LIST } else { 0 };
        let cost = cells[wanted.len() * width + column][usize::from(is_edit)].cost;
        (cost + if open_end { cuts + each * rest } else { 0 }, column, is_edit)
    };
    let ends = (if open_end { 0 } else { had.len() }..width).flat_map(|column| [(column, false), (column, true)]);
    let (cost, mut column, mut is_edit) = ends.map(with_rest).min().expect("a table has a column");
    let (mut steps, mut row) = (Vec::<Step>::new(), wanted.len());
    while row > 0 || is_edit {
        let way = cells[row * width + column][usize::from(is_edit)];
        let from = (row - usize::from(way.is_from_above), usize::from(way.column));
        let starts = (rows.start + from.0, columns.start + from.1);
        match steps.last_mut().filter(|later| is_edit && !later.agrees) {
            Some(later) => (later.rows.start, later.columns.start) = starts,
            None => steps.push(Step {
                rows: starts.0..rows.start + row,
                columns: starts.1..columns.start + column,
                agrees: !is_edit,
            }),
        }
        ((row, column), is_edit) = (from, way.is_from_edit);
    }
    steps.reverse();
    (steps, cost)
}

/// The least cost of turning each number of the pattern's tokens into each number of the line's.
fn fill(wanted: &[Wanted], had: &[&[u8]], open_start: bool) -> Vec<Cell> {
    let none = Way { cost: NEVER, column: 0, is_from_above: false, is_from_edit: false };
    let width = had.len() + 1;
    let mut cells = vec![[none; 2]; (wanted.len() + 1) * width];
    for (column, cell) in cells[..width].iter_mut().enumerate() {
        let (is_edit, each) = if open_start || column == 0 { (false, SKIP) } else { (true, ADD) };
        cell[usize::from(is_edit)].cost = each * column as u32 + if is_edit { OPEN_EDIT } else { 0 };
    }
    for (row, token) in wanted.iter().enumerate() {
        let (above, here) = cells[row * width..].split_at_mut(width);
        let mut around_holes = token.text.split(|&byte| byte == HOLE);
        let (start, end) = (around_holes.next().unwrap_or_default(), around_holes.next_back());
        // The cheapest way for this token's hole to have opened.
        let mut opened = none;
        for column in 0..width {
            let from = |cell: Cell, column: usize, is_from_above: bool, opening: u32, cost: u32| {
                let least = (cell[0].cost + opening).min(cell[1].cost);
                let cost = least.saturating_add(cost).min(NEVER);
                Way { cost, column: column as u16, is_from_above, is_from_edit: cell[1].cost == least }
            };
            let (mut agreed, mut edited) = (none, from(above[column], column, true, OPEN_EDIT, token.loss));
            if token.text.iter().all(|&byte| byte == HOLE) {
                let cost = match token.hole {
                    Some(Hole::BeforeSame) => 0,
                    Some(Hole::Any) => DOUBT,
                    _ => NEVER,
                };
                agreed = from(above[column], column, true, 0, cost);
            }
            if let Some(before) = column.checked_sub(1) {
                let had = had[before];
                if let Some(end) = end {
                    opened.cost += token.stretch();
                    if had.starts_with(start) || (token.is_open[0] && had.ends_with(start)) {
                        opened.keep_cheaper(from(above[before], before, true, 0, token.doubt(had)));
                    }
                    if had.ends_with(end) || (token.is_open[1] && had.windows(end.len()).any(|part| part == end)) {
                        agreed.keep_cheaper(opened);
                    }
                } else {
                    agreed.keep_cheaper(from(above[before], before, true, 0, token.agreement(had)));
                }
                edited.keep_cheaper(from(here[before], before, false, OPEN_EDIT, ADD));
                edited.keep_cheaper(from(above[before], before, true, OPEN_EDIT, token.replacement(had)));
            }
            here[column] = [agreed, edited];
        }
    }
    cells
}

impl Way {
    fn keep_cheaper(&mut self, other: Way) {
        if other.cost < self.cost {
            *self = other;
        }
    }
}
