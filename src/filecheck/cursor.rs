//! A reading position within part of a text, for this module's small parsers. The steps that run for each
//! byte are inlined by force, since the page's build, which is for size, inlines next to nothing.

use super::malformed::{Effect, Malformed};
use crate::text::Span;

/// Offsets count from the start of the whole text, so the spans that it gives need no adjusting.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Cut off at the end of the part.
    text: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], part: Span) -> Cursor<'a> {
        Cursor { text: &text[..part.end as usize], at: part.start as usize }
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn rest_span(&self) -> Span {
        Span::new(self.at, self.text.len())
    }

    pub fn slice(&self, span: Span) -> &'a [u8] {
        &self.text[span.range()]
    }

    pub fn is_done(&self) -> bool {
        self.at == self.text.len()
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    pub fn sees(&self, expected: &str) -> bool {
        let (rest, expected) = (self.rest(), expected.as_bytes());
        (expected.is_empty() || !rest.is_empty() && rest[0] == expected[0]) && rest.starts_with(expected)
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let seen = self.sees(expected);
        if seen {
            self.at += expected.len();
        }
        seen
    }

    pub fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !accept(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Takes what precedes the next `separator`, and steps over that.
    pub fn take_before(&mut self, separator: u8) -> Option<Cursor<'a>> {
        let end = self.at + memchr::memchr(separator, self.rest())?;
        let before = Cursor { text: &self.text[..end], at: self.at };
        self.at = end + 1;
        Some(before)
    }

    pub fn skip_blanks(&mut self) {
        self.take_while(is_blank);
    }

    /// Takes a run of decimal digits; `None` where there are none or they overflow.
    pub fn decimal(&mut self) -> Option<u32> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        str::from_utf8(digits).ok()?.parse().ok()
    }

    /// Takes a variable's name, with its `$` or `@`.
    pub fn name(&mut self) -> Option<Span> {
        let sigil = usize::from(matches!(self.peek(), Some(b'$' | b'@')));
        self.rest().get(sigil).filter(|&&first| first.is_ascii_alphabetic() || first == b'_')?;
        let start = self.at;
        self.at += sigil;
        self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        Some(Span::new(start, self.at))
    }

    /// A problem with what is left to read.
    pub fn problem(&self, message: &str) -> Malformed {
        Malformed::new(self.rest_span(), message)
    }

    /// `subject` says what is too large, as in "the regex nests deeper".
    pub fn past_limit(&self, subject: &str, limit: usize) -> Malformed {
        self.problem(&format!("{subject} than the limit of {limit}")).with_effect(Effect::PastLimit)
    }
}

pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// `span` without the blanks at either end.
pub fn trimmed(text: &[u8], span: Span) -> Span {
    let mut cursor = Cursor::new(text, span);
    cursor.skip_blanks();
    let length = cursor.rest().iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1);
    Span::new(cursor.at, cursor.at + length)
}
