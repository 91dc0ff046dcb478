//! Gathers a log's failures, each once, within the limits.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::failure::{Failure, base_name};
use super::harness::path_in_name;
use super::reason::{FailureKind, Reason};
use super::report::{LoggedError, Report};
use super::trace::Trace;
use crate::text::SharedSort;

/// An excerpt holds an empty line for each that the log leaves out, so a short log can ask for many.
const MAX_EXCERPT_LINES: u64 = 100_000_000;
const MAX_FAILURES: usize = 10_000;

#[derive(Default)]
pub struct FailureList {
    failures: Vec<Failure>,
    excerpt_lines: u64,
    /// CI services repeat a failure in their summary. Each has its index in `failures`.
    seen: FxHashMap<(Option<String>, Report), usize>,
    /// The tests of which the log has so far given only the result, each with its place among the failures.
    results: Vec<(usize, String, FailureKind)>,
}

impl FailureList {
    pub fn is_full(&self) -> bool {
        self.failures.len() > MAX_FAILURES
    }

    /// Adds a test of which the harness gives a result, and no output here.
    pub fn add_result(&mut self, name: String, result: FailureKind) {
        self.results.push((self.failures.len(), name, result));
    }

    /// `result` is what the harness said of the test. `report` has no error if FileCheck gave none.
    pub fn add(&mut self, name: Option<&str>, result: Option<FailureKind>, trace: &mut Trace, report: Report) {
        let (reason, report) = self.within_limits(result, trace, report);
        let failure = Failure::new(name, reason, trace, report.clone());
        match self.seen.entry((name.map(String::from), report)) {
            Entry::Vacant(entry) => {
                entry.insert(self.failures.len());
                self.failures.push(failure);
            }
            // compiletest may print FileCheck's errors once before its command, and once after.
            Entry::Occupied(entry) if !self.failures[*entry.get()].has_command => self.failures[*entry.get()] = failure,
            Entry::Occupied(_) => {}
        }
    }

    fn within_limits(
        &mut self,
        result: Option<FailureKind>,
        trace: &mut Trace,
        mut report: Report,
    ) -> (Reason, Report) {
        trace.infer_run_line(&report.prefixes);
        let reason = Reason::find(result, trace, &report);
        report.is_refusal |= report.errors.is_empty();
        report.errors.splice(..0, reason.words().map(LoggedError::unplaced));
        let last = |lines: &[(u32, String)]| u64::from(lines.iter().map(|line| line.0).max().unwrap_or(0));
        let failed = report.errors.iter().filter_map(|error| error.line).max().unwrap_or(0);
        let lines = self.excerpt_lines + last(&report.test_lines).max(failed.into()) + last(&report.input_lines);
        let limit = if self.failures.len() >= MAX_FAILURES {
            format!("{MAX_FAILURES} failures")
        } else if lines > MAX_EXCERPT_LINES {
            format!("{MAX_EXCERPT_LINES} lines")
        } else {
            self.excerpt_lines = lines;
            return (reason, report);
        };
        let message = format!("the log is past the limit of {limit}");
        (reason, Report { test_path: report.test_path, ..Report::refusal(&message) })
    }

    /// A result is a failure of its own only if the log shows nothing else of its test.
    pub fn finish(mut self) -> Vec<Failure> {
        let results = std::mem::take(&mut self.results);
        let mut names: FxHashSet<String> = self.failures.iter().map(|failure| failure.name.clone()).collect();
        let mut file_names: FxHashSet<String> = self.failures.iter().map(|it| it.file_name().into()).collect();
        let mut nameless: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, failure) in self.failures.iter().enumerate().filter(|(_, it)| it.name == it.test_path) {
            nameless.entry(failure.file_name().into()).or_default().push(index);
        }
        let mut places: Vec<usize> = (0..self.failures.len()).map(|index| 2 * index + 1).collect();
        for (place, name, result) in results {
            let path = path_in_name(&name);
            // lit can be asked to list paths, which then repeat the names.
            let is_repeat = !file_names.insert(base_name(path).into()) && path == name;
            if self.is_full() || is_repeat || !names.insert(name.clone()) {
                continue;
            }
            // The start of a log may be lost, and with it the name of its first failure.
            let is_own = |index: &usize| self.failures[*index].test_path.replace('\\', "/").ends_with(path);
            match nameless.get_mut(base_name(path)).and_then(|indexes| indexes.pop_if(|index| is_own(index))) {
                Some(index) => self.failures[index].name = name,
                None => {
                    self.add(Some(&name), Some(result), &mut Trace::default(), Report::default());
                    places.push(2 * place);
                }
            }
        }
        let mut placed: Vec<(usize, Failure)> = places.into_iter().zip(self.failures).collect();
        placed.sort_stably_by(|(place, _)| *place);
        placed.into_iter().take(MAX_FAILURES + 1).map(|(_, failure)| failure).collect()
    }
}
