//! Gathers mismatches into groups by their topics, and puts the most telling group first.

use rustc_hash::FxHashMap;

use super::topics::{Phrase, Topic};
use super::{Explanation, Group, Mismatch};
use crate::text::Span;

/// The mismatches that share a phrase.
#[derive(Default)]
struct Tally {
    mismatches: Vec<usize>,
    count: usize,
    is_cause: bool,
}

/// The tallies in order of first mention, and the place of each phrase among them.
#[derive(Default)]
struct Tallies<'a> {
    all: Vec<(&'a Phrase, Tally)>,
    places: FxHashMap<&'a Phrase, usize>,
}

impl<'a> Tallies<'a> {
    fn of(mismatches: &'a [Mismatch], phrase_of: &dyn Fn(&'a Topic) -> &'a Phrase) -> Tallies<'a> {
        let mut tallies = Tallies::default();
        for (index, mismatch) in mismatches.iter().enumerate() {
            for topic in &mismatch.topics {
                let place = *tallies.places.entry(phrase_of(topic)).or_insert(tallies.all.len());
                if place == tallies.all.len() {
                    tallies.all.push((phrase_of(topic), Tally::default()));
                }
                let tally = &mut tallies.all[place].1;
                if tally.mismatches.last() != Some(&index) {
                    tally.mismatches.push(index);
                    (tally.count, tally.is_cause) = (tally.count + topic.count, topic.is_cause);
                }
            }
        }
        tallies
    }

    fn size(&self, phrase: &Phrase) -> usize {
        self.places.get(phrase).map_or(0, |&place| self.all[place].1.mismatches.len())
    }
}

pub fn gather(mismatches: Vec<Mismatch>, aligned: Vec<(usize, Span)>) -> Explanation {
    let mismatches = sorted(mismatches, &|mismatch| mismatch.directive.map_or(u32::MAX, |index| index as u32));
    let (narrow, broad) =
        (Tallies::of(&mismatches, &|topic| &topic.narrow), Tallies::of(&mismatches, &|topic| &topic.broad));
    // A narrow wording needs company, and more of it in a long list, lest the summary be as long.
    let least = 2 + mismatches.len() / 50;
    let is_worth_a_group = |topic: &Topic| {
        let size = narrow.size(&topic.narrow);
        size >= least && (!topic.is_often_chance || 10 * size >= 9 * broad.size(&topic.broad))
    };
    let first_choice =
        Tallies::of(&mismatches, &|topic| if is_worth_a_group(topic) { &topic.narrow } else { &topic.broad });
    let chosen = Tallies::of(&mismatches, &|topic| {
        // A broad wording that would gather nothing more says less than the narrow one.
        let is_alone = first_choice.size(&topic.broad) <= narrow.size(&topic.narrow);
        if is_worth_a_group(topic) || is_alone { &topic.narrow } else { &topic.broad }
    });
    let mut merged: Vec<(Phrase, Tally)> = Vec::new();
    for (phrase, tally) in chosen.all {
        // Edits that always come together are one change.
        let twin = merged.last_mut().filter(|(_, last)| last.mismatches == tally.mismatches);
        match twin.and_then(|(last, _)| Some((last.and(phrase)?, last))) {
            Some((both, last)) => *last = both,
            None => merged.push((phrase.clone(), tally)),
        }
    }
    let groups = merged.into_iter().map(|(phrase, tally)| {
        let rank = u32::from(!tally.is_cause) << 31 | (i32::MAX as u32 - tally.mismatches.len() as u32);
        let is_rest = broad.size(&phrase) > tally.mismatches.len();
        (rank, Group { title: phrase.title(tally.count, is_rest), mismatches: tally.mismatches })
    });
    let groups = sorted(groups.collect(), &|(rank, _)| *rank).into_iter().map(|(_, group)| group).collect();
    Explanation { groups, mismatches, aligned }
}

/// A stable sort by way of plain numbers, so that the download holds one sort and not one for each type.
fn sorted<T>(items: Vec<T>, key: &dyn Fn(&T) -> u32) -> Vec<T> {
    let mut order: Vec<u64> = items.iter().zip(0..).map(|(item, index)| u64::from(key(item)) << 32 | index).collect();
    order.sort_unstable();
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|entry| items[entry as u32 as usize].take()).collect()
}
