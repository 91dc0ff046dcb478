//! The input's lines, and a quick measure of how far a line is from what a pattern asks for.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::tokens::{HOLE, opcode};
use crate::filecheck::engine::line_breaks;
use crate::text::Span;

/// The distance of a line that has nothing of a pattern.
pub const FARTHEST: u32 = 100;

const SKETCH_BITS: u32 = 256;

/// The set of a text's three-byte sequences, hashed. If a pattern matches within a line, the sketch of
/// its literal text is a subset of the line's.
#[derive(Clone, Copy)]
pub struct Sketch {
    bits: [u64; SKETCH_BITS as usize / 64],
    count: u32,
    /// Hashed.
    opcode: Option<u32>,
}

impl Sketch {
    /// `text` is a line, or a pattern with its holes.
    pub fn of(text: &[u8]) -> Sketch {
        let mut bits = [0_u64; _];
        for three in text.windows(3).filter(|three| !three.contains(&HOLE)) {
            // Setting this bit puts letters in lower case.
            let key = u32::from_le_bytes([three[0], three[1], three[2], 0]) | 0x20_2020;
            let bit = key.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SKETCH_BITS.ilog2());
            bits[bit as usize / 64] |= 1 << (bit % 64);
        }
        let opcode = opcode(text).map(|word| FxBuildHasher.hash_one(word) as u32);
        Sketch { bits, count: bits.iter().map(|word| word.count_ones()).sum(), opcode }
    }

    pub fn shares_opcode(&self, other: &Sketch) -> bool {
        self.opcode.is_some() && self.opcode == other.opcode
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Zero if `line` may hold all of this pattern, else up to [`FARTHEST`].
    #[inline]
    pub fn distance(&self, line: &Sketch) -> u32 {
        let lacking: u32 = self.bits.iter().zip(line.bits).map(|(wanted, had)| (wanted & !had).count_ones()).sum();
        if lacking == 0 {
            return 0;
        }
        // A long line has many bits by chance, which this discounts.
        let share = FARTHEST * lacking * SKETCH_BITS / (self.count * (SKETCH_BITS - line.count));
        let share = share.min(FARTHEST);
        (if self.shares_opcode(line) { share / 2 } else { share }).max(1)
    }

    /// The distance to a line that is known not to match. What the line has besides counts a little too.
    pub fn unlikeness(&self, line: &Sketch) -> u32 {
        if self.is_empty() {
            return FARTHEST * 2 / 3;
        }
        (self.distance(line) * 7 + line.distance(self)) / 8
    }
}

pub struct Lines<'a> {
    text: &'a [u8],
    /// Without their line breaks. There is always one, and the last may be empty.
    spans: Vec<Span>,
    /// Made a page at a time, on first use.
    sketches: Vec<OnceCell<Box<[Sketch]>>>,
}

const PAGE_LINES: usize = 64;

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Lines<'a> {
        let mut start = 0;
        let breaks = line_breaks(text).chain([Span::new(text.len(), text.len())]);
        let spans: Vec<Span> =
            breaks.map(|end| Span { start: std::mem::replace(&mut start, end.end), end: end.start }).collect();
        Lines { text, sketches: vec![OnceCell::new(); spans.len().div_ceil(PAGE_LINES)], spans }
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// That of the last line, for any index past it.
    pub fn span(&self, index: usize) -> Span {
        self.spans[index.min(self.spans.len() - 1)]
    }

    pub fn index_at(&self, offset: u32) -> usize {
        self.spans.partition_point(|line| line.start <= offset) - 1
    }

    /// The whole lines that `span` touches, without the blanks that begin the first.
    pub fn around(&self, span: Span) -> Span {
        let last = self.span(self.index_at(span.end.saturating_sub(1).max(span.start)));
        let whole = self.span(self.index_at(span.start)).join(last);
        Span { start: whole.end - self.text[whole.range()].trim_ascii_start().len() as u32, ..whole }
    }

    pub fn sketch(&self, index: usize) -> &Sketch {
        let page = self.sketches[index / PAGE_LINES].get_or_init(|| {
            let spans = self.spans[index - index % PAGE_LINES..].iter().take(PAGE_LINES);
            spans.map(|span| Sketch::of(&self.text[span.range()])).collect()
        });
        &page[index % PAGE_LINES]
    }
}
