//! Places in a text, as results give them.

use std::ops::Range;

use serde::Serialize;

/// A range of UTF-8 bytes in a text as it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Span {
    /// The line on which it starts, counted from 1.
    pub line: u32,
    /// The offset of its first byte.
    pub start: u32,
    /// The offset just past its last byte.
    pub end: u32,
}

impl Span {
    /// For slicing the text. FileCheck matches bytes, so a match may start or end inside a character.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn on_line(line: u32, span: crate::text::Span) -> Span {
        Span { line, start: span.start, end: span.end }
    }
}
