//! What a test tells its runner: its calls, and the conditions under which it is run.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::budget::{Budget, Exhausted, MAX_EXPANSION_BYTES};
use super::calls::{Call, CallId};
use super::conditions::Conditions;
use super::flags::{FlagOrigin, MLIR_FLAGS};
use super::paths::Paths;
use super::run_lines::Reader;
use super::suite::Suite;
use super::{compiletest, directives};
use crate::filecheck::{self, Directives, MAX_PREFIXES, Prefixes};
use crate::text::{Code, Diagnostic, Source, Span};

/// What a test's RUN lines say.
#[derive(Debug, Default)]
pub struct Script {
    pub calls: IndexVec<CallId, Call>,
    /// The RUN lines and the definitions, each from its keyword to its last line's end.
    pub directives: Vec<Span>,
    pub conditions: Conditions,
    pub problems: Vec<Diagnostic>,
    /// Whether the last of the problems is a limit, at which reading stopped.
    pub is_past_limit: bool,
    /// Whether it is a `.mlir` file of no known suite.
    may_be_of_mlir: bool,
}

pub fn without_repeats<T: Clone + Eq + std::hash::Hash>(mut names: Vec<T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    names
}

impl Script {
    /// The directives in `source` of these calls and of `another`. Prefixes are guessed where there is no call,
    /// and in a listing, which may show only some of the RUN lines.
    pub fn check_directives(&self, source: &Source, another: Option<&Prefixes>) -> Directives {
        let (calls, guessed) = self.check_prefixes(source, another);
        Directives::read(source, calls, guessed)
    }

    /// Those of each call, and those that were guessed.
    pub fn check_prefixes(&self, source: &Source, another: Option<&Prefixes>) -> (Vec<Prefixes>, Vec<String>) {
        let mut calls: Vec<Prefixes> = self.calls.iter().map(Call::all_prefixes).collect();
        let must_guess = calls.iter().all(|call| call.check.is_empty()) || source.is_listing();
        calls.extend(another.cloned());
        (calls, if must_guess { filecheck::guess_prefixes(source) } else { Vec::new() })
    }

    /// Reads a test that has no suite. `file_name` is what `%s` stands for.
    pub fn read(source: &Source, file_name: &str) -> Script {
        Script::read_in(&Suite::default(), source, file_name)
    }

    pub fn read_in(suite: &Suite, source: &Source, file_name: &str) -> Script {
        #[cfg(test)]
        crate::text::Readings::count(|readings| &mut readings.run_lines);
        let mut script =
            Script { may_be_of_mlir: !suite.is_known && file_name.ends_with(".mlir"), ..Script::default() };
        let mut directives = directives::read(source, &mut script.problems);
        directives.extract_if(.., |it| it.keyword.is_condition()).for_each(|it| script.conditions.add(&it));
        script.directives = directives.iter().map(|directive| directive.span).collect();
        let paths = Paths::new(file_name, &directives);
        let limit = if directives.is_empty() {
            script.add_revisions(source, &paths.test)
        } else {
            let mut reader = Reader::new(source, paths, suite);
            let limit = script.add_calls(directives.iter().map(|directive| (directive.span, reader.calls(directive))));
            script.problems.append(&mut reader.problems);
            limit
        };
        script.is_past_limit = limit.is_err();
        script.problems.extend(limit.err());
        script.problems.dedup();
        script
    }

    /// What a call's `flags` would be in MLIR's own suite, where the test may be of that suite or of another.
    /// `None` too where the test has replaced the variable that would hold MLIR's flags.
    pub fn flags_in_mlir(&self, call: Option<&Call>, flags: &[String]) -> Option<Vec<String>> {
        let mut groups = call.iter().flat_map(|call| &call.flag_groups);
        let sets_variable = groups.any(|group| matches!(group.origin, FlagOrigin::Environment(_)));
        (self.may_be_of_mlir && !sets_variable).then(|| [&MLIR_FLAGS.map(String::from), flags].concat())
    }

    fn add_revisions(&mut self, source: &Source, test_path: &str) -> Result<(), Diagnostic> {
        let directives = compiletest::read(source);
        self.directives = directives.iter().map(|directive| directive.span).collect();
        compiletest::add_conditions(&directives, &mut self.conditions);
        let mut budget = Budget::new();
        let revisions = compiletest::revisions(&directives).into_iter();
        self.add_calls(
            revisions.map(|it| (it.span, it.call(&directives, test_path, &mut budget).map(|call| vec![call]))),
        )
    }

    /// Stops at the first line that goes past a limit.
    fn add_calls(
        &mut self,
        lines: impl Iterator<Item = (Span, Result<Vec<Call>, Exhausted>)>,
    ) -> Result<(), Diagnostic> {
        let mut prefixes = FxHashSet::default();
        for (span, calls) in lines {
            let past = |limit: String| Diagnostic::new(Code::RunLine, span, format!("the RUN lines {limit}"));
            let calls =
                calls.map_err(|_| past(format!("expand past the limit of {} MiB", MAX_EXPANSION_BYTES >> 20)))?;
            prefixes.extend(calls.iter().flat_map(Call::prefixes));
            if prefixes.len() > MAX_PREFIXES {
                return Err(past(format!("name more than the limit of {MAX_PREFIXES} prefixes")));
            }
            self.calls.extend(calls);
        }
        Ok(())
    }
}
