//! Marks on an editor's text, gathered for the part that is in view.

use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Document, Pane};
use crate::text::Span;
use crate::viewer::action::Edit;
use crate::viewer::search::Search;

/// What is marked before the page has said what is in view.
const FIRST_WINDOW: (u32, u32) = (0, 12_000);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub ranges: Vec<Range>,
    pub lines: Vec<LineMark>,
    /// Runs of lines that a log leaves out.
    pub unknown: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub from: u32,
    pub to: u32,
    pub kind: RangeKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineMark {
    /// Any offset in the line.
    pub at: u32,
    pub kind: LineKind,
    /// Shown after the line.
    pub note: String,
}

/// The style sheets know these by their names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RangeKind {
    Hit,
    /// The tokens of a mismatch that differ, in the test and in the output.
    Expected,
    Found,
    Excluded,
    /// Output that no directive matched.
    Unchecked,
    /// Output that could change and leave the test passing.
    Unnoticed,
    Error,
    Warning,
    Note,
    // Of the selection.
    Focus,
    Definition,
    Related,
    Preview,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineKind {
    Matched,
    /// A `-NOT` that holds.
    Absent,
    Failed,
    /// Skipped after an earlier error, and would fail too.
    Differs,
    /// Matched, but in a place that makes another directive fail.
    Suspect,
    Skipped,
    /// A directive that the chosen call does not read.
    Dimmed,
    // Of a comparison.
    Changed,
    Added,
    Removed,
    Moved,
    // Of the selection.
    Lit,
    Searched,
    Guarded,
    Noted,
}

/// What is marked in the editors and the graphs alike, because the user asked for it.
#[derive(Clone, Copy)]
pub struct Overlay<'a> {
    pub search: &'a Search,
    /// Of the output, in order.
    pub unnoticed: &'a [Span],
}

impl<'a> Overlay<'a> {
    pub fn unnoticed_in(self, pane: Pane) -> &'a [Span] {
        if pane == Pane::Output { self.unnoticed } else { &[] }
    }
}

/// The part of each editor's text that is in view.
#[derive(Default)]
pub struct Windows(pub [Option<(u32, u32)>; 2]);

pub struct Marker<'a> {
    document: &'a Document,
    pub pane: Pane,
    pub window: Span,
    pub marks: Marks,
}

impl Windows {
    /// The same lines stay in view. After a long insertion the page says anew which are.
    pub fn follow(&mut self, pane: Pane, edit: &Edit) {
        if let Some((from, to)) = &mut self.0[pane as usize] {
            let (carry, longest) = (edit.carrier(), to.saturating_sub(*from).saturating_add(FIRST_WINDOW.1));
            *from = carry(*from);
            *to = carry(to.saturating_add(1)).saturating_sub(1).min(from.saturating_add(longest));
        }
    }

    pub fn marker<'a>(&self, analysis: &'a Analysis, pane: Pane) -> Marker<'a> {
        let (document, (from, to)) = (analysis.document(pane), self.0[pane as usize].unwrap_or(FIRST_WINDOW));
        let window = Span { start: document.offset(from), end: document.offset(to.max(from)) };
        Marker { document, pane, window, marks: Marks::default() }
    }
}

impl Marker<'_> {
    pub fn range(&mut self, span: Span, kind: RangeKind) {
        if span.overlaps(self.window) && !span.is_empty() {
            let clipped = Span { start: span.start.max(self.window.start), end: span.end.min(self.window.end) };
            let (from, to) = self.document.units(clipped);
            self.marks.ranges.push(Range { from, to, kind });
        }
    }

    pub fn line(&mut self, offset: u32, kind: LineKind, note: &str) {
        if (self.window.start..=self.window.end).contains(&offset) {
            self.marks.lines.push(LineMark { at: self.document.unit(offset), kind, note: note.into() });
        }
    }

    /// Marks each line that `span` has text on or, if it is empty, the line that it is on.
    pub fn lines(&mut self, span: Span, kind: LineKind) {
        let (mut at, end) = (span.start.max(self.window.start), span.end.min(self.window.end + 1));
        if span.is_empty() {
            self.line(span.start, kind, "");
        }
        while at < end {
            let row = self.document.row(at);
            if at < row.end || row.is_empty() {
                self.line(at, kind, "");
            }
            at = row.end + 1;
        }
    }
}
