//! A one-to-one pairing between some of the things of two sides. Side 0 is before, side 1 after.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::cfg::walk::Id;

/// What a side's thing is known by, if anything.
pub type KeyOf<'a, I> = &'a dyn Fn(usize, I) -> Option<u64>;

pub fn key(value: &impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

#[derive(Clone)]
pub struct Pairing<I = usize> {
    other: [Vec<Option<I>>; 2],
}

impl<I: Id> Pairing<I> {
    pub fn new(counts: [usize; 2]) -> Self {
        Pairing { other: counts.map(|count| vec![None; count]) }
    }

    pub fn other(&self, side: usize, id: I) -> Option<I> {
        self.other[side][id.into()]
    }

    /// The id on side 0 of a thing or its counterpart, if it has one.
    pub fn id_before(&self, side: usize, id: I) -> Option<I> {
        self.other(side, id).map(|other| [id, other][side])
    }

    pub fn are_free(&self, pair: [I; 2]) -> bool {
        self.other(0, pair[0]).is_none() && self.other(1, pair[1]).is_none()
    }

    /// Does nothing, and says so, if either is taken.
    pub fn pair(&mut self, pair: [I; 2]) -> bool {
        let are_free = self.are_free(pair);
        if are_free {
            (self.other[0][pair[0].into()], self.other[1][pair[1].into()]) = (Some(pair[1]), Some(pair[0]));
        }
        are_free
    }

    pub fn pairs(&self) -> impl Iterator<Item = [I; 2]> {
        self.other[0].iter().enumerate().filter_map(|(id, other)| Some([id.into(), (*other)?]))
    }

    /// Pairs free things that have the same key, the first with the first and so on.
    pub fn pair_in_order(&mut self, key_of: KeyOf<I>) {
        self.pair_by_key(key_of, false);
    }

    /// Pairs free things that are alone on their sides in having a key.
    pub fn pair_unique(&mut self, key_of: KeyOf<I>) {
        self.pair_by_key(key_of, true);
    }

    fn pair_by_key(&mut self, key_of: KeyOf<I>, only_unique: bool) {
        let mut holders: FxHashMap<u64, [Vec<I>; 2]> = FxHashMap::default();
        for side in 0..2 {
            for id in (0..self.other[side].len()).map(I::from).filter(|&id| self.other(side, id).is_none()) {
                if let Some(key) = key_of(side, id) {
                    holders.entry(key).or_default()[side].push(id);
                }
            }
        }
        for [before, after] in holders.into_values().filter(|both| !only_unique || both[0].len() + both[1].len() == 2) {
            for pair in before.into_iter().zip(after) {
                self.pair(pair.into());
            }
        }
    }
}
