//! One annotation of FileCheck's input dump: a label such as `next:18'0`, a marker, and a note.
//!
//! A marker stands under the bytes that it is about. One that covers several rows is repeated under each,
//! with tildes alone. Up to FileCheck 22 a search is marked `X~~`; later versions put braces around it.

use super::report::{Point, Range};

const KINDS: [&str; 8] = ["check", "next", "same", "not", "dag", "label", "empty", "count"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    /// `^`
    Match,
    /// `!`
    BadMatch,
    /// `?`
    NearMatch,
    /// `X`, or both braces.
    Search,
    SearchStart,
    SearchEnd,
    /// The rest of an annotation that starts on an earlier row.
    Continuation,
    None,
}

pub struct Annotation<'a> {
    pub label: &'a str,
    /// Of the test; `None` for an `--implicit-check-not`.
    pub line: Option<u32>,
    pub is_negative: bool,
    pub marker: Marker,
    pub range: Range,
    pub note: &'a str,
}

impl<'a> Annotation<'a> {
    /// `origin` is the column of the log in which the text of the `row` above starts.
    pub fn parse(text: &'a str, row: u32, origin: usize) -> Option<Annotation<'a>> {
        let (label, kind, line) = label(text)?;
        let marked = text[label.len()..].trim_ascii_start();
        // A brace that opens a search at the start of a row stands one column before it.
        let after_marker = (text.len() - marked.len() + 1).checked_sub(origin)? as u32;
        let column = after_marker.saturating_sub(1);
        let at = |column| Range::within_line(row, column, 0);
        let (marker, range, note) = match marked.split_at_checked(1) {
            Some(("{", rest)) => match rest.trim_ascii_start().strip_prefix('}') {
                Some(note) => {
                    let end = Point { line: row, column: after_marker + (rest.len() - note.len() - 1) as u32 };
                    (Marker::Search, Range { end, ..at(after_marker) }, note)
                }
                None => (Marker::SearchStart, at(after_marker).to_line_end(), rest),
            },
            Some(("}", note)) => (Marker::SearchEnd, at(column), note),
            Some((first @ ("^" | "!" | "?" | "X" | "~"), rest)) => {
                let note = rest.trim_start_matches('~');
                let marker = match first {
                    "^" => Marker::Match,
                    "!" => Marker::BadMatch,
                    "?" => Marker::NearMatch,
                    "X" => Marker::Search,
                    _ => Marker::Continuation,
                };
                (marker, Range::within_line(row, column, (marked.len() - note.len()) as u32), note)
            }
            _ => (Marker::None, at(0), marked),
        };
        Some(Annotation { label, line, is_negative: kind == "not", marker, range, note: note.trim_ascii() })
    }

    pub fn error(&self) -> Option<&'a str> {
        self.note.strip_prefix("error: ")
    }
}

/// The label that starts `text`, with its kind and its line of the test.
fn label(text: &str) -> Option<(&str, &str, Option<u32>)> {
    let label = text.split(' ').next()?;
    let (kind, target) = label.split('\'').next()?.split_once(':').filter(|(kind, _)| KINDS.contains(kind))?;
    Some((label, kind, if target.starts_with("imp") { None } else { Some(target.parse().ok()?) }))
}

/// What stands before the label of an error, in a dump that has lost both its ends.
pub fn margin_before(line: &str) -> Option<&str> {
    let marked = line.trim_end_matches(" in search range").strip_suffix("error: no match found")?;
    let labelled = marked.trim_end_matches([' ', 'X', '~']);
    let start = labelled.rfind([' ', '\t'])? + 1;
    label(&labelled[start..]).map(|_| &line[..start])
}
