//! The Problems panel: why the test fails, what it misses, and what was not understood, in that order.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::action::{Edit, Step, Target};
use super::cached::Cached;
use super::document::Revision;
use super::marks::Marker;
use super::matching::{Inputs, Results};
use super::update::{Place, Problem, Problems, Severity};
use super::{Viewer, colouring};
use crate::diagnose::{self, Finding, Fix, Mismatch};
use crate::filecheck::{self, Diagnostic, Verdict};
use crate::text::{self, Span};
use crate::work::Pane;

/// How many problems, and how many places of each, are shown at first; and how many more a click shows.
const FIRST_PROBLEMS: usize = 30;
const FIRST_PLACES: usize = 1;
const MORE: usize = 30;

#[derive(Default)]
pub struct Panel {
    entries: Cached<Inputs, Vec<Entry>>,
    findings: Cached<Revision, Vec<Finding>>,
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

struct Entry {
    severity: Severity,
    title: String,
    rule: Option<&'static str>,
    fix: Option<Fix>,
    sites: Vec<Site>,
}

enum Site {
    /// An index into the explanation's mismatches.
    Mismatch(usize),
    Text(Pane, Span, Vec<(filecheck::Place, String)>),
}

impl Entry {
    fn new(severity: Severity, title: String, sites: Vec<Site>) -> Entry {
        Entry { severity, title: capitalised(title), rule: None, fix: None, sites }
    }

    fn of_diagnostic(diagnostic: Diagnostic) -> Entry {
        let site = located(diagnostic.place).map(|(pane, span)| Site::Text(pane, span, diagnostic.notes));
        Entry::new(Severity::Error, diagnostic.message, site.into_iter().collect())
    }

    fn of_problem(severity: Severity, problem: &text::Problem) -> Entry {
        Entry::new(severity, problem.message.clone(), vec![Site::Text(Pane::Test, problem.span, Vec::new())])
    }

    fn of_finding(finding: Finding) -> Entry {
        let severity = if finding.is_note { Severity::Note } else { Severity::Warning };
        let entry = Entry::of_problem(severity, &text::Problem::new(finding.span, finding.message));
        Entry { rule: Some(finding.rule), fix: finding.fix, ..entry }
    }
}

/// The command's messages follow `error:`, and here they stand alone.
fn capitalised(mut title: String) -> String {
    title.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    title
}

fn located(place: filecheck::Place) -> Option<(Pane, Span)> {
    match place {
        filecheck::Place::Test(span) => Some((Pane::Test, span)),
        filecheck::Place::Input(span) => Some((Pane::Output, span)),
        filecheck::Place::Flags => None,
    }
}

fn position(results: &Results, mismatch: &Mismatch) -> (Pane, Span) {
    let head = |directive: usize| (Pane::Test, results.outcome.directives[directive].head);
    mismatch.directive.map_or((Pane::Output, mismatch.near), head)
}

impl Viewer {
    fn entries(&self) -> Rc<Vec<Entry>> {
        self.problems.entries.get(self.inputs(), || {
            let mut entries = self.errors();
            if !self.is_excerpt(Pane::Test) {
                entries.extend(self.warnings());
            }
            entries
        })
    }

    fn errors(&self) -> Vec<Entry> {
        let plain = |title| vec![Entry::new(Severity::Error, title, Vec::new())];
        if let Some(refusal) = text::refusal(self.test().text()) {
            return plain(refusal);
        }
        let diagnostics = match (self.results(), self.options()) {
            (Some(results), _) if !results.explanation.groups.is_empty() => return explained(&results),
            (Some(results), Ok(options)) if results.outcome.verdict == Verdict::Error && self.log.is_none() => {
                let all = self.malformed(&options);
                if all.is_empty() { results.outcome.diagnostics.clone() } else { all }
            }
            (Some(results), _) => results.outcome.diagnostics.clone(),
            (None, Err(message)) => return plain(format!("FileCheck's flags: {message}")),
            (None, Ok(_)) if self.test().source.is_listing() || self.outlines().is_empty() => Vec::new(),
            (None, Ok(options)) => self.malformed(&options),
        };
        diagnostics.into_iter().map(Entry::of_diagnostic).collect()
    }

    fn warnings(&self) -> Vec<Entry> {
        let (test, script) = (self.test(), self.script());
        let mut entries: Vec<Entry> =
            script.problems.iter().map(|it| Entry::of_problem(Severity::Warning, it)).collect();
        let findings = self.problems.findings.get(test.revision, || diagnose::lint(&test.source, test.module(), None));
        let reported: FxHashSet<Span> = findings.iter().map(|finding| finding.span).collect();
        let (notes, warnings): (Vec<_>, Vec<_>) = findings.iter().cloned().partition(|finding| finding.is_note);
        entries.extend(warnings.into_iter().chain(notes).map(Entry::of_finding));
        let unread = test.module().problems.iter().filter(|problem| !reported.contains(&problem.span));
        entries.extend(unread.map(|problem| Entry::of_problem(Severity::Note, problem)));
        entries
    }

    pub(super) fn shown_problems(&self) -> Problems {
        let (entries, results) = (self.entries(), self.results());
        let shown = entries.iter().enumerate().take(self.problems.limit(None)).map(|(index, entry)| {
            let sites = &entry.sites[..entry.sites.len().min(self.problems.limit(Some(index)))];
            Problem {
                severity: entry.severity,
                title: entry.title.clone(),
                rule: entry.rule.map(String::from),
                fix: entry.fix.as_ref().map(|fix| (fix.title.clone(), self.edits(fix))),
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
            .map(|(span, text)| Edit { from: unit(span.start), to: unit(span.end), insert: text.clone() })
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
                marker.range(span, ["error", "warning", "note"][entry.severity as usize]);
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

fn explained(results: &Results) -> Vec<Entry> {
    let entry = |group: &diagnose::Group| {
        Entry::new(Severity::Error, group.title.clone(), group.mismatches.iter().copied().map(Site::Mismatch).collect())
    };
    results.explanation.groups.iter().map(entry).collect()
}
