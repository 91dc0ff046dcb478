//! What each editor shows in its title, in its gutter and on its text, whatever is selected.

use serde::{Deserialize, Serialize};

use super::marks::{LineKind, Marker, Marks, Overlay, RangeKind};
use crate::analysis::{Analysis, Matching, Pane, Site};
use crate::diagnose::MismatchKind;
use crate::filecheck::{Status, Verdict};
use crate::ir::{Language, Origin};
use crate::text::{Severity, Span};
use crate::viewer::graphs::Shown;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestKind {
    /// Such as "LLVM IR".
    pub name: String,
    pub is_listing: bool,
    pub has_directives: bool,
    /// Whether the second text is a listing too.
    pub is_output_listing: bool,
}

impl TestKind {
    pub fn new(analysis: &Analysis) -> TestKind {
        let is_listing = analysis.test.source.is_listing();
        let code = analysis.module(Pane::Test).functions.iter().rfind(|function| function.origin == Origin::Code);
        let name = match code.map(|function| function.language) {
            _ if analysis.is_excerpt(Pane::Test) => "Lines from the log",
            _ if is_listing && analysis.is_pair() => "Lines from the diff",
            _ if is_listing => "Listing",
            Some(Language::Llvm) => "LLVM IR",
            Some(Language::Mlir) => "MLIR",
            Some(Language::Mir) => "MIR",
            Some(Language::Assembly) => "Assembly",
            None => "",
        };
        TestKind {
            name: name.into(),
            is_listing,
            is_output_listing: analysis.is_pair() && analysis.output.source.is_listing(),
            has_directives: !is_listing && !analysis.directives().outlines.is_empty(),
        }
    }
}

pub fn marks(mut marker: Marker, shown: &Shown, overlay: Overlay) -> Marks {
    let (pane, analysis) = (marker.pane, shown.analysis);
    if shown.compares_texts() {
        mark_changes(&mut marker, analysis);
    }
    if pane == Pane::Test && !analysis.is_pair() {
        dim_other_calls(&mut marker, analysis);
    }
    if let Some(matching) = analysis.matching().filter(|matching| matching.outcome.verdict != Verdict::Error) {
        match pane {
            Pane::Test => mark_directives(&mut marker, matching),
            Pane::Output => mark_output(&mut marker, matching, analysis.logged().is_none()),
        }
    }
    overlay.unnoticed_in(pane).iter().for_each(|&span| marker.range(span, RangeKind::Unnoticed));
    overlay.search.marks(analysis, pane, marker.window).into_iter().for_each(|hit| marker.range(hit, RangeKind::Hit));
    mark_problems(&mut marker, analysis);
    let unknown = analysis.logged().map(|logged| logged.unknown_lines(pane, analysis.document(pane)).to_vec());
    Marks { unknown: unknown.unwrap_or_default(), ..marker.marks }
}

fn mark_changes(marker: &mut Marker, analysis: &Analysis) {
    let side = marker.pane as usize;
    for change in &analysis.review().files[0].differences.changes {
        let Some(line) = change.lines[side] else { continue };
        marker.line(
            line.span.start,
            [LineKind::Changed, LineKind::Added, LineKind::Removed, LineKind::Moved][change.kind as usize],
            "",
        );
        change.marks[side].iter().for_each(|&span| marker.range(span, [RangeKind::Expected, RangeKind::Found][side]));
    }
}

fn dim_other_calls(marker: &mut Marker, analysis: &Analysis) {
    // With no call to choose, no prefix is the chosen one.
    if analysis.test.script().calls.is_empty() && !analysis.output.exists() {
        return;
    }
    let (outlines, window) = (&analysis.directives().outlines.raw, marker.window);
    let first = outlines.partition_point(|outline| outline.head.start < window.start);
    for outline in outlines[first..].iter().take_while(|outline| outline.head.start <= window.end) {
        if !analysis.check.reads(analysis.test.source.slice(outline.prefix), outline.head.start) {
            marker.line(outline.head.start, LineKind::Dimmed, "");
        }
    }
}

fn mark_directives(marker: &mut Marker, matching: &Matching) {
    let culprits = matching.culprits();
    for (id, directive) in matching.directives_in(marker.window) {
        let mismatch = matching.mismatch(id);
        let kind = match directive.status {
            Status::Failed => LineKind::Failed,
            Status::Matched | Status::Absent if mismatch.is_some() || culprits.contains(&id) => LineKind::Suspect,
            Status::Matched => LineKind::Matched,
            Status::Absent => LineKind::Absent,
            Status::Skipped if mismatch.is_some() => LineKind::Differs,
            Status::Skipped => LineKind::Skipped,
        };
        marker.line(directive.head.start, kind, "");
        mismatch.iter().flat_map(|it| &it.expected_marks).for_each(|&span| marker.range(span, RangeKind::Expected));
    }
}

/// A log does not tell all that matched, so nothing in its dump is faded.
fn mark_output(marker: &mut Marker, matching: &Matching, fades: bool) {
    let (window, culprits) = (marker.window, matching.culprits());
    let mut unchecked = window.start;
    for it in matching.matches_in(window) {
        if fades && unchecked < it.span.start {
            marker.range(Span { start: unchecked, end: it.span.start }, RangeKind::Unchecked);
        }
        unchecked = unchecked.max(it.span.end);
        match matching.outcome.directives[it.directive].status {
            Status::Failed => marker.lines(it.span, LineKind::Failed),
            Status::Matched if culprits.contains(&it.directive) => marker.lines(it.span, LineKind::Suspect),
            Status::Matched => marker.lines(it.span, LineKind::Matched),
            _ if matching.is_at_fault(it.directive) => marker.lines(it.span, LineKind::Differs),
            _ => {}
        }
    }
    if fades && unchecked < window.end {
        marker.range(Span { start: unchecked, end: window.end }, RangeKind::Unchecked);
    }
    for mismatch in &matching.explanation.mismatches {
        let kind = if mismatch.kind == MismatchKind::Excluded { RangeKind::Excluded } else { RangeKind::Found };
        mismatch.found_marks.iter().for_each(|&span| marker.range(span, kind));
    }
}

/// Underlines the problems that the gutter's marks do not already show.
fn mark_problems(marker: &mut Marker, analysis: &Analysis) {
    for problem in analysis.problems() {
        let kind = match problem.diagnostic.severity {
            Severity::Error => RangeKind::Error,
            Severity::Warning => RangeKind::Warning,
            Severity::Note => RangeKind::Note,
        };
        if let [Site::Text(pane, span, _)] = problem.sites[..]
            && pane == marker.pane
        {
            marker.range(span, kind);
        }
    }
}
