//! Where anchors hold, and how many of them LLVM lets a match pass at one position.
//!
//! At each position LLVM tries the line anchors, and then the word boundary: so `$` never matches just
//! after `[[:>:]]`. Its engine for small regexes also passes only one word boundary there, and only as
//! many line anchors as the regex spells out, which is too few where a group that holds one is repeated.

/// The size of the largest regex that LLVM gives to its engine for small ones.
const LARGEST_SMALL: usize = 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
}

/// What a regex spells out, before anything in it is repeated.
#[derive(Clone, Copy, Default)]
pub struct Anchors {
    /// By [`Anchor`].
    counts: [u32; 4],
    /// The number of operators that LLVM would compile the whole regex to.
    pub llvm_size: usize,
}

impl Anchor {
    /// The edges of the range being searched count as those of a line.
    pub fn holds(self, range: &[u8], at: usize) -> bool {
        let (before, after) = (at.checked_sub(1).map(|at| range[at]), range.get(at).copied());
        let is_word = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match self {
            Anchor::LineStart => matches!(before, None | Some(b'\n')),
            Anchor::LineEnd => matches!(after, None | Some(b'\n')),
            Anchor::WordStart => !is_word(before) && is_word(after),
            Anchor::WordEnd => is_word(before) && !is_word(after),
        }
    }
}

impl Anchors {
    pub fn add(&mut self, anchor: Anchor) {
        self.counts[anchor as usize] += 1;
    }

    /// How many stages a match can go through at one position. It comes there at stage 0, and a word
    /// boundary takes it to the last.
    pub fn stage_count(&self) -> u8 {
        match self.counts {
            [0, 0, 0, 0] => 1,
            [starts, ends, ..] if self.llvm_size <= LARGEST_SMALL => {
                2 + (starts + ends).min(LARGEST_SMALL as u32) as u8
            }
            _ => 2,
        }
    }

    /// The stage after `anchor`, if a match can pass it.
    pub fn pass(&self, anchor: Anchor, range: &[u8], at: usize, stage: u8) -> Option<u8> {
        let (last, is_small) = (self.stage_count() - 1, self.llvm_size <= LARGEST_SMALL);
        let count = |anchor: Anchor| if anchor.holds(range, at) { self.counts[anchor as usize] } else { 0 };
        match anchor {
            _ if !anchor.holds(range, at) => None,
            Anchor::WordStart | Anchor::WordEnd => (stage < last || !is_small).then_some(last),
            _ if stage == last => None,
            _ if !is_small => Some(stage),
            _ => (u32::from(stage) < count(Anchor::LineStart) + count(Anchor::LineEnd))
                .then_some(stage + 1)
                .filter(|&next| next < last),
        }
    }
}
