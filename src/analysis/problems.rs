//! All that is wrong with a test and its output, as one list.

use rustc_hash::FxHashSet;

use super::{Analysis, Matching, Pane, matching};
use crate::diagnose::Group;
use crate::filecheck::Verdict;
use crate::lit::ExpectedFailure;
use crate::text::{self, Code, Diagnostic, Place, Severity, SharedSort, Span};

pub struct Problem {
    /// Its own place and notes have gone into `sites`.
    pub diagnostic: Diagnostic,
    pub sites: Vec<Site>,
}

pub enum Site {
    /// An index into the explanation's mismatches.
    Mismatch(usize),
    Text(Pane, Span, Vec<(Place, String)>),
}

impl From<Diagnostic> for Problem {
    fn from(mut diagnostic: Diagnostic) -> Problem {
        let notes = std::mem::take(&mut diagnostic.notes);
        let site = Pane::of(diagnostic.place).map(|(pane, span)| Site::Text(pane, span, notes));
        Problem { diagnostic, sites: site.into_iter().collect() }
    }
}

impl Analysis {
    /// Where each directive at fault is or, if there is none, each problem, in order.
    pub fn problem_places(&self) -> Vec<(Pane, u32)> {
        let mut places = Vec::new();
        if let Some(matching) = self.matching() {
            let at_fault = matching.outcome.directives.iter_enumerated().filter(|&(id, _)| matching.is_at_fault(id));
            places.extend(at_fault.map(|(_, directive)| (Pane::Test, directive.head.start)));
            let unwritten = matching.explanation.mismatches.iter().filter(|mismatch| mismatch.directive.is_none());
            places.extend(unwritten.map(|mismatch| (Pane::Output, mismatch.near.start)));
        }
        if places.is_empty() {
            let place =
                |site: &Site| if let Site::Text(pane, span, _) = site { Some((*pane, span.start)) } else { None };
            places.extend(self.problems().iter().flat_map(|problem| &problem.sites).filter_map(place));
            places.sort_stably();
        }
        places
    }
}

pub fn gather(analysis: &Analysis) -> Vec<Problem> {
    let mut problems = errors(analysis);
    apply_expectation(analysis, &mut problems);
    if !analysis.is_excerpt(Pane::Test) {
        warnings(analysis).into_iter().for_each(|warning| add_once(&mut problems, warning.into()));
    }
    let is_unread = analysis.module(Pane::Test).functions.is_empty() && analysis.directives().outlines.is_empty();
    if problems.is_empty() && is_unread {
        let message = "no IR function and no directive was found in this text";
        problems.push(Diagnostic::new(Code::Ir, Place::Flags, message).into());
    }
    problems
}

fn errors(analysis: &Analysis) -> Vec<Problem> {
    let Analysis { test, check, .. } = analysis;
    let plain = |message| vec![Diagnostic::new(Code::Refused, Place::Flags, message).into()];
    if let Some(refusal) = text::refusal(test.text()) {
        return plain(refusal);
    }
    let diagnostics = match (analysis.matching(), &check.options) {
        (Some(matching), _) if !matching.explanation.groups.is_empty() => return explained(matching),
        (Some(matching), _) if matching.outcome.verdict == Verdict::Error && analysis.logged().is_none() => {
            let all = matching::malformed(test, check);
            if all.is_empty() { matching.outcome.diagnostics.clone() } else { all }
        }
        (Some(matching), _) => matching.outcome.diagnostics.clone(),
        (None, Err(message)) => return plain(format!("FileCheck's flags: {message}")),
        (None, Ok(_)) if test.source.is_listing() || analysis.is_excerpt(Pane::Test) => Vec::new(),
        (None, Ok(_)) if analysis.directives().outlines.is_empty() => Vec::new(),
        (None, Ok(_)) => matching::malformed(test, check),
    };
    diagnostics.into_iter().map(Problem::from).collect()
}

fn explained(matching: &Matching) -> Vec<Problem> {
    let problem = |group: &Group| Problem {
        diagnostic: Diagnostic::new(Code::Mismatch, Place::Flags, &group.title),
        sites: group.mismatches.iter().copied().map(Site::Mismatch).collect(),
    };
    let unplaced = matching.outcome.unplaced_errors().cloned().map(Problem::from);
    let cut_short = matching.explanation.cut_short_at.map(|directive| {
        let message = "a limit cut the explanation short: from here on, only FileCheck's own errors are listed";
        let diagnostic = Diagnostic::new(Code::Limit, matching.outcome.directives[directive].head, message);
        Problem::from(Diagnostic { severity: Severity::Warning, ..diagnostic })
    });
    cut_short.into_iter().chain(unplaced).chain(matching.explanation.groups.iter().map(problem)).collect()
}

/// Under `not FileCheck` or `XFAIL` an error is what the test wants. Under `not`, a pass is the fault.
fn apply_expectation(analysis: &Analysis, errors: &mut Vec<Problem>) {
    let check = &analysis.check;
    let Some(call) = check.call.as_ref().filter(|_| check.options.is_ok()) else { return };
    let expecter = match analysis.expected_failure() {
        _ if call.negated => "not FileCheck",
        Some(ExpectedFailure::Always) => "XFAIL",
        _ => return,
    };
    for error in errors.iter_mut().filter(|error| error.diagnostic.code != Code::Limit) {
        error.diagnostic.severity = Severity::Note;
        error.diagnostic.message.insert_str(0, &format!("as `{expecter}` expects: "));
    }
    if call.negated && analysis.matching().is_some_and(|matching| matching.outcome.verdict == Verdict::Pass) {
        let message = "every directive holds, but `not FileCheck` expects a failure";
        errors.push(Diagnostic::new(Code::Mismatch, call.span, message).into());
    }
}

fn warnings(analysis: &Analysis) -> Vec<Diagnostic> {
    let (test, findings) = (&analysis.test, analysis.test.findings());
    let reported: FxHashSet<Place> = findings.iter().map(|finding| finding.place).collect();
    let unread = test.module().problems.iter().map(|it| Diagnostic::new(Code::Ir, it.span, &it.message));
    let unread = unread.filter(|problem| !reported.contains(&problem.place));
    let mut all: Vec<Diagnostic> = test.script().problems.iter().chain(findings).cloned().chain(unread).collect();
    all.sort_stably_by(|diagnostic| diagnostic.severity);
    all
}

/// FileCheck refuses a prefix that has no directives, and the warning about it knows the place and the fix.
fn add_once(problems: &mut Vec<Problem>, warning: Problem) {
    let subject = &warning.diagnostic.subject;
    let mut errors =
        problems.iter_mut().take_while(|it| subject.is_some() && it.diagnostic.severity == Severity::Error);
    match errors.find(|it| it.diagnostic.code == Code::NoDirective && it.diagnostic.subject == *subject) {
        Some(error) => {
            error.sites.extend(warning.sites);
            error.diagnostic.fix = error.diagnostic.fix.take().or(warning.diagnostic.fix);
        }
        None => problems.push(warning),
    }
}
