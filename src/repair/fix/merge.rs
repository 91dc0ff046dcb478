//! Puts the patches of several calls together, so that each call reads just what it asked for.
//!
//! Where all the calls that read a line want the same of it, it is edited in place. Elsewhere it is written once
//! for each version, under prefixes that only the calls which want that version read. A call whose output is not at
//! hand goes along with the others while they agree, and otherwise keeps what it had.

use std::collections::{BTreeMap, BTreeSet};

use super::classes::Classes;
use super::grade::{Remark, summary};
use super::patches::{Patch, Slot, Written};
use super::prefixes::Prefixes;
use super::revision::Starts;
use super::rounds::Subject;
use super::{Reader, Repair};
use crate::filecheck::Kind;
use crate::filecheck::engine::Plan;
use crate::repair::style::{has_own_line, prefix_of};
use crate::text::{Edit, Span};

/// How much of a test is written again where calls disagree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// The whole block of directives, as LLVM's scripts have it.
    Blocks,
    Lines,
    Nothing,
}

/// Slots that are written as one.
struct Region {
    first: Slot,
    last: Slot,
    is_disputed: bool,
}

/// The directive on a line of the original.
pub struct Owner {
    pub prefix: (String, usize),
    pub can_be_copied: bool,
}

pub struct Merger<'a> {
    pub subject: Subject<'a>,
    pub readers: &'a [Reader<'a>],
    /// Whether each call's silence on a slot means that it wants no change there.
    is_decided: Vec<bool>,
    /// Each with its call.
    patches: Vec<(usize, &'a Patch)>,
    /// The patches that change each slot.
    slots: BTreeMap<Slot, Vec<usize>>,
    pub owners: BTreeMap<usize, Owner>,
    starts: Starts,
}

impl<'a> Merger<'a> {
    pub fn new(
        subject: Subject<'a>,
        readers: &'a [Reader<'a>],
        is_decided: Vec<bool>,
        patches: Vec<(usize, &'a Patch)>,
    ) -> Merger<'a> {
        let (starts, mut owners) = (subject.original.starts(), BTreeMap::new());
        let mut slots: BTreeMap<Slot, Vec<usize>> = BTreeMap::new();
        for (at, (_, patch)) in patches.iter().enumerate() {
            patch.slots.keys().for_each(|&slot| slots.entry(slot).or_default().push(at));
        }
        for call in patches.iter().map(|&(call, _)| call).collect::<BTreeSet<_>>() {
            for directive in Plan::read(subject.test.as_bytes(), &readers[call].options).directives {
                let line = starts.row_at(directive.head.start);
                let prefix = (prefix_of(&directive), (directive.head.start - starts.0[line]) as usize);
                owners.insert(
                    line,
                    Owner { prefix, can_be_copied: has_own_line(&directive) && directive.kind != Kind::Not },
                );
            }
        }
        Merger { subject, readers, is_decided, patches, slots, owners, starts }
    }

    /// A repair that would need a split which cannot be made has no edits.
    pub fn repairs(&self, split: Split, in_view: usize) -> Vec<Repair> {
        let mut prefixes = Prefixes::new(self.subject.test, self.readers);
        let mut classes = Classes::new(self.patches.len());
        let mut regions = Vec::new();
        for Region { first, last, is_disputed } in self.regions(split, &prefixes) {
            let patches: Vec<usize> =
                self.slots.range(first..=last).flat_map(|(_, patches)| patches).copied().collect();
            patches.iter().for_each(|&patch| classes.join(patches[0], patch));
            let mut added = Vec::new();
            let text = if is_disputed {
                self.split(first, last, split, &mut prefixes, &mut added)
            } else {
                Some(self.agreed(first))
            };
            regions.push((patches[0], text.map(|text| self.edit(first, last, text)), added));
        }
        let mut members: BTreeMap<usize, Vec<(usize, &Patch)>> = BTreeMap::new();
        self.patches
            .iter()
            .enumerate()
            .for_each(|(at, &patch)| members.entry(classes.find(at)).or_default().push(patch));
        let mut repairs: BTreeMap<usize, Repair> =
            members.iter().map(|(&class, own)| (class, described(own, in_view))).collect();
        let unsplit: BTreeSet<usize> =
            regions.iter().filter(|it| it.1.is_none()).map(|it| classes.find(it.0)).collect();
        for (patch, edit, added) in regions {
            let class = classes.find(patch);
            let Some(repair) = repairs.get_mut(&class).filter(|_| !unsplit.contains(&class)) else { continue };
            repair.edits.extend(edit);
            for prefix in added {
                repair.new_prefixes.extend((!repair.new_prefixes.contains(&prefix)).then_some(prefix));
            }
        }
        repairs.into_values().collect()
    }

    /// In order. Each changed slot is in one.
    fn regions(&self, split: Split, prefixes: &Prefixes) -> Vec<Region> {
        let mut regions: Vec<Region> = Vec::new();
        for &slot in self.slots.keys() {
            if regions.last().is_some_and(|region| slot <= region.last) {
                continue;
            }
            let is_disputed = self.is_disputed(slot, prefixes);
            let (mut first, last) =
                if is_disputed && split == Split::Blocks { self.block_around(slot) } else { (slot, slot) };
            let is_adjacent =
                |region: &Region, first: Slot| first.line <= region.last.line + usize::from(region.last.is_line);
            while let Some(region) =
                regions.pop_if(|it| first <= it.last || is_disputed && it.is_disputed && is_adjacent(it, first))
            {
                first = first.min(region.first);
            }
            regions.push(Region { first, last, is_disputed });
        }
        regions
    }

    /// The calls that read a changed line, and have no say in it.
    pub fn unchecked_calls(&self) -> Vec<usize> {
        let prefixes: BTreeSet<String> = self.slots.keys().flat_map(|&slot| self.prefixes_in(slot)).collect();
        let has_say = |call: usize| self.is_decided[call] || self.patches.iter().any(|it| it.0 == call);
        let reads = |call: usize| self.readers[call].options.prefixes().iter().any(|it| prefixes.contains(it));
        (0..self.readers.len()).filter(|&call| !has_say(call) && reads(call)).collect()
    }

    /// What each call that changes a slot wants there.
    pub fn wishes(&self, slot: Slot) -> impl Iterator<Item = (usize, &'a [Written])> {
        let patches = self.slots.get(&slot).into_iter().flatten().map(|&at| self.patches[at]);
        patches.map(move |(call, patch)| (call, &patch.slots[&slot][..]))
    }

    pub fn owner(&self, slot: Slot) -> Option<&Owner> {
        self.owners.get(&slot.line).filter(|_| slot.is_line)
    }

    pub fn prefixes_in(&self, slot: Slot) -> impl Iterator<Item = String> {
        let written = self.wishes(slot).flat_map(|(_, lines)| lines).filter_map(|line| line.prefix.as_ref());
        written.chain(self.owner(slot).map(|owner| &owner.prefix)).map(|(prefix, _)| prefix.clone())
    }

    fn is_disputed(&self, slot: Slot, prefixes: &Prefixes) -> bool {
        self.wishes(slot).any(|(_, lines)| {
            let own = lines.iter().filter_map(|line| line.prefix.as_ref()).chain(self.owner(slot).map(|it| &it.prefix));
            own.flat_map(|(prefix, _)| prefixes.readers_of(prefix)).any(|other| {
                self.wishes(slot).find(|it| it.0 == other).map_or(self.is_decided[other], |(_, theirs)| theirs != lines)
            })
        })
    }

    /// In a gap, calls that share no prefix may each add their own lines.
    fn agreed(&self, slot: Slot) -> String {
        let mut versions: Vec<&[Written]> = Vec::new();
        for (_, lines) in self.wishes(slot) {
            versions.extend((!versions.contains(&lines)).then_some(lines));
        }
        versions.into_iter().flatten().map(|line| &*line.text).collect()
    }

    /// The least edit, in whole words, that gives a region this text.
    fn edit(&self, first: Slot, last: Slot, mut new: String) -> Edit {
        let test = self.subject.test;
        let start_of = |line: usize| self.starts.0.get(line).map_or(test.len(), |&start| start as usize);
        let (start, end) = (start_of(first.line), start_of(last.line + usize::from(last.is_line)));
        if end == test.len() && !test.ends_with('\n') && !new.is_empty() {
            let line_end = new.split_off(new.trim_end_matches(['\r', '\n']).len());
            new.insert_str(0, if start == end { &line_end } else { "" });
        }
        let old = &test[start..end];
        if first != last || new.trim_end().contains('\n') || new.is_empty() {
            return Edit::new(Span::new(start, end), new);
        }
        let [old_words, new_words] = [old, &new].map(|text| text.split_inclusive([' ', '\t', '\r', '\n']));
        let same = |(one, other): (&str, &str)| (one == other).then_some(one.len());
        let head: usize = old_words.zip(new_words).map_while(same).sum();
        let [old_words, new_words] =
            [&old[head..], &new[head..]].map(|text| text.split_inclusive([' ', '\t', '\r', '\n']).rev());
        let tail: usize = old_words.zip(new_words).map_while(same).sum();
        Edit::new(Span::new(start + head, end - tail), &new[head..new.len() - tail])
    }
}

/// The repair that these patches of these calls make, as yet without its edits.
fn described(patches: &[(usize, &Patch)], in_view: usize) -> Repair {
    let mut remarks: Vec<&Remark> = Vec::new();
    for own in patches.chunk_by(|one, next| one.0 == next.0) {
        let own: Vec<&Remark> = own.iter().flat_map(|(_, patch)| &patch.remarks).collect();
        if !remarks.ends_with(&own) {
            remarks.extend(own);
        }
    }
    let (grade, title) = summary(&remarks);
    let in_view = patches.iter().filter(|(call, _)| *call == in_view);
    let mismatches: BTreeSet<usize> = in_view.flat_map(|(_, patch)| patch.mismatches.iter().copied()).collect();
    let calls: BTreeSet<usize> = patches.iter().map(|&(call, _)| call).collect();
    let (mismatches, calls) = (mismatches.into_iter().collect(), calls.into_iter().collect());
    Repair { edits: Vec::new(), grade, title, mismatches, calls, new_prefixes: Vec::new() }
}
