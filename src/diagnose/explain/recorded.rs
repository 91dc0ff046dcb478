//! Tells the failures that an outcome records, one mismatch each, without matching again.
//!
//! An empty line may stand for lines that a log leaves out, so a line beyond one is proposed only if
//! FileCheck is known to have searched it, and nothing is called missing: it may be in the gap.

use std::ops::Range;

use super::change::{Cause, Change, Fate, Topic};
use super::forecast::{MISSING, change_cost};
use super::report::Reporter;
use super::{Mismatch, MismatchKind, topics};
use crate::filecheck::engine::{Pattern, Value, is_utf16};
use crate::filecheck::{Checked, Diagnostic, Kind, Outcome, Place, Status};
use crate::lit::{is_pattern_error, undefined_variable};
use crate::text::Span;

/// How many lines after the start of a search are compared with its pattern.
const LINES_COMPARED: usize = 64;
/// So few lines before the match of a `-NEXT` were inserted, even if the first is like its pattern.
const FEW_LINES: usize = 3;

/// Reports the failed directives from `first` on and, if that is 0, the failures of the flags.
pub fn report_failures<'a>(test: &[u8], outcome: &'a Outcome, first: usize, reporter: &mut Reporter<'a>) {
    let mut diagnostics = outcome.diagnostics.iter().filter(|it| matches!(it.place, Place::Test(_))).peekable();
    let reported = reporter.mismatches.len();
    for (index, checked) in outcome.directives.iter().enumerate().filter(|(_, it)| it.status == Status::Failed) {
        let whole = checked.head.join(checked.pattern);
        let is_own = |it: &&Diagnostic| matches!(it.place, Place::Test(span) if whole.covers(span));
        let diagnostic = diagnostics.next_if(is_own).or_else(|| diagnostics.clone().take(LINES_COMPARED).find(is_own));
        if index >= first {
            report_directive(test, index, checked, diagnostic, reporter);
        }
    }
    for diagnostic in outcome.diagnostics.iter().filter(|it| first == 0 && it.place == Place::Flags) {
        if let Some(found) = input_notes(diagnostic).next() {
            let found = reporter.matcher.input.folded(found);
            let mismatch = reporter.add(MismatchKind::Excluded, None, found, Change::ExcludedByFlag(None));
            mismatch.causes.push((Place::Flags, diagnostic.message.clone()));
        }
    }
    if is_utf16(reporter.matcher.input.bytes()) {
        for mismatch in &mut reporter.mismatches[reported..] {
            mismatch.topics = vec![Cause::Utf16.into()];
            let advice = "FileCheck matches bytes: save the input as UTF-8. PowerShell's `>` writes UTF-16";
            mismatch.causes = vec![(Place::Flags, advice.into())];
        }
    }
}

/// Shows the line that a log's FileCheck proposes, unless the mismatch shows it already.
pub fn add_hint(mismatch: &mut Mismatch, error: &Diagnostic) {
    let is_shown = |span: Span| mismatch.found.is_some_and(|found| (found.start..=found.end).contains(&span.start));
    let hint = error.notes.iter().find(|(_, note)| note.starts_with("possible intended match"));
    if let Some(&(place @ Place::Input(span), _)) = hint
        && !is_shown(span)
        && mismatch.causes.iter().all(|(cause, _)| *cause != place)
    {
        mismatch.causes.push((place, "FileCheck's possible intended match".into()));
    }
}

pub fn input_notes(diagnostic: &Diagnostic) -> impl Iterator<Item = Span> {
    diagnostic.notes.iter().filter_map(|(place, _)| if let Place::Input(span) = place { Some(*span) } else { None })
}

fn report_directive<'a>(
    test: &[u8],
    index: usize,
    checked: &'a Checked,
    diagnostic: Option<&Diagnostic>,
    reporter: &mut Reporter<'a>,
) {
    let (input, lines) = (reporter.matcher.input, reporter.lines);
    let shown = if checked.pattern.is_empty() { checked.head } else { checked.pattern };
    let found = checked.matches.first().map(|&found| input.folded(found));
    if let (Kind::Not, Some(found)) = (checked.kind, found) {
        reporter.add(
            MismatchKind::Excluded,
            Some((index, shown)),
            found,
            Change::Excluded(Some(test[shown.range()].into())),
        );
        return;
    }
    let pattern = Pattern::read_alone(test, checked.head, checked.pattern);
    if let Some(error) = diagnostic.filter(|error| is_pattern_error(&error.message)) {
        return report_unusable(index, checked, &pattern, error, reporter);
    }
    for name in pattern.uses() {
        let binding = checked.bindings.iter().take(LINES_COMPARED).find(|binding| binding.name == name.span);
        let value = binding.map_or(Value::Lost, |binding| Value::Text(&binding.value, None));
        reporter.matcher.values.define(test, name, value);
    }
    let searched = checked.searched.map(|searched| input.folded(searched));
    let proposed = diagnostic.into_iter().flat_map(input_notes).map(|span| input.folded(span).start);
    let is_comparable = matches!(checked.kind, Kind::Plain | Kind::Next | Kind::Same | Kind::Dag | Kind::Label);
    let line = searched
        .filter(|_| is_comparable && reporter.cells_left > 0)
        .and_then(|searched| closest_line(&pattern, checked.kind, searched, proposed, reporter));
    let line = line.filter(|line| found.is_none_or(|found| !line.overlaps(found)));
    let is_tied = checked.kind.line_breaks_before() == Some(1);
    let skipped = searched
        .zip(found)
        .filter(|_| is_tied)
        .map(|(searched, found)| lines.index_at(searched.start) + 1..lines.index_at(found.start));
    let most_extra =
        if line.is_some_and(|line| reporter.resembles(&pattern, line)) { FEW_LINES } else { LINES_COMPARED };
    if let Some(extra) = skipped.filter(|extra| (1..=most_extra).contains(&extra.len())) {
        return report_extra((index, shown), extra, reporter);
    } else if let Some(line) = line {
        reporter.compare(index, shown, &pattern, line);
    } else if let Some(found) = found.filter(|_| checked.kind.line_breaks_before().is_some()) {
        reporter.add(MismatchKind::Moved, Some((index, shown)), found, Change::WrongLine);
    } else {
        let near = lines.span(lines.index_at(searched.unwrap_or_default().start));
        reporter.add(MismatchKind::Missing, Some((index, shown)), near, Change::NotFound);
        reporter.blame_invisible(&pattern, pattern.span, Span::default());
    }
    if let (Some(mismatch), Some(diagnostic)) = (reporter.mismatches.last_mut(), diagnostic)
        && (mismatch.kind != MismatchKind::Changed || found.is_some())
    {
        mismatch.causes.push((
            checked.matches.first().map_or(diagnostic.place, |&it| Place::Input(it)),
            diagnostic.message.clone(),
        ));
    }
}

/// A pattern that could not be filled in was never searched for, so no line is compared with it.
fn report_unusable(index: usize, checked: &Checked, pattern: &Pattern, error: &Diagnostic, reporter: &mut Reporter) {
    let undefined = undefined_variable(&error.message);
    let is_undefined = |name: &Span| undefined.is_some_and(|it| it.as_bytes() == &pattern.text[name.range()]);
    let name = pattern.uses().map(|name| name.span).find(is_undefined);
    let near = reporter.matcher.input.folded(checked.searched.unwrap_or_default());
    let cause = if undefined.is_some() { Cause::UndefinedVariable } else { Cause::NoValue };
    let mismatch =
        reporter.add(MismatchKind::Misled, Some((index, checked.pattern)), Span { end: near.start, ..near }, cause);
    (mismatch.found, mismatch.expected_marks) = (None, Vec::from_iter(name));
    mismatch.causes.push((name.map_or(error.place, Place::Test), error.message.clone()));
}

/// The first of the `extra` lines is always known, since FileCheck quotes it. Those up to a gap are shown.
fn report_extra(subject: (usize, Span), extra: Range<usize>, reporter: &mut Reporter) {
    let (lines, text) = (reporter.lines, reporter.matcher.input.bytes());
    let is_known = |line: &usize| *line == extra.start || !lines.span(*line).is_empty();
    let known: Vec<Span> = extra.clone().take_while(is_known).map(|line| lines.span(line)).collect();
    let topic = if known.len() == extra.len() {
        topics::of_extra(&known.iter().map(|line| &text[line.range()]).collect::<Vec<_>>())
    } else {
        Topic { count: extra.len(), ..Change::Lines(Fate::Extra, None).into() }
    };
    reporter.add(MismatchKind::Extra, Some(subject), known[0].join(known[known.len() - 1]), topic);
}

/// The line that is most like a pattern: of those that were searched, follow without a gap, or are proposed.
fn closest_line(
    pattern: &Pattern,
    kind: Kind,
    Span { start, end }: Span,
    proposed: impl Iterator<Item = u32>,
    reporter: &mut Reporter,
) -> Option<Span> {
    let lines = reporter.lines;
    let this_line = lines.index_at(start);
    let remainder = Span { start, end: lines.span(this_line).end.max(start) };
    if kind == Kind::Same {
        return Some(remainder).filter(|remainder| !remainder.is_empty());
    }
    // A log may put the start of a search at the beginning of the next line.
    let next_line = this_line + usize::from(start > lines.span(this_line).start);
    let is_known = |line: &usize| !lines.span(*line).is_empty();
    let goes_on = |line: &usize| is_known(line) || (kind != Kind::Next && lines.span(*line).start < end);
    let following = (next_line..lines.count()).take(LINES_COMPARED).take_while(goes_on).filter(is_known);
    let own_line = following.clone().next().filter(|_| kind == Kind::Next);
    let proposed = proposed.filter(|&at| at > start).map(|at| lines.index_at(at));
    let sketch = reporter.sketch(pattern);
    let cost = |line: usize| change_cost(sketch.unlikeness(lines.sketch(line)));
    if let Some(line) = own_line.filter(|&line| cost(line) < MISSING && reporter.resembles(pattern, lines.span(line))) {
        return Some(lines.span(line));
    }
    let closest = following.chain(proposed).min_by_key(|&line| cost(line)).filter(|&line| cost(line) < MISSING);
    closest.filter(|&line| reporter.resembles(pattern, lines.span(line))).or(own_line).map(|line| lines.span(line))
}
