//! Pairs blocks, on the best evidence first: the matcher's results, names, contents, then edges.

use index_vec::IndexVec;

use super::atoms::{Atom, Version};
use super::matches::Matches;
use super::pairing::{Pairing, key};
use super::{Change, Counterpart};
use crate::cfg::Adjacency;
use crate::ir::{Block, BlockId, Function};
use crate::text::Span;

pub fn pair(versions: &[Version; 2], matches: &Matches) -> Pairing<BlockId> {
    let functions = versions.each_ref().map(|version| version.view.graph());
    let block = |own: usize, id: BlockId| &functions[own].blocks[id];
    let same_language = functions[0].language == functions[1].language;
    let mut pairing = Pairing::new(functions.map(|function| function.blocks.len()));
    pair_matched(functions, matches, &mut pairing);
    pairing.pair_in_order(&|own, id| given_name(block(own, id)).map(|name| key(&name)));
    pairing.pair_unique(&|own, id| given_name(block(own, id)).map(|name| key(&as_variable(name))));
    if same_language {
        pair_by_results(versions, &mut pairing);
        // A lone branch is too common to tell a block by.
        pairing.pair_unique(&|own, id| (versions[own].lines[id].len() > 1).then(|| shape(&versions[own], id)));
    }
    pairing.pair([BlockId::ENTRY; 2]);
    // Two blocks that were given different names are different blocks, unless they do the same.
    let may_pair = |pair: [BlockId; 2]| {
        let operations = |own: usize| versions[own].lines[pair[own]].iter().map(|line| line.operation);
        !are_both_named(versions, pair) || (same_language && operations(0).len() > 1 && operations(0).eq(operations(1)))
    };
    pair_neighbours(functions, &may_pair, &mut pairing);
    pairing.pair_in_order(&|own, id| Some(key(&(&block(own, id).name, shape(&versions[own], id)))));
    pairing.pair_unique(&|own, id| (!block(own, id).name.is_empty()).then(|| key(&block(own, id).name)));
    pairing
}

/// A block without a counterpart is no change if the other side may have left it out, or if it all matched.
pub fn counterparts(
    versions: &[Version; 2],
    pairing: &Pairing<BlockId>,
    matches: &Matches,
    own: usize,
) -> IndexVec<BlockId, Counterpart<BlockId>> {
    let counterpart = |(id, block): (BlockId, &Block)| {
        let lines = &versions[own].lines[id];
        let has_matched =
            block.label.is_none_or(|label| matches.confirm(own, label)) && lines.iter().all(|line| line.is_confirmed);
        let is_excused = versions[1 - own].is_partial || (versions[own].is_partial && has_matched);
        let other = pairing.other(own, id);
        Counterpart { other, change: (other.is_none() && !is_excused).then_some(Change::ONLY_IN[own]) }
    };
    versions[own].view.graph().blocks.iter_enumerated().map(counterpart).collect()
}

/// A block goes with the one in which its label matched, or failing that one of its instructions.
fn pair_matched(functions: [&Function; 2], matches: &Matches, pairing: &mut Pairing<BlockId>) {
    let after = functions[1].blocks.iter_enumerated();
    let after: Vec<_> = after.filter(|(_, it)| it.label.is_some() || !it.instructions.is_empty()).collect();
    let holder = |span: Span| {
        let found = matches.of(span)?.found;
        let (id, block) = after.get(after.partition_point(|(_, block)| block.span.end <= found.start))?;
        block.span.overlaps(found).then_some(*id)
    };
    for by_label in [true, false] {
        for (id, block) in functions[0].blocks.iter_enumerated() {
            let lines = block.instructions.iter().map(|instruction| instruction.span);
            let found = if by_label { block.label.and_then(holder) } else { lines.filter_map(holder).next() };
            if let Some(other) = found {
                pairing.pair([id, other]);
            }
        }
    }
}

/// Blocks that define a value of the same name pair, unless both have names of their own.
fn pair_by_results(versions: &[Version; 2], pairing: &mut Pairing<BlockId>) {
    let results = versions.each_ref().map(|version| {
        let blocks = version.lines.iter_enumerated();
        blocks
            .flat_map(|(id, lines)| lines.iter().filter_map(move |line| Some((id, line.result_name?))))
            .collect::<Vec<_>>()
    });
    let mut namesakes = <Pairing>::new([results[0].len(), results[1].len()]);
    namesakes.pair_unique(&|own, result| Some(results[own][result].1));
    for blocks in namesakes.pairs().map(|pair| [0, 1].map(|own| results[own][pair[own]].0)) {
        if !are_both_named(versions, blocks) {
            pairing.pair(blocks);
        }
    }
}

/// A directive's block that is named by a variable could be called anything.
fn are_both_named(versions: &[Version; 2], blocks: [BlockId; 2]) -> bool {
    versions.iter().zip(blocks).all(|(version, id)| {
        let is_variable = |name: &str| !name.contains(|it: char| it.is_ascii_lowercase()) || name.contains(['[', '{']);
        given_name(&version.view.graph().blocks[id]).is_some_and(|name| !(version.is_pattern() && is_variable(name)))
    })
}

/// The name that someone chose, if the block has one. Numbers change with every pass.
fn given_name(block: &Block) -> Option<&str> {
    let is_counted = |name: &str| {
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
        ["", "^bb", "bb.", "%bb.", "TMP"].contains(&stem) || stem.ends_with("LBB")
    };
    block.source_name.as_deref().into_iter().chain([block.name.as_str()]).find(|name| !is_counted(name))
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
fn pair_neighbours(functions: [&Function; 2], may_pair: &dyn Fn([BlockId; 2]) -> bool, pairing: &mut Pairing<BlockId>) {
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
