//! One spelling for what LLVM's parser takes to be the same, so that `opt`'s mere reprinting is no change.
//!
//! Each step leaves alone what it is not sure of. That may show a reprinting as a change, and never hides one.

mod attributes;
mod constants;
mod layout;

use std::borrow::Cow;

use super::unit::{NameId, Word, closing, depth_change};
pub use layout::Layout;

/// Opens the comment in which `opt` spells out a function's attribute group.
pub const ATTRIBUTES_COMMENT: &str = "; Function Attrs:";

pub fn normalise(words: &mut Vec<Word>, layout: &Layout) {
    // A result need not be named, nor need a parameter.
    if words.len() > 2
        && words[1].text() == "="
        && words[0].name().is_some()
        && !words[2].text().starts_with('!')
        && words[2].text() != "distinct"
    {
        words.drain(..2);
    }
    match words.first().map(Word::text) {
        Some("}") if words.len() == 1 => return words.clear(),
        Some("source_filename" | "uselistorder" | "uselistorder_bb") => return words.clear(),
        Some("define" | "declare") => drop_parameter_names(words),
        _ => drop_callee_type(words),
    }
    constants::normalise(words);
    attributes::normalise(words);
    let attachments = take_attachments(words);
    layout.imply_alignment(words);
    words.extend(attachments);
}

/// A name without the quotes that it does not need.
pub fn unquoted(name: &str) -> Cow<'_, str> {
    let inside =
        name.get(1..).and_then(|it| it.strip_prefix('"')?.strip_suffix('"')).filter(|_| name.starts_with(['%', '@']));
    let is_plain = |it: &&str| {
        !it.starts_with(|it: char| it.is_ascii_digit()) && crate::ir::name_length(it.as_bytes(), true) == it.len()
    };
    inside.filter(is_plain).map_or(name.into(), |inside| format!("{}{inside}", &name[..1]).into())
}

/// For each parameter of a header, its name if it has one.
pub fn parameter_names(header: &[Word]) -> Vec<Option<NameId>> {
    let open = header.iter().position(|word| word.text().starts_with('@')).map_or(header.len(), |name| name + 1);
    let (inside, mut depth) =
        (header.get(open).and_then(|_| header.get(open + 1..closing(header, open)?)).unwrap_or_default(), 0);
    let parameters = inside.split(|word| {
        depth += depth_change(word);
        depth == 0 && word.text() == ","
    });
    parameters.filter_map(<[Word]>::last).filter(|last| last.text() != "...").map(Word::name).collect()
}

fn drop_parameter_names(words: &mut Vec<Word>) {
    let is_last_of_parameter = |at: usize| words.get(at + 1).is_some_and(|next| matches!(next.text(), "," | ")"));
    let follows_type = |at: usize| !matches!(words[at - 1].text(), "," | "(");
    let (mut depth, mut kept) = (0, vec![true; words.len()]);
    for (at, word) in words.iter().enumerate().skip(1) {
        depth += depth_change(word);
        let is_name = word.name().is_some() || word.text().starts_with('%');
        kept[at] = !(depth == 1 && is_name && is_last_of_parameter(at) && follows_type(at));
    }
    let mut kept = kept.into_iter();
    words.retain(|_| kept.next() == Some(true));
}

/// `call i32 (i32) @f(i32 1)` says no more than `call i32 @f(i32 1)`, unless the type has `...`.
fn drop_callee_type(words: &mut Vec<Word>) {
    if !words.iter().take(2).any(|word| matches!(word.text(), "call" | "invoke" | "callbr")) {
        return;
    }
    let is_callee = |word: &Word| word.name().is_some() || word.text().starts_with('@');
    let Some(callee) = words.windows(2).position(|two| is_callee(&two[0]) && two[1].text() == "(") else { return };
    let open = (0..callee).find(|&at| words[at].text() == "(" && closing(words, at) == Some(callee - 1));
    if let Some(open) = open.filter(|&open| words[callee - 2].text() != "..." && words[open - 1].text() != "addrspace")
    {
        words.drain(open..callee);
    }
}

/// Takes off the `, !kind NODE`s at an instruction's end, and gives them in the order of their kinds.
fn take_attachments<'a>(words: &mut Vec<Word<'a>>) -> Vec<Word<'a>> {
    let is_kind = |word: &Word| word.text().strip_prefix('!').is_some_and(|it| it.starts_with(char::is_lowercase));
    let (mut depth, mut starts) = (0, Vec::new());
    for (at, two) in words.windows(2).enumerate() {
        depth += depth_change(&two[0]);
        starts.extend((depth == 0 && two[0].text() == "," && is_kind(&two[1])).then_some(at));
    }
    let mut attachments: Vec<Vec<Word>> = starts.into_iter().rev().map(|start| words.split_off(start)).collect();
    attachments.sort_by(|one, other| one[1].term.cmp(&other[1].term));
    attachments.into_iter().flatten().collect()
}
