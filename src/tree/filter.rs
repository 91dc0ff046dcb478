//! What the page remembers of a file in place of its text: a Bloom filter of its words' trigrams, in any case.

/// A filter has a bit for every so many bytes of its text, within these bounds.
const BYTES_PER_BIT: usize = 2;
const BITS: (usize, usize) = (1 << 10, 1 << 16);

pub struct Filter(Box<[u64]>);

impl Filter {
    pub fn new(text: &[u8]) -> Filter {
        let bits = (text.len() / BYTES_PER_BIT).next_power_of_two().clamp(BITS.0, BITS.1);
        let mut words = vec![0; bits / 64].into_boxed_slice();
        places(text, bits).for_each(|bit| words[bit / 64] |= 1 << (bit % 64));
        Filter(words)
    }

    pub fn may_hold(&self, literal: &str) -> bool {
        places(literal.as_bytes(), self.0.len() * 64).all(|bit| self.0[bit / 64] & 1 << (bit % 64) != 0)
    }
}

fn places(text: &[u8], bits: usize) -> impl Iterator<Item = usize> {
    let mut last = 0u32;
    let trigrams = text.iter().map(move |byte| {
        last = (last << 8 | u32::from(byte | 0x20)) & 0xff_ffff;
        last
    });
    trigrams.skip(2).map(move |trigram| (trigram.wrapping_mul(0x9e37_79b1) >> 16) as usize & (bits - 1))
}

#[test]
fn a_filter_never_rules_out_what_is_there() {
    let filter = Filter::new(b"  %sum = PHI i32 [ 0, %entry ]");
    assert!(["phi", "entry", "i3", "%sum = phi"].iter().all(|literal| filter.may_hold(literal)));
    assert!(!filter.may_hold("callbr"));
}
