//! Finds the functions in lines that come without their headers.

use rustc_hash::FxHashMap;

use super::numbering::Numbering;
use super::values::Occurrence;
use super::{Draft, DraftBlock, Role, fragments};
use crate::ir::input::{Name, Program};
use crate::ir::{BlockId, Evidence, Language};

/// Cuts `draft` into functions and, in a listing, gives each fragment of a block its place.
pub fn functions<'a>(draft: Draft<'a>, occurrences: &[Occurrence], program: &Program<'a>) -> Vec<Draft<'a>> {
    let mut drafts = cut(draft, occurrences, program);
    if !program.is_listing {
        return drafts;
    }
    for index in 0..drafts.len() {
        let (earlier, later) = drafts.split_at_mut(index + 1);
        let draft = &mut earlier[index];
        let doubles = fragments::place(draft, program);
        // A branch that found no block here may be the one that enters the next function's first label.
        let next_label = later.first().and_then(|next| next.blocks[0].key.clone());
        let enters_next = |last: &mut DraftBlock| {
            last.key.is_none() && last.targets.iter().any(|it| Some(program.name(it.to.span)) == next_label)
        };
        if let (Some(mut branch), [next, ..]) = (draft.blocks.raw.pop_if(enters_next), later) {
            branch.onward().for_each(|reference| reference.evidence = Evidence::Stated);
            next.span = next.span.join(branch.block.span);
            next.blocks.insert(BlockId::ENTRY, branch);
            trim(draft);
        }
        draft.blocks.retain(|block| doubles.binary_search(&block.block.span.start).is_err());
    }
    drafts
}

fn trim(draft: &mut Draft) {
    draft.span.end = draft.blocks.last().map_or(draft.span.start, |last| last.block.span.end);
}

/// A function ends where a label comes again or, in a listing, a value is defined again, MLIR's
/// numbering starts again or llc's labels bear another function's number.
fn cut<'a>(mut draft: Draft<'a>, occurrences: &[Occurrence], program: &Program<'a>) -> Vec<Draft<'a>> {
    let (blocks, language) = (std::mem::take(&mut draft.blocks.raw), draft.language);
    let has_unique_values = program.is_listing && language == Language::Llvm;
    let may_restart = program.is_listing && language == Language::Mlir && !Numbering::of(&blocks, program).fits();
    let mut definitions = occurrences.iter().filter(|it| has_unique_values && it.role == Role::Definition).peekable();
    // How many functions there were when each name was last defined.
    let mut defined: FxHashMap<Name, usize> = FxHashMap::default();
    let (mut numbering, mut number) = (Numbering::default(), None);
    let mut drafts = vec![draft];
    for block in blocks {
        let span = block.block.span;
        let values = std::iter::from_fn(|| definitions.next_if(|it| it.span.start < span.end));
        let own =
            block.block.label.filter(|_| program.is_listing).and_then(|label| function_number(program.slice(label)));
        let is_renumbered = own.and_then(|own| number.replace(own)).is_some_and(|last| Some(last) != own);
        let label = block.key.clone().filter(|_| block.block.label.is_some());
        let names = values.map(|it| Name::plain(program.name(it.span).text)).chain(label);
        let names: Vec<_> = names.filter(|name| !name.is_vague()).collect();
        let count = drafts.len();
        let enters_first = || block.targets.first().is_some_and(|it| program.name(it.to.span).text == "bb1");
        if is_renumbered
            || may_restart && numbering.fits() && enters_first()
            || names.iter().any(|name| defined.get(name) == Some(&count))
        {
            trim(&mut drafts[count - 1]);
            drafts.push(Draft {
                name: None,
                language,
                span,
                parent: None,
                has_header: false,
                blocks: Default::default(),
            });
            numbering = Numbering::default();
        }
        if may_restart {
            numbering.add(&block, program);
        }
        let count = drafts.len();
        defined.extend(names.into_iter().map(|name| (name, count)));
        drafts[count - 1].span = drafts[count - 1].span.join(span);
        drafts[count - 1].blocks.push(block);
    }
    drafts
}

/// The 3 in `.LBB3_7`.
fn function_number(label: &str) -> Option<u32> {
    label.trim_start_matches(['.', '$', 'L']).strip_prefix("BB")?.split_once('_')?.0.parse().ok()
}
