//! Gathers mismatches into groups by their topics, and puts the most telling group first.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::change::{Change, Topic};
use super::titles::title;
use super::{Explanation, Group, Mismatch};
use crate::text::{SharedSort, Span};

/// Edits that always come together are one group, while its title would be no longer than about this.
const LONGEST_JOINED: usize = 90;

/// The mismatches that share a change.
#[derive(Default)]
struct Tally {
    mismatches: Vec<usize>,
    count: usize,
}

/// The tallies in order of first mention, and the place of each change among them.
#[derive(Default)]
struct Tallies<'a> {
    all: Vec<(&'a Change, Tally)>,
    places: FxHashMap<&'a Change, usize>,
}

impl<'a> Tallies<'a> {
    fn of(mismatches: &'a [Mismatch], change_of: &dyn Fn(&'a Topic) -> &'a Change) -> Tallies<'a> {
        let mut tallies = Tallies::default();
        for (index, mismatch) in mismatches.iter().enumerate() {
            for topic in &mismatch.topics {
                let place = *tallies.places.entry(change_of(topic)).or_insert(tallies.all.len());
                if place == tallies.all.len() {
                    tallies.all.push((change_of(topic), Tally::default()));
                }
                let tally = &mut tallies.all[place].1;
                if tally.mismatches.last() != Some(&index) {
                    tally.mismatches.push(index);
                    tally.count += topic.count;
                }
            }
        }
        tallies
    }

    fn size(&self, change: &Change) -> usize {
        self.places.get(change).map_or(0, |&place| self.all[place].1.mismatches.len())
    }
}

pub fn gather(mut mismatches: Vec<Mismatch>, aligned: Vec<(usize, Span)>) -> Explanation {
    mismatches.sort_stably_by(|mismatch| (mismatch.directive.is_none(), mismatch.directive));
    let (narrow, broad) =
        (Tallies::of(&mismatches, &|topic| &topic.narrow), Tallies::of(&mismatches, &|topic| &topic.broad));
    // A narrow change needs company, and more of it in a long list, lest the summary be as long.
    let least = 2 + mismatches.len() / 50;
    let is_worth_a_group = |topic: &Topic| {
        let size = narrow.size(&topic.narrow);
        size >= least && (!topic.is_often_chance() || 10 * size >= 9 * broad.size(&topic.broad))
    };
    let first_choice =
        Tallies::of(&mismatches, &|topic| if is_worth_a_group(topic) { &topic.narrow } else { &topic.broad });
    let chosen = Tallies::of(&mismatches, &|topic| {
        // A broad change that would gather nothing more says less than the narrow one.
        let is_alone = first_choice.size(&topic.broad) <= narrow.size(&topic.narrow);
        if is_worth_a_group(topic) || is_alone { &topic.narrow } else { &topic.broad }
    });
    let mut merged: Vec<(Vec<Change>, Tally)> = Vec::new();
    for (change, tally) in chosen.all {
        match merged.last_mut() {
            Some((changes, last)) if last.mismatches == tally.mismatches && can_join(changes, change) => {
                changes.push(change.clone());
            }
            _ => merged.push((vec![change.clone()], tally)),
        }
    }
    merged
        .sort_stably_by(|(changes, tally)| (!matches!(changes[0], Change::Cause(_)), Reverse(tally.mismatches.len())));
    let groups = merged.into_iter().map(|(changes, Tally { mismatches, count })| {
        let is_rest = broad.size(&changes[0]) > mismatches.len();
        Group { title: title(&changes, count, is_rest), changes, mismatches }
    });
    Explanation { groups: groups.collect(), mismatches, aligned, ..Explanation::default() }
}

fn can_join(changes: &[Change], next: &Change) -> bool {
    /// About what the words around an edit take.
    const WORDS: usize = 12;
    let sizes = changes.iter().chain([next]).map(|change| match change {
        Change::Tokens { expected, found } => Some(expected.len() + found.len() + WORDS),
        _ => None,
    });
    sizes.sum::<Option<usize>>().is_some_and(|size| size <= LONGEST_JOINED)
}
