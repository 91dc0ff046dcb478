//! Turns a choice among the repairs into edits, and has the matcher judge the result.

use super::prefixes::flag_edits;
use super::{Grade, Reader, Repairs, Seen};
use crate::filecheck::engine::Plan;
use crate::filecheck::{self, Options, Verdict};
use crate::test_file::TestFile;
use crate::text::{Edit, SharedSort, apply_edits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    All,
    Cosmetic,
    /// Indexes into [`Repairs::repairs`].
    Only(Vec<usize>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Accepted {
    /// Of the test as given, in order and apart.
    pub edits: Vec<Edit>,
    /// Indexes into [`Repairs::repairs`].
    pub repairs: Vec<usize>,
    /// The gravest of theirs. `None` if there are none.
    pub grade: Option<Grade>,
    /// Whether each call whose output is at hand has been seen to pass the edited test. Never so for a log that
    /// shows only parts of the output.
    pub passes: bool,
}

impl Repairs {
    /// The repairs that mend any of these mismatches. They may mend others too.
    pub fn of_mismatches(&self, mismatches: &[usize]) -> Vec<usize> {
        let wanted: rustc_hash::FxHashSet<&usize> = mismatches.iter().collect();
        (0..self.repairs.len()).filter(|&at| self.repairs[at].mismatches.iter().any(|it| wanted.contains(it))).collect()
    }

    /// The gravest grade among these repairs.
    pub fn grade_of(&self, repairs: &[usize]) -> Option<Grade> {
        repairs.iter().map(|&at| self.repairs[at].grade).max()
    }

    /// `test` and `readers` are those that [`fix`](super::fix) was given. `None` if FileCheck would refuse the
    /// result, or fail a call that it passed.
    pub fn accept(&self, test: &TestFile, readers: &[Reader], choice: &Choice) -> Option<Accepted> {
        let is_chosen = |at: &usize| match choice {
            Choice::All => true,
            Choice::Cosmetic => self.repairs[*at].grade == Grade::Cosmetic,
            Choice::Only(chosen) => chosen.contains(at),
        };
        let (test, repairs) = (test.source.given(), (0..self.repairs.len()).filter(is_chosen).collect::<Vec<_>>());
        let mut edits: Vec<Edit> = repairs.iter().flat_map(|&at| self.repairs[at].edits.clone()).collect();
        let mut all_options: Vec<Options> = Vec::new();
        for (call, reader) in readers.iter().enumerate() {
            let added = repairs.iter().flat_map(|&at| &self.repairs[at].new_prefixes).filter(|it| it.0 == call);
            let mut added: Vec<&str> = added.map(|(_, prefix)| prefix.as_str()).collect();
            added.sort_stably();
            added.dedup();
            let mut options = reader.options.clone();
            if !added.is_empty() {
                edits.extend(flag_edits(test, reader, &added)?);
                options.check_prefixes =
                    options.prefixes().into_iter().chain(added.into_iter().map(String::from)).collect();
            }
            all_options.push(options);
        }
        edits.sort_stably_by(|edit| edit.span);
        let edited = apply_edits(test.as_bytes(), &edits)?;
        let mut passes = true;
        for (reader, options) in readers.iter().zip(&all_options) {
            let is_refused = |test: &[u8], options| Plan::read(test, options).refusal.is_some();
            if !edits.is_empty() && is_refused(&edited, options) && !is_refused(test.as_bytes(), &reader.options) {
                return None;
            }
            let Some(output) = reader.output.whole() else {
                passes &= matches!(reader.output, Seen::Unknown);
                continue;
            };
            let verdict = |test: &[u8], options| filecheck::check(test, output.as_bytes(), options).verdict;
            if verdict(&edited, options) != Verdict::Pass {
                passes = false;
                if !edits.is_empty() && verdict(test.as_bytes(), &reader.options) == Verdict::Pass {
                    return None;
                }
            }
        }
        Some(Accepted { edits, grade: self.grade_of(&repairs), repairs, passes })
    }
}
