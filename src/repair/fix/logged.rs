//! Repairs from a log, as far as its dump shows the output.
//!
//! A dump of the whole output is that output. Otherwise each error has a window: the run of known lines in which its
//! search began, with the directives that lead up to that search and those that follow, as far as they find their
//! lines there. The window is repaired as a test of its own, in which a variable from outside has the logged value or
//! stands for anything. A patch is kept only if nothing outside the window can depend on it, or it on that.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::left::LeftReason;
use super::mend::text_of;
use super::patches::{Baseline, Patch, Slot};
use super::revision::Revision;
use super::rounds::{self, Mended, Proposal, Subject};
use crate::diagnose::{Change, Explanation, MismatchKind, explain, explain_logged};
use crate::filecheck::engine::Plan;
use crate::filecheck::{self, Checked, Kind, Options, Status, Verdict};
use crate::lit::{Failure, FailureKind, Tie};
use crate::repair::style::prefix_of;
use crate::test_file::TestFile;
use crate::text::Span;

/// How many directives on each side of a failed one a window may have, and how many windows are tried.
const NEIGHBOURS: usize = 64;
const MOST_WINDOWS: usize = 256;

pub fn propose(subject: Subject, test: &TestFile, options: &Options, failure: &Failure) -> Proposal {
    let outcome = failure.outcome(&test.source);
    let explanation = explain_logged(subject.test.as_bytes(), failure, &outcome);
    let plan = Plan::read(subject.test.as_bytes(), options);
    let is_read_alike = plan.directives.iter().map(|it| it.head).eq(outcome.directives.iter().map(|it| it.head));
    let refusal = match failure.kind {
        FailureKind::Mismatch if failure.tie(&test.name, &test.source) <= Tie::OtherVersion => {
            Some(LeftReason::OtherVersion)
        }
        FailureKind::Mismatch if rounds::has_tool_error(&failure.input.text, &plan) => Some(LeftReason::ToolError),
        FailureKind::Mismatch => (!is_read_alike).then_some(LeftReason::Unseen),
        FailureKind::Refusal => Some(LeftReason::Refused),
        FailureKind::EmptyInput => Some(LeftReason::EmptyOutput),
        _ => Some(LeftReason::ToolError),
    };
    if let Some(reason) = refusal {
        return Proposal::refusing(explanation, reason);
    }
    if failure.input.is_whole {
        let whole = rounds::propose(subject, options, &TestFile::new("", &*failure.input.text));
        // A suite may give flags that the log does not show.
        let is_same = whole
            .explanation
            .mismatches
            .iter()
            .map(|it| it.directive)
            .eq(explanation.mismatches.iter().map(|it| it.directive));
        return if is_same { whole } else { Proposal::refusing(explanation, LeftReason::Unseen) };
    }
    let baseline = Baseline::new(subject.original, &plan, &explanation);
    let (mut patches, mut reached) = (Vec::new(), 0);
    let failed = outcome.directives.iter().enumerate().filter(|(_, checked)| checked.status == Status::Failed);
    for (index, checked) in failed.take(MOST_WINDOWS) {
        let section = baseline.sections.of(index).directives.clone();
        let mut own = explanation.mismatches.iter().filter(|it| it.directive.is_some_and(|it| section.contains(&it)));
        let is_explained = own.any(|it| !matches!(it.topics[0].narrow, Change::NotFound | Change::WrongLine));
        let window = Window { subject, options, plan: &plan, baseline: &baseline, failure, failed: index, checked };
        if is_explained
            && index >= reached
            && let Some((own, end)) = window.patches(reached)
        {
            patches.extend(own);
            reached = end;
        }
    }
    let mended: FxHashSet<usize> = patches.iter().flat_map(|patch| patch.mismatches.clone()).collect();
    let left = explanation.mismatches.iter().enumerate().filter(|(index, _)| !mended.contains(index));
    let left = left.map(|(index, it)| {
        (if it.kind == MismatchKind::Excluded { LeftReason::Excluded } else { LeftReason::Unseen }, vec![index])
    });
    let mut left: Vec<_> = left.collect();
    left.extend(explanation.mismatches.is_empty().then_some((LeftReason::Unseen, Vec::new())));
    Proposal { fails: true, left, patches, explanation }
}

struct Window<'a> {
    subject: Subject<'a>,
    options: &'a Options,
    plan: &'a Plan<'a>,
    baseline: &'a Baseline<'a>,
    failure: &'a Failure,
    failed: usize,
    checked: &'a Checked,
}

impl<'a> Window<'a> {
    /// Also gives the end of the directives that it took, which are none before `earliest`.
    fn patches(&self, earliest: usize) -> Option<(Vec<Patch>, usize)> {
        let searched = self.checked.searched.or(self.checked.matches.first().copied())?;
        let shown = self.failure.input.known_run_at(searched.start)?;
        let output = TestFile::new("", &self.failure.input.text[shown.range()]);
        let (input, section) = (output.source.given().as_bytes(), &self.baseline.sections.of(self.failed).directives);
        let earliest = earliest.max(section.start).max(self.failed.saturating_sub(NEIGHBOURS));
        let first = (earliest..self.failed).find(|&first| self.leads_to_search(first, input, shown));
        let first = first.or((self.failed == 0 && shown.start == 0).then_some(0))?;
        let explained = |end: usize| {
            let (revision, options) = self.alone(first..end);
            let text = revision.text();
            let outcome = filecheck::check(text.as_bytes(), input, &options);
            (explain(text.as_bytes(), input, &options, &outcome), revision, options)
        };
        let (widest, ..) = explained((section.end + 1).min(self.failed + NEIGHBOURS).min(self.plan.directives.len()));
        let end = first + last_in_view(&widest, self.failed - first)? + 1;
        let (explanation, revision, options) = explained(end);
        let opening = revision.rows[0].text.clone();
        let Mended { mut revision, outcome, .. } =
            Mended::of(self.subject, revision, &options, &output, self.plan, explanation);
        if first < self.failed {
            (revision.rows[0].text == opening).then_some(())?;
        }
        (outcome.verdict == Verdict::Pass).then_some(())?;
        // The whole test again, so that every directive is read in its place.
        let (lines, mut whole) = (self.lines(first..end), self.subject.original.clone());
        let skipped = usize::from(first < self.failed);
        whole.rows.splice(lines.start + skipped..lines.end, revision.rows.drain(skipped..));
        let outside = (section.start..first).chain(end..section.end).map(|index| &self.plan.directives[index].pattern);
        let mentioned =
            outside.flat_map(|it| it.uses().chain(it.definitions()).map(move |name| text_of(it, name.span)));
        let mentioned: FxHashSet<String> = mentioned.chain(self.baseline.sections.shared.iter().cloned()).collect();
        let is_whole_section = first == section.start && end >= section.end;
        let mut patches = self.baseline.patches(&whole, self.options);
        let after = Slot { line: lines.end, is_line: false };
        patches.retain(|patch| {
            (is_whole_section || !patch.has_loose_name)
                && !patch.rebound.iter().any(|variable| mentioned.contains(variable))
                && !patch.slots.contains_key(&after)
        });
        Some((patches, end.min(section.end)))
    }

    fn lines(&self, directives: Range<usize>) -> Range<usize> {
        self.baseline.lines[directives.start]..self.baseline.lines[directives.end - 1] + 1
    }

    /// These directives as a test of their own, and its flags. The first loses a suffix that ties it to another.
    fn alone(&self, directives: Range<usize>) -> (Revision<'a>, Options) {
        let mut revision = self.subject.original.part(self.lines(directives.clone()));
        let first = &self.plan.directives[directives.start];
        if first.kind.line_breaks_before().is_some() {
            let head = text_of(&first.pattern, first.head);
            revision.rows[0].text = revision.rows[0].text.replacen(&head, &(prefix_of(first) + ":"), 1).into();
        }
        let mut options = Options {
            allow_unused_prefixes: true,
            enable_var_scope: false,
            implicit_check_not: Vec::new(),
            ..self.options.clone()
        };
        let mut known: FxHashSet<String> =
            options.definitions.iter().filter_map(|it| Some(it.split_once('=')?.0.into())).collect();
        for pattern in self.plan.directives[directives].iter().map(|directive| &directive.pattern) {
            for variable in pattern.uses().map(|name| text_of(pattern, name.span)).filter(|it| known.insert(it.clone()))
            {
                let logged =
                    self.checked.bindings.iter().find(|it| !it.defines && text_of(pattern, it.name) == variable);
                let definition =
                    format!("{variable}={}", String::from_utf8_lossy(logged.map_or(&b"0"[..], |it| &it.value)));
                options.unknown_variables.extend(logged.is_none().then_some(variable));
                options.definitions.push(definition);
            }
            known.extend(pattern.definitions().map(|name| text_of(pattern, name.span)));
        }
        (revision, options)
    }

    /// Whether the directives from `first` on match up to where the log says that the failed one began its search.
    fn leads_to_search(&self, first: usize, input: &[u8], shown: Span) -> bool {
        if !matches!(self.plan.directives[first].kind, Kind::Plain | Kind::Next | Kind::Label) {
            return false;
        }
        let (revision, options) = self.alone(first..self.failed);
        let outcome = filecheck::check(revision.text().as_bytes(), input, &options);
        let end = outcome.directives.iter().flat_map(|it| &it.matches).map(|found| shown.start + found.end).max();
        outcome.verdict == Verdict::Pass && self.checked.searched.is_none_or(|searched| Some(searched.start) == end)
    }
}

/// The last directive, from the failed one on, that matches in the window. The others may have their lines below it.
/// With none, it is the failed one if it has only changed.
fn last_in_view(explanation: &Explanation, failed: usize) -> Option<usize> {
    let kind_of =
        |index: usize| explanation.mismatches.iter().rfind(|it| it.directive == Some(index)).map(|it| it.kind);
    let is_placed = |&index: &usize| {
        explanation.places[index].is_some() && kind_of(index).is_none_or(|it| it == MismatchKind::Extra)
    };
    (failed..explanation.places.len())
        .rfind(is_placed)
        .or((kind_of(failed) == Some(MismatchKind::Changed)).then_some(failed))
}
