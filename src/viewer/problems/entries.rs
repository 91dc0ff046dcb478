//! What is wrong: why the test fails, what it misses, and what was not understood, in that order.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::diagnose::{self, Finding, Fix};
use crate::filecheck::{self, Diagnostic, Verdict};
use crate::text::{self, Span};
use crate::viewer::Viewer;
use crate::viewer::matching::Results;
use crate::viewer::update::Severity;
use crate::work::Pane;

pub struct Entry {
    pub severity: Severity,
    pub title: String,
    pub rule: Option<&'static str>,
    pub fix: Option<Fix>,
    pub sites: Vec<Site>,
}

pub enum Site {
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

pub fn located(place: filecheck::Place) -> Option<(Pane, Span)> {
    match place {
        filecheck::Place::Test(span) => Some((Pane::Test, span)),
        filecheck::Place::Input(span) => Some((Pane::Output, span)),
        filecheck::Place::Flags => None,
    }
}

impl Viewer {
    pub(super) fn entries(&self) -> Rc<Vec<Entry>> {
        self.problems.entries.get(self.inputs(), || {
            let mut entries = self.errors();
            self.apply_negation(&mut entries);
            if !self.is_excerpt(Pane::Test) {
                self.warnings().into_iter().for_each(|warning| add_once(&mut entries, warning));
            }
            if entries.is_empty() && self.is_unread() {
                let title = "No IR function and no directive was found in this text";
                entries.push(Entry::new(Severity::Note, title.into(), Vec::new()));
            }
            entries
        })
    }

    fn is_unread(&self) -> bool {
        self.test().module().functions.is_empty() && self.outlines().is_empty()
    }

    /// Under `not FileCheck` an error is what the test wants, and a pass is the fault.
    fn apply_negation(&self, errors: &mut Vec<Entry>) {
        let Some(call) = self.call(self.settings.run).filter(|call| call.negated && self.options().is_ok()) else {
            return;
        };
        for error in errors.iter_mut() {
            error.severity = Severity::Note;
            error.title.insert_str(0, "As `not FileCheck` expects: ");
        }
        if self.results().is_some_and(|results| results.outcome.verdict == Verdict::Pass) {
            let problem = text::Problem::new(call.span, "every directive holds, but `not FileCheck` expects a failure");
            errors.push(Entry::of_problem(Severity::Error, &problem));
        }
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
        let findings = self.problems.findings.get(test.revision, || diagnose::lint(test, None));
        let reported: FxHashSet<Span> = findings.iter().map(|finding| finding.span).collect();
        let (notes, warnings): (Vec<_>, Vec<_>) = findings.iter().cloned().partition(|finding| finding.is_note);
        entries.extend(warnings.into_iter().chain(notes).map(Entry::of_finding));
        let unread = test.module().problems.iter().filter(|problem| !reported.contains(&problem.span));
        entries.extend(unread.map(|problem| Entry::of_problem(Severity::Note, problem)));
        entries
    }
}

/// FileCheck refuses a prefix that has no directives, and the warning about it knows the place and the fix.
fn add_once(entries: &mut Vec<Entry>, warning: Entry) {
    let prefix = warning.title.split('`').nth(1).filter(|_| warning.rule == Some("prefix-without-directives"));
    let refusal = prefix.and_then(|prefix| {
        let mut errors = entries.iter_mut().take_while(|entry| entry.severity == Severity::Error);
        errors.find(|error| error.title.starts_with("No directive has") && error.title.contains(&format!("`{prefix}`")))
    });
    match refusal {
        Some(error) => {
            error.sites.extend(warning.sites);
            error.fix = error.fix.take().or(warning.fix);
        }
        None => entries.push(warning),
    }
}

/// A log may also have errors that are about no line, and so have no mismatch.
fn explained(results: &Results) -> Vec<Entry> {
    let unplaced =
        results.outcome.diagnostics.iter().filter(|it| it.place == filecheck::Place::Flags && it.notes.is_empty());
    let entry = |group: &diagnose::Group| {
        Entry::new(Severity::Error, group.title.clone(), group.mismatches.iter().copied().map(Site::Mismatch).collect())
    };
    unplaced.cloned().map(Entry::of_diagnostic).chain(results.explanation.groups.iter().map(entry)).collect()
}
