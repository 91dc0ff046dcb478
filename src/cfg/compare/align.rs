//! Lines up the instructions of two paired blocks. Only the matcher may pair them out of order.

use super::atoms::{Atom, Line, Version};
use super::fit::{Shapes, either_fits};
use super::matches::Matches;
use super::pairing::Pairing;
use crate::ir::BlockId;

/// Long blocks are lined up this many instructions at a time, which keeps the time linear.
const WINDOW: usize = 128;
/// Outweighs any likeness of the text.
const MATCHED: u32 = 20;

/// The pairing in which the instructions are most alike in all.
pub fn align(versions: &[Version; 2], blocks: [BlockId; 2], matches: &Matches) -> Pairing {
    let lines = [0, 1].map(|own| &versions[own].lines[blocks[own]]);
    let instructions = [0, 1].map(|own| &versions[own].view.graph().blocks[blocks[own]].instructions);
    let counts = lines.map(Vec::len);
    let matched_at = |before: usize| {
        let found = matches.of(instructions[0][before].span)?.found;
        let after = instructions[1].partition_point(|it| it.span.end <= found.start);
        instructions[1].get(after)?.span.overlaps(found).then_some(after)
    };
    let matched: Vec<_> = (0..counts[0]).map(matched_at).collect();
    let mut pairing = Pairing::new(counts);
    for (before, after) in matched.iter().enumerate() {
        after.map(|after| pairing.pair([before, after]));
    }
    let ends_are_shown = !versions.iter().any(|version| version.is_partial);
    let likeness = |before: usize, after: usize| match [&lines[0][before], &lines[1][after]] {
        _ if matched[before] == Some(after) => MATCHED,
        [first, second] if first.is_confirmed || second.is_confirmed => 0,
        pair => likeness(versions, pair).max(u32::from(ends_are_shown && [before + 1, after + 1] == counts)),
    };

    let mut start = [0, 0];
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
        let longer = usize::from(counts[1] - start[1] > counts[0] - start[0]);
        match pairs.last() {
            _ if is_last => break,
            Some(pair) => start = [0, 1].map(|own| start[own] + pair[own] + 1),
            None => start[longer] += WINDOW / 2,
        }
    }
    pairing
}

/// 0 for instructions that have nothing to do with each other.
fn likeness(versions: &[Version; 2], lines: [&Line; 2]) -> u32 {
    let same_operation = lines[0].operation == lines[1].operation;
    let same_result = lines[0].result_name.is_some() && lines[0].result_name == lines[1].result_name;
    let is_vague = |own: usize| {
        versions[own].is_pattern() && (lines[own].may_skip || !matches!(lines[own].operation, Some(Atom::Text(_))))
    };
    let may_fit = same_operation || is_vague(0) || is_vague(1);
    let same_shape = may_fit && either_fits(versions, lines.map(|line| line.atoms.as_slice()), [&Shapes, &Shapes]);
    let same_text = same_shape && lines[0].atoms == lines[1].atoms;
    u32::from(same_operation) + 3 * u32::from(same_result) + 3 * u32::from(same_shape) + u32::from(same_text)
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
