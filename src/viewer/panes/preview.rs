//! A change to the test, shown before the user accepts it.

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::{Deserialize, Serialize};

use super::colouring::{self, TextRun};
use crate::analysis::{Document, File};
use crate::text::{self, Span, apply_edits};
use crate::viewer::action::Edit;

const MAX_LINES: usize = 400;
const CONTEXT_LINES: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub title: String,
    /// What the user should know before accepting, each with whether it calls for care.
    pub notes: Vec<(String, bool)>,
    pub lines: Vec<DiffLine>,
    /// How many more lines there are.
    pub more: usize,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    /// In the test as it is or, for a line that is added, as it will be.
    pub number: u32,
    pub runs: Vec<TextRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Kept,
    Removed,
    Added,
}

impl Preview {
    /// `edits` must be in order and apart.
    pub fn new(title: String, notes: Vec<(String, bool)>, test: &Document, edits: &[text::Edit]) -> Preview {
        let edited = apply_edits(test.text().as_bytes(), edits).and_then(|bytes| String::from_utf8(bytes).ok());
        let edited = Document::new(File::new("", edited.expect("the edits are of this text"), None));
        let mut shift = 0;
        let inserted = |edit: &text::Edit| {
            let start = edit.span.range().start.saturating_add_signed(shift);
            shift += edit.text.len() as isize - edit.span.range().len() as isize;
            Span::new(start, start + edit.text.len())
        };
        let marks: [Vec<Span>; 2] =
            [edits.iter().map(|edit| edit.span).collect(), edits.iter().map(inserted).collect()];
        let (documents, rows) = ([test, &edited], rows(test.text(), edited.text()));
        let starts = documents.map(|it| {
            [0].into_iter().chain(it.text().match_indices('\n').map(|at| at.0 as u32 + 1)).collect::<Vec<_>>()
        });
        let line = |&(side, row): &(Side, u32)| {
            let which = usize::from(side == Side::Added);
            let span = documents[which].row(starts[which][row as usize]);
            // A line that comes or goes whole needs no marks within it.
            let within: Vec<Span> =
                marks[which].iter().copied().filter(|it| side != Side::Kept && !it.covers(span)).collect();
            DiffLine { side, number: row + 1, runs: colouring::runs(documents[which], span, &within) }
        };
        let lines = rows.iter().take(MAX_LINES).map(line).collect();
        Preview { title, notes, lines, more: rows.len().saturating_sub(MAX_LINES), edits: Edit::all(test, edits) }
    }
}

/// The lines of a unified diff, each by its index in its own text.
fn rows(old: &str, new: &str) -> Vec<(Side, u32)> {
    let input = InternedInput::new(old, new);
    let hunks: Vec<_> = Diff::compute(Algorithm::Histogram, &input).hunks().collect();
    let (mut rows, mut shown) = (Vec::new(), 0);
    for (at, hunk) in hunks.iter().enumerate() {
        let next = hunks.get(at + 1).map_or(input.before.len() as u32, |next| next.before.start);
        let before = hunk.before.start.saturating_sub(CONTEXT_LINES).max(shown)..hunk.before.start;
        shown = next.min(hunk.before.end + CONTEXT_LINES);
        let parts = [
            (Side::Kept, before),
            (Side::Removed, hunk.before.clone()),
            (Side::Added, hunk.after.clone()),
            (Side::Kept, hunk.before.end..shown),
        ];
        rows.extend(parts.into_iter().flat_map(|(side, lines)| lines.map(move |line| (side, line))));
    }
    rows
}
