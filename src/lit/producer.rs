//! The shell command that makes a FileCheck call's input, with the earlier commands that it needs.
//!
//! Programs are opaque, so what one writes is inferred from its words: the files after `>` and `-o`,
//! a file that it is the first to name, and a file that it is given when it has no other output.

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, Exhausted};
use super::command_line::{CommandLine, program_name};
use super::paths::{Paths, START_VARIABLE};
use super::pipeline::Stage;
use super::words::{Quoting, quote};
use crate::text::SharedSort;

/// They change what every later command means.
const SETTING_PROGRAMS: [&str; 5] = ["cd", "export", "popd", "pushd", "unset"];
/// They change no file that they are given.
const READING_PROGRAMS: [&str; 9] = ["cat", "cmp", "count", "diff", "egrep", "grep", "ls", "not", "test"];
/// Bounds the search for the directory or stem from which a file comes.
const MAX_PATH_BYTES: usize = 1024;

/// A pipeline that has been run.
struct Step {
    /// Without its FileCheck stages.
    command: String,
    /// The steps whose files it uses.
    needs: Vec<usize>,
}

/// The pipelines so far, and which of them gave each file its content.
#[derive(Default)]
pub struct History {
    steps: Vec<Step>,
    last_writer: FxHashMap<String, usize>,
    last_setting: Option<usize>,
    /// After a `cd`, parts of the test and other files have names that no `%t` marks.
    last_split: Option<usize>,
}

impl History {
    /// The command that prints what `stages` pipe into FileCheck, or else `file`.
    pub fn producer(
        &self,
        command: &str,
        stages: &[Stage],
        file: Option<&str>,
        paths: &Paths,
        budget: &mut Budget,
    ) -> Result<String, Exhausted> {
        let mut needs = self.needs(stages, paths);
        needs.extend(file.and_then(|file| self.writer(file, paths)));
        let mut lines: Vec<String> = self.with_all_needed(needs, budget)?;
        let piped = piped_text(command, stages);
        budget.spend(piped.len())?;
        lines.extend(Some(piped).filter(|piped| !piped.is_empty()));
        lines.extend(file.map(|file| format!("cat {}", quote_file(file))));
        let script = lines.join("\n");
        Ok(if paths.changes_directory && !script.is_empty() {
            format!("(\n{START_VARIABLE}=$PWD\n{script}\n)")
        } else {
            script
        })
    }

    pub fn record(&mut self, command: &str, pipeline: &[Stage], splits_test: bool, paths: &Paths) {
        let count = pipeline.iter().take_while(|stage| CommandLine::parse(&stage.words).is_none()).count();
        let (stages, is_checked) = (&pipeline[..count], count < pipeline.len());
        let Some(first) = stages.first() else { return };
        let program = first.words.first().map(|word| program_name(word)).unwrap_or_default();
        let step = self.steps.len();
        let silenced = if is_checked { " | cat > /dev/null" } else { "" };
        self.steps.push(Step { command: piped_text(command, stages) + silenced, needs: self.needs(stages, paths) });
        if splits_test {
            self.last_split = Some(step);
        }
        if SETTING_PROGRAMS.contains(&program.as_str()) {
            self.last_setting = Some(step);
            return;
        }
        let outputs = || stages.iter().flat_map(|stage| overwritten(stage).chain(&stage.appends));
        let edits = pipeline.len() == 1 && outputs().next().is_none() && !READING_PROGRAMS.contains(&program.as_str());
        for file in stages.iter().flat_map(|stage| &stage.words).filter_map(|word| paths.temporary_in(word)) {
            if edits || self.is_unmade(file) {
                self.last_writer.insert(file.into(), step);
            }
        }
        for file in outputs().filter(|file| !matches!(file.as_str(), "-" | "/dev/null")) {
            self.last_writer.insert(paths.temporary_in(file).unwrap_or(file).into(), step);
        }
    }

    /// Whether no step has named the file, and it is not among the parts of a test.
    fn is_unmade(&self, file: &str) -> bool {
        !self.last_writer.contains_key(file) && (self.last_split.is_none() || !file.contains('/'))
    }

    /// The steps that wrote what `stages` use, or set up where they run.
    fn needs(&self, stages: &[Stage], paths: &Paths) -> Vec<usize> {
        let mut needs = Vec::from_iter(self.last_setting);
        needs.extend(self.last_split.filter(|_| self.last_setting.is_some()));
        for stage in stages {
            let follows_output_flag = |index: usize| index > 0 && stage.words[index - 1] == "-o";
            let words = stage.words.iter().enumerate().filter(|&(index, _)| !follows_output_flag(index));
            let used = words.map(|(_, word)| word).chain(&stage.reads).chain(&stage.appends);
            needs.extend(used.filter_map(|word| self.writer(word, paths)));
            let directories = overwritten(stage).filter_map(|file| Some(file.rsplit_once('/')?.0));
            needs.extend(directories.filter_map(|directory| self.writer(directory, paths)));
        }
        needs
    }

    /// The last step that wrote the file in `word`, or else its directory, or else its stem.
    fn writer(&self, word: &str, paths: &Paths) -> Option<usize> {
        let file = paths.temporary_in(word).unwrap_or(word);
        let stems = file.rmatch_indices(['/', '.']).map(|(at, _)| &file[..at]);
        let mut names = [file].into_iter().chain(stems).filter(|name| name.len() <= MAX_PATH_BYTES);
        names.find_map(|name| self.last_writer.get(name).copied())
    }

    /// The commands of `pending` and of all that they need, in the order in which they ran.
    fn with_all_needed(&self, mut pending: Vec<usize>, budget: &mut Budget) -> Result<Vec<String>, Exhausted> {
        let mut needed = FxHashSet::default();
        while let Some(step) = pending.pop() {
            if needed.insert(step) {
                budget.spend(self.steps[step].command.len())?;
                pending.extend(&self.steps[step].needs);
            }
        }
        let mut needed = Vec::from_iter(needed);
        needed.sort_stably();
        Ok(needed.into_iter().map(|step| self.steps[step].command.clone()).collect())
    }
}

/// The files whose old content a stage discards.
fn overwritten(stage: &Stage) -> impl Iterator<Item = &String> {
    stage.words.windows(2).filter(|pair| pair[0] == "-o").map(|pair| &pair[1]).chain(&stage.writes)
}

/// The text of `stages`, which prints what they would pipe onwards.
fn piped_text(command: &str, stages: &[Stage]) -> String {
    let Some(span) = stages.iter().map(|stage| stage.span).reduce(|all, span| all.join(span)) else {
        return String::new();
    };
    let errors = if stages.last().is_some_and(|last| last.pipes_errors) { " 2>&1" } else { "" };
    [&command[span.range()], errors].concat()
}

/// Quotes a path, but for the variable at its start.
fn quote_file(file: &str) -> String {
    match file.strip_prefix('$').and_then(|rest| rest.strip_prefix(START_VARIABLE)) {
        Some(rest) => format!("\"${START_VARIABLE}\"{}", quote(rest, Quoting::None)),
        None => quote(file, Quoting::None).into_owned(),
    }
}
