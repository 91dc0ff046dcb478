//! Finds the block that each branch, phi and comment names.
//!
//! Code names its blocks exactly. Patterns often do not, so there the search goes on in steps, each
//! of which gives inferred edges: by a similar name, by who branches to a phi, and by pairing the
//! names that are left with the blocks that nothing names. A name that is still left becomes a block
//! that is only named.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::{Draft, DraftBlock, Limit, Output, Reference};
use crate::ir::input::{Name, Program};
use crate::ir::{BlockId, Evidence, Language};

/// Stands in the table for a name that several blocks have.
const AMBIGUOUS: BlockId = BlockId::from_raw_unchecked(u32::MAX);

type Table<'a> = FxHashMap<Name<'a>, BlockId>;

/// Fills in the references, and returns the new index of each block that the draft had.
pub fn resolve<'a>(draft: &mut Draft<'a>, program: &Program<'a>, output: &mut Output) -> IndexVec<BlockId, BlockId> {
    // Assembly may jump into another function.
    let is_whole = program.is_whole() && draft.has_header && draft.language != Language::Assembly;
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
    if look_up(draft, &table, Evidence::Stated, &|reference| program.name(reference.span)) {
        return put_in_order(draft, Vec::new(), is_whole);
    }
    if program.is_patterns() {
        by_similar_name(draft, program);
        if !program.is_listing {
            by_pairing(draft, program);
        }
    }
    if !is_whole {
        by_branches_to_phis(draft, program);
    }
    let anchors = add_missing(draft, program, is_whole, output);
    put_in_order(draft, anchors, is_whole)
}

/// Fills in the open references that `table` has. Returns whether none is left open.
fn look_up<'a>(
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

fn by_similar_name(draft: &mut Draft, program: &Program) {
    let mut table = Table::default();
    for (id, key) in draft.blocks.iter_enumerated().filter_map(|(id, block)| Some((id, block.key.as_ref()?))) {
        if !key.is_anonymous() {
            table.entry(Name::plain(key.loose())).and_modify(|block| *block = AMBIGUOUS).or_insert(id);
        }
    }
    // MLIR and llc number blocks in order, so `^bb2` may be the third, whose label is `^bb{{.*}}`.
    let is_numbered = matches!(draft.language, Language::Mlir | Language::Mir);
    for (id, block) in draft.blocks.iter_enumerated().filter(|_| is_numbered) {
        if block.key.as_ref().is_some_and(Name::is_anonymous) {
            let separator = if draft.language == Language::Mir { "_" } else { "" };
            table.entry(Name::plain(format!("BB{separator}{id}"))).or_insert(id);
        }
    }
    look_up(draft, &table, Evidence::Inferred, &|reference| Name::plain(program.name(reference.span).loose()));
}

/// Where just as many targets are unknown as blocks are unreached, they go together in order.
fn by_pairing(draft: &mut Draft, program: &Program) {
    let mut is_reached = index_vec![false; draft.blocks.len() + 1];
    is_reached[BlockId::ENTRY] = true;
    let mut unknown: Vec<(u32, Name)> = Vec::new();
    let mut table = Table::default();
    // Each anonymous target is another name.
    let name = |reference: &Reference| match program.name(reference.span) {
        name if name.is_anonymous() => Name { variable: Some(reference.span.start), ..name },
        name => name,
    };
    for (id, block) in draft.blocks.iter_mut_enumerated() {
        is_reached[id + 1] |= block.falls_through.is_some() && block.key.is_none();
        for reference in block.onward() {
            match reference.block {
                Some(block) => is_reached[block] = true,
                None if table.contains_key(&name(reference)) => {}
                None => {
                    let name = name(reference);
                    let slot = name.loose().strip_prefix("TMP").and_then(|digits| digits.parse().ok());
                    table.insert(name.clone(), AMBIGUOUS);
                    unknown.push((slot.unwrap_or(u32::MAX), name));
                }
            }
        }
    }
    let unreached: Vec<_> = draft.blocks.indices().filter(|&id| !is_reached[id]).collect();
    let is_exact = |key: &Name| key.variable.is_none() && !key.is_vague();
    let both_exact =
        table.keys().any(is_exact) && unreached.iter().any(|&id| draft.blocks[id].key.iter().any(is_exact));
    let is_sparse = unreached.iter().any(|&id| draft.blocks[id].has_gap) || draft.blocks[BlockId::ENTRY].has_gap;
    if unknown.len() != unreached.len() || both_exact || is_sparse && !table.keys().all(|it| it.text.ends_with("}}")) {
        return;
    }
    if unknown.iter().all(|&(slot, _)| slot != u32::MAX) {
        unknown.sort_by_key(|&(slot, _)| slot);
    }
    table.extend(unknown.into_iter().map(|(_, name)| name).zip(unreached));
    look_up(draft, &table, Evidence::Inferred, &name);
}

/// Where a block names one unknown predecessor, and one block that it does not name branches to
/// it, they are the same. That is how an entry without a label gets its phi operands.
fn by_branches_to_phis<'a>(draft: &mut Draft<'a>, program: &Program<'a>) {
    let mut entering = index_vec![Vec::new(); draft.blocks.len()];
    for (id, block) in draft.blocks.iter_mut_enumerated() {
        block.onward().filter_map(|to| to.block).for_each(|to| entering[to].push(id));
    }
    let mut table = Table::default();
    let mut named_by = index_vec![None; draft.blocks.len()];
    for (id, block) in draft.blocks.iter_enumerated() {
        block.sources.iter().filter_map(|source| source.block).for_each(|from| named_by[from] = Some(id));
        let mut unknown = block.sources.iter().filter(|it| it.block.is_none()).map(|it| program.name(it.span));
        let mut unnamed = entering[id].iter().filter(|&&from| named_by[from] != Some(id));
        if let (Some(name), Some(&from)) = (unknown.next(), unnamed.next())
            && unknown.all(|other| other == name)
            && unnamed.all(|&other| other == from)
            && !name.is_anonymous()
            && (draft.blocks[from].block.label.is_none() || name.variable.is_some() && !draft.blocks[from].has_gap)
        {
            table.insert(name, from);
        }
    }

    if is_unlabelled_entry(draft) && !program.is_listing {
        table.entry(Name::plain("entry")).or_insert(BlockId::ENTRY);
    }
    look_up(draft, &table, Evidence::Inferred, &|reference| program.name(reference.span));
    for (name, block) in table.into_iter().filter(|(name, _)| name.variable.is_none() && name.text != "entry") {
        let block = &mut draft.blocks[block];
        if block.key.as_ref().is_none_or(|key| name.text < key.text) {
            block.set_name(name, draft.language);
        }
    }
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
            let name = program.name(reference.span);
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
    order.sort_by_key(|&id| (id != entry, rank(id)));
    order.iter_enumerated().for_each(|(place, &id)| places[id] = place);
    for reference in draft.blocks.iter_mut().flat_map(DraftBlock::references) {
        reference.block = reference.block.map(|block| places[block]);
    }
    draft.blocks = order.iter().map(|&id| std::mem::take(&mut draft.blocks[id])).collect();
    places
}

fn is_unlabelled_entry(draft: &Draft) -> bool {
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
