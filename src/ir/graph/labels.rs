//! Finds the block that each branch, phi and comment names.
//!
//! Code names its blocks exactly. Patterns often do not, so there the search goes on by what their
//! variables matched, and then by `guesses`. A name that is still left becomes a block that is only named.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{Draft, DraftBlock, Limit, Output, Reference, guesses};
use crate::ir::input::{Name, Program};
use crate::ir::{BlockId, Evidence, Language};
use crate::text::SharedSort;

/// Stands in the table for a name that several blocks have.
pub const AMBIGUOUS: BlockId = BlockId::from_raw_unchecked(u32::MAX);

pub type Table<'a> = FxHashMap<Name<'a>, BlockId>;

/// Fills in the references, and returns the new index of each block that the draft had.
pub fn resolve<'a>(draft: &mut Draft<'a>, program: &Program<'a>, output: &mut Output) -> IndexVec<BlockId, BlockId> {
    // Assembly may jump into another function.
    let is_whole = program.is_whole() && draft.has_header && draft.language != Language::Assembly;
    let table = labels(draft, is_whole, output);
    if look_up(draft, &table, Evidence::Stated, &|reference| program.name(reference.span)) {
        return put_in_order(draft, Vec::new(), is_whole);
    }
    if program.is_whole() {
        // Before LLVM 9, `6:` was no slot but the name that `%"6"` spells.
        look_up(draft, &table, Evidence::Stated, &|reference| Name::plain(program.name(reference.span).text));
    }
    if program.captures.is_some() {
        for block in &mut draft.blocks {
            block.key = block.block.label.map(|label| program.matched_name(label)).or(block.key.take());
        }
        let table = labels(draft, is_whole, output);
        look_up(draft, &table, Evidence::Stated, &|reference| program.matched_name(reference.span));
    }
    if program.is_patterns() {
        guesses::by_similar_name(draft, program);
        if !program.is_listing {
            guesses::by_pairing(draft, program);
        }
    }
    if !is_whole {
        guesses::by_branches_to_phis(draft, program);
    }
    let anchors = add_missing(draft, program, is_whole, output);
    put_in_order(draft, anchors, is_whole)
}

fn labels<'a>(draft: &Draft<'a>, is_whole: bool, output: &mut Output) -> Table<'a> {
    let mut table = Table::default();
    table.reserve(draft.blocks.len());
    for (id, block) in draft.blocks.iter_enumerated() {
        let Some(key) = block.key.clone().filter(|key| is_whole || !key.is_anonymous()) else { continue };
        let first = *table.entry(key.clone()).or_insert(id);
        if first != id && is_whole {
            output.problem(block.block.label.unwrap_or(block.block.span), "An earlier block has this label.");
        } else if first != id {
            table.insert(key, AMBIGUOUS);
        }
    }
    table
}

/// Fills in the open references that `table` has. Returns whether none is left open.
pub fn look_up<'a>(
    draft: &mut Draft,
    table: &Table<'a>,
    evidence: Evidence,
    name: &dyn Fn(&Reference) -> Name<'a>,
) -> bool {
    let mut is_complete = true;
    for reference in draft.blocks.iter_mut().flat_map(DraftBlock::references).filter(|it| it.block.is_none()) {
        match table.get(&name(reference)).filter(|&&block| block != AMBIGUOUS) {
            Some(&block) => {
                reference.block = Some(block);
                if evidence == Evidence::Inferred {
                    reference.evidence = evidence;
                }
            }
            None => is_complete = false,
        }
    }
    is_complete
}

/// Adds the blocks that are only named. Returns, for each, the block that it should come before:
/// a predecessor before the block that names it, and a target at the end.
fn add_missing<'a>(draft: &mut Draft<'a>, program: &Program<'a>, is_whole: bool, output: &mut Output) -> Vec<BlockId> {
    let count = draft.blocks.next_idx();
    let (mut table, mut missing, mut anchors) = (Table::default(), Vec::new(), Vec::new());
    for (id, block) in draft.blocks.iter_mut_enumerated() {
        let sources = block.sources.len();
        let onward = block.onward().count();
        for (index, reference) in block.references().enumerate().take(sources + onward) {
            let is_source = index < sources;
            let name = program.matched_name(reference.span);
            if reference.block.is_some()
                || name.is_anonymous()
                || is_whole && is_source
                || output.module.refusal.is_some()
            {
                continue;
            }
            if is_whole {
                output.problem(reference.span, "No block of this function has this label.");
            }
            reference.block = Some(*table.entry(name.clone()).or_insert_with(|| {
                output.count(Limit::Blocks, 1);
                missing.push_mut(DraftBlock::new(reference.span, Evidence::Inferred)).set_name(name, draft.language);
                anchors.push(if is_source { id } else { count });
                count + missing.len() - 1
            }));
        }
    }
    draft.blocks.extend(missing);
    anchors
}

/// Moves the blocks that are only named to their `anchors`, and the entry to the front.
fn put_in_order(draft: &mut Draft, anchors: Vec<BlockId>, is_whole: bool) -> IndexVec<BlockId, BlockId> {
    let shown = draft.blocks.len() - anchors.len();
    let mut places: IndexVec<BlockId, BlockId> = draft.blocks.indices().collect();
    if is_whole || anchors.is_empty() {
        return places;
    }
    let (entry, mut order) = (entry(draft, shown), places.clone());
    let rank = |id: BlockId| if id < shown { (id, true) } else { (anchors[id.index() - shown], false) };
    order.raw.sort_stably_by(|&id| (id != entry, rank(id)));
    order.iter_enumerated().for_each(|(place, &id)| places[id] = place);
    for reference in draft.blocks.iter_mut().flat_map(DraftBlock::references) {
        reference.block = reference.block.map(|block| places[block]);
    }
    draft.blocks = order.iter().map(|&id| std::mem::take(&mut draft.blocks[id])).collect();
    places
}

pub fn is_unlabelled_entry(draft: &Draft) -> bool {
    draft.has_header
        && draft.blocks[BlockId::ENTRY].block.label.is_none()
        && draft.blocks[BlockId::ENTRY].sources.is_empty()
}

/// The first block, unless it has predecessors: then a block that is only named, and has none.
fn entry(draft: &mut Draft, shown: usize) -> BlockId {
    let mut is_entered: IndexVec<BlockId, bool> = draft.blocks.iter().map(|block| !block.sources.is_empty()).collect();
    draft.blocks.iter_mut().flat_map(DraftBlock::onward).filter_map(|to| to.block).for_each(|to| is_entered[to] = true);
    let usual = if draft.language == Language::Mlir { "^bb0" } else { "entry" };
    let mut candidates = draft.blocks.indices().filter(|&id| !is_entered[id]);
    let is_unlabelled = is_unlabelled_entry(draft);
    let named =
        candidates.clone().find(|&id| !is_unlabelled && draft.blocks[id].block.name.eq_ignore_ascii_case(usual));
    named.or_else(|| candidates.find(|&id| id == 0 || id >= shown)).unwrap_or(BlockId::ENTRY)
}
