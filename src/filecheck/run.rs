//! Runs a plan's directives in FileCheck's order, and records what becomes of each.
//!
//! Labels cut the input into blocks, one at a time. A block ends at its first failure, and the next is
//! still tried; a label that is not found ends the run. The `-NOT`s before a directive are judged only
//! once that directive has matched, since its match ends their range.

use std::borrow::Cow;
use std::mem::take;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::dag::DagGroup;
use super::head::Kind;
use super::input::{Input, line_breaks};
use super::matcher::Matcher;
use super::options::Options;
use super::outcome::{DirectiveId, Outcome, Verdict};
use super::plan::Plan;
use super::record::{Failure, Record, Stop, Subject};
use crate::text::{Code, Diagnostic, MAX_BYTES, Place, Span};

/// FileCheck's verdict on an input, with what matched where.
pub fn check(test: &[u8], input: &[u8], options: &Options) -> Outcome {
    #[cfg(test)]
    crate::text::Readings::count(|readings| &mut readings.matches);
    let refusal = |verdict, diagnostics| Outcome::new(verdict, Default::default(), diagnostics);
    if test.len().max(input.len()) > MAX_BYTES {
        let message = format!("a text is larger than the limit of {} MiB", MAX_BYTES >> 20);
        return refusal(Verdict::Error, vec![Diagnostic::new(Code::Limit, Place::Flags, message)]);
    }
    let mut plan = Plan::read(test, options);
    if plan.refusal.is_none() && input.is_empty() && !options.allow_empty {
        plan.refusal = Some(Verdict::Error);
        plan.faults =
            vec![Diagnostic::new(Code::Refused, Place::Flags, "the input is empty; `--allow-empty` accepts that")];
    }
    if let Some(verdict) = plan.refusal {
        return Outcome { directives: Record::all_skipped(&plan), ..refusal(verdict, plan.faults) };
    }
    run(&plan, test.len(), input, options, None)
}

/// A run of which the blocks that are not due stand.
pub(super) struct Earlier<'a> {
    pub outcome: Outcome,
    pub is_due: &'a [bool],
}

pub(super) fn run(
    plan: &Plan,
    test_size: usize,
    input: &[u8],
    options: &Options,
    mut earlier: Option<Earlier>,
) -> Outcome {
    let folded = Input::new(input, options);
    let matcher = Matcher::new(&folded, plan.definitions.clone(), options, Budget::for_bytes(test_size + input.len()));
    let directives = earlier.as_mut().map_or_else(|| Record::all_skipped(plan), |it| take(&mut it.outcome.directives));
    let record = Record::new(plan, matcher, directives);
    let mut run = Run { plan, options, record, earlier, waiting: Vec::new(), literals: FxHashMap::default() };
    let stop = run.blocks(folded.whole()).err();
    run.record.finish(stop, options)
}

/// Every malformed directive, regex and flag.
pub fn malformed(test: &[u8], options: &Options) -> Vec<Diagnostic> {
    Plan::read(test, options).faults
}

struct Run<'a> {
    plan: &'a Plan<'a>,
    options: &'a Options,
    record: Record<'a>,
    earlier: Option<Earlier<'a>>,
    /// The `-NOT`s whose range has no end yet.
    waiting: Vec<Subject>,
    /// The last match of each literal in the open `-DAG` group.
    literals: FxHashMap<Cow<'a, [u8]>, Span>,
}

impl Earlier<'_> {
    fn diagnostics(&self, block: usize) -> &[Diagnostic] {
        let ends = &self.outcome.block_ends;
        &self.outcome.diagnostics[block.checked_sub(1).map_or(0, |it| ends[it].diagnostics)..ends[block].diagnostics]
    }
}

impl Run<'_> {
    fn blocks(&mut self, mut rest: Span) -> Result<(), Stop> {
        let directives = &self.plan.directives;
        let (mut first, mut number) = (0, 0);
        loop {
            let label = (first..directives.len()).find(|&index| directives[index].kind == Kind::Label);
            let (own, mut block) = (first..label.map_or(directives.len(), |label| label + 1), rest);
            let stands = self.earlier.as_ref().is_some_and(|earlier| !earlier.is_due[number]);
            if self.earlier.is_some() && !stands {
                self.record.reset(own.clone());
            }
            if let Some(label) = label.map(DirectiveId::new) {
                block.end = match stands {
                    true => self.record.search(Subject::Directive(label), rest)?.ok_or(Stop::Failed)?.end,
                    false => self.record.expect(label, rest)?.end,
                };
                rest.start = block.end;
            }
            if first > 0 && self.options.enable_var_scope {
                self.record.matcher.values.clear_locals();
            }
            let result = if stands { Ok(()) } else { self.block(own.clone(), block, label.is_none()) };
            let kept = self.earlier.as_ref().filter(|_| stands).map(|earlier| earlier.diagnostics(number));
            self.record.end_block(block, kept.unwrap_or_default());
            match result {
                Ok(()) | Err(Stop::Failed) if label.is_some() => (first, number) = (own.end, number + 1),
                result => return result,
            }
        }
    }

    fn block(&mut self, directives: Range<usize>, mut rest: Span, is_last: bool) -> Result<(), Stop> {
        let mut group = DagGroup::new(self.options);
        self.start_waiting();
        self.literals = FxHashMap::default();
        for index in directives.map(DirectiveId::new) {
            match self.plan.directives[index.index()].kind {
                Kind::Not => self.waiting.push(Subject::Directive(index)),
                Kind::Dag => {
                    self.unordered(index, rest, &mut group)?;
                    if self.plan.directives.get(index.index() + 1).is_none_or(|next| next.kind != Kind::Dag) {
                        self.record.number_group(index);
                        self.literals = FxHashMap::default();
                        let extent =
                            std::mem::replace(&mut group, DagGroup::new(self.options)).extent().unwrap_or(rest);
                        self.exclude(Span { end: extent.start, ..rest })?;
                        rest.start = extent.end;
                    }
                }
                _ => {
                    rest.start = self.ordered(index, rest)?;
                    self.start_waiting();
                }
            }
        }
        if is_last { self.exclude(rest) } else { Ok(()) }
    }

    fn start_waiting(&mut self) {
        self.waiting.clear();
        self.waiting.extend((0..self.plan.excluded.len()).map(Subject::Flag));
    }

    /// Matches a directive that takes its turn, and gives the end of its match.
    fn ordered(&mut self, index: DirectiveId, range: Span) -> Result<u32, Stop> {
        let kind = self.plan.directives[index.index()].kind;
        let first = self.record.expect(index, range)?;
        let mut end = first.end;
        for _ in 1..if let Kind::Count(count) = kind { count } else { 1 } {
            end = self.record.expect(index, Span { start: end, ..range })?.end;
        }
        let skipped = Span { start: range.start, end: first.start };
        if let Some(wanted) = kind.line_breaks_before() {
            let count = line_breaks(&self.record.matcher.input.bytes()[skipped.range()]).count();
            if count != wanted {
                return Err(self.record.fail(Subject::Directive(index), range, Failure::Misplaced(first, count)));
            }
        }
        self.exclude(skipped).map(|()| end)
    }

    /// A literal takes its first occurrence that is free. So when it is repeated, none is free before its last match.
    fn unordered(&mut self, index: DirectiveId, range: Span, group: &mut DagGroup) -> Result<(), Stop> {
        let subject = Subject::Directive(index);
        let pattern = &self.plan.directives[index.index()].pattern;
        let is_literal =
            pattern.parts().is_empty() && !pattern.is_whole_line && !self.options.allow_deprecated_dag_overlap;
        let literal = is_literal.then(|| pattern.spelling(pattern.span));
        let last = literal.as_ref().and_then(|literal| self.literals.get(literal)).copied();
        let rest = last.map_or(range, |last| Span { start: last.end, ..range });
        match group.find(rest, &mut |rest| self.record.search(subject, rest))? {
            Ok(found) => {
                group.take(found);
                self.literals.extend(literal.map(|literal| (literal, found)));
                self.record.accept(index, found)
            }
            Err(overlapped) => {
                Err(self.record.fail(subject, range, overlapped.or(last).map_or(Failure::NotFound, Failure::Taken)))
            }
        }
    }

    /// Judges every `-NOT` that is waiting, even after one has failed.
    fn exclude(&mut self, range: Span) -> Result<(), Stop> {
        let mut result = Ok(());
        for subject in self.waiting.drain(..) {
            match self.record.exclude(subject, range) {
                Ok(()) => {}
                Err(Stop::Failed) => result = Err(Stop::Failed),
                exhausted => return exhausted,
            }
        }
        result
    }
}
