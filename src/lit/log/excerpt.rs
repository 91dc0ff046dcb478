//! A file of which a log shows some lines.

use super::report::{Point, Range};
use crate::text::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    /// The known lines at their true line numbers; the others are empty.
    pub text: String,
    /// The first and last number of each run of unknown lines. What follows the text is unknown too.
    pub unknown: Vec<(u32, u32)>,
    /// The known lines, in order.
    pub(super) known: Vec<(u32, Span)>,
}

impl Excerpt {
    /// Of two `lines` with one number the later counts. The text has at least `length` lines.
    pub(super) fn new(lines: &[(u32, String)], length: u32) -> Excerpt {
        let mut order: Vec<(u32, u32)> = lines.iter().zip(0..).map(|(line, index)| (line.0, index)).collect();
        order.sort_unstable();
        let mut excerpt = Excerpt::default();
        for same in order.chunk_by(|left, right| left.0 == right.0) {
            let (number, line) = &lines[same[same.len() - 1].1 as usize];
            excerpt.skip_to(number - 1);
            let start = excerpt.text.len();
            excerpt.text.push_str(&line.replace('\r', " "));
            excerpt.known.push((*number, Span::new(start, excerpt.text.len())));
            excerpt.text.push('\n');
        }
        excerpt.skip_to(length);
        excerpt
    }

    fn skip_to(&mut self, last: u32) {
        let written = self.known.last().map_or(0, |&(number, _)| number);
        if written < last {
            self.unknown.push((written + 1, last));
            self.text.push_str(&"\n".repeat((last - written) as usize));
        }
    }

    pub(super) fn span(&self, range: Range) -> Span {
        let start = self.text.floor_char_boundary(self.offset(range.start));
        Span::new(start, self.text.ceil_char_boundary(self.offset(range.end)).max(start))
    }

    /// A column past a line's end is that end, and so is any place on an unknown line.
    fn offset(&self, point: Point) -> usize {
        let (number, line) = match self.known.partition_point(|&(number, _)| number <= point.line) {
            0 => return self.text.len().min(point.line.saturating_sub(1) as usize),
            after => self.known[after - 1],
        };
        let offset =
            if number == point.line { line.start.saturating_add(point.column).min(line.end) } else { line.end };
        self.text.len().min(offset as usize + (point.line - number) as usize)
    }
}
