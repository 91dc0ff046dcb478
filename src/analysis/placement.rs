//! Tells a test from an output, and finds which call an output comes from.
//!
//! A call is never preferred because it passes: the output that people bring is usually the failing one, and a
//! call with few directives passes on almost anything. What counts is how much of the call the output bears out.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Check, Document, Matching};
use crate::filecheck::Verdict;
use crate::text::SharedSort;

/// How many bytes are matched, at most, to place the outputs of one opening.
const TRIAL_BUDGET: usize = 32 << 20;

/// More than any number of directives counts for.
const NAMED: i64 = 1 << 40;

/// How plainly a file is a test.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    NamedAsOutput,
    Bare,
    HasDirectives,
    HasRunLines,
}

pub fn likeness(document: &Document) -> Likeness {
    let script = document.script();
    if !script.directives.is_empty() || !script.calls.is_empty() {
        Likeness::HasRunLines
    } else if [".out", ".output", ".actual"].iter().any(|ending| document.name.ends_with(ending)) {
        Likeness::NamedAsOutput
    } else if document.source.is_listing() || !document.prefixes().is_empty() {
        Likeness::HasDirectives
    } else {
        Likeness::Bare
    }
}

/// Whether most lines of `text` are lines of `other`. Spacing does not count, nor does a line without a word.
pub fn is_mostly_in(text: &Document, other: &Document) -> bool {
    fn lines(document: &Document) -> impl Iterator<Item = String> {
        let lines = document.source.lines().iter().map(|line| document.source.slice(line.span));
        lines.filter(|line| line.contains(char::is_alphanumeric)).map(|line| line.replace(char::is_whitespace, ""))
    }
    let mut unused: FxHashMap<String, usize> = FxHashMap::default();
    lines(other).for_each(|line| *unused.entry(line).or_default() += 1);
    let mut balance = 0;
    for line in lines(text) {
        let left = unused.get_mut(&line).filter(|left| **left > 0).map(|left| *left -= 1);
        balance += if left.is_some() { 1 } else { -1 };
    }
    balance > 0
}

pub fn share_a_function(one: &Document, other: &Document) -> bool {
    let names: FxHashSet<&str> = one.module().functions.iter().map(|function| function.name.as_str()).collect();
    other.module().functions.iter().any(|function| !function.name.is_empty() && names.contains(function.name.as_str()))
}

/// How well each output suits each call.
pub struct Fits {
    /// By output, then by call. Above 0, the output bears out more of the call than it contradicts.
    scores: Vec<Vec<i64>>,
}

impl Fits {
    /// What the budget leaves untried counts as no evidence.
    pub fn new(test: &Document, checks: &[Check], outputs: &[&Document]) -> Fits {
        let mut budget = TRIAL_BUDGET;
        let mut row = |output: &Document| {
            let cost = test.bytes().len() + output.bytes().len();
            // Some of the calls alone would make the best of those look like the best of all.
            let left = budget.checked_sub(cost.saturating_mul(checks.len()));
            budget = left.unwrap_or(budget);
            let tried =
                |check| left.and_then(|_| Matching::run(test, check, output, None)).map_or(0, |it| evidence(&it));
            checks.iter().map(|check| tried(check) + NAMED * named_prefixes(test, check, output)).collect()
        };
        Fits { scores: outputs.iter().map(|output| row(output)).collect() }
    }

    pub fn score(&self, output: usize, call: usize) -> i64 {
        self.scores[output][call]
    }

    /// Of equals, the first.
    pub fn best_call(&self, output: usize) -> usize {
        (0..self.scores[output].len()).min_by_key(|&call| Reverse(self.score(output, call))).unwrap_or_default()
    }

    /// Whether the evidence leaves little doubt of a call that [`Fits::assign`] gave an output. There is doubt where
    /// a call that got none suits it better, or where nothing speaks for this call and another was open too.
    pub fn is_clear(&self, output: usize, assigned: &[Option<usize>], open: &[usize]) -> bool {
        let Some(own) = assigned[output].map(|call| self.score(output, call)) else { return false };
        let mut others = (0..self.scores[output].len()).filter(|&call| !assigned.contains(&Some(call)));
        others.all(|call| self.score(output, call) <= own.max(0) && (own > 0 || !open.contains(&call)))
    }

    /// Gives each output one of `calls`, as far as they go, so that the scores add up to much. Of equals, the
    /// earlier in `calls` is taken.
    pub fn assign(&self, calls: &[usize]) -> Vec<Option<usize>> {
        let outputs = 0..self.scores.len();
        let mut pairs: Vec<_> = outputs.clone().flat_map(|output| calls.iter().map(move |&it| (output, it))).collect();
        pairs.sort_stably_by(|&(output, call)| Reverse(self.score(output, call)));
        let (mut assigned, mut taken) = (vec![None; outputs.len()], FxHashSet::default());
        for (output, call) in pairs {
            if assigned[output].is_none() && taken.insert(call) {
                assigned[output] = Some(call);
            }
        }
        // The best pair may have taken the only call that suits another output.
        for (one, other) in outputs.flat_map(|one| (0..one).map(move |other| (one, other))) {
            let (Some(first), Some(second)) = (assigned[one], assigned[other]) else { continue };
            if self.score(one, second) + self.score(other, first) > self.score(one, first) + self.score(other, second) {
                assigned.swap(one, other);
            }
        }
        assigned
    }
}

/// Two for each directive that has its line, less two for each at fault. Between equals, a failure wins.
fn evidence(matching: &Matching) -> i64 {
    let weight = |id| if matching.is_at_fault(id) { -2 } else { 2 * i64::from(matching.found(id).is_some()) };
    let sum: i64 = matching.outcome.directives.indices().map(weight).sum();
    sum + i64::from(sum > 0 && matching.outcome.verdict == Verdict::Fail)
}

/// How many of the call's prefixes the output's name has beyond the test's, as `add.ll.AVX2.out` does.
fn named_prefixes(test: &Document, check: &Check, output: &Document) -> i64 {
    let name = output.name.replacen(&test.name, "", 1);
    let has = |name: &str, prefix: &str| name.split(['.', '_', ' ']).any(|word| word.eq_ignore_ascii_case(prefix));
    let is_telling = |prefix: &&String| prefix.len() > 1 && !has("check.out.output.actual.txt.ll.mlir.mir", prefix);
    check.prefixes.check.iter().filter(is_telling).filter(|it| has(&name, it) && !has(&test.name, it)).count() as i64
}
