//! The Strength pane: the changes of the output that the test would let through, and the checks that would notice them.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::preview::Preview;
use super::problems::{Place, note, quote};
use crate::analysis::{Analysis, Pane, Revision};
use crate::repair::draft::{self, Choice};
use crate::repair::refusal::Refusal;
use crate::repair::{strength, tighten};
use crate::text::{SharedSort, Span};

const MAX_ROWS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    pub summary: Vec<String>,
    pub count: usize,
    /// Each with the first and the last line of the output that it is about.
    pub rows: Vec<(Place, (u32, u32))>,
    /// Whether checks can be added.
    pub is_editable: bool,
}

/// Lines are the output's, from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StrengthAction {
    /// Measuring takes long, so the page asks for it when the pane is in front and the other answers are drawn.
    Measure,
    Hide,
    /// With no lines, it ties branches' targets.
    Tighten(Option<(u32, u32)>),
    /// With no lines, it is for each function that has no checks.
    Draft(Option<(u32, u32)>),
}

#[derive(Default)]
pub struct StrengthPane {
    measured: Option<(Revision, Strength, Rc<[Span]>)>,
}

fn in_words(refusal: Refusal) -> String {
    match refusal {
        Refusal::Fails => "The test must pass first: see Problems.".into(),
        Refusal::NoFunctions => "The output has no function. Select the lines to check.".into(),
        other => format!("That cannot be done: {other}."),
    }
}

impl StrengthPane {
    /// `None` until it is measured for these texts.
    pub fn present(&self, analysis: &Analysis) -> Option<Strength> {
        self.measured.as_ref().filter(|it| it.0 == analysis.revision).map(|it| it.1.clone())
    }

    /// What to mark in the output, in order.
    pub fn unnoticed(&self, analysis: &Analysis) -> &[Span] {
        self.measured.as_ref().filter(|it| it.0 == analysis.revision).map_or(&[], |it| &it.2)
    }

    pub fn apply(&mut self, action: StrengthAction, analysis: &Analysis) -> Option<Result<Preview, String>> {
        let (Analysis { test, output, .. }, options) = (analysis, analysis.check.editable_options());
        let ranges =
            |lines: Option<(u32, u32)>| lines.map(|(first, last)| first..=last).into_iter().collect::<Vec<_>>();
        let (title, written) = match action {
            StrengthAction::Measure => return self.measured.replace(measure(analysis)).and(None),
            StrengthAction::Hide => return self.measured.take().and(None),
            StrengthAction::Tighten(lines) => {
                ("Tighter checks", tighten::tighten(test, options.ok()?, output, &ranges(lines)))
            }
            StrengthAction::Draft(lines) => (
                "New checks",
                draft::draft(test, options.ok()?, output, &Choice { lines: ranges(lines), ..Choice::default() }),
            ),
        };
        Some(written.map_err(in_words).and_then(|written| {
            let mut notes: Vec<_> =
                written.notes.iter().map(|(place, it)| (note(analysis, *place, it), true)).collect();
            if written.edits.is_empty() {
                return Err(notes.pop().map_or("There is nothing to add.".into(), |note| note.0));
            }
            notes.push(("With this, the test passes on this output.".into(), false));
            Ok(Preview::new(title.into(), notes, test, &written.edits))
        }))
    }
}

fn measure(analysis: &Analysis) -> (Revision, Strength, Rc<[Span]>) {
    let Analysis { test, output, revision, .. } = analysis;
    let saying = |words, is_editable| {
        (*revision, Strength { summary: vec![words], is_editable, ..Strength::default() }, [].into())
    };
    let measured = match analysis.check.editable_options().map(|options| strength::strength(test, options, output)) {
        Ok(Ok(measured)) => measured,
        Ok(Err(Refusal::Fails)) => return saying(in_words(Refusal::Fails), false),
        Ok(Err(refusal)) => return saying(format!("Strength is not measured: {refusal}."), true),
        Err(why) => return saying(format!("Strength is not measured: {why}."), false),
    };
    let row = |spot: &strength::WeakSpot| {
        let words = measured.unnoticed[spot.changes.clone()].iter().filter(|it| it.is_line_matched).map(|it| it.span);
        let (expected, notes) = (quote(output, spot.span, &words.collect::<Vec<_>>()), vec![spot.message.clone()]);
        let lines = (output.line_number(spot.span.start), output.line_number(spot.span.end));
        (Place { expected, notes, ..Place::at(analysis, Pane::Output, spot.span.start) }, lines)
    };
    let strength = Strength {
        summary: measured.summary(output.text(), analysis.module(Pane::Output)),
        count: measured.weak_spots.len(),
        rows: measured.weak_spots.iter().take(MAX_ROWS).map(row).collect(),
        is_editable: true,
    };
    let mut spans: Vec<Span> = measured.unnoticed.iter().map(|change| change.span).collect();
    spans.sort_stably_by(|span| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|later, earlier| earlier.overlaps(*later));
    (*revision, strength, spans.into())
}
