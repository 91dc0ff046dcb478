//! What each editor shows in its gutter and on its text, whatever is selected.

use super::Viewer;
use super::document::Document;
use super::matching::Results;
use super::update::{EditorMarks, LineMark};
use crate::filecheck::{Status, Verdict};
use crate::text::Span;
use crate::work::Pane;

/// What is marked before the page has said what is in view.
const FIRST_WINDOW: (u32, u32) = (0, 12_000);

/// Gathers the marks that fall in an editor's window.
pub struct Marker<'a> {
    document: &'a Document,
    pub window: Span,
    pub marks: EditorMarks,
}

impl Marker<'_> {
    pub fn range(&mut self, span: Span, kind: &str) {
        if span.overlaps(self.window) && !span.is_empty() {
            let clipped = Span { start: span.start.max(self.window.start), end: span.end.min(self.window.end) };
            self.marks.ranges.push(self.document.range(clipped, kind));
        }
    }

    pub fn line(&mut self, offset: u32, kind: &str, note: &str) {
        if (self.window.start..=self.window.end).contains(&offset) {
            self.marks.lines.push(LineMark { at: self.document.unit(offset), kind: kind.into(), note: note.into() });
        }
    }

    /// Marks each line that `span` has text on or, if it is empty, the line that it is on.
    pub fn lines(&mut self, span: Span, kind: &str) {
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

impl Viewer {
    pub(super) fn marker(&self, pane: Pane) -> Marker<'_> {
        let document = self.document(pane);
        let (from, to) = self.windows[pane as usize].unwrap_or(FIRST_WINDOW);
        Marker { document, window: document.span(from, to), marks: EditorMarks::default() }
    }

    pub(super) fn marks(&self, pane: Pane) -> EditorMarks {
        let mut marker = self.marker(pane);
        if pane == Pane::Test {
            self.dim_other_calls(&mut marker);
        }
        if let Some(results) = self.results().filter(|results| results.outcome.verdict != Verdict::Error) {
            match pane {
                Pane::Test => mark_directives(&mut marker, &results),
                Pane::Output => mark_output(&mut marker, &results, self.log.is_none()),
            }
        }
        for hit in self.hit_marks(pane, marker.window) {
            marker.range(hit, "hit");
        }
        self.mark_problems(pane, &mut marker);
        EditorMarks { unknown: self.unknown_lines(pane), ..marker.marks }
    }

    fn dim_other_calls(&self, marker: &mut Marker) {
        // With no call to choose, no prefix is the chosen one.
        if self.script().calls.is_empty() && !self.output().exists() {
            return;
        }
        let (outlines, scope, window) = (self.outlines(), self.scope(), marker.window);
        let first = outlines.partition_point(|outline| outline.head.start < window.start);
        for outline in outlines[first..].iter().take_while(|outline| outline.head.start <= window.end) {
            if !scope.checks(self.test().source.slice(outline.prefix), outline.head.start) {
                marker.line(outline.head.start, "dimmed", "");
            }
        }
    }
}

fn mark_directives(marker: &mut Marker, results: &Results) {
    for (index, directive) in results.directives_in(marker.window) {
        let mismatch = results.mismatch(index);
        let kind = match directive.status {
            Status::Failed => "failed",
            Status::Matched => "matched",
            Status::Absent => "absent",
            Status::Skipped if mismatch.is_some() => "differs",
            Status::Skipped => "skipped",
        };
        marker.line(directive.head.start, kind, "");
        mismatch.iter().flat_map(|mismatch| &mismatch.expected_marks).for_each(|&it| marker.range(it, "expected"));
    }
}

/// A log does not tell all that matched, so nothing in its dump is faded.
fn mark_output(marker: &mut Marker, results: &Results, fades: bool) {
    let window = marker.window;
    let mut unchecked = window.start;
    for claim in results.claims_in(window) {
        if fades && unchecked < claim.span.start {
            marker.range(Span { start: unchecked, end: claim.span.start }, "unchecked");
        }
        unchecked = unchecked.max(claim.span.end);
        match results.outcome.directives[claim.directive].status {
            Status::Failed => marker.lines(claim.span, "failed"),
            Status::Matched => marker.lines(claim.span, "matched"),
            _ if results.is_at_fault(claim.directive) => marker.lines(claim.span, "differs"),
            _ => {}
        }
    }
    if fades && unchecked < window.end {
        marker.range(Span { start: unchecked, end: window.end }, "unchecked");
    }
    for mismatch in &results.explanation.mismatches {
        let kind = if mismatch.kind == crate::diagnose::MismatchKind::Excluded { "excluded" } else { "found" };
        mismatch.found_marks.iter().for_each(|&span| marker.range(span, kind));
    }
}
