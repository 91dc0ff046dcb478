//! Makes a run's searches, and writes down what they find as an [`Outcome`]. Decides no order and no range.

use std::ops::Range;

use index_vec::IndexVec;

use super::head::Kind;
use super::matcher::Matcher;
use super::options::Options;
use super::outcome::{Binding, BlockEnd, Checked, DirectiveId, Outcome, Status, Verdict, quoted};
use super::pattern::Pattern;
use super::plan::{Directive, Plan};
use super::unknown;
use super::values::Unusable;
use crate::text::{Code, Diagnostic, Place, Span};

/// What each match that is kept costs. It bounds the memory of a `-COUNT` that matches empty text.
const STEPS_PER_MATCH: usize = 8;

/// What is searched for.
#[derive(Clone, Copy)]
pub enum Subject {
    Directive(DirectiveId),
    /// An `--implicit-check-not`.
    Flag(usize),
}

/// Why a block goes no further.
#[derive(Clone, Copy)]
pub enum Stop {
    Failed,
    Exhausted(Subject),
}

pub enum Failure {
    NotFound,
    /// The last match of a `-DAG` overlapped this one of its group.
    Taken(Span),
    /// A match after this many line breaks, which is not the number wanted.
    Misplaced(Span, usize),
    Excluded(Span),
    Unusable(Unusable),
}

pub struct Record<'a> {
    pub matcher: Matcher<'a>,
    plan: &'a Plan<'a>,
    directives: IndexVec<DirectiveId, Checked>,
    diagnostics: Vec<Diagnostic>,
    block_ends: Vec<BlockEnd>,
    /// Those of the last search.
    bindings: Vec<Binding>,
}

impl<'a> Record<'a> {
    /// `directives` has one for each of the plan's.
    pub fn new(plan: &'a Plan<'a>, matcher: Matcher<'a>, directives: IndexVec<DirectiveId, Checked>) -> Record<'a> {
        let (diagnostics, block_ends, bindings) = Default::default();
        Record { matcher, plan, directives, diagnostics, block_ends, bindings }
    }

    pub fn all_skipped(plan: &Plan) -> IndexVec<DirectiveId, Checked> {
        plan.directives.iter().map(skipped).collect()
    }

    /// Forgets what an earlier run made of these directives.
    pub fn reset(&mut self, directives: Range<usize>) {
        directives.for_each(|index| self.directives[index] = skipped(&self.plan.directives[index]));
    }

    /// `kept` are the diagnostics of a block that was not run again.
    pub fn end_block(&mut self, input: Span, kept: &[Diagnostic]) {
        self.diagnostics.extend_from_slice(kept);
        let input = self.matcher.input.given(input).end;
        self.block_ends.push(BlockEnd { input, diagnostics: self.diagnostics.len() });
    }

    pub fn finish(mut self, stop: Option<Stop>, options: &Options) -> Outcome {
        let mut diagnostics = self.diagnostics;
        let mut verdict = if diagnostics.is_empty() { Verdict::Pass } else { Verdict::Fail };
        if let Some(Stop::Exhausted(subject)) = stop {
            let message = format!("{}, so the test neither passes nor fails", self.matcher.budget().reason());
            diagnostics.push(Diagnostic::new(Code::Limit, subject.place(self.plan), message));
            verdict = Verdict::Error;
        }
        let mut outcome = Outcome { verdict, directives: self.directives, diagnostics, block_ends: self.block_ends };
        if verdict == Verdict::Fail && !options.unknown_variables.is_empty() {
            unknown::doubt(&mut outcome, self.plan, options, &mut self.matcher);
        }
        outcome
    }

    /// As in FileCheck, even a match that is then refused defines its variables.
    pub fn search(&mut self, subject: Subject, range: Span) -> Result<Option<Span>, Stop> {
        let (pattern, matcher) = (subject.pattern(self.plan), &mut self.matcher);
        let found = match subject {
            Subject::Directive(index) => matcher.find_directive(&self.plan.directives[index.index()], range),
            Subject::Flag(_) => matcher.find(pattern, range),
        };
        self.bindings.clear();
        let found = found.and_then(|found| {
            if !pattern.parts().is_empty() {
                self.bindings = matcher.bindings(pattern, found.is_some())?;
                found.map_or(Ok(()), |_| matcher.keep_captures(pattern))?;
            }
            Ok(found)
        });
        found.map_err(|unusable| self.fail(subject, range, Failure::Unusable(unusable)))
    }

    pub fn expect(&mut self, index: DirectiveId, range: Span) -> Result<Span, Stop> {
        let subject = Subject::Directive(index);
        let found = self.search(subject, range)?.ok_or_else(|| self.fail(subject, range, Failure::NotFound))?;
        self.accept(index, found).map(|()| found)
    }

    /// A label is found twice, to end its block and then within it. The later match is the one kept.
    pub fn accept(&mut self, index: DirectiveId, found: Span) -> Result<(), Stop> {
        let checked = &mut self.directives[index];
        if checked.kind == Kind::Label {
            checked.matches.clear();
        }
        if checked.matches.capacity() == 0 {
            checked.matches.reserve_exact(1);
        }
        checked.matches.push(self.matcher.input.given(found));
        checked.status = Status::Matched;
        checked.bindings = std::mem::take(&mut self.bindings);
        self.matcher.budget().spend(STEPS_PER_MATCH).map_err(|_| Stop::Exhausted(Subject::Directive(index)))
    }

    pub fn exclude(&mut self, subject: Subject, range: Span) -> Result<(), Stop> {
        // A pattern that stands for anything would exclude everything.
        if unknown::is_unknown(subject.pattern(self.plan), &self.matcher.values) {
            return Ok(());
        }
        if let Some(found) = self.search(subject, range)? {
            return Err(self.fail(subject, range, Failure::Excluded(found)));
        }
        if let Subject::Directive(index) = subject {
            let checked = &mut self.directives[index];
            (checked.status, checked.searched) = (Status::Absent, Some(self.matcher.input.given(range)));
            checked.bindings = std::mem::take(&mut self.bindings);
        }
        Ok(())
    }

    /// Numbers the matches of the `-DAG` group that ends at `last`, as far as it has any.
    pub fn number_group(&mut self, last: DirectiveId) {
        let length = self.directives[..=last].iter().rev().take_while(|checked| checked.kind == Kind::Dag).count();
        let group = &mut self.directives[last + 1 - length..=last];
        let mut starts: Vec<u32> = group.iter().filter_map(|checked| Some(checked.matches.first()?.start)).collect();
        starts.sort_unstable();
        for checked in group {
            let rank = |found: &Span| starts.partition_point(|&start| start < found.start) as u32 + 1;
            checked.dag_order = checked.matches.first().map(rank);
        }
    }

    pub fn fail(&mut self, subject: Subject, range: Span, failure: Failure) -> Stop {
        let input = self.matcher.input;
        let pattern = subject.pattern(self.plan);
        let note = |span: Span, text: &str| (Place::Input(input.given(span)), text.to_owned());
        let mut notes = vec![note(Span { end: range.start, ..range }, "the search began here")];
        let mut place = subject.place(self.plan);
        let mut narrow = |span| place = if place == Place::Flags { place } else { Place::Test(span) };
        let checked = if let Subject::Directive(index) = subject { self.directives.get_mut(index) } else { None };
        let kind = checked.as_ref().map_or(Kind::Not, |checked| checked.kind);
        let message = match failure {
            Failure::Unusable(Unusable::Exhausted) => return Stop::Exhausted(subject),
            Failure::Unusable(Unusable::Undefined(name)) => {
                narrow(name);
                format!("the variable {} is not defined", quoted(&pattern.text[name.range()]))
            }
            Failure::Unusable(Unusable::Unwritable(block)) => {
                narrow(block);
                "the expression divides by zero, or is negative in a format that has no sign".into()
            }
            Failure::NotFound => match (kind, &checked) {
                (Kind::Count(count), Some(checked)) => format!("found {} of {count} matches", checked.matches.len()),
                (Kind::Empty, _) => "no empty line follows".into(),
                _ => "no match in the input".into(),
            },
            Failure::Taken(taken) => {
                notes.push(note(taken, "another `-DAG` took this"));
                "every match overlaps that of another `-DAG`".into()
            }
            Failure::Misplaced(found, breaks) => {
                notes = vec![note(found, "it matches here"), (notes[0].0, "the previous match ended here".into())];
                match breaks {
                    0 => "the first match is on the same line as the previous one, not on the next".into(),
                    _ if kind == Kind::Same => "the first match is not on the same line as the previous one".into(),
                    _ => format!("the first match is {breaks} lines after the previous one, not on the next"),
                }
            }
            Failure::Excluded(found) => {
                notes = vec![note(found, "it matches here")];
                "the input has what this excludes".into()
            }
        };
        let values = self.bindings.iter().filter(|binding| !binding.defines && place != Place::Flags);
        notes.extend(values.map(|binding| {
            let name = quoted(&pattern.text[binding.name.range()]);
            (Place::Test(binding.name), format!("{name} is {}", quoted(&binding.value)))
        }));
        let subject_name = match checked {
            Some(checked) => {
                (checked.status, checked.searched) = (Status::Failed, Some(input.given(range)));
                checked.bindings = std::mem::take(&mut self.bindings);
                match failure {
                    Failure::Excluded(found) => checked.matches.push(input.given(found)),
                    _ if kind == Kind::Label => checked.matches.clear(),
                    _ => {}
                }
                quoted(&pattern.text[checked.head.start as usize..checked.head.end as usize - 1])
            }
            None => quoted(&[b"--implicit-check-not=", pattern.text].concat()),
        };
        self.diagnostics
            .push(Diagnostic::new(Code::Mismatch, place, format!("{subject_name}: {message}")).with_notes(notes));
        Stop::Failed
    }
}

fn skipped(directive: &Directive) -> Checked {
    Checked::skipped(directive.head, directive.pattern.span, directive.kind)
}

impl Subject {
    pub fn pattern<'p>(self, plan: &'p Plan<'p>) -> &'p Pattern<'p> {
        match self {
            Subject::Directive(index) => &plan.directives[index.index()].pattern,
            Subject::Flag(index) => &plan.excluded[index],
        }
    }

    fn place(self, plan: &Plan) -> Place {
        match self {
            Subject::Directive(index) => Place::Test(plan.directives[index.index()].shown()),
            Subject::Flag(_) => Place::Flags,
        }
    }
}
