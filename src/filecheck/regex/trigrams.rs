//! Where each run of three bytes occurs in an input, so that a literal is found without a scan.
//!
//! Most tests pass over their input a few times, and never build this. Thousands of `-DAG`s or `-NOT`s each
//! search the same range, which is quadratic. So the index is built once the scans have cost as much as it does.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use memchr::memmem;

use crate::filecheck::budget::{Budget, Exhausted};

const BUCKET_BITS: u32 = 16;

/// How many times the input is scanned before it is indexed. The buckets count as so many more bytes of it.
const SCANS_BEFORE_INDEX: u64 = 100;

/// How many bytes are scanned in the time that it takes to try one place.
const BYTES_PER_PLACE: usize = 32;

/// What setting up a vectorised search costs.
const SETUP_STEPS: usize = 24;

#[derive(Default)]
pub struct LiteralFinder {
    scanned_bytes: Cell<u64>,
    index: OnceCell<Trigrams>,
}

struct Trigrams {
    /// Every offset at which a trigram starts, by bucket and then in order.
    places: Vec<u32>,
    /// Where each bucket starts in `places`, and where the last one ends.
    starts: Vec<u32>,
}

impl LiteralFinder {
    /// The first occurrence of `literal` in a range of `input`, which must be the same in every call.
    pub fn find(
        &self,
        input: &[u8],
        range: Range<usize>,
        literal: &[u8],
        budget: &mut Budget,
    ) -> Result<Option<usize>, Exhausted> {
        budget.spend(SETUP_STEPS + literal.len() / 2)?;
        let is_due = self.scanned_bytes.get() > SCANS_BEFORE_INDEX * (input.len() as u64 + (1 << BUCKET_BITS));
        if is_due && let Some(starts) = self.index.get_or_init(|| Trigrams::new(input)).starts(literal, &range) {
            for start in starts {
                budget.spend_on_scan(literal.len())?;
                if input[start..].starts_with(literal) {
                    return Ok(Some(start));
                }
            }
            return Ok(None);
        }
        let found = memmem::find(&input[range.clone()], literal);
        let scanned = found.unwrap_or(range.len());
        self.scanned_bytes.set(self.scanned_bytes.get() + scanned as u64);
        budget.spend_on_scan(scanned)?;
        Ok(found.map(|found| range.start + found))
    }
}

fn buckets(text: &[u8]) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    let hash = |it: &[u8]| u32::from_le_bytes([it[0], it[1], it[2], 0]).wrapping_mul(0x9e37_79b1) >> (32 - BUCKET_BITS);
    text.windows(3).map(move |trigram| hash(trigram) as usize).enumerate()
}

impl Trigrams {
    /// A counting sort.
    fn new(input: &[u8]) -> Trigrams {
        let mut starts = vec![0; (1 << BUCKET_BITS) + 1];
        buckets(input).for_each(|(_, bucket)| starts[bucket] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut places = vec![0; input.len().saturating_sub(2)];
        for (at, bucket) in buckets(input).rev() {
            starts[bucket] -= 1;
            places[starts[bucket] as usize] = at as u32;
        }
        Trigrams { places, starts }
    }

    /// Where in `range` the literal's rarest trigram lets it start. `None` where a scan would cost less.
    fn starts(&self, literal: &[u8], range: &Range<usize>) -> Option<impl Iterator<Item = usize>> {
        let places_of = |bucket: usize| &self.places[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
        let trigrams = buckets(literal).map(|(offset, bucket)| (offset, places_of(bucket)));
        let (offset, places) = trigrams.min_by_key(|(_, places)| places.len())?;
        let places = &places[places.partition_point(|&at| (at as usize) < range.start + offset)..];
        let places = &places[..places.partition_point(|&at| at as usize - offset + literal.len() <= range.end)];
        let is_cheaper = places.len() * (BYTES_PER_PLACE + literal.len()) <= range.len();
        is_cheaper.then(|| places.iter().map(move |&at| at as usize - offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_a_scan_finds() {
        let input: Vec<u8> = (0..3000u32).flat_map(|n| format!("{} ", n * n % 1009).into_bytes()).collect();
        let finder = LiteralFinder { scanned_bytes: Cell::new(1 << 40), ..LiteralFinder::default() };
        for step in 0..4000 {
            let (at, start) = (step * 7919 % (input.len() - 9), step * 31 % input.len());
            let literal = &input[at..=at + step % 9];
            // Some ranges end just at an occurrence's end, and some a byte before it.
            let range = start..[input.len(), at + literal.len(), at + literal.len() - 1][step % 4 % 3].max(start);
            let scanned = memmem::find(&input[range.clone()], literal).map(|found| start + found);
            assert_eq!(finder.find(&input, range, literal, &mut Budget::for_bytes(0)), Ok(scanned));
        }
    }
}
