//! The block that a name stands for where no label has it. Each of these gives inferred edges.

use index_vec::index_vec;

use super::labels::{AMBIGUOUS, Table, is_unlabelled_entry, look_up};
use super::{Draft, Reference};
use crate::ir::input::{Name, Program};
use crate::ir::{BlockId, Evidence, Language};
use crate::text::SharedSort;

pub fn by_similar_name(draft: &mut Draft, program: &Program) {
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
    look_up(draft, &table, Evidence::Inferred, &|reference| Name::plain(program.matched_name(reference.span).loose()));
}

/// Where just as many targets are unknown as blocks are unreached, they go together in order.
pub fn by_pairing(draft: &mut Draft, program: &Program) {
    let mut is_reached = index_vec![false; draft.blocks.len() + 1];
    is_reached[BlockId::ENTRY] = true;
    let mut unknown: Vec<(u32, Name)> = Vec::new();
    let mut table = Table::default();
    // Each anonymous target is another name.
    let name = |reference: &Reference| match program.matched_name(reference.span) {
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
        unknown.sort_stably_by(|&(slot, _)| slot);
    }
    table.extend(unknown.into_iter().map(|(_, name)| name).zip(unreached));
    look_up(draft, &table, Evidence::Inferred, &name);
}

/// Where a block names one unknown predecessor, and one block that it does not name branches to
/// it, they are the same. That is how an entry without a label gets its phi operands.
pub fn by_branches_to_phis<'a>(draft: &mut Draft<'a>, program: &Program<'a>) {
    let mut entering = index_vec![Vec::new(); draft.blocks.len()];
    for (id, block) in draft.blocks.iter_mut_enumerated() {
        block.onward().filter_map(|to| to.block).for_each(|to| entering[to].push(id));
    }
    let mut table = Table::default();
    let mut named_by = index_vec![None; draft.blocks.len()];
    for (id, block) in draft.blocks.iter_enumerated() {
        block.sources.iter().filter_map(|source| source.block).for_each(|from| named_by[from] = Some(id));
        let mut unknown = block.sources.iter().filter(|it| it.block.is_none()).map(|it| program.matched_name(it.span));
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
    look_up(draft, &table, Evidence::Inferred, &|reference| program.matched_name(reference.span));
    for (name, block) in table.into_iter().filter(|(name, _)| name.variable.is_none() && name.text != "entry") {
        let block = &mut draft.blocks[block];
        if block.key.as_ref().is_none_or(|key| name.text < key.text) {
            block.set_name(name, draft.language);
        }
    }
}
