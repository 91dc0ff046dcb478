//! Cuts what one call has changed in a test into patches, each of which can be taken without the others.
//!
//! Two changed lines belong together if one moves to the other, if one mentions a variable whose definition the
//! other adds or removes, or if one has no mismatch of its own and only follows from the other.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::classes::Classes;
use super::grade::Remark;
use super::mend::{Sections, text_of};
use super::revision::{Origin, Revision, Row};
use crate::diagnose::{Explanation, MismatchKind};
use crate::filecheck::engine::{Directive, Plan};
use crate::filecheck::{Kind, Options};
use crate::repair::style::prefix_of;

/// A line of the original test, or the gap before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub line: usize,
    pub is_line: bool,
}

/// A line as a call would have it.
#[derive(Clone, PartialEq, Eq)]
pub struct Written {
    pub text: String,
    /// That of its directive, and where in the text it starts.
    pub prefix: Option<(String, usize)>,
}

#[derive(Default)]
pub struct Patch {
    /// What each slot is to hold.
    pub slots: BTreeMap<Slot, Vec<Written>>,
    pub remarks: Vec<Remark>,
    pub mismatches: Vec<usize>,
    pub sections: BTreeSet<usize>,
    pub has_loose_name: bool,
    /// The variables whose definitions it adds or removes.
    pub rebound: Vec<String>,
}

/// A variable, and whether it is defined rather than used.
type Mentions = BTreeSet<(String, bool)>;

/// The original test as one call reads it.
pub struct Baseline<'a> {
    original: &'a Revision<'a>,
    pub directives: &'a [Directive<'a>],
    pub sections: Sections,
    explanation: &'a Explanation,
    /// The line of each directive.
    pub lines: Vec<usize>,
}

/// A slot that has changed.
#[derive(Default)]
struct Hunk<'r> {
    rows: Vec<&'r Row<'r>>,
    written: Vec<Written>,
    mentions: Mentions,
    mismatches: Vec<usize>,
}

impl<'a> Baseline<'a> {
    pub fn new(original: &'a Revision<'a>, plan: &'a Plan<'a>, explanation: &'a Explanation) -> Baseline<'a> {
        let starts = original.starts();
        let lines = plan.directives.iter().map(|directive| starts.row_at(directive.head.start)).collect();
        let sections = Sections::new(&plan.directives, explanation);
        Baseline { original, directives: &plan.directives, sections, explanation, lines }
    }

    pub fn section_at(&self, line: usize) -> usize {
        self.sections.index_of(self.lines.partition_point(|&own| own <= line).saturating_sub(1))
    }

    pub fn is_excluded_at(&self, line: usize) -> bool {
        let mismatches = &self.explanation.mismatches;
        let from = mismatches.partition_point(|it| it.directive.is_some_and(|index| self.lines[index] < line));
        mismatches.get(from).and_then(|it| it.directive).is_some_and(|index| self.lines[index] == line)
    }

    pub fn patches(&self, revision: &Revision, options: &Options) -> Vec<Patch> {
        let (slots, mut hunks): (Vec<Slot>, Vec<Hunk>) = self.hunks(revision, options).into_iter().unzip();
        let sections: Vec<usize> =
            slots.iter().map(|it| self.section_at(it.line.saturating_sub(usize::from(!it.is_line)))).collect();
        let mut classes = Classes::new(hunks.len());
        // The nearest hunk of a section among some, which are in order.
        let nearest = |among: &[usize], slot: Slot, section: usize| {
            let after = among.partition_point(|&at| slots[at] < slot);
            let sides = among[after.saturating_sub(1)..].iter().take(2).copied().filter(|&at| sections[at] == section);
            sides.min_by_key(|&at| (slots[at].line.abs_diff(slot.line), slots[at] != slot))
        };
        let all: Vec<usize> = (0..hunks.len()).collect();
        for (index, mismatch) in self.explanation.mismatches.iter().enumerate() {
            let Some(directive) = mismatch.directive.filter(|_| mismatch.kind != MismatchKind::Excluded) else {
                continue;
            };
            let directive = mismatch.culprit.unwrap_or(directive);
            let slot = Slot { line: self.lines[directive], is_line: mismatch.kind != MismatchKind::Extra };
            nearest(&all, slot, self.sections.index_of(directive))
                .into_iter()
                .for_each(|at| hunks[at].mismatches.push(index));
        }
        let mut variables: FxHashMap<(Option<usize>, String), (bool, Vec<usize>)> = FxHashMap::default();
        for (at, (slot, hunk)) in slots.iter().zip(&hunks).enumerate() {
            let own = self.directives_on(slot.line).filter(|_| slot.is_line);
            for (variable, is_defined) in mentions(own.clone()).symmetric_difference(&hunk.mentions) {
                let scope = Some(sections[at]).filter(|_| !self.sections.shared.contains(variable));
                let (is_rebound, hunks) = variables.entry((scope, variable.clone())).or_default();
                *is_rebound |= is_defined;
                hunks.push(at);
            }
            for row in &hunk.rows {
                let Origin::MovedFrom(line) = row.origin else { continue };
                slots.binary_search(&Slot { line, is_line: true }).into_iter().for_each(|from| classes.join(from, at));
            }
            let Some(before) =
                at.checked_sub(1).filter(|&it| slots[it].line + 1 >= slot.line && sections[it] == sections[at])
            else {
                continue;
            };
            let is_reshaped = |at: usize| !slots[at].is_line || hunks[at].written.is_empty();
            if is_reshaped(before) && is_reshaped(at)
                || own.into_iter().any(|it| it.kind == Kind::Same) && is_reshaped(before)
            {
                classes.join(before, at);
            }
        }
        variables.retain(|_, (is_rebound, _)| *is_rebound);
        variables.values().for_each(|(_, hunks)| hunks.iter().for_each(|&at| classes.join(hunks[0], at)));
        let caused: BTreeSet<usize> =
            all.iter().filter(|&&at| !hunks[at].mismatches.is_empty()).map(|&at| classes.find(at)).collect();
        let (caused, following): (Vec<usize>, Vec<usize>) =
            all.iter().partition(|&&at| caused.contains(&classes.find(at)));
        for at in following {
            nearest(&caused, slots[at], sections[at]).into_iter().for_each(|cause| classes.join(cause, at));
        }
        let mut patches: BTreeMap<usize, Patch> = BTreeMap::new();
        for (at, hunk) in hunks.into_iter().enumerate() {
            let patch = patches.entry(classes.find(at)).or_default();
            patch.slots.insert(slots[at], hunk.written);
            patch.remarks.extend(hunk.rows.iter().flat_map(|row| row.remarks.iter().cloned()));
            patch.has_loose_name |= hunk.rows.iter().any(|row| row.has_loose_name);
            patch.mismatches.extend(hunk.mismatches);
            patch.sections.insert(sections[at]);
        }
        for ((_, variable), (_, hunks)) in variables {
            patches.entry(classes.find(hunks[0])).or_default().rebound.push(variable);
        }
        patches.into_values().collect()
    }

    fn directives_on(&self, line: usize) -> impl Iterator<Item = &'a Directive<'a>> + Clone {
        self.directives[self.lines.partition_point(|&own| own < line)..self.lines.partition_point(|&own| own <= line)]
            .iter()
    }

    fn hunks<'r>(&self, revision: &'r Revision, options: &Options) -> BTreeMap<Slot, Hunk<'r>> {
        let (text, starts) = (revision.text(), revision.starts());
        let directives = Plan::read(text.as_bytes(), options).directives;
        let (mut hunks, mut next_line) = (BTreeMap::<Slot, Hunk>::new(), 0);
        for (row, &start) in revision.rows.iter().zip(&starts.0) {
            let slot = match row.origin {
                Origin::Line(line) => Slot { line, is_line: true },
                _ => Slot { line: next_line, is_line: false },
            };
            next_line = slot.line + usize::from(slot.is_line);
            if row.text == if slot.is_line { &*self.original.rows[slot.line].text } else { "" } {
                continue;
            }
            let own = directives[directives.partition_point(|it| it.head.start < start)..].iter();
            let own = own.take_while(|it| it.head.start < start + row.text.len() as u32);
            let prefix = own.clone().next().map(|it| (prefix_of(it), (it.head.start - start) as usize));
            let hunk = hunks.entry(slot).or_default();
            hunk.rows.push(row);
            hunk.written.extend((!row.text.is_empty()).then(|| Written { text: row.text.to_string(), prefix }));
            hunk.mentions.extend(mentions(own));
        }
        hunks
    }
}

fn mentions<'d>(directives: impl Iterator<Item = &'d Directive<'d>>) -> Mentions {
    let mut mentions = Mentions::new();
    for Directive { pattern, .. } in directives {
        let names = pattern.definitions().map(|name| (name, true)).chain(pattern.uses().map(|name| (name, false)));
        mentions.extend(names.map(|(name, is_defined)| (text_of(pattern, name.span), is_defined)));
    }
    mentions
}
