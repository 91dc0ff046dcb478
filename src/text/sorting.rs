//! A stable sort whose code all callers share.
//!
//! The standard one is compiled anew for each type and key, at some 5 KB of the page's module each time.
//! Where sorting is much of the work, that one is used all the same.

use std::cmp::Ordering;

pub trait SharedSort<T> {
    /// As `sort_by_key`.
    fn sort_stably_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn sort_stably(&mut self)
    where
        T: Ord;
}

impl<T> SharedSort<T> for [T] {
    fn sort_stably_by<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        let swaps = swaps(self.len(), &mut |one, other| key(&self[one]).cmp(&key(&self[other])));
        swaps.into_iter().for_each(|(one, other)| self.swap(one, other));
    }

    fn sort_stably(&mut self)
    where
        T: Ord,
    {
        let swaps = swaps(self.len(), &mut |one, other| self[one].cmp(&self[other]));
        swaps.into_iter().for_each(|(one, other)| self.swap(one, other));
    }
}

/// What puts `count` things in order.
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let (mut sources, mut swaps): (Vec<usize>, _) = ((0..count).collect(), Vec::new());
    sources.sort_by(|&one, &other| compare(one, other));
    for start in 0..count {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swaps.push((at, source));
            at = source;
        }
    }
    swaps
}

#[test]
fn it_agrees_with_the_standard_sort() {
    for count in 0..60_u32 {
        let mut ours: Vec<(u32, u32)> = (0..count).map(|at| (at.wrapping_mul(2_654_435_761) % 7, at)).collect();
        let mut standard = ours.clone();
        ours.sort_stably_by(|it| it.0);
        standard.sort_by_key(|it| it.0);
        assert_eq!(ours, standard);
    }
}
