//! Writes lines on which calls disagree once for each version, under prefixes that only its calls read.

use super::merge::{Merger, Split};
use super::patches::{Slot, Written};
use super::prefixes::Prefixes;

impl Merger<'_> {
    /// The lines of one prefix around a slot, from a label on.
    pub fn block_around(&self, slot: Slot) -> (Slot, Slot) {
        let prefix = self.prefixes_in(slot).next();
        let is_of_block = |line: &usize| {
            self.owners.get(line).is_some_and(|it| it.can_be_copied && Some(&it.prefix.0) == prefix.as_ref())
        };
        let first = (0..slot.line).rev().take_while(is_of_block).last();
        let end = (slot.line..).take_while(is_of_block).last().map(|line| Slot { line: line + 1, is_line: false });
        (first.map_or(slot, |line| Slot { line, is_line: true }), end.map_or(slot, |end| end.max(slot)))
    }

    /// The new text of a region, which is disputed. `added` gets the prefixes that calls must be given for it.
    pub fn split(
        &self,
        first: Slot,
        last: Slot,
        split: Split,
        prefixes: &mut Prefixes,
        added: &mut Vec<(usize, String)>,
    ) -> Option<String> {
        let slots = (first.line..=last.line).flat_map(|line| [false, true].map(|is_line| Slot { line, is_line }));
        let slots: Vec<Slot> = slots.filter(|slot| (first..=last).contains(slot)).collect();
        if split == Split::Nothing
            || slots.iter().any(|&slot| slot.is_line && self.owner(slot).is_none_or(|owner| !owner.can_be_copied))
        {
            return None;
        }
        let mut versions: Vec<(Vec<Written>, Vec<usize>)> = Vec::new();
        for call in 0..self.readers.len() {
            let mut version = Vec::new();
            for &slot in &slots {
                let read = self.owner(slot).filter(|owner| prefixes.readers_of(&owner.prefix.0).any(|it| it == call));
                let kept = read.map(|it| Written {
                    text: self.subject.original.rows[slot.line].text.to_string(),
                    prefix: Some(it.prefix.clone()),
                });
                version
                    .extend(self.wishes(slot).find(|it| it.0 == call).map_or(Vec::from_iter(kept), |it| it.1.to_vec()));
            }
            match versions.iter_mut().find(|(other, _)| *other == version) {
                Some((_, calls)) => calls.push(call),
                None => versions.push((version, vec![call])),
            }
        }
        let mut blocks = Vec::new();
        for (lines, calls) in versions.iter().filter(|(lines, _)| !lines.is_empty()) {
            let (shared, _) = lines[0].prefix.as_ref()?;
            for prefix in prefixes.cover(calls, shared, added)? {
                let renamed = |line: &Written| {
                    let (old, at) = line.prefix.as_ref()?;
                    Some([&line.text[..*at], &prefix, &line.text[at + old.len()..]].concat())
                };
                blocks.push(lines.iter().map(renamed).collect::<Option<String>>()?);
            }
        }
        // The scripts part their blocks with an empty comment.
        let sample = versions.iter().flat_map(|(lines, _)| lines).next().filter(|_| split == Split::Blocks);
        let joint = sample.and_then(|line| {
            let end = &line.text[line.text.trim_end_matches(['\r', '\n']).len()..];
            Some(line.text[..line.prefix.as_ref()?.1].trim_end().to_owned() + end)
        });
        Some(blocks.join(&joint.unwrap_or_default()))
    }
}
