//! Finds the functions in lines that come without their headers.

use rustc_hash::FxHashMap;

use super::values::Occurrence;
use super::{Draft, Role};
use crate::ir::Language;
use crate::ir::input::{Name, Passage};

/// Cuts `draft` wherever a label comes again or, in a listing, a value is defined again.
pub fn functions<'a>(mut draft: Draft<'a>, occurrences: &[Occurrence], passage: &Passage<'a>) -> Vec<Draft<'a>> {
    let blocks = std::mem::take(&mut draft.blocks);
    let has_unique_values = passage.is_listing && draft.language == Language::Llvm;
    let mut definitions = occurrences.iter().filter(|it| has_unique_values && it.role == Role::Definition).peekable();
    // The latest function to define each name.
    let mut defined: FxHashMap<Name, usize> = FxHashMap::default();
    let mut drafts = vec![draft];
    for block in blocks {
        let span = block.block.span;
        let values = std::iter::from_fn(|| definitions.next_if(|it| it.span.start < span.end));
        let label = block.key.clone().filter(|_| block.block.label.is_some());
        let names = values.map(|it| Name::plain(passage.name(it.span).text)).chain(label);
        let names: Vec<_> = names.filter(|name| !name.is_vague()).collect();
        let count = drafts.len();
        if names.iter().any(|name| defined.get(name) == Some(&count)) {
            let last = &mut drafts[count - 1];
            last.span.end = last.blocks.last().map_or(last.span.start, |it| it.block.span.end);
            let language = last.language;
            drafts.push(Draft { name: None, language, span, parent: None, has_header: false, blocks: Vec::new() });
        }
        let count = drafts.len();
        defined.extend(names.into_iter().map(|name| (name, count)));
        drafts[count - 1].span = drafts[count - 1].span.join(span);
        drafts[count - 1].blocks.push(block);
    }
    drafts
}
