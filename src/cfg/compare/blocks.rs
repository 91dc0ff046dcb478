//! Pairs blocks, on the best evidence first: the matcher's results, names, contents, then edges.

use super::atoms::{Atom, Version};
use super::pairing::{Pairing, key};
use crate::cfg::Adjacency;
use crate::ir::{Block, BlockId, Function};
use crate::text::Span;

pub fn pair(versions: &[Version; 2], matched: &[(Span, Span)]) -> Pairing {
    let functions = versions.each_ref().map(|version| version.side.graph());
    let block = |own: usize, id: BlockId| &functions[own].blocks[id];
    let same_language = functions[0].language == functions[1].language;
    let mut pairing = Pairing::new(functions.map(|function| function.blocks.len()));
    pair_matched(functions, matched, &mut pairing);
    pairing.pair_in_order(&|own, id| given_name(block(own, id)).map(|name| key(&name)));
    pairing.pair_unique(&|own, id| given_name(block(own, id)).map(|name| key(&as_variable(name))));
    if same_language {
        // A lone branch is too common to tell a block by.
        pairing.pair_unique(&|own, id| (versions[own].lines[id].len() > 1).then(|| shape(&versions[own], id)));
    }
    pairing.pair([0, 0]);
    // Two blocks that were given different names are different blocks, unless they do the same.
    let may_pair = |pair: [BlockId; 2]| {
        let operations = |own: usize| versions[own].lines[pair[own]].iter().map(|line| line.operation());
        (0..2).any(|own| {
            given_name(block(own, pair[own])).is_none()
                || versions[own].is_pattern() && is_variable(block(own, pair[own]))
        }) || (same_language && operations(0).len() > 1 && operations(0).eq(operations(1)))
    };
    pair_neighbours(functions, &may_pair, &mut pairing);
    pairing.pair_unique(&|own, id| (!block(own, id).name.is_empty()).then(|| key(&block(own, id).name)));
    pairing
}

/// What the directive that holds `span` matched.
pub fn match_of(matched: &[(Span, Span)], span: Span) -> Option<Span> {
    let (pattern, found) = matched.get(matched.partition_point(|(pattern, _)| pattern.end <= span.start))?;
    pattern.overlaps(span).then_some(*found)
}

/// A block goes with the one in which its label matched, or failing that one of its instructions.
fn pair_matched(functions: [&Function; 2], matched: &[(Span, Span)], pairing: &mut Pairing) {
    let after = functions[1].blocks.iter().enumerate();
    let after: Vec<_> = after.filter(|(_, it)| it.label.is_some() || !it.instructions.is_empty()).collect();
    let holder = |span: Span| {
        let found = match_of(matched, span)?;
        let (id, block) = after.get(after.partition_point(|(_, block)| block.span.end <= found.start))?;
        block.span.overlaps(found).then_some(*id)
    };
    for by_label in [true, false] {
        for (id, block) in functions[0].blocks.iter().enumerate() {
            let lines = block.instructions.iter().map(|instruction| instruction.span);
            let found = if by_label { block.label.and_then(holder) } else { lines.filter_map(holder).next() };
            if let Some(other) = found {
                pairing.pair([id, other]);
            }
        }
    }
}

/// The name that someone chose, if the block has one. Numbers change with every pass.
fn given_name(block: &Block) -> Option<&str> {
    let is_counted = |name: &str| {
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
        ["", "^bb", "bb.", "%bb.", "TMP"].contains(&stem) || stem.ends_with("LBB")
    };
    block.source_name.as_deref().into_iter().chain([block.name.as_str()]).find(|name| !is_counted(name))
}

/// Whether a directive's block is named by a variable, which could be called anything.
fn is_variable(block: &Block) -> bool {
    !block.name.contains(|it: char| it.is_ascii_lowercase()) || block.name.contains(['[', '{'])
}

/// The name as LLVM's scripts spell it in a variable.
fn as_variable(name: &str) -> String {
    let name = name.trim_matches(['[', ']', '%', '^']);
    let letters = name.chars().map(|it| if it.is_ascii_alphanumeric() { it.to_ascii_uppercase() } else { '_' });
    if name.starts_with('.') { "DOT".chars().chain(letters.skip(1)).collect() } else { letters.collect() }
}

/// A block's instructions without their names.
fn shape(version: &Version, block: BlockId) -> u64 {
    let atoms = version.lines[block].iter().flat_map(|line| &line.atoms);
    atoms.fold(0, |sum, atom| if let Atom::Text(text) = atom { key(&(sum, text)) } else { sum })
}

/// Spreads from each pair to its successors in the same position, and to neighbours that are the only ones free.
fn pair_neighbours(functions: [&Function; 2], may_pair: &dyn Fn([BlockId; 2]) -> bool, pairing: &mut Pairing) {
    let successors =
        functions.map(|it| Adjacency::new(it.blocks.len(), it.edges.iter().map(|edge| (edge.from, edge.to))));
    let predecessors =
        functions.map(|it| Adjacency::new(it.blocks.len(), it.edges.iter().map(|edge| (edge.to, edge.from))));
    let same_language = functions[0].language == functions[1].language;
    let mut queue: Vec<_> = pairing.pairs().collect();
    let mut next = 0;
    while let Some(&pair) = queue.get(next) {
        next += 1;
        for (neighbours, are_ordered) in [(&successors, same_language), (&predecessors, false)] {
            let all = [0, 1].map(|own| neighbours[own].of(pair[own]));
            let in_step = are_ordered && all[0].len() == all[1].len();
            let free = [0, 1].map(|own| {
                all[own].iter().copied().filter(|&id| in_step || pairing.other(own, id).is_none()).collect::<Vec<_>>()
            });
            if in_step || free.iter().all(|free| free.len() == 1) {
                let candidates = free[0].iter().zip(&free[1]).map(|(&before, &after)| [before, after]);
                queue.extend(candidates.filter(|&it| pairing.are_free(it) && may_pair(it) && pairing.pair(it)));
            }
        }
    }
}
