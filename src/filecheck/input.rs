//! The input as FileCheck matches it, and the way back to the bytes that were given.
//!
//! CRLF becomes LF and, unless white space is strict, a run of blanks becomes one space.

use std::borrow::Cow;
use std::cell::Cell;

use super::cursor::is_blank;
use super::options::Options;
use super::regex::{Haystack, LiteralFinder};
use crate::text::Span;

pub struct Input {
    folded: Vec<u8>,
    /// Only where case is ignored.
    lower_case: Option<Vec<u8>>,
    /// For each place where bytes were dropped: the offset after it, folded and as given. Starts with zeros.
    shifts: Vec<(u32, u32)>,
    /// The shift that was last used. Offsets mostly come in rising order.
    recent_shift: Cell<usize>,
    finder: LiteralFinder,
}

impl Input {
    pub fn new(given: &[u8], options: &Options) -> Input {
        let folds = |byte: u8| !options.strict_whitespace && is_blank(byte);
        let mut folded = Vec::with_capacity(given.len());
        let mut shifts = vec![(0, 0)];
        let mut at = 0;
        loop {
            let plain = plain_length(&given[at..]);
            folded.extend_from_slice(&given[at..at + plain]);
            at += plain;
            let (byte, length) = match given[at..] {
                [] => break,
                [b'\r', b'\n', ..] => (b'\n', 2),
                [byte, ..] if folds(byte) => (b' ', given[at..].iter().take_while(|&&byte| is_blank(byte)).count()),
                [byte, ..] => (byte, 1),
            };
            folded.push(byte);
            at += length;
            if length > 1 {
                shifts.push((folded.len() as u32, at as u32));
            }
        }
        let lower_case = options.ignore_case.then(|| folded.to_ascii_lowercase());
        Input { folded, lower_case, shifts, recent_shift: Cell::new(0), finder: LiteralFinder::default() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.folded
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.folded.len())
    }

    pub(super) fn haystack(&self, span: Span) -> Haystack<'_> {
        let input = self.lower_case.as_ref().unwrap_or(&self.folded);
        Haystack {
            exact: &self.folded[span.range()],
            compared: &input[span.range()],
            input,
            start: span.range().start,
            finder: &self.finder,
        }
    }

    /// The span of the given bytes that a span of the folded ones stands for.
    pub fn given(&self, span: Span) -> Span {
        Span { start: self.given_offset(span.start), end: self.given_offset(span.end) }
    }

    /// The inverse of [`Self::given`], for a span that it gave.
    pub fn folded(&self, span: Span) -> Span {
        let offset = |at: u32| {
            let (folded, given) = self.shifts[self.shifts.partition_point(|&(_, given)| given <= at) - 1];
            (folded + (at - given)).min(self.folded.len() as u32)
        };
        Span { start: offset(span.start), end: offset(span.end) }
    }

    fn given_offset(&self, at: u32) -> u32 {
        let is_passed = |&(folded, _): &(u32, u32)| folded <= at;
        let recent = self.recent_shift.get().saturating_sub(2);
        let nearby = &self.shifts[recent..self.shifts.len().min(recent + 8)];
        let index = match nearby.iter().position(|shift| !is_passed(shift)) {
            Some(next @ 1..) => recent + next - 1,
            _ => self.shifts.partition_point(is_passed) - 1,
        };
        self.recent_shift.set(index);
        let (folded, given) = self.shifts[index];
        given + (at - folded)
    }
}

/// How many bytes come before the first tab, carriage return or space that a blank follows.
fn plain_length(bytes: &[u8]) -> usize {
    // Eight bytes are tested at once, in a way that needs no vectoriser: the page's build has none.
    #[inline(always)]
    fn places_of(word: u64, byte: u8) -> u64 {
        const ONES: u64 = u64::MAX / 0xFF;
        let differing = word ^ (ONES * byte as u64);
        !(((differing & (ONES * 0x7F)) + ONES * 0x7F) | differing) & (ONES * 0x80)
    }
    let mut at = 0;
    while at < bytes.len() {
        let padded = || std::array::from_fn(|index| bytes.get(at + index).copied().unwrap_or(0));
        let [first, rest @ ..]: [u8; 9] = bytes[at..].first_chunk().copied().unwrap_or_else(padded);
        let next = u64::from_le_bytes(rest);
        let own = next << 8 | u64::from(first);
        let before_blank = places_of(own, b' ') & (places_of(next, b' ') | places_of(next, b'\t'));
        let special = before_blank | places_of(own, b'\t') | places_of(own, b'\r');
        if special != 0 {
            return at + special.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    bytes.len()
}

/// `text` with each run of blanks as one space.
pub fn fold_blanks(text: &[u8]) -> Cow<'_, [u8]> {
    if plain_length(text) == text.len() {
        return Cow::Borrowed(text);
    }
    let mut folded: Vec<u8> = text.iter().map(|&byte| if is_blank(byte) { b' ' } else { byte }).collect();
    folded.dedup_by(|byte, before| (*before, *byte) == (b' ', b' '));
    Cow::Owned(folded)
}

/// The line breaks in folded text. As in FileCheck a lone CR is one, and so is a CR beside an LF.
pub fn line_breaks(text: &[u8]) -> impl Iterator<Item = Span> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + memchr::memchr2(b'\n', b'\r', &text[from..])?;
        from = start + if matches!(text[start..], [b'\n', b'\r', ..] | [b'\r', b'\n', ..]) { 2 } else { 1 };
        Some(Span::new(start, from))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_leads_back_to_the_bytes_as_given() {
        let given = b"\t mov \t r0,\r\n\r\n  ret\r";
        let input = Input::new(given, &Options::default());
        assert_eq!(input.bytes(), b" mov r0,\n\n ret\r");
        for (span, text) in [(Span::new(11, 14), "ret"), (Span::new(1, 8), "mov \t r0,"), (Span::new(8, 9), "\r\n")] {
            assert_eq!(&given[input.given(span).range()], text.as_bytes());
            assert_eq!(input.folded(input.given(span)), span);
        }
    }
}
