//! The heaviest run of choices that keeps their order: a weighted longest increasing subsequence.

use std::collections::BTreeMap;

use crate::text::Span;

/// One place that a directive might take.
pub struct Link {
    pub owner: usize,
    pub span: Span,
    pub weight: u64,
}

/// Indexes into `links`, which are in their owners' order: one for an owner at most, and each span after the last.
pub fn heaviest(links: &[Link]) -> Vec<usize> {
    // For each end, the weight and the last link of the best run. Both rise together.
    let mut best: BTreeMap<u32, (u64, usize)> = BTreeMap::new();
    let mut before: Vec<Option<usize>> = Vec::with_capacity(links.len());
    for own in links.chunk_by(|one, next| one.owner == next.owner) {
        let earlier = |link: &Link| best.range(..=link.span.start).next_back().map(|(_, &run)| run);
        let runs: Vec<_> = own.iter().map(earlier).collect();
        for (link, run) in own.iter().zip(runs) {
            let (weight, end) = (run.map_or(0, |(weight, _)| weight) + link.weight, link.span.end);
            before.push(run.map(|(_, last)| last));
            if best.range(..=end).next_back().is_some_and(|(_, &(other, _))| other >= weight) {
                continue;
            }
            while let Some((&later, _)) = best.range(end..).next().filter(|(_, (other, _))| *other <= weight) {
                best.remove(&later);
            }
            best.insert(end, (weight, before.len() - 1));
        }
    }
    std::iter::successors(best.last_key_value().map(|(_, &(_, last))| last), |&at| before[at]).collect()
}

#[test]
fn a_heavy_link_outweighs_two_that_cross_it_and_an_owner_has_one() {
    let link = |owner, start, weight| Link { owner, span: Span::new(start, start + 1), weight };
    assert_eq!(heaviest(&[link(0, 5, 3), link(1, 1, 1), link(2, 2, 1), link(3, 6, 1)]), [3, 0]);
    assert_eq!(heaviest(&[link(0, 1, 2), link(0, 2, 3), link(1, 2, 2)]), [2, 0]);
}
