//! Repairs a failing test with the edits that its author would make, and says what it leaves to a person.
//!
//! Each call that fails is repaired on its own, in [`rounds`] of [`mend`], or from a log in [`logged`]. What it has
//! changed is cut into [`patches`], and [`merge`] makes repairs of the patches of all calls. [`accept`] gives the
//! edits of the chosen repairs. Nothing is offered that the matcher has not judged.

mod accept;
mod classes;
mod generated;
mod grade;
mod left;
mod logged;
mod mend;
mod merge;
mod patches;
mod prefixes;
#[cfg(test)]
mod properties;
mod revision;
mod rounds;
mod split;
mod syntax;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

pub use accept::{Accepted, Choice};
pub use grade::Grade;
pub use left::{Left, LeftReason};

use crate::diagnose::Explanation;
use crate::filecheck::{FlagError, Options};
use crate::lit::{Call, CallId, CheckFile, Failure};
use crate::test_file::TestFile;
use crate::text::{Edit, SharedSort, Span};
use generated::Generator;
use mend::Effort;
use merge::{Merger, Split};
use revision::Revision;
use rounds::{Proposal, Subject};

/// A call that reads the test.
#[derive(Clone)]
pub struct Reader<'a> {
    pub options: Options,
    pub output: Seen<'a>,
    /// Of the test. Without one, the call cannot be given a prefix of its own.
    pub run_line: Option<Span>,
}

/// What is at hand of a call's output.
#[derive(Clone, Copy)]
pub enum Seen<'a> {
    Whole(&'a TestFile<'a>),
    Logged(&'a Failure),
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repairs {
    /// Those that change what is tested come first, and each grade is in the test's order.
    pub repairs: Vec<Repair>,
    /// That of the call in view.
    pub explanation: Explanation,
    pub left: Vec<Left>,
    /// The readers of a repaired directive whose outputs are not at hand.
    pub unchecked_calls: Vec<usize>,
    /// For a test whose checks a script wrote, the command that writes them afresh.
    pub regenerate: Option<String>,
}

/// Edits that only make sense together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    /// Of the directives, in order and apart. [`Repairs::accept`] adds those of RUN lines.
    pub edits: Vec<Edit>,
    pub grade: Grade,
    /// What earns it that grade; backticks mark code.
    pub title: String,
    /// Indexes into the mismatches of the call in view.
    pub mismatches: Vec<usize>,
    /// The readers that need it.
    pub calls: Vec<usize>,
    /// Each reader that must be given a prefix for it, with that prefix.
    pub new_prefixes: Vec<(usize, String)>,
}

impl<'a> Reader<'a> {
    /// The calls of the test's RUN lines that must pass it, each with the id that it has there.
    pub fn all_of(test: &TestFile, output: impl Fn(CallId) -> Seen<'a>) -> Vec<(CallId, Reader<'a>)> {
        let reader = |(id, call): (CallId, &Call)| {
            let options =
                call.options(&call.flags).ok().filter(|_| call.check_file == CheckFile::Test && !call.negated)?;
            Some((id, Reader { options, output: output(id), run_line: Some(call.span) }))
        };
        test.script().calls.iter_enumerated().filter_map(reader).collect()
    }

    /// A call with these flags, and then the test's other calls. It stands for `own`, or else for the first call
    /// with its prefixes.
    pub fn with_others(test: &TestFile, options: Options, output: Seen<'a>, own: Option<CallId>) -> Vec<Reader<'a>> {
        let (ids, mut readers): (Vec<CallId>, Vec<Reader>) =
            Reader::all_of(test, |_| Seen::Unknown).into_iter().unzip();
        let alike = || readers.iter().position(|reader| reader.options.prefixes() == options.prefixes());
        let own = ids.iter().position(|&id| Some(id) == own).or_else(alike).map(|at| readers.remove(at));
        readers.insert(0, Reader { options, output, run_line: own.and_then(|own| own.run_line) });
        readers
    }

    /// The call that a log records, and then the test's other calls.
    pub fn of_logged(test: &TestFile, failure: &'a Failure) -> Result<Vec<Reader<'a>>, FlagError> {
        let call = failure.call(&test.source, test.script());
        // Without its command, a log names only the prefixes that failed.
        let options = match call.map(|id| &test.script().calls[id]) {
            Some(call) if failure.commands.is_empty() => call.options(&call.flags),
            _ => Options::parse(&failure.flags),
        };
        Ok(Reader::with_others(test, options?, Seen::Logged(failure), call))
    }
}

impl<'a> Seen<'a> {
    fn whole(self) -> Option<&'a str> {
        match self {
            Seen::Whole(output) => Some(output.source.given()),
            Seen::Logged(failure) => failure.input.is_whole.then_some(&failure.input.text),
            Seen::Unknown => None,
        }
    }
}

/// Repairs for every reader that fails. `in_view` is the one whose mismatches they are tied to.
pub fn fix(test: &TestFile, readers: &[Reader], in_view: usize) -> Repairs {
    let text = test.source.given();
    let (original, generator, effort) = (Revision::of(text), Generator::of(text), Effort::default());
    let subject = Subject { test: text, original: &original, generator: generator.as_ref(), effort: &effort };
    let propose = |reader: &Reader| match reader.output {
        Seen::Whole(output) => rounds::propose(subject, &reader.options, output),
        Seen::Logged(failure) => logged::propose(subject, test, &reader.options, failure),
        Seen::Unknown => Proposal::default(),
    };
    let proposals: Vec<Proposal> = readers.iter().map(propose).collect();
    let is_decided = |(reader, proposal): (&Reader, &Proposal)| {
        let is_void = |(reason, _): &(LeftReason, _)| matches!(reason, LeftReason::EmptyOutput | LeftReason::ToolError);
        reader.output.whole().is_some() && !proposal.left.iter().any(is_void)
    };
    let patches = proposals.iter().enumerate().flat_map(|(call, it)| it.patches.iter().map(move |patch| (call, patch)));
    let merger =
        Merger::new(subject, readers, readers.iter().zip(&proposals).map(is_decided).collect(), patches.collect());
    let left = |call: usize, reason, mismatches: &[usize]| Left {
        call,
        mismatches: if call == in_view { mismatches.to_vec() } else { Vec::new() },
        directive: mismatches.first().and_then(|&first| proposals[call].explanation.mismatches[first].expected),
        reason,
    };
    let own = proposals.iter().enumerate().flat_map(|(call, it)| it.left.iter().map(move |left| (call, left)));
    let bare = Repairs {
        explanation: proposals.get(in_view).map(|proposal| proposal.explanation.clone()).unwrap_or_default(),
        left: own.map(|(call, (reason, mismatches))| left(call, *reason, mismatches)).collect(),
        regenerate: generator.as_ref().map(|generator| generator.command(&test.name)),
        ..Repairs::default()
    };
    let splits = [Split::Blocks, Split::Lines, Split::Nothing];
    for split in splits.into_iter().skip(usize::from(generator.is_none())) {
        let mut repairs = Repairs { unchecked_calls: merger.unchecked_calls(), ..bare.clone() };
        for repair in merger.repairs(split, in_view) {
            if repair.edits.is_empty() {
                let call = if repair.mismatches.is_empty() { repair.calls[0] } else { in_view };
                repairs.left.push(left(call, LeftReason::Disagreement, &repair.mismatches));
            } else {
                repairs.repairs.push(repair);
            }
        }
        repairs.repairs.sort_stably_by(|repair| (Reverse(repair.grade), repair.edits[0].span));
        let is_partial = !repairs.left.is_empty() || readers.iter().any(|it| matches!(it.output, Seen::Logged(_)));
        if repairs.accept(test, readers, &Choice::All).is_some_and(|accepted| accepted.passes || is_partial) {
            return repairs;
        }
    }
    let mut repairs = bare;
    for (call, proposal) in proposals.iter().enumerate() {
        let mut mismatches: Vec<usize> = proposal.patches.iter().flat_map(|patch| patch.mismatches.clone()).collect();
        mismatches.sort_stably();
        if !mismatches.is_empty() || proposal.left.is_empty() && proposal.fails {
            repairs.left.push(left(call, LeftReason::NoEdit, &mismatches));
        }
    }
    repairs
}
