//! Shows places in a test and its input on a terminal. No control character is written raw.

use std::io::{self, Write};

use phiscope::api::{CheckError, Location, Span, TextRole};

pub use crate::terminal::visible;

/// How many bytes of a long line are shown before the first mark, and in all.
const BYTES_BEFORE: usize = 120;
const BYTES_SHOWN: usize = 240;

#[derive(Default)]
pub struct Text {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Texts {
    pub test: Text,
    pub input: Text,
}

/// A line, and the row of carets that goes under it.
pub struct Marked {
    pub line: String,
    pub carets: String,
}

impl Texts {
    pub fn get(&self, role: TextRole) -> &Text {
        if role == TextRole::Test { &self.test } else { &self.input }
    }

    pub fn write_errors<'a>(
        &self,
        out: &mut impl Write,
        errors: impl IntoIterator<Item = &'a CheckError>,
    ) -> io::Result<()> {
        errors.into_iter().try_for_each(|error| {
            self.write_message(out, error.location, "error", &error.message)?;
            error.notes.iter().try_for_each(|note| self.write_message(out, note.location, "note", &note.message))
        })
    }

    /// `file:line:column: severity: message`, then the line with the span marked.
    pub fn write_message(
        &self,
        out: &mut impl Write,
        location: Option<Location>,
        severity: &str,
        message: &str,
    ) -> io::Result<()> {
        let message = visible(message);
        let Some(Location { text, span, column, .. }) = location else {
            return writeln!(out, "phiscope: {severity}: {message}");
        };
        let text = self.get(text);
        writeln!(out, "{}:{}:{column}: {severity}: {message}", visible(&text.name), span.line)?;
        let Marked { line, carets } = text.marked((span.start + 1 - column) as usize, &[span]);
        writeln!(out, "{line}\n{carets}")
    }
}

impl Text {
    /// The rest of the line from `start`, with the `marks` that fall in it, which must be in order.
    pub fn marked(&self, start: usize, marks: &[Span]) -> Marked {
        let first_mark = marks.first().map_or(start, |mark| mark.start as usize);
        let shown_start = start.max(first_mark.saturating_sub(BYTES_BEFORE));
        let rest = &self.bytes[shown_start..self.bytes.len().min(shown_start + BYTES_SHOWN)];
        let whole = rest.iter().position(|&byte| byte == b'\n').map(|end| &rest[..end]);
        let shown = whole.map_or(rest, |line| line.strip_suffix(b"\r").unwrap_or(line));
        let mut marked = Marked { line: String::new(), carets: String::new() };
        if shown_start > start {
            marked.push("…", ' ');
        }
        let mut at = 0;
        for mark in marks {
            let offset = |at: u32| (at as usize).saturating_sub(shown_start).min(shown.len());
            let (from, to) = (offset(mark.start).max(at), offset(mark.end).max(at));
            marked.push(&String::from_utf8_lossy(&shown[at..from]), ' ');
            if from == to && marks.len() == 1 {
                marked.carets.push('^');
            }
            marked.push(&String::from_utf8_lossy(&shown[from..to]), '^');
            at = to;
        }
        marked.push(&String::from_utf8_lossy(&shown[at..]), ' ');
        if whole.is_none() && shown.len() == BYTES_SHOWN {
            marked.push("…", ' ');
        }
        marked.carets.truncate(marked.carets.trim_end().len());
        marked
    }
}

impl Marked {
    fn push(&mut self, text: &str, under: char) {
        let text = visible(text);
        self.carets.extend(text.chars().map(|_| under));
        self.line += &text;
    }
}
