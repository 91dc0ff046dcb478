//! The Problems panel: its entries as they are shown, marked and stepped through.

mod entries;

use rustc_hash::FxHashMap;

use super::action::{Edit, Step, Target};
use super::cached::Cached;
use super::document::Revision;
use super::marks::Marker;
use super::matching::{Inputs, Results};
use super::update::{Place, Problem, Problems};
use super::{Viewer, colouring};
use crate::diagnose::{Mismatch, MismatchKind};
use crate::filecheck;
use crate::text::{Diagnostic, Fix, Span};
use crate::work::Pane;
use entries::{Entry, Site, located};

/// How many problems, and how many places of each, are shown at first; and how many more a click shows.
const FIRST_PROBLEMS: usize = 30;
const FIRST_PLACES: usize = 1;
const MORE: usize = 30;

#[derive(Default)]
pub struct Panel {
    entries: Cached<Inputs, Vec<Entry>>,
    findings: Cached<Revision, Vec<Diagnostic>>,
    /// How often more has been asked for: of one problem's places or, under `None`, of the problems.
    asked: FxHashMap<Option<usize>, usize>,
}

impl Panel {
    pub fn show_more(&mut self, problem: Option<usize>) {
        *self.asked.entry(problem).or_default() += 1;
    }

    fn limit(&self, problem: Option<usize>) -> usize {
        problem.map_or(FIRST_PROBLEMS, |_| FIRST_PLACES) + MORE * self.asked.get(&problem).unwrap_or(&0)
    }
}

fn position(results: &Results, mismatch: &Mismatch) -> (Pane, Span) {
    let head = |directive: usize| (Pane::Test, results.outcome.directives[directive].head);
    mismatch.directive.map_or((Pane::Output, mismatch.near), head)
}

impl Viewer {
    pub(super) fn shown_problems(&self) -> Problems {
        let (entries, results) = (self.entries(), self.results());
        let shown = entries.iter().enumerate().take(self.problems.limit(None)).map(|(index, entry)| {
            let sites = &entry.sites[..entry.sites.len().min(self.problems.limit(Some(index)))];
            Problem {
                severity: entry.diagnostic.severity,
                title: entry.diagnostic.message.clone(),
                rule: entry.diagnostic.code.rule().map(String::from),
                fix: entry.diagnostic.fix.as_ref().map(|fix| (fix.title.clone(), self.edits(fix))),
                places: sites.iter().filter_map(|site| self.place(site, results.as_deref())).collect(),
                more: entry.sites.len() - sites.len(),
            }
        });
        Problems { count: entries.len(), shown: shown.collect() }
    }

    fn edits(&self, fix: &Fix) -> Vec<Edit> {
        let unit = |offset| self.test().unit(offset);
        fix.edits
            .iter()
            .map(|edit| Edit { from: unit(edit.span.start), to: unit(edit.span.end), insert: edit.text.clone() })
            .collect()
    }

    fn place(&self, site: &Site, results: Option<&Results>) -> Option<Place> {
        let quote = |pane, span: Span, marks: &[Span]| {
            let document = self.document(pane);
            let row = document.row(marks.first().map_or(span.start, |mark| mark.start));
            let indent = document.source.slice(row).len() - document.source.slice(row).trim_start().len();
            colouring::runs(document, Span { start: row.start + indent as u32, end: row.end }, marks)
        };
        let ((pane, span), expected, found, notes) = match site {
            Site::Text(pane, span, notes) => ((*pane, *span), quote(*pane, *span, &[*span]), Vec::new(), notes),
            Site::Mismatch(index) => {
                let mismatch = &results?.explanation.mismatches[*index];
                let expected = mismatch.expected.map(|span| quote(Pane::Test, span, &mismatch.expected_marks));
                let found = mismatch.found.map(|span| quote(Pane::Output, span, &mismatch.found_marks));
                (
                    position(results?, mismatch),
                    expected.unwrap_or_default(),
                    found.unwrap_or_default(),
                    &mismatch.causes,
                )
            }
        };
        let document = self.document(pane);
        Some(Place {
            pane,
            offset: document.unit(span.start),
            row: document.unit(document.row(span.start).start),
            line: document.line_number(span.start),
            is_mismatch: matches!(site, Site::Mismatch(_)),
            is_excluded: matches!(site, Site::Mismatch(at) if results?.explanation.mismatches[*at].kind == MismatchKind::Excluded),
            expected,
            found,
            notes: notes.iter().map(|(place, note)| self.note(*place, note)).collect(),
        })
    }

    fn note(&self, place: filecheck::Place, note: &str) -> String {
        let Some((pane, span)) = located(place) else { return note.to_owned() };
        let name = ["Test", "Output"][pane as usize];
        format!("{name} line {}: {note}", self.document(pane).line_number(span.start))
    }

    /// Underlines the problems that the gutter's marks do not already show.
    pub(super) fn mark_problems(&self, pane: Pane, marker: &mut Marker) {
        for entry in self.entries().iter() {
            if let [Site::Text(place, span, _)] = entry.sites[..]
                && place == pane
            {
                marker.range(span, ["error", "warning", "note"][entry.diagnostic.severity as usize]);
            }
        }
    }

    /// Goes to the next directive at fault or, where there is none, to the next problem.
    pub(super) fn step_failure(&mut self, step: Step) {
        let mut places: Vec<(Pane, u32)> = Vec::new();
        if let Some(results) = self.results() {
            let directives = results.outcome.directives.iter().enumerate();
            let at_fault = directives.filter(|&(index, _)| results.is_at_fault(index));
            places.extend(at_fault.map(|(_, directive)| (Pane::Test, directive.head.start)));
            let unwritten = results.explanation.mismatches.iter().filter(|mismatch| mismatch.directive.is_none());
            places.extend(unwritten.map(|mismatch| (Pane::Output, mismatch.near.start)));
        }
        if places.is_empty() {
            for site in self.entries().iter().flat_map(|entry| &entry.sites) {
                if let Site::Text(pane, span, _) = site {
                    places.push((*pane, span.start));
                }
            }
            places.sort_unstable();
        }
        let row = |(pane, offset): (Pane, u32)| (pane, self.document(pane).row(offset).start);
        let here = self.selected_position().map(row);
        let next = match step {
            Step::Next => places.iter().find(|&&place| Some(row(place)) > here).or(places.first()),
            Step::Previous => places.iter().rfind(|&&place| Some(row(place)) < here).or(places.last()),
        };
        if let Some(&(pane, offset)) = next {
            self.go_to(&Target::Text(pane, self.document(pane).unit(offset)));
        }
    }
}
