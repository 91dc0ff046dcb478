//! Lines up the instructions of two paired blocks, keeping their order.

use super::atoms::{Atom, Line, Shapes, Version, either_fits};
use super::blocks::match_of;
use super::pairing::Pairing;
use crate::ir::BlockId;
use crate::text::Span;

/// Long blocks are lined up this many instructions at a time, which keeps the time linear.
const WINDOW: usize = 160;

/// The pairing in which the instructions are most alike in all.
pub fn align(versions: &[Version; 2], blocks: [BlockId; 2], matched: &[(Span, Span)]) -> Pairing {
    let lines = [0, 1].map(|own| &versions[own].lines[blocks[own]]);
    let counts = lines.map(Vec::len);
    let span = |own: usize, at: usize| versions[own].side.graph().blocks[blocks[own]].instructions[at].span;
    let found: Vec<_> = (0..counts[0]).map(|at| match_of(matched, span(0, at))).collect();
    let likeness = |before: usize, after: usize| {
        let is_match = found[before].is_some_and(|found| found.overlaps(span(1, after)));
        let are_last = [before + 1, after + 1] == counts && !versions.iter().any(|version| version.is_sketch);
        8 * u32::from(is_match) + likeness(versions, [&lines[0][before], &lines[1][after]]).max(u32::from(are_last))
    };

    let (mut pairing, mut start) = (Pairing::new(counts), [0, 0]);
    while start[0] < counts[0] && start[1] < counts[1] {
        let sizes = [0, 1].map(|own| WINDOW.min(counts[own] - start[own]));
        let mut pairs = best_pairs(sizes, &|before, after| likeness(start[0] + before, start[1] + after));
        let is_last = (0..2).all(|own| start[own] + sizes[own] == counts[own]);
        if !is_last {
            // The pairs near a window's end may be there only because better ones lie beyond it.
            pairs.truncate(pairs.partition_point(|pair| pair[0].max(pair[1]) < WINDOW / 2).max(1));
        }
        for pair in &pairs {
            pairing.pair([start[0] + pair[0], start[1] + pair[1]]);
        }
        if is_last {
            break;
        }
        let longer = usize::from(counts[1] - start[1] > counts[0] - start[0]);
        match pairs.last() {
            Some(pair) => start = [0, 1].map(|own| start[own] + pair[own] + 1),
            None => start[longer] += WINDOW / 2,
        }
    }
    pairing
}

/// 0 for instructions that have nothing to do with each other.
fn likeness(versions: &[Version; 2], lines: [&Line; 2]) -> u32 {
    let operations = lines.map(Line::operation);
    let is_known = |operation: &Option<Atom>| matches!(operation, Some(Atom::Text(_)));
    let same_operation = operations[0] == operations[1];
    let same_result = matches!(lines.map(|line| line.results().next()), [Some(a), Some(b)] if are_namesakes(a, b));
    let may_fit = same_operation || !operations.iter().all(is_known);
    let same_shape = may_fit && either_fits(versions, lines.map(|line| line.atoms.as_slice()), [&Shapes, &Shapes]);
    u32::from(same_operation)
        + 3 * u32::from(same_result)
        + 3 * u32::from(same_shape)
        + u32::from(lines[0].atoms == lines[1].atoms)
}

/// `%add.ptr` is `%add.ptr` and `[[ADD_PTR]]`. A number is nobody's name.
fn are_namesakes(a: Atom, b: Atom) -> bool {
    let (Atom::Name(a) | Atom::Variable(a), Atom::Name(b) | Atom::Variable(b)) = (a, b) else { return false };
    let letters = |name: &'_ str| {
        name.bytes().filter(u8::is_ascii_alphanumeric).map(|it| it.to_ascii_uppercase()).collect::<Vec<_>>()
    };
    a.len().abs_diff(b.len()) < 2 && a.contains(|it: char| it.is_ascii_alphabetic()) && letters(a) == letters(b)
}

/// The ascending pairs whose likenesses add up to the most.
fn best_pairs([rows, columns]: [usize; 2], likeness: &dyn Fn(usize, usize) -> u32) -> Vec<[usize; 2]> {
    let cell = |row: usize, column: usize| row * (columns + 1) + column;
    let mut best = vec![0; cell(rows, columns) + 1];
    for row in (0..rows).rev() {
        for column in (0..columns).rev() {
            let paired = best[cell(row + 1, column + 1)] + likeness(row, column);
            best[cell(row, column)] = paired.max(best[cell(row + 1, column)]).max(best[cell(row, column + 1)]);
        }
    }
    let (mut row, mut column, mut pairs) = (0, 0, Vec::new());
    while row < rows && column < columns {
        let (here, alike) = (best[cell(row, column)], likeness(row, column));
        if alike > 0 && here == best[cell(row + 1, column + 1)] + alike {
            pairs.push([row, column]);
            (row, column) = (row + 1, column + 1);
        } else if here == best[cell(row + 1, column)] {
            row += 1;
        } else {
            column += 1;
        }
    }
    pairs
}
