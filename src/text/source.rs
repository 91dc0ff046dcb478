//! A file's text with its lines, whether it is whole, fenced or a listing.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::listing::{self, Listing};
use super::{Span, clean};

/// A line that belongs to the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1. In a listing it is the number that the row quotes, so numbers may skip.
    pub number: u32,
    /// Without the line end and, in a listing, without the number.
    pub span: Span,
}

/// What every reader takes.
#[derive(Debug)]
pub struct Source<'a> {
    given: Cow<'a, str>,
    cleaned: Option<String>,
    bodies: Vec<Span>,
    listing: Option<Listing>,
    lines: OnceCell<Vec<Line>>,
}

impl<'a> Source<'a> {
    /// `given` must be no longer than [`super::MAX_BYTES`].
    pub fn new(given: impl Into<Cow<'a, str>>) -> Source<'a> {
        let given = given.into();
        let is_plain = clean::is_plain(&given);
        let cleaned = if is_plain { None } else { clean::cleaned(&given) };
        let text = cleaned.as_deref().unwrap_or(&given);
        let bodies = if is_plain { vec![Span::new(0, text.len())] } else { clean::bodies(text) };
        let listing = listing::recognise(text, bodies[0]);
        Source { given, cleaned, bodies, listing, lines: OnceCell::new() }
    }

    /// The text for showing back to the user.
    pub fn given(&self) -> &str {
        &self.given
    }

    /// The text for reading: the same bytes, but with spaces in place of no-break spaces, byte-order
    /// marks and a quotation's margin, and line feeds in place of lone carriage returns.
    pub fn text(&self) -> &str {
        self.cleaned.as_deref().unwrap_or(&self.given)
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text()[span.range()]
    }

    /// The parts of the text that hold the test, in order: all of it, unless it is in fences.
    pub fn bodies(&self) -> &[Span] {
        &self.bodies
    }

    pub fn is_listing(&self) -> bool {
        self.listing.is_some()
    }

    /// Whether each line is read as it stands, whatever the others are: there is no fence, margin or listing.
    pub fn is_bare(&self) -> bool {
        self.bodies == [Span::new(0, self.given.len())] && !self.is_listing() && clean::margin(&self.given).is_none()
    }

    /// The query in a listing's heading.
    pub fn listing_query(&self) -> Option<&str> {
        self.listing.map(|listing| self.slice(listing.query)).filter(|query| !query.is_empty())
    }

    /// The test's lines, without a listing's heading or the prose around a fence. They are found
    /// on first use.
    pub fn lines(&self) -> &[Line] {
        self.lines.get_or_init(|| self.find_lines())
    }

    /// The index in [`Self::lines`] of the last line that starts at or before `offset`, else 0.
    pub fn line_index(&self, offset: u32) -> usize {
        self.lines().partition_point(|line| line.span.start <= offset).saturating_sub(1)
    }

    /// The line that holds `offset`; an empty first line where the text has none.
    pub fn line_at(&self, offset: u32) -> Line {
        let none = Line { number: 1, span: Span::default() };
        self.lines().get(self.line_index(offset)).copied().unwrap_or(none)
    }

    fn find_lines(&self) -> Vec<Line> {
        let text = self.text();
        let bytes = text.as_bytes();
        let mut lines = Vec::new();
        let (mut number, mut counted) = (1, 0);
        for body in self.bodies.iter().map(|body| body.range()) {
            number += memchr::memchr_iter(b'\n', &bytes[counted..body.start]).count() as u32;
            let mut start = body.start;
            while start < body.end {
                let feed = memchr::memchr(b'\n', &bytes[start..body.end]).map(|at| start + at);
                let end = feed.unwrap_or(body.end);
                let span = Span::new(start, end - usize::from(bytes[start..end].ends_with(b"\r")));
                match self.listing {
                    Some(_) => lines.extend(listing::quoted_line(text, span)),
                    None => lines.push(Line { number, span }),
                }
                number += 1;
                start = end + 1;
            }
            counted = body.end;
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<String> {
        let source = Source::new(text);
        source.lines().iter().map(|line| format!("{} {}", line.number, source.slice(line.span))).collect()
    }

    #[test]
    fn every_line_end_ends_a_line() {
        assert_eq!(lines("a\r\nb\rc\n\nd"), ["1 a", "2 b", "3 c", "4 ", "5 d"]);
    }

    #[test]
    fn invisible_characters_become_spaces_in_place() {
        assert_eq!(lines("\u{feff}ret\u{a0}void"), ["1    ret  void"]);
    }

    #[test]
    fn prose_around_fences_is_left_out() {
        let text = "This fails:\n```llvm\nret void\n```\nand so does\n~~~\nunreachable\n~~~\nWhy?";
        assert_eq!(lines(text), ["3 ret void", "7 unreachable"]);
    }

    #[test]
    fn a_margin_on_every_line_is_left_out() {
        assert_eq!(lines("> Why?\n> ```\n>top:\n>\n> > ret\n> ```"), ["3  top:", "4  ", "5     ret"]);
        assert_eq!(lines("+top:\n+  ret"), ["1  top:", "2    ret"]);
        assert_eq!(lines("> a\nb"), ["1 > a", "2 b"]);
    }

    #[test]
    fn a_fence_inside_a_test_is_part_of_it() {
        assert_eq!(lines("// RUN: tool\n/*\n```\nx\n```\n*/").len(), 6);
    }

    #[test]
    fn a_listing_keeps_the_numbers_that_it_quotes() {
        let text = "Lines Matching refs:top\n\n7   br label %top\n 19 top:\n";
        assert_eq!(lines(text), ["7   br label %top", "19 top:"]);
        assert_eq!(Source::new(text).listing_query(), Some("refs:top"));
    }

    #[test]
    fn a_listing_needs_no_heading() {
        assert_eq!(lines("7 br label %top\n19 top:"), ["7 br label %top", "19 top:"]);
        assert_eq!(lines("7:  br label %top\n19:top:"), ["7   br label %top", "19 top:"]);
        assert!(!Source::new("7:\n  br label %8\n8:").is_listing());
        assert!(!Source::new("9 lives\n3 wishes").is_listing());
    }
}
