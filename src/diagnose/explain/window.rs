//! Explains one error of a log within the run of known lines in which its search began.
//!
//! The directives before the one that failed are matched in that run, from as far back as they can be, and
//! must end just where the log says that the search began. The walk then takes those directives, the failed
//! one and a few more. What it says is kept only if it does not rest on lines that the log leaves out.

use std::ops::Range;

use super::lines::Lines;
use super::logged::options;
use super::recorded::input_notes;
use super::report::Reporter;
use super::tokens::opcode;
use super::walk::Walk;
use super::{Mismatch, MismatchKind};
use crate::filecheck::engine::{Budget, Directive, Input, Matcher, Plan, Value, line_breaks};
use crate::filecheck::{Checked, Diagnostic, Kind, Options, Outcome, Verdict};
use crate::lit::Failure;
use crate::text::Span;

/// How many directives on each side of a failed one are walked.
const NEIGHBOURS: usize = 24;

/// A failed directive with its neighbours, and the lines around its search. Both texts keep their
/// offsets: what comes before is blank, and what comes after is cut off.
pub struct Window<'a> {
    test: Vec<u8>,
    input: Vec<u8>,
    /// Of the input, in full.
    shown: Span,
    options: Options,
    directives: &'a [Checked],
    /// Indexes into `directives`.
    neighbours: Range<usize>,
    failed: usize,
}

impl<'a> Window<'a> {
    pub fn of(test: &[u8], failure: &Failure, outcome: &'a Outcome, failed: usize) -> Option<Window<'a>> {
        let directives = &outcome.directives.raw[..];
        let checked = &directives[failed];
        if !matches!(checked.kind, Kind::Plain | Kind::Next | Kind::Same | Kind::Empty) {
            return None;
        }
        let shown = failure.input.known_run_at(checked.searched.or(checked.matches.first().copied())?.start)?;
        let is_label = |index: &usize| directives[*index].kind == Kind::Label;
        let (earliest, latest) = (failed.saturating_sub(NEIGHBOURS), (failed + NEIGHBOURS).min(directives.len() - 1));
        let neighbours = (earliest..failed).rfind(is_label).unwrap_or(earliest)
            ..(failed..latest).find(is_label).unwrap_or(latest) + 1;
        // A `-NEXT` is refused unless a directive comes before it, so one more is read than is walked.
        let (first, last) = (&directives[neighbours.start.saturating_sub(1)], &directives[neighbours.end - 1]);
        let line_end = memchr::memchr2(b'\n', b'\r', &test[last.head.end as usize..]);
        let written =
            Span::new(first.head.start as usize, line_end.map_or(test.len(), |at| last.head.end as usize + at));
        let lines_before = memchr::memchr_iter(b'\n', &test[..written.start as usize]).count();
        Some(Window {
            test: alone(test, written, lines_before),
            input: alone(failure.input.text.as_bytes(), shown, usize::from(shown.start > 0)),
            shown,
            options: options(test, failure, &directives[neighbours.start.saturating_sub(1)..neighbours.end]),
            directives,
            neighbours,
            failed,
        })
    }

    /// The mismatches that account for the error, and the failed directive's place.
    pub fn explain(&self, error: &Diagnostic) -> Option<(Vec<Mismatch>, Option<Span>)> {
        let input = Input::new(&self.input, &self.options);
        let mut plan = self.plan()?;
        let skipped =
            (0..=self.failed - self.neighbours.start).find(|&skipped| self.leads_to_search(&plan, skipped, &input))?;
        let first = self.neighbours.start + skipped;
        plan.directives.drain(..skipped);
        if plan.directives[0].kind.line_breaks_before().is_some() {
            plan.directives[0].kind = Kind::Plain;
        }
        let directives = self.directives[first..self.neighbours.end].iter().cloned().collect();
        let outcome = Outcome::new(Verdict::Fail, directives, Vec::new());
        let lines = Lines::new(input.bytes());
        let mut walk = Walk::new(&plan, &self.options, &outcome, Reporter::new(self.matcher(&plan, &input), &lines));
        if walk.all_blocks(None).is_some() {
            return None;
        }
        let (Reporter { mut mismatches, .. }, places) = walk.finish();
        mismatches.iter_mut().filter_map(|it| it.directive.as_mut()).for_each(|index| *index += first);

        let checked = &self.directives[self.failed];
        let is_shown = |span: Span| self.shown.covers(span);
        let is_settled =
            |index: usize| mismatches.iter().all(|it| it.directive != Some(index) || it.kind == MismatchKind::Extra);
        let has_later_match =
            (self.failed + 1..self.neighbours.end).any(|it| places[it - first].is_some() && is_settled(it));
        let is_near = checked.kind != Kind::Plain || input_notes(error).all(is_shown);
        let is_own = |mismatch: &Mismatch| mismatch.directive.is_some_and(|index| index <= self.failed);
        let has_own = mismatches.iter().any(is_own);
        // Of two lines that have changed places, either may be said to have moved.
        mismatches.retain(|mismatch| if has_own { is_own(mismatch) } else { mismatch.kind == MismatchKind::Moved });
        let is_sound = |it: &Mismatch| {
            let is_backed = match it.kind {
                MismatchKind::Missing => has_later_match && self.may_be_missing(),
                _ => has_later_match || is_near,
            };
            it.near.end >= self.shown.start && is_backed
        };
        let place = places[self.failed - first];
        (!mismatches.is_empty() && mismatches.iter().all(is_sound)).then_some((mismatches, place))
    }

    /// Later directives are often mere captures, which match anywhere. So they do not show that the failed one
    /// is missing if the line in its place has its opcode.
    fn may_be_missing(&self) -> bool {
        let checked = &self.directives[self.failed];
        let rest = checked.searched.map_or(&[][..], |searched| &self.input[searched.start as usize..]);
        let in_its_place = rest.split(|&byte| byte == b'\n').nth(1).filter(|_| checked.kind == Kind::Next);
        let found = in_its_place.and_then(|line| opcode(line.trim_ascii()));
        found.is_none() || found != opcode(&self.test[checked.pattern.range()])
    }

    /// A variable that is defined before the window has the value that the log gives, or else stands for anything.
    fn plan(&self) -> Option<Plan<'_>> {
        let mut plan = Plan::read(&self.test, &self.options);
        let neighbours = &self.directives[self.neighbours.clone()];
        plan.directives.retain(|directive| directive.head.start >= neighbours[0].head.start);
        if !plan.directives.iter().map(|it| it.head).eq(neighbours.iter().map(|it| it.head)) {
            return None;
        }
        plan.excluded.clear();
        let spelling = |name: Span| &self.test[name.range()];
        for name in plan.directives.iter().flat_map(|directive| directive.pattern.uses()) {
            let mut logged = self.directives[self.failed].bindings.iter().take(NEIGHBOURS);
            let logged = logged.find(|binding| !binding.defines && spelling(binding.name) == spelling(name.span));
            if matches!(plan.definitions.get(name.id), Value::Undefined) {
                // As a global, so that a label does not clear it.
                plan.definitions.set(name.id, true, logged.map_or(Value::Lost, |it| Value::Text(&it.value, None)));
            }
        }
        Some(plan)
    }

    fn matcher<'m>(&'m self, plan: &Plan<'m>, input: &'m Input) -> Matcher<'m> {
        Matcher::new(input, plan.definitions.clone(), &self.options, Budget::for_bytes(self.shown.len()).share(16))
    }

    /// Whether the directives after the `skipped` ones match up to where the failed one began its search.
    fn leads_to_search(&self, plan: &Plan, skipped: usize, input: &Input) -> bool {
        let before = &plan.directives[skipped..self.failed - self.neighbours.start];
        let (mut matcher, mut rest) = (self.matcher(plan, input), input.folded(self.shown));
        let mut takes_turn = |(index, directive): (usize, &Directive)| {
            let is_tied = index > 0 && directive.kind.line_breaks_before().is_some();
            match directive.kind {
                Kind::Not if index > 0 => return Some(()),
                Kind::Not | Kind::Dag | Kind::Count(_) => return None,
                Kind::Empty if index == 0 => return None,
                _ => {}
            }
            let found = matcher.find_directive(directive, rest).ok()??;
            let breaks = line_breaks(&input.bytes()[rest.start as usize..found.start as usize]).count();
            if is_tied && Some(breaks) != directive.kind.line_breaks_before() {
                return None;
            }
            rest.start = found.end;
            matcher.keep_captures(&directive.pattern).ok()
        };
        if !before.iter().enumerate().all(|turn| takes_turn(turn).is_some()) {
            return false;
        }
        let checked = &self.directives[self.failed];
        match checked.searched {
            Some(searched) => rest.start == input.folded(searched).start && (!before.is_empty() || self.failed == 0),
            // Before FileCheck 23, a dump alone does not say where the search for a misplaced match began.
            None => !before.is_empty() && checked.matches.iter().all(|&found| rest.start <= input.folded(found).start),
        }
    }
}

/// The text up to the end of `kept`, with only blanks and so many line ends before `kept`.
fn alone(text: &[u8], kept: Span, line_ends: usize) -> Vec<u8> {
    let mut alone = Vec::with_capacity(kept.end as usize);
    alone.resize(kept.start as usize - line_ends, b' ');
    alone.resize(kept.start as usize, b'\n');
    alone.extend(&text[kept.range()]);
    alone
}
