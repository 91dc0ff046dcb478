//! The chosen call's verdict and explanation, with every span carried over to the editors' texts.

mod followed;
mod placing;
mod scope;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use super::Viewer;
use super::cached::Cached;
use super::document::{Document, Revision};
use super::runs::parse_flags;
use crate::diagnose::{self, Explanation, Mismatch};
use crate::filecheck::{self, Checked, Diagnostic, Options, Outcome, Status};
use crate::ir::Module;
use crate::lit::CheckFile;
use crate::text::Span;
pub use followed::{SharedFunction, SharedModule};
use placing::Placing;
pub use scope::Scope;

#[derive(Default)]
pub struct Matching {
    results: Cached<Inputs, Option<Rc<Results>>>,
}

/// All that a verdict depends on: the test, the output, the flags, and which call it is.
pub type Inputs = (Revision, Revision, String, usize);

pub struct Results {
    pub outcome: Outcome,
    pub explanation: Explanation,
    /// What each directive matched or, failing that, lines up with, in the output's order.
    pub claims: Vec<Claim>,
    /// For each directive, an index into the explanation's mismatches.
    mismatch_of: Vec<Option<usize>>,
    followed: OnceCell<Option<Rc<Module>>>,
}

#[derive(Clone, Copy)]
pub struct Claim {
    pub span: Span,
    pub directive: usize,
    /// The furthest end of this claim and those before it, which is what lets them be searched.
    reach: u32,
}

/// The bytes that one call gives FileCheck as its check file.
struct CheckBytes<'a> {
    bytes: Cow<'a, [u8]>,
    placing: Placing<'a>,
}

impl Viewer {
    pub(super) fn inputs(&self) -> Inputs {
        (self.test().revision, self.output().revision, self.flags(self.settings.run), self.settings.run)
    }

    /// `None` where there is nothing to match: no output, bad flags, or a call on another file.
    pub(super) fn results(&self) -> Option<Rc<Results>> {
        Option::clone(&self.matching.results.get(self.inputs(), || self.run_matcher().map(Rc::new)))
    }

    fn run_matcher(&self) -> Option<Results> {
        let (test, output) = (self.test(), self.output());
        if let Some(outcome) = self.logged_outcome() {
            let explanation = diagnose::explain_recorded(test.text().as_bytes(), output.bytes(), &outcome);
            return Some(Results::new(outcome, explanation));
        }
        if !output.exists() || (self.outlines().is_empty() && self.call(self.settings.run).is_none()) {
            return None;
        }
        let (options, check) = (self.options().ok()?, self.check_bytes(self.settings.run)?);
        let mut outcome = filecheck::check(&check.bytes, output.bytes(), &options);
        let mut explanation = diagnose::explain(&check.bytes, output.bytes(), &options, &outcome);
        let placings = (&check.placing, &Placing::new(output));
        carry_outcome(&mut outcome, placings);
        carry_explanation(&mut explanation, placings);
        Some(Results::new(outcome, explanation))
    }

    /// How one call would fare on a file that is not yet anyone's output.
    pub(super) fn trial(&self, run: usize, output: &Document) -> Option<Outcome> {
        let options = parse_flags(&self.flags(run)).ok()?;
        Some(filecheck::check(&self.check_bytes(run)?.bytes, output.bytes(), &options))
    }

    /// What is wrong with the chosen call's directives, whatever the output.
    pub(super) fn malformed(&self, options: &Options) -> Vec<Diagnostic> {
        let Some(check) = self.check_bytes(self.settings.run) else { return Vec::new() };
        let mut diagnostics = filecheck::malformed(&check.bytes, options);
        carry_diagnostics(&mut diagnostics, (&check.placing, &Placing::new(&self.nothing)));
        diagnostics
    }

    fn check_bytes(&self, run: usize) -> Option<CheckBytes<'_>> {
        let mut placing = Placing::new(self.test());
        let bytes = match self.call(run).map_or(CheckFile::Test, |call| call.check_file) {
            CheckFile::Test => Cow::Borrowed(self.test().bytes()),
            CheckFile::Part { body, leading_lines, .. } => placing.narrow(body, leading_lines),
            CheckFile::Other(_) => return None,
        };
        Some(CheckBytes { bytes, placing })
    }
}

impl Results {
    fn new(outcome: Outcome, explanation: Explanation) -> Results {
        let mut mismatch_of = vec![None; outcome.directives.len()];
        let mut claimed = explanation.aligned.clone();
        for (index, mismatch) in explanation.mismatches.iter().enumerate() {
            let Some(directive) = mismatch.directive else { continue };
            mismatch_of[directive].get_or_insert(index);
            claimed.extend(mismatch.found.map(|found| (directive, found)));
        }
        for (directive, checked) in outcome.directives.iter().enumerate() {
            claimed.extend(checked.matches.iter().map(|&span| (directive, span)));
        }
        claimed.sort_by_key(|&(_, span)| span.start);
        let mut reach = 0;
        let claims = claimed.into_iter().map(|(directive, span)| {
            reach = span.end.max(reach);
            Claim { span, directive, reach }
        });
        Results { claims: claims.collect(), outcome, explanation, mismatch_of, followed: OnceCell::new() }
    }

    pub fn mismatch(&self, directive: usize) -> Option<&Mismatch> {
        self.mismatch_of[directive].map(|index| &self.explanation.mismatches[index])
    }

    /// Whether FileCheck reports this directive, or would once those before it were mended.
    pub fn is_at_fault(&self, directive: usize) -> bool {
        self.outcome.directives[directive].status == Status::Failed || self.mismatch_of[directive].is_some()
    }

    /// The directives that have text in `span` of the test, with their indexes.
    pub fn directives_in(&self, span: Span) -> impl Iterator<Item = (usize, &Checked)> {
        let directives = &self.outcome.directives;
        let first = directives.raw.partition_point(|it| it.pattern.end.max(it.head.end) < span.start);
        (first..).zip(&directives.raw[first..]).take_while(move |(_, it)| it.head.start <= span.end)
    }

    /// The claims that touch `span` of the output.
    pub fn claims_in(&self, span: Span) -> impl Iterator<Item = &Claim> {
        let first = self.claims.partition_point(|claim| claim.reach < span.start);
        let near = self.claims[first..].iter().take_while(move |claim| claim.span.start <= span.end);
        near.filter(move |claim| claim.span.end >= span.start)
    }

    /// Where in the output a directive is, or ought to be.
    pub fn landing(&self, directive: usize) -> Option<Span> {
        let aligned = &self.explanation.aligned;
        let lined_up = || aligned.binary_search_by_key(&directive, |&(index, _)| index).ok().map(|at| aligned[at].1);
        let found = self.mismatch(directive).and_then(|mismatch| mismatch.found);
        found.or(self.outcome.directives[directive].matches.first().copied()).or_else(lined_up)
    }
}

fn carry_outcome(outcome: &mut Outcome, (test, output): (&Placing, &Placing)) {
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

fn carry_diagnostics(diagnostics: &mut [Diagnostic], (test, output): (&Placing, &Placing)) {
    for diagnostic in diagnostics {
        let notes = diagnostic.notes.iter_mut().map(|(place, _)| place);
        notes.chain([&mut diagnostic.place]).for_each(|place| Placing::carry_place(test, output, place));
    }
}

fn carry_explanation(explanation: &mut Explanation, (test, output): (&Placing, &Placing)) {
    output.carry(explanation.aligned.iter_mut().map(|(_, span)| span));
    for mismatch in &mut explanation.mismatches {
        test.carry(mismatch.expected_marks.iter_mut().chain(&mut mismatch.expected));
        output.carry(mismatch.found_marks.iter_mut().chain(&mut mismatch.found).chain([&mut mismatch.near]));
        mismatch.causes.iter_mut().for_each(|(place, _)| Placing::carry_place(test, output, place));
    }
}
