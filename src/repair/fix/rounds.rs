//! Repairs a test for one call: align, edit and match again, until it passes or nothing changes.

use rustc_hash::FxHashMap;

use super::generated::Generator;
use super::left::LeftReason;
use super::mend::{Effort, OutputLines, Sections, Setting, mend};
use super::patches::{Baseline, Patch};
use super::revision::{Origin, Revision};
use crate::diagnose::{Explanation, MismatchKind, explain};
use crate::filecheck::engine::{Input, Plan};
use crate::filecheck::{self, Kind, Options, Outcome, Verdict};
use crate::repair::output::Output;
use crate::test_file::TestFile;

const MOST_ROUNDS: usize = 4;

/// What one call wants of a test.
#[derive(Default)]
pub struct Proposal {
    pub fails: bool,
    pub explanation: Explanation,
    pub patches: Vec<Patch>,
    /// Each reason, with the mismatches that it is for. One with none is about the whole call.
    pub left: Vec<(LeftReason, Vec<usize>)>,
}

impl Proposal {
    pub fn refusing(explanation: Explanation, reason: LeftReason) -> Proposal {
        let left = vec![(reason, (0..explanation.mismatches.len()).collect())];
        Proposal { fails: true, explanation, patches: Vec::new(), left }
    }
}

/// What the calls of one test share.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub test: &'a str,
    pub original: &'a Revision<'a>,
    pub generator: Option<&'a Generator>,
    pub effort: &'a Effort,
}

pub fn propose(subject: Subject, options: &Options, output: &TestFile) -> Proposal {
    let (test, input) = (subject.test.as_bytes(), output.source.given().as_bytes());
    let outcome = filecheck::check(test, input, options);
    let explanation = explain(test, input, options, &outcome);
    let plan = Plan::read(test, options);
    let refusal = match outcome.verdict {
        Verdict::Pass => return Proposal::default(),
        _ if plan.refusal.is_some() => Some(LeftReason::Refused),
        _ if input.trim_ascii().is_empty() => Some(LeftReason::EmptyOutput),
        Verdict::Error => Some(LeftReason::Limit),
        Verdict::Fail if has_tool_error(output.source.given(), &plan) => Some(LeftReason::ToolError),
        Verdict::Fail => explanation.places.is_empty().then_some(LeftReason::Limit),
    };
    if let Some(reason) = refusal {
        return Proposal::refusing(explanation, reason);
    }
    let mended = Mended::of(subject, subject.original.clone(), options, output, &plan, explanation.clone());
    let baseline = Baseline::new(subject.original, &plan, &explanation);
    let mut reasons = mended.reasons(&baseline, subject.effort);
    let mut patches = baseline.patches(&mended.revision, options);
    // A patch may span sections, through a variable that they share.
    loop {
        let blocked = patches.extract_if(.., |patch| patch.sections.iter().any(|it| reasons.contains_key(it)));
        let sections: Vec<usize> = blocked.flat_map(|patch| patch.sections).collect();
        if sections.is_empty() {
            break;
        }
        sections.into_iter().for_each(|section| _ = reasons.entry(section).or_insert(LeftReason::NoEdit));
    }
    let mut left: Vec<(usize, LeftReason, usize)> = Vec::new();
    for (index, mismatch) in explanation.mismatches.iter().enumerate() {
        match mismatch.directive.map(|directive| baseline.sections.index_of(directive)) {
            _ if mismatch.kind == MismatchKind::Excluded => {
                left.extend((mended.outcome.verdict != Verdict::Pass).then_some((
                    usize::MAX - index,
                    LeftReason::Excluded,
                    index,
                )));
            }
            section => left.extend(section.and_then(|section| Some((section, *reasons.get(&section)?, index)))),
        }
    }
    let left = left.chunk_by(|one, next| one.0 == next.0).map(|same| (same[0].1, same.iter().map(|it| it.2).collect()));
    Proposal { fails: true, left: left.collect(), patches, explanation }
}

/// Whether the output has a tool's complaint, where the test expects none.
pub fn has_tool_error(output: &str, plan: &Plan) -> bool {
    const SIGNS: [&str; 4] = ["error: ", "LLVM ERROR: ", "Stack dump:", "PLEASE submit a bug report"];
    let is_expected = |sign: &str| {
        let word = sign.split([':', ' ']).find(|word| word.len() > 4).unwrap_or(sign).as_bytes();
        let mut patterns = plan.directives.iter().filter(|it| it.kind != Kind::Not).map(|it| &it.pattern);
        patterns.any(|it| {
            it.text[it.span.range()].split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').any(|own| own == word)
        })
    };
    // A complaint starts its line, or follows a tool's name or a position.
    let complains = |sign: &str| {
        output.match_indices(sign).any(|(at, _)| {
            let before = output[..at].rsplit(['\n', '"', ';', '#']).next().unwrap_or_default();
            let starts_line = !output[..at - before.len()].ends_with(['"', ';', '#']);
            starts_line && (before.is_empty() || before.ends_with(": "))
        })
    };
    SIGNS.into_iter().any(|sign| complains(sign) && !is_expected(sign))
}

/// A revision after its last round, with what the matcher says of it.
pub struct Mended<'t> {
    pub revision: Revision<'t>,
    pub outcome: Outcome,
    explanation: Explanation,
}

impl<'t> Mended<'t> {
    /// `explanation` is that of `revision`, and `plan` that of the whole test.
    pub fn of(
        subject: Subject,
        mut revision: Revision<'t>,
        options: &Options,
        output: &TestFile,
        plan: &Plan,
        mut explanation: Explanation,
    ) -> Mended<'t> {
        let given = output.source.given().as_bytes();
        let input = Input::new(given, options);
        let lines = OutputLines::new(&input, Output::of(output).ok());
        let Subject { generator, effort, .. } = subject;
        let setting = Setting { options, output: &lines, generator, effort, examples: &plan.directives };
        let (mut text, mut rounds) = (revision.text(), 0);
        loop {
            revision.alter(mend(&text, setting, &explanation));
            let is_unchanged = std::mem::replace(&mut text, revision.text()) == text;
            let outcome = filecheck::check(text.as_bytes(), given, options);
            if !is_unchanged {
                explanation = explain(text.as_bytes(), given, options, &outcome);
            }
            rounds += 1;
            let is_done = explanation.mismatches.iter().all(|mismatch| mismatch.kind == MismatchKind::Excluded);
            if is_done || is_unchanged || rounds == MOST_ROUNDS || effort.is_spent() {
                return Mended { revision, outcome, explanation };
            }
        }
    }

    /// For each section of the original test that must stay as it was, why.
    fn reasons(&self, baseline: &Baseline, effort: &Effort) -> FxHashMap<usize, LeftReason> {
        let Sections { all, .. } = &baseline.sections;
        let starts = self.revision.starts();
        // The original line of each row, or of the last one before it.
        let lines = self.revision.rows.iter().scan(0, |last, row| {
            *last = if let Origin::Line(line) = row.origin { line } else { *last };
            Some(*last)
        });
        let lines: Vec<usize> = lines.collect();
        let line_of = |directive: usize| lines[starts.row_at(self.outcome.directives[directive].head.start)];
        let section_of = |directive: usize| baseline.section_at(line_of(directive));
        let unmended = if effort.is_spent() { LeftReason::Limit } else { LeftReason::NoEdit };
        let mut reasons = FxHashMap::default();
        let is_unexplained = self.outcome.verdict != Verdict::Pass && self.explanation.mismatches.is_empty();
        let cut = self.explanation.cut_short_at.filter(|&index| index < self.outcome.directives.len()).map(section_of);
        reasons.extend((cut.unwrap_or(all.len())..all.len()).map(|section| (section, LeftReason::Limit)));
        reasons.extend((0..all.len()).filter(|_| is_unexplained).map(|section| (section, unmended)));
        for mismatch in &self.explanation.mismatches {
            let Some(directive) = mismatch.directive else { continue };
            if mismatch.kind != MismatchKind::Excluded {
                reasons.entry(section_of(directive)).or_insert(unmended);
            } else if !baseline.is_excluded_at(line_of(directive)) {
                reasons.insert(section_of(directive), LeftReason::Excluded);
            }
        }
        let is_check = |kind: Kind| !matches!(kind, Kind::Label | Kind::Not);
        let mut has_check = vec![false; all.len()];
        for (index, _) in self.outcome.directives.iter().enumerate().filter(|(_, it)| is_check(it.kind)) {
            has_check[section_of(index)] = true;
        }
        for (index, section) in all.iter().enumerate() {
            let had_check = baseline.directives[section.directives.clone()].iter().any(|it| is_check(it.kind));
            if section.is_frozen && reasons.get(&index) != Some(&LeftReason::Limit) {
                reasons.insert(index, LeftReason::Label);
            } else if had_check && !has_check[index] {
                reasons.insert(index, LeftReason::NothingLeft);
            }
        }
        reasons
    }
}
