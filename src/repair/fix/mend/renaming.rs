//! Tells a name or a register that is only spelled otherwise from an operand that has changed.
//!
//! A name counts as renamed if each directive of its section that has it now has one other name instead, which
//! stands for nothing else. One mention proves nothing, unless it is the name's definition.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;
use super::order::Entry;
use super::pass::Verdict;
use crate::diagnose::Change;
use crate::diagnose::engine::{Filled, is_operand, result, tokens};
use crate::ir::Language;

/// A directive, a name that it had, and the name in its place.
type Replacement<'a> = (usize, &'a [u8], &'a [u8]);

#[derive(Default)]
struct Usage<'a> {
    /// The directives that have the name, and those in which it is replaced.
    mentions: BTreeSet<usize>,
    replaced_in: BTreeSet<usize>,
    is_defined: bool,
    becomes: BTreeSet<&'a [u8]>,
    replaces: BTreeSet<&'a [u8]>,
}

/// Each renamed name, with its section.
pub fn renamed<'a>(scene: &Scene, entries: &[Entry], verdicts: &'a [Verdict]) -> FxHashSet<(usize, &'a [u8])> {
    let mut sections: BTreeMap<usize, Vec<Replacement>> = BTreeMap::new();
    for (entry, verdict) in entries.iter().zip(verdicts) {
        let (Some(index), Verdict::Rewritten(rewritten)) = (entry.directive, verdict) else { continue };
        for topic in &rewritten.topics {
            if let Change::Tokens { expected, found } = &topic.narrow
                && are_alike(expected, found, scene.output.language(entry.line) == Some(Language::Llvm))
            {
                sections.entry(scene.sections.index_of(index)).or_default().push((index, expected, found));
            }
        }
    }
    let own = |(section, replacements): (usize, Vec<Replacement<'a>>)| {
        renamed_in(scene, section, &replacements).into_iter().map(move |name| (section, name))
    };
    sections.into_iter().flat_map(own).collect()
}

fn renamed_in<'a>(scene: &Scene, section: usize, replacements: &[Replacement<'a>]) -> Vec<&'a [u8]> {
    let mut usages: FxHashMap<&[u8], Usage> = FxHashMap::default();
    for &(index, old, new) in replacements {
        let usage = usages.entry(old).or_default();
        usage.replaced_in.insert(index);
        usage.becomes.insert(new);
        usages.entry(new).or_default().replaces.insert(old);
    }
    for index in scene.sections.all[section].directives.clone() {
        let text = Filled::new(&scene.directives()[index].pattern, None).text;
        for token in tokens(&text) {
            if let Some(usage) = usages.get_mut(&text[token.clone()]) {
                usage.mentions.insert(index);
                usage.is_defined |= result(&text) == Some(token);
            }
        }
    }
    let is_whole = |usage: &Usage| usage.mentions == usage.replaced_in;
    let is_renaming = |&(old, new): &(&[u8], &[u8])| {
        let (old, new) = (&usages[old], &usages[new]);
        // Two names that only change places may be two operands that do.
        let is_proved = old.is_defined || old.mentions.len() > 1 + usize::from(!new.mentions.is_empty());
        is_proved && is_whole(old) && is_whole(new) && old.becomes.len() == 1 && new.replaces.len() == 1
    };
    let pairs: FxHashSet<_> = replacements.iter().map(|&(_, old, new)| (old, new)).collect();
    pairs.into_iter().filter(is_renaming).map(|(old, _)| old).collect()
}

/// Two values, blocks, attribute groups or metadata nodes, or two registers of one class.
fn are_alike(old: &[u8], new: &[u8], is_ir: bool) -> bool {
    let is_immediate = |text: &[u8]| matches!(text, [b'$', b'-' | b'0'..=b'9', ..]) || text[0] == b'#' && !is_ir;
    let is_name = |text: &[u8]| {
        tokens(text).len() == 1
            && (is_operand(text) || matches!(text, [b'^', ..] | [b'!' | b'#', b'0'..=b'9', ..]))
            && !is_immediate(text)
    };
    let is_x86 = matches!(old, [b'%' | b'$', b'e' | b'r', _, _] | [b'%' | b'$', b'x'..=b'z', b'm', b'm', ..]);
    is_name(old) && is_name(new) && old[0] == new[0] && (!is_x86 || old.get(1) == new.get(1))
}
