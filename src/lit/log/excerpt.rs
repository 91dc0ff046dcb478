//! A file of which a log shows some lines.

use rustc_hash::FxHashSet;

use super::report::{Point, Range};
use crate::text::{SharedSort, Span};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    /// The known lines at their true line numbers; the others are empty.
    pub text: String,
    /// The first and last number of each run of unknown lines. What follows the text is unknown too.
    pub unknown: Vec<(u32, u32)>,
    /// The first and last number of each run of lines that are known in full, but for the blanks that
    /// FileCheck folds. A line that the log cuts, wraps or garbles is in `text`, and not among these.
    pub known_in_full: Vec<(u32, u32)>,
    /// Whether every line of the file is known in full, and no other follows.
    pub is_whole: bool,
    /// The known lines, in order.
    pub(super) known: Vec<(u32, Span)>,
}

impl Excerpt {
    /// Of two `lines` with one number the later counts. The text has at least `length` lines.
    pub(super) fn new(lines: &[(u32, String)], unsure: &[u32], length: u32) -> Excerpt {
        let unsure: FxHashSet<u32> = unsure.iter().copied().collect();
        let mut order: Vec<(u32, u32)> = lines.iter().zip(0..).map(|(line, index)| (line.0, index)).collect();
        order.sort_stably();
        let mut excerpt = Excerpt::default();
        for same in order.chunk_by(|left, right| left.0 == right.0) {
            let (number, line) = &lines[same[same.len() - 1].1 as usize];
            excerpt.skip_to(number - 1);
            let start = excerpt.text.len();
            excerpt.text.push_str(&line.replace('\r', " "));
            excerpt.known.push((*number, Span::new(start, excerpt.text.len())));
            excerpt.text.push('\n');
            if !unsure.contains(number) && !line.contains(['\r', char::REPLACEMENT_CHARACTER]) {
                match excerpt.known_in_full.last_mut().filter(|(_, last)| *last == number - 1) {
                    Some((_, last)) => *last = *number,
                    None => excerpt.known_in_full.push((*number, *number)),
                }
            }
        }
        excerpt.skip_to(length);
        excerpt
    }

    /// The known lines with their numbers, in order.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = (u32, &str)> {
        self.known.iter().map(|&(number, line)| (number, &self.text[line.range()]))
    }

    /// The run of lines known in full that holds an offset, with its last line end.
    pub fn known_run_at(&self, offset: u32) -> Option<Span> {
        let (line, _) = self.known[self.known.partition_point(|(_, line)| line.start <= offset).checked_sub(1)?];
        let run = self.known_in_full.partition_point(|&(_, last)| last < line);
        let &(first, last) = self.known_in_full.get(run).filter(|(first, _)| *first <= line)?;
        let start = self.offset(Point { line: first, column: 0 });
        Some(Span::new(start, self.offset(Point { line: last, column: u32::MAX }) + 1))
    }

    /// Says that the last known line is the file's last.
    pub(super) fn end_here(&mut self) {
        self.is_whole = self.known.last().is_some_and(|&(last, _)| self.known_in_full == [(1, last)]);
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
