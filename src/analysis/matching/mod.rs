//! A call's verdict and explanation, with every span carried over to the editors' texts, and the index from
//! lines of the output back to their directives.

mod offsets;

use std::borrow::Cow;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{Check, Document};
use crate::diagnose::{self, Explanation, Mismatch};
use crate::filecheck::{self, Checked, DirectiveId, Outcome, Status, Verdict};
use crate::lit::CheckFile;
use crate::text::{Diagnostic, SharedSort, Span};
use offsets::OffsetMap;

pub struct Matching {
    pub outcome: Outcome,
    pub explanation: Explanation,
    /// In the output's order.
    matches: Vec<Match>,
    /// For each directive, an index into the explanation's mismatches.
    mismatch_of: IndexVec<DirectiveId, Option<usize>>,
}

/// What a directive matched or, failing that, lines up with.
#[derive(Clone, Copy)]
pub struct Match {
    pub span: Span,
    pub directive: DirectiveId,
    /// The furthest end of this match and those before it, which is what lets them be searched.
    reach: u32,
}

/// The bytes that a call gives FileCheck as its check file, and the way back from them.
fn check_file<'a>(test: &'a Document, check: &Check) -> Option<(Cow<'a, [u8]>, OffsetMap<'a>)> {
    let mut offsets = OffsetMap::new(test);
    let bytes = match *check.check_file() {
        CheckFile::Test => Cow::Borrowed(test.bytes()),
        CheckFile::Part { body, leading_lines, .. } => offsets.narrow(body, leading_lines),
        CheckFile::Other(_) => return None,
    };
    Some((bytes, offsets))
}

/// Whether FileCheck reads just the editors' texts, so that its offsets are theirs.
pub fn is_direct(test: &Document, check: &Check, output: &Document) -> bool {
    *check.check_file() == CheckFile::Test && test.is_as_given() && output.is_as_given()
}

/// All that is wrong with a call's directives, whatever the output.
pub fn malformed(test: &Document, check: &Check) -> Vec<Diagnostic> {
    let (Some((bytes, offsets)), Ok(options)) = (check_file(test, check), &check.options) else { return Vec::new() };
    let mut diagnostics = filecheck::malformed(&bytes, options);
    carry_diagnostics(&mut diagnostics, (&offsets, &OffsetMap::new(&Document::default())));
    diagnostics
}

/// The verdict alone.
pub fn verdict(test: &Document, check: &Check, output: &Document) -> Option<Verdict> {
    let (options, (bytes, _)) = (check.options.as_ref().ok()?, check_file(test, check)?);
    Some(filecheck::check(&bytes, output.bytes(), options).verdict)
}

impl Matching {
    /// `None` where the flags cannot be read, or the call's directives are in another file. The outcome may be
    /// known already.
    pub fn run(test: &Document, check: &Check, output: &Document, known: Option<Outcome>) -> Option<Matching> {
        let (options, (bytes, offsets)) = (check.options.as_ref().ok()?, check_file(test, check)?);
        let mut outcome = known.unwrap_or_else(|| filecheck::check(&bytes, output.bytes(), options));
        let mut explanation = diagnose::explain(&bytes, output.bytes(), options, &outcome);
        let offsets = (&offsets, &OffsetMap::new(output));
        if !is_direct(test, check, output) {
            carry_outcome(&mut outcome, offsets);
            carry_explanation(&mut explanation, offsets);
        }
        Some(Matching::new(outcome, explanation))
    }

    pub(super) fn new(outcome: Outcome, explanation: Explanation) -> Matching {
        let mut mismatch_of = index_vec![None; outcome.directives.len()];
        let mut spans: Vec<(DirectiveId, Span)> =
            explanation.aligned.iter().map(|&(id, span)| (id.into(), span)).collect();
        for (index, mismatch) in explanation.mismatches.iter().enumerate() {
            let Some(directive) = mismatch.directive.map(DirectiveId::from) else { continue };
            mismatch_of[directive].get_or_insert(index);
            spans.extend(mismatch.found.map(|found| (directive, found)));
        }
        for (directive, checked) in outcome.directives.iter_enumerated() {
            spans.extend(checked.matches.iter().map(|&span| (directive, span)));
        }
        spans.sort_stably_by(|&(_, span)| span.start);
        let mut reach = 0;
        let matches = spans.into_iter().map(|(directive, span)| {
            reach = span.end.max(reach);
            Match { span, directive, reach }
        });
        Matching { matches: matches.collect(), outcome, explanation, mismatch_of }
    }

    pub fn mismatch(&self, directive: DirectiveId) -> Option<&Mismatch> {
        self.mismatch_of[directive].map(|index| &self.explanation.mismatches[index])
    }

    /// Whether FileCheck reports this directive, or would once those before it were mended.
    pub fn is_at_fault(&self, directive: DirectiveId) -> bool {
        self.outcome.directives[directive].status == Status::Failed || self.mismatch_of[directive].is_some()
    }

    /// The directives that matched, but whose match is what makes another fail.
    pub fn culprits(&self) -> FxHashSet<DirectiveId> {
        self.explanation.mismatches.iter().filter_map(|mismatch| mismatch.culprit.map(DirectiveId::from)).collect()
    }

    /// The directives that have text in `span` of the test.
    pub fn directives_in(&self, span: Span) -> impl Iterator<Item = (DirectiveId, &Checked)> {
        self.outcome.directives_in(span)
    }

    /// The matches that touch `span` of the output.
    pub fn matches_in(&self, span: Span) -> impl Iterator<Item = &Match> {
        let first = self.matches.partition_point(|it| it.reach < span.start);
        let near = self.matches[first..].iter().take_while(move |it| it.span.start <= span.end);
        near.filter(move |it| it.span.end >= span.start)
    }

    /// What in the output a directive matched, or stands for.
    pub fn found(&self, directive: DirectiveId) -> Option<Span> {
        let aligned = &self.explanation.aligned;
        let lined_up = || aligned.binary_search_by_key(&directive, |&(id, _)| id.into()).ok().map(|at| aligned[at].1);
        let found = self.mismatch(directive).and_then(|mismatch| mismatch.found);
        found.or(self.outcome.directives[directive].matches.first().copied()).or_else(lined_up)
    }
}

fn carry_outcome(outcome: &mut Outcome, (test, output): (&OffsetMap, &OffsetMap)) {
    for directive in &mut outcome.directives {
        test.carry([&mut directive.head, &mut directive.pattern]);
        output.carry(directive.matches.iter_mut().chain(&mut directive.searched));
        for binding in &mut directive.bindings {
            test.carry([&mut binding.name]);
            output.carry(&mut binding.input);
        }
    }
    carry_diagnostics(&mut outcome.diagnostics, (test, output));
}

fn carry_diagnostics(diagnostics: &mut [Diagnostic], (test, output): (&OffsetMap, &OffsetMap)) {
    for diagnostic in diagnostics {
        let notes = diagnostic.notes.iter_mut().map(|(place, _)| place);
        notes.chain([&mut diagnostic.place]).for_each(|place| OffsetMap::carry_place(test, output, place));
    }
}

fn carry_explanation(explanation: &mut Explanation, (test, output): (&OffsetMap, &OffsetMap)) {
    output.carry(explanation.aligned.iter_mut().map(|(_, span)| span));
    for mismatch in &mut explanation.mismatches {
        test.carry(mismatch.expected_marks.iter_mut().chain(&mut mismatch.expected));
        output.carry(mismatch.found_marks.iter_mut().chain(&mut mismatch.found).chain([&mut mismatch.near]));
        mismatch.causes.iter_mut().for_each(|(place, _)| OffsetMap::carry_place(test, output, place));
    }
}
