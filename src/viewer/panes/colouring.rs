//! A line as runs of text, each of one syntax colour, for the listing and the problems.

use serde::{Deserialize, Serialize};

use crate::analysis::Document;
use crate::ir::colour::colours;
use crate::text::{SharedSort, Span};

/// How much of a line is shown, and how much of that may come before the first mark.
const MAX_BYTES: u32 = 400;
const LEAD_BYTES: u32 = 240;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextRun {
    pub text: String,
    /// The class of its syntax colour.
    pub colour: String,
    /// A search hit, or the part of a mismatch that differs.
    pub marked: bool,
    /// Where it starts in its document, if it can be pointed at.
    pub at: Option<u32>,
}

/// `span` must lie within one line.
pub fn runs(document: &Document, span: Span, marks: &[Span]) -> Vec<TextRun> {
    let mut runs = plain_runs(document.text(), span, marks);
    runs.iter_mut().for_each(|run| run.at = run.at.map(|offset| document.unit(offset)));
    runs
}

/// The same for a text that no editor holds. Where a run starts is then a byte offset.
pub fn plain_runs(text: &str, span: Span, marks: &[Span]) -> Vec<TextRun> {
    let boundary = |offset: u32| text.floor_char_boundary(offset as usize) as u32;
    let marks: Vec<Span> = marks.iter().copied().filter(|mark| mark.overlaps(span)).collect();
    let start = boundary(marks.first().map_or(0, |mark| mark.start.saturating_sub(LEAD_BYTES)).max(span.start));
    let shown = Span { start, end: boundary(span.end.min(start + MAX_BYTES)) };

    let coloured = colours(&text[shown.range()]);
    let mut cuts = vec![shown.start, shown.end];
    cuts.extend(coloured.iter().flat_map(|(range, _)| [start + range.start as u32, start + range.end as u32]));
    cuts.extend(marks.iter().flat_map(|mark| [mark.start, mark.end]).map(|at| boundary(at).clamp(start, shown.end)));
    cuts.sort_stably();
    cuts.dedup();

    let ellipsis = |needed: bool| {
        needed.then(|| TextRun { text: "…".into(), colour: "comment".into(), marked: false, at: None })
    };
    let pieces = cuts.windows(2).map(|pair| {
        let colour = coloured.iter().find(|(range, _)| range.contains(&((pair[0] - start) as usize)));
        TextRun {
            text: text[pair[0] as usize..pair[1] as usize].to_owned(),
            colour: colour.map_or("", |(_, colour)| colour.class()).to_owned(),
            marked: marks.iter().any(|mark| mark.contains(pair[0])),
            at: colour.map(|_| pair[0]),
        }
    });
    ellipsis(start > span.start).into_iter().chain(pieces).chain(ellipsis(shown.end < boundary(span.end))).collect()
}
