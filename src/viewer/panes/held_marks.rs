//! The marks that an editor holds, so that it is sent only those that change.

use serde::{Deserialize, Serialize};

use super::marks::Marks;
use crate::analysis::Document;
use crate::text::SharedSort;
use crate::viewer::action::Edit;

/// Takes the place of the marks that start on the lines from `from` to `to`, both included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkChange {
    pub from: u32,
    pub to: u32,
    pub marks: Marks,
}

#[derive(Default)]
pub struct HeldMarks {
    /// In the text's order. `None` if the editor may hold anything.
    marks: Option<Marks>,
    /// Offsets between which edits have left the editor's marks in doubt.
    edited: Vec<u32>,
}

impl HeldMarks {
    /// The editor moves its marks with the text.
    pub fn follow(&mut self, edit: &Edit) {
        let Some(Marks { ranges, lines, .. }) = &mut self.marks else { return };
        let touched = ranges.iter().find(|range| range.to >= edit.from);
        let first = touched.map_or(edit.from, |range| range.from.min(edit.from));
        let carry = edit.carrier();
        let ends = ranges.iter_mut().flat_map(|range| [&mut range.from, &mut range.to]);
        ends.chain(lines.iter_mut().map(|line| &mut line.at)).chain(&mut self.edited).for_each(|at| *at = carry(*at));
        self.edited.extend([first, edit.new_end()]);
    }

    /// What makes the editor hold `new`, if it does not.
    pub fn change(&mut self, mut new: Marks, document: &Document) -> Option<MarkChange> {
        new.ranges.sort_stably_by(|range| range.from);
        new.lines.sort_stably_by(|line| line.at);
        let (old, mut differing) = (self.marks.replace(new.clone()), std::mem::take(&mut self.edited));
        if differing.is_empty() && old.as_ref() == Some(&new) {
            return None;
        }
        let Some(old) = old.filter(|old| old.unknown.is_empty() && new.unknown.is_empty()) else {
            return Some(MarkChange { from: 0, to: u32::MAX, marks: new });
        };
        differing.extend(unshared(&old.ranges, &new.ranges).map(|range| range.from));
        differing.extend(unshared(&old.lines, &new.lines).map(|line| line.at));
        let row = |unit: &u32| document.units(document.row(document.offset(*unit)));
        let (from, to) = (row(differing.iter().min()?).0, row(differing.iter().max()?).1);
        new.ranges.retain(|range| (from..=to).contains(&range.from));
        new.lines.retain(|line| (from..=to).contains(&line.at));
        Some(MarkChange { from, to, marks: new })
    }
}

/// What is left of both without the start and the end that they share.
fn unshared<'a, T: PartialEq>(one: &'a [T], other: &'a [T]) -> impl Iterator<Item = &'a T> {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[start..], &other[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    one[..one.len() - end].iter().chain(&other[..other.len() - end])
}
