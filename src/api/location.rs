//! Places in the texts of a request.

use serde::Serialize;

use super::Span;
use crate::filecheck::Place;
use crate::text;

/// One of the two texts that FileCheck reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TextRole {
    /// The check file.
    Test,
    /// What is checked.
    Input,
}

/// A span of the test or of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Location {
    /// Which text.
    pub text: TextRole,
    /// Where in it.
    pub span: Span,
    /// The byte of its line at which the span starts, counted from 1.
    pub column: u32,
}

/// A remark that belongs to an error or to a mismatch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Note {
    /// In words for the user; backticks mark code.
    pub message: String,
    /// `None` for a remark on the flags, or on a file as a whole.
    pub location: Option<Location>,
}

/// Gives line numbers to the engine's spans.
pub(super) struct Locator {
    /// Where each line starts, by [`TextRole`].
    line_starts: [Vec<u32>; 2],
}

impl Locator {
    pub fn new(test: &[u8], input: &[u8]) -> Locator {
        let starts =
            |text| std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|at| at as u32 + 1)).collect();
        Locator { line_starts: [starts(test), starts(input)] }
    }

    pub fn span(&self, text: TextRole, span: text::Span) -> Span {
        let line = self.line_starts[text as usize].partition_point(|&start| start <= span.start);
        Span::on_line(line as u32, span)
    }

    pub fn location(&self, text: TextRole, span: text::Span) -> Location {
        let span = self.span(text, span);
        Location { text, span, column: span.start - self.line_starts[text as usize][span.line as usize - 1] + 1 }
    }

    pub fn place(&self, place: Place) -> Option<Location> {
        match place {
            Place::Test(span) => Some(self.location(TextRole::Test, span)),
            Place::Input(span) => Some(self.location(TextRole::Input, span)),
            Place::Flags => None,
        }
    }

    pub fn notes(&self, notes: Vec<(Place, String)>) -> Vec<Note> {
        notes.into_iter().map(|(place, message)| Note { message, location: self.place(place) }).collect()
    }
}
