//! Gathers tests by their symptoms, and words each cause.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Diagnosis;
use super::symptom::{Detail, Key};
use crate::diagnose::{Change, Fate};
use crate::filecheck::quoted;
use crate::lit::FailureKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// Backticks mark code.
    pub title: String,
    pub kind: FailureKind,
    /// Indexes into the diagnoses, in order.
    pub tests: Vec<usize>,
    /// How many of them have no other cause.
    pub only_cause_in: usize,
    pub key: Key,
}

/// Edits come first, then broad changes, and then the failures that are no mismatch, each with the largest first.
pub fn causes<'a>(diagnoses: impl IntoIterator<Item = &'a Diagnosis>) -> Vec<Cause> {
    #[derive(Default)]
    struct Tally<'a> {
        tests: Vec<usize>,
        only_cause_in: usize,
        /// Each with the number of tests that have it.
        details: FxHashMap<Option<&'a Detail>, usize>,
    }
    let mut tallies: FxHashMap<&Key, Tally> = FxHashMap::default();
    for (index, Diagnosis { symptoms, .. }) in diagnoses.into_iter().enumerate() {
        let has_one_cause = symptoms.iter().all(|symptom| symptom.key == symptoms[0].key);
        for symptom in symptoms {
            let tally = tallies.entry(&symptom.key).or_default();
            *tally.details.entry(symptom.detail.as_ref()).or_default() += 1;
            if tally.tests.last() != Some(&index) {
                tally.tests.push(index);
                tally.only_cause_in += usize::from(has_one_cause);
            }
        }
    }
    let cause = |(key, Tally { tests, only_cause_in, details }): (&Key, Tally)| {
        let opcode = match details.keys().collect::<Vec<_>>()[..] {
            [Some(Detail::Opcode(opcode))] => Some(&**opcode),
            _ => None,
        };
        let (kind, title) = match key {
            Key::Change(change, _) => (FailureKind::Mismatch, change_title(change, opcode)),
            Key::Intrinsic(family) => (FailureKind::Mismatch, intrinsic_title(family, &details, tests.len())),
            Key::Apart(kind, message) => (*kind, apart_title(*kind, message)),
        };
        Cause { title, kind, tests, only_cause_in, key: key.clone() }
    };
    let mut causes: Vec<Cause> = tallies.into_iter().map(cause).collect();
    let rank =
        |it: &Cause| (it.kind != FailureKind::Mismatch, it.key.is_broad(), Reverse((it.tests.len(), it.only_cause_in)));
    causes.sort_by(|one, other| (rank(one), &one.title, &one.tests).cmp(&(rank(other), &other.title, &other.tests)));
    causes
}

/// Names the commonest edit, if half of the `tests` have it.
fn intrinsic_title(family: &[u8], details: &FxHashMap<Option<&Detail>, usize>, tests: usize) -> String {
    let edits = details.iter().filter_map(|(detail, &count)| match detail {
        Some(Detail::Edit(edit @ Change::Tokens { .. })) if 2 * count >= tests => Some((count, edit.to_string())),
        _ => None,
    });
    let how = match edits.max() {
        Some((_, edit)) if details.len() == 1 => format!(": {edit}"),
        Some((_, edit)) => format!("; mostly, {edit}"),
        None => String::new(),
    };
    format!("Calls of {} have changed or are gone{how}", quoted(family))
}

fn change_title(change: &Change, subject: Option<&[u8]>) -> String {
    match (change, subject.map(quoted)) {
        (Change::Tokens { expected, .. }, Some(subject)) if expected.is_empty() => format!("{change} to {subject}"),
        (Change::Tokens { found, .. }, Some(subject)) if found.is_empty() => format!("{change} from {subject}"),
        (_, Some(subject)) => format!("{change} in {subject}"),
        (Change::Lines(fate, opcode), None) => {
            let lines = opcode.as_ref().map_or("Lines".into(), |opcode| format!("{} lines", quoted(opcode)));
            let fate = match fate {
                Fate::Changed => "have changed",
                Fate::Replaced => "were replaced",
                Fate::Missing => "are missing",
                Fate::Extra => "are extra",
                Fate::Moved => "have moved",
            };
            format!("{lines} {fate}")
        }
        (Change::ExtraEmptyLines, None) => "Empty lines are extra".into(),
        (_, None) => change.to_string(),
    }
}

fn apart_title(kind: FailureKind, message: &str) -> String {
    let what = match kind {
        FailureKind::Mismatch => "A directive does not hold",
        FailureKind::Refusal => "FileCheck refuses the test",
        FailureKind::EmptyInput => return "FileCheck's input is empty".into(),
        FailureKind::Crash => "A crash",
        FailureKind::ToolError => "A command fails",
        FailureKind::Timeout => return "The test times out".into(),
        FailureKind::UnexpectedPass => return "A test that is marked `XFAIL` passes".into(),
        FailureKind::Unresolved => "lit cannot run the test",
        FailureKind::Unknown => "The cause is not shown",
    };
    if message.is_empty() { what.into() } else { format!("{what}: {}", quoted(message.as_bytes())) }
}
