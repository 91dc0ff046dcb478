//! A test's FileCheck calls: each RUN line is expanded, parsed and searched for them.

use std::cell::OnceCell;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, Exhausted, MAX_EXPANSION_BYTES};
use super::command_line::{self, CommandLine};
use super::conditional::{self, Assumption, Conditional, Variant};
use super::directives::{self, Directive, Keyword};
use super::parts::{self, Split};
use super::paths::{self, Paths};
use super::pipeline::{self, Stage};
use super::producer::History;
use super::substitutions::Substitutions;
use crate::filecheck::{self, Directives, MAX_PREFIXES, Prefixes};
use crate::text::{Code, Diagnostic, Source, Span};

index_vec::define_index_type! { pub struct CallId = u32; }

/// One invocation of FileCheck.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// Its RUN line, from the first keyword to the end of the last continuation.
    pub span: Span,
    /// Which of the RUN lines holds it, from 1.
    pub run: usize,
    /// Without the check file and `--input-file`.
    pub flags: Vec<String>,
    /// The shell commands that print the input, one a line. Empty where nothing is piped in.
    pub producer: String,
    /// Whether `not` stands before it.
    pub negated: bool,
    pub check_file: CheckFile,
    /// The substitutions in `producer` and `flags` that only the suite's configuration knows.
    pub unknown: Vec<String>,
    /// What must hold for `%if` to leave this call in the command.
    pub condition: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CheckFile {
    Test,
    /// Made by `split-file`. With `leading_lines`, empty lines keep `body` on its line numbers.
    Part {
        name: String,
        body: Span,
        leading_lines: bool,
    },
    Other(String),
}

/// What a test's RUN lines say.
#[derive(Debug, Default)]
pub struct Script {
    pub calls: IndexVec<CallId, Call>,
    /// The RUN lines and the definitions, each from its keyword to its last line's end.
    pub directives: Vec<Span>,
    pub problems: Vec<Diagnostic>,
    /// Whether the last of the problems is a limit, at which reading stopped.
    pub is_past_limit: bool,
}

impl Call {
    pub fn prefixes(&self) -> Vec<String> {
        command_line::prefixes_of(&self.flags)
    }

    pub fn all_prefixes(&self) -> Prefixes {
        Prefixes { check: self.prefixes(), comment: command_line::comment_prefixes_of(&self.flags) }
    }
}

/// The check prefixes of [`Script::check_directives`].
pub fn prefixes(source: &Source) -> Vec<String> {
    Script::read(source, "").check_directives(source, None).prefixes
}

pub fn without_repeats(mut names: Vec<String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    names
}

impl Script {
    /// The directives in `source` of these calls and of `another`. Prefixes are guessed where there is no call,
    /// and in a listing, which may show only some of the RUN lines.
    pub fn check_directives(&self, source: &Source, another: Option<&Prefixes>) -> Directives {
        let mut calls: Vec<Prefixes> = self.calls.iter().map(Call::all_prefixes).collect();
        let must_guess = calls.iter().all(|call| call.check.is_empty()) || source.is_listing();
        calls.extend(another.cloned());
        Directives::read(source, calls, if must_guess { filecheck::guess_prefixes(source) } else { Vec::new() })
    }

    /// `file_name` is what `%s` stands for.
    pub fn read(source: &Source, file_name: &str) -> Script {
        #[cfg(test)]
        crate::text::Readings::count(|readings| &mut readings.run_lines);
        let mut script = Script::default();
        let directives = directives::read(source, &mut script.problems);
        script.directives = directives.iter().map(|directive| directive.span).collect();
        let mut reader = Reader {
            source,
            paths: Paths::new(file_name, directives.iter().any(changes_directory)),
            budget: Budget::new(),
            substitutions: Substitutions::default(),
            history: History::default(),
            unknown: FxHashSet::default(),
            split: None,
            part_bodies: OnceCell::new(),
            run_lines: 0,
            script,
        };
        let mut prefixes = FxHashSet::default();
        for directive in &directives {
            let before = reader.script.calls.len();
            let expansion = reader.read_directive(directive);
            prefixes.extend(reader.script.calls.raw[before..].iter().flat_map(Call::prefixes));
            let message = match expansion {
                Err(Exhausted) => format!("the RUN lines expand past the limit of {} MiB", MAX_EXPANSION_BYTES >> 20),
                Ok(()) if prefixes.len() <= MAX_PREFIXES => continue,
                Ok(()) => format!("the RUN lines name more than the limit of {MAX_PREFIXES} prefixes"),
            };
            reader.script.calls.truncate(before);
            reader.script.problems.push(Diagnostic::new(Code::RunLine, directive.span, message));
            reader.script.is_past_limit = true;
            break;
        }
        reader.script.problems.dedup();
        reader.script
    }
}

fn changes_directory(directive: &Directive) -> bool {
    directive.text.split([' ', '\t', ';', '&', '(']).any(|word| word == "cd" || word == "pushd")
}

struct Reader<'a> {
    source: &'a Source<'a>,
    paths: Paths,
    budget: Budget,
    substitutions: Substitutions,
    history: History,
    /// The suite's substitutions that have been met so far.
    unknown: FxHashSet<String>,
    split: Option<Split>,
    part_bodies: OnceCell<FxHashMap<String, Span>>,
    run_lines: usize,
    script: Script,
}

impl Reader<'_> {
    fn read_directive(&mut self, directive: &Directive) -> Result<(), Exhausted> {
        if directive.keyword != Keyword::Run {
            self.script.problems.extend(self.substitutions.define(directive).err());
            return Ok(());
        }
        self.run_lines += 1;
        let command = self.substitutions.expand(&directive.text, &mut self.budget)?;
        let mut found = Vec::new();
        match Conditional::parse(&command) {
            Ok(conditional) => {
                for variant in conditional.variants() {
                    self.budget.spend(self.paths.substituted_length(&command))?;
                    self.read_variant(&variant, directive.span, &mut found)?;
                }
            }
            Err(message) => self.script.problems.push(Diagnostic::new(Code::RunLine, directive.span, message)),
        }
        self.script.calls.extend(merged(found));
        Ok(())
    }

    fn read_variant(
        &mut self,
        variant: &Variant,
        span: Span,
        found: &mut Vec<(Call, Vec<Assumption>)>,
    ) -> Result<(), Exhausted> {
        let command = self.paths.substitute(&variant.text);
        self.unknown.extend(command.unknown);
        let pipelines = pipeline::parse(&command.text).unwrap_or_else(|message| {
            self.script.problems.push(Diagnostic::new(Code::RunLine, span, message));
            Vec::new()
        });
        for pipeline in pipelines {
            for (index, stage) in pipeline.iter().enumerate() {
                if let Some(command_line) = CommandLine::parse(&stage.words) {
                    let call = self.call(command_line, &command.text, &pipeline[..=index], span)?;
                    self.budget.spend(variant.assumptions.iter().map(|(condition, _)| condition.len()).sum())?;
                    found.push((call, variant.assumptions.clone()));
                }
            }
            // A group's last pipeline spans all of the group.
            self.budget.spend(pipeline[0].span.len())?;
            let split = Split::parse(&pipeline[0].words, &self.paths);
            self.history.record(&command.text, &pipeline, split.is_some(), &self.paths);
            self.split = split.or(self.split.take());
        }
        Ok(())
    }

    /// FileCheck is the last of `stages`.
    fn call(
        &mut self,
        command_line: CommandLine,
        command: &str,
        stages: &[Stage],
        span: Span,
    ) -> Result<Call, Exhausted> {
        let (before, own) = stages.split_at(stages.len() - 1);
        let file = command_line.input_file.as_deref().or(own[0].reads.as_deref());
        let piped = if file.is_some() { &[] } else { before };
        let producer = self.history.producer(command, piped, file, &self.paths, &mut self.budget)?;
        let check_file = match command_line.check_file {
            Some(file) => self.check_file(file),
            None if command_line.is_substituted => CheckFile::Test,
            None => {
                self.script.problems.push(Diagnostic::new(
                    Code::RunLine,
                    span,
                    "FileCheck is given no check file; add `%s`",
                ));
                CheckFile::Test
            }
        };
        let texts = [&producer].into_iter().chain(&command_line.flags);
        let unknown = texts.flat_map(|text| paths::names_in(text)).filter(|name| self.unknown.contains(*name));
        let unknown = without_repeats(unknown.map(String::from).collect());
        let CommandLine { flags, negated, .. } = command_line;
        Ok(Call { span, run: self.run_lines, flags, producer, negated, check_file, unknown, condition: None })
    }

    fn check_file(&self, file: String) -> CheckFile {
        if self.paths.is_test(&file) {
            return CheckFile::Test;
        }
        let part = self.split.as_ref().and_then(|split| {
            let name = split.part_name(&file, &self.paths)?;
            let body = *self.part_bodies.get_or_init(|| parts::bodies(self.source)).get(name)?;
            Some(CheckFile::Part { name: name.into(), body, leading_lines: split.leading_lines })
        });
        part.unwrap_or(CheckFile::Other(file))
    }
}

/// Keeps one of the calls that several variants of a command share, under what they all assume.
fn merged(found: Vec<(Call, Vec<Assumption>)>) -> Vec<Call> {
    let mut places: FxHashMap<&Call, usize> = FxHashMap::default();
    let mut distinct: Vec<(&Call, Vec<Assumption>)> = Vec::new();
    for (call, assumptions) in &found {
        let place = *places.entry(call).or_insert(distinct.len());
        match distinct.get_mut(place) {
            Some((_, shared)) => shared.retain(|assumption| assumptions.contains(assumption)),
            None => distinct.push((call, assumptions.clone())),
        }
    }
    let conditioned =
        |(call, assumptions): (&Call, Vec<_>)| Call { condition: conditional::describe(&assumptions), ..call.clone() };
    distinct.into_iter().map(conditioned).collect()
}
