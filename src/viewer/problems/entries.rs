//! What is wrong: why the test fails, what it misses, and what was not understood, in that order.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::diagnose;
use crate::filecheck::Verdict;
use crate::text::{self, Code, Diagnostic, Place, Severity, Span};
use crate::viewer::Viewer;
use crate::viewer::matching::Results;
use crate::work::Pane;

pub struct Entry {
    /// Its own place and notes have gone into `sites`.
    pub diagnostic: Diagnostic,
    pub sites: Vec<Site>,
}

pub enum Site {
    /// An index into the explanation's mismatches.
    Mismatch(usize),
    Text(Pane, Span, Vec<(Place, String)>),
}

impl From<Diagnostic> for Entry {
    fn from(mut diagnostic: Diagnostic) -> Entry {
        // The command's messages follow `error:`, and here they stand alone.
        diagnostic.message.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        let notes = std::mem::take(&mut diagnostic.notes);
        let site = located(diagnostic.place).map(|(pane, span)| Site::Text(pane, span, notes));
        Entry { diagnostic, sites: site.into_iter().collect() }
    }
}

pub fn located(place: Place) -> Option<(Pane, Span)> {
    match place {
        Place::Test(span) => Some((Pane::Test, span)),
        Place::Input(span) => Some((Pane::Output, span)),
        Place::Flags => None,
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
                entries.push(Diagnostic::new(Code::Ir, Place::Flags, title).into());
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
            error.diagnostic.severity = Severity::Note;
            error.diagnostic.message.insert_str(0, "As `not FileCheck` expects: ");
        }
        if self.results().is_some_and(|results| results.outcome.verdict == Verdict::Pass) {
            let problem = Diagnostic::new(
                Code::Mismatch,
                call.span,
                "every directive holds, but `not FileCheck` expects a failure",
            );
            errors.push(problem.into());
        }
    }

    fn errors(&self) -> Vec<Entry> {
        let plain = |title| vec![Diagnostic::new(Code::Refused, Place::Flags, title).into()];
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
        diagnostics.into_iter().map(Entry::from).collect()
    }

    fn warnings(&self) -> Vec<Entry> {
        let (test, script) = (self.test(), self.script());
        let findings = self.problems.findings.get(test.revision, || diagnose::lint(test, None));
        let reported: FxHashSet<Place> = findings.iter().map(|finding| finding.place).collect();
        let unread = test.module().problems.iter().map(|it| Diagnostic::new(Code::Ir, it.span, &it.message));
        let unread = unread.filter(|problem| !reported.contains(&problem.place));
        let mut all: Vec<Diagnostic> = script.problems.iter().chain(findings.iter()).cloned().chain(unread).collect();
        all.sort_by_key(|diagnostic| diagnostic.severity);
        all.into_iter().map(Entry::from).collect()
    }
}

/// FileCheck refuses a prefix that has no directives, and the warning about it knows the place and the fix.
fn add_once(entries: &mut Vec<Entry>, warning: Entry) {
    let is_about_prefix = warning.diagnostic.subject.is_some();
    let mut errors = entries.iter_mut().take_while(|it| is_about_prefix && it.diagnostic.severity == Severity::Error);
    match errors
        .find(|it| it.diagnostic.code == Code::NoDirective && it.diagnostic.subject == warning.diagnostic.subject)
    {
        Some(error) => {
            error.sites.extend(warning.sites);
            error.diagnostic.fix = error.diagnostic.fix.take().or(warning.diagnostic.fix);
        }
        None => entries.push(warning),
    }
}

fn explained(results: &Results) -> Vec<Entry> {
    let entry = |group: &diagnose::Group| Entry {
        sites: group.mismatches.iter().copied().map(Site::Mismatch).collect(),
        ..Diagnostic::new(Code::Mismatch, Place::Flags, &group.title).into()
    };
    let unplaced = results.outcome.unplaced_errors().cloned().map(Entry::from);
    unplaced.chain(results.explanation.groups.iter().map(entry)).collect()
}
