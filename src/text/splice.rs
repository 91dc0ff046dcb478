//! Where an edit fell, which is what lets the results for the rest of a text be kept.

use std::ops::Range;

use super::Span;

/// Whole lines of a text, each with its line feed, and those that took their place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Splice {
    start: u32,
    old_end: u32,
    new_end: u32,
}

impl Splice {
    /// The lines that change when `length` bytes take the place of `gone` in `old`.
    pub fn new(old: &str, gone: Span, length: usize) -> Splice {
        let (old, Range { start, end }) = (old.as_bytes(), gone.range());
        let old_end = memchr::memchr(b'\n', &old[end..]).map_or(old.len(), |feed| end + feed + 1);
        Splice {
            start: memchr::memrchr(b'\n', &old[..start]).map_or(0, |feed| feed + 1) as u32,
            old_end: old_end as u32,
            new_end: (old_end - gone.len() + length) as u32,
        }
    }

    /// For a text that is as it was, but of which `span` is to be read again.
    pub fn in_place(span: Span) -> Splice {
        Splice { start: span.start, old_end: span.end, new_end: span.end }
    }

    pub fn before(self) -> Span {
        Span { start: self.start, end: self.old_end }
    }

    pub fn after(self) -> Span {
        Span { start: self.start, end: self.new_end }
    }

    /// Takes in `span` of the new text too.
    pub fn widened(self, span: Span) -> Splice {
        let Span { start, end } = self.after().join(span);
        Splice { start, old_end: self.old_end + (end - self.new_end), new_end: end }
    }

    /// Carries an offset over to the new text. One on a replaced line lands on some new one.
    #[inline(always)]
    pub fn offset(self, old: u32) -> u32 {
        if old >= self.old_end { old - self.old_end + self.new_end } else { old.min(self.new_end) }
    }

    #[inline(always)]
    pub fn carry(self, span: &mut Span) {
        *span = Span { start: self.offset(span.start), end: self.offset(span.end) };
    }

    /// Which of `items`, in the old text's order, start on the replaced lines.
    pub fn replaced<T>(self, items: &[T], start: impl Fn(&T) -> u32) -> Range<usize> {
        items.partition_point(|it| start(it) < self.start)..items.partition_point(|it| start(it) < self.old_end)
    }
}

#[test]
fn a_splice_is_of_whole_lines() {
    let splice = Splice::new("ab\ncd\nef\ngh", Span::new(4, 7), 1);
    assert_eq!([splice.before(), splice.after()], [Span::new(3, 9), Span::new(3, 7)]);
    assert_eq!([2, 8, 9, 11].map(|old| splice.offset(old)), [2, 7, 7, 9]);
    assert_eq!(splice.widened(Span::new(8, 9)).before(), Span::new(3, 11));
}
