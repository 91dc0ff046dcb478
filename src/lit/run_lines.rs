//! Finds the calls in RUN lines: each line is expanded, parsed and searched for them.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, Exhausted};
use super::calls::{Call, CheckFile};
use super::command_line::CommandLine;
use super::conditional::{self, Assumption, Conditional, Variant};
use super::directives::{Directive, Keyword};
use super::flags::{self, Environment, FlagGroup, FlagOrigin};
use super::parts::{self, Split};
use super::paths::{self, Paths, Substituted};
use super::pipeline::{self, Stage};
use super::producer::History;
use super::script::without_repeats;
use super::shell;
use super::substitutions::Substitutions;
use super::suite::Suite;
use crate::text::{Code, Diagnostic, Source, Span};

pub struct Reader<'a> {
    source: &'a Source<'a>,
    paths: Paths,
    suite: &'a Suite,
    environment: Environment,
    budget: Budget,
    substitutions: Substitutions,
    history: History,
    /// The suite's substitutions that have been met so far.
    unknown: FxHashSet<String>,
    /// The shell's variables that have been set so far.
    variables: FxHashSet<String>,
    split: Option<Split>,
    part_bodies: OnceCell<FxHashMap<String, Span>>,
    run_lines: usize,
    pub problems: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source, paths: Paths, suite: &'a Suite) -> Reader<'a> {
        Reader {
            source,
            paths,
            suite,
            environment: suite.environment.clone(),
            budget: Budget::new(),
            substitutions: Substitutions::default(),
            history: History::default(),
            unknown: FxHashSet::default(),
            variables: FxHashSet::default(),
            split: None,
            part_bodies: OnceCell::new(),
            run_lines: 0,
            problems: Vec::new(),
        }
    }

    /// The calls of the next RUN line or definition.
    pub fn calls(&mut self, directive: &Directive) -> Result<Vec<Call>, Exhausted> {
        if directive.keyword != Keyword::Run {
            self.problems.extend(self.substitutions.define(directive).err());
            return Ok(Vec::new());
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
            Err(message) => self.problems.push(Diagnostic::new(Code::RunLine, directive.span, message)),
        }
        Ok(merged(found))
    }

    fn read_variant(
        &mut self,
        variant: &Variant,
        span: Span,
        found: &mut Vec<(Call, Vec<Assumption>)>,
    ) -> Result<(), Exhausted> {
        let command = self.paths.substitute(&variant.text);
        self.unknown.extend(command.unknown.iter().cloned());
        let pipelines = pipeline::parse(&command.text).unwrap_or_else(|message| {
            self.problems.push(Diagnostic::new(Code::RunLine, span, message));
            Vec::new()
        });
        for pipeline in pipelines {
            for (index, stage) in pipeline.iter().enumerate() {
                if let Some(command_line) = CommandLine::parse(&stage.words) {
                    let call = self.call(command_line, &command, &pipeline[..=index], span)?;
                    self.budget.spend(variant.assumptions.iter().map(|(condition, _)| condition.len()).sum())?;
                    found.push((call, variant.assumptions.clone()));
                }
            }
            if pipeline[0].words.first().is_some_and(|program| program == "export" || program == "unset") {
                self.environment.apply(&pipeline[0].words, &FlagOrigin::Environment(span));
                self.budget.spend(flags::size(&self.environment.groups))?;
            }
            self.variables.extend(shell::assigned(&pipeline[0].words).map(String::from));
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
        command: &Substituted,
        stages: &[Stage],
        span: Span,
    ) -> Result<Call, Exhausted> {
        let (before, own) = stages.split_at(stages.len() - 1);
        let file = command_line.input_file.as_deref().or(own[0].reads.as_deref());
        let piped = if file.is_some() { &[] } else { before };
        let producer = self.history.producer(&command.text, piped, file, &self.paths, &mut self.budget)?;
        let flag_groups = self.flag_groups(&command_line, span);
        self.budget.spend(flags::size(&flag_groups))?;
        let flags = flags::all_flags(&flag_groups);
        let check_file = match command_line.check_file {
            Some(file) => self.check_file(file),
            None if command_line.program.starts_with('%') => CheckFile::Test,
            None => {
                self.problems.push(Diagnostic::new(Code::RunLine, span, "FileCheck is given no check file; add `%s`"));
                CheckFile::Test
            }
        };
        let names = [&producer].into_iter().chain(&flags).flat_map(|text| paths::names_in(text));
        let unknown = without_repeats(names.filter(|name| self.unknown.contains(*name)).map(String::from).collect());
        Ok(Call {
            span,
            run: self.run_lines,
            revision: None,
            flags,
            flag_groups,
            producer,
            negated: command_line.negated,
            check_file,
            unknown,
            unknown_definitions: command.unknown_definitions(own[0].span, &self.variables),
            condition: None,
        })
    }

    fn flag_groups(&self, command_line: &CommandLine, span: Span) -> Vec<FlagGroup> {
        let mut environment = self.environment.clone();
        environment.apply(&command_line.wrappers, &FlagOrigin::Environment(span));
        let own = FlagGroup::new(FlagOrigin::RunLine, command_line.own_flags.clone());
        environment.groups.into_iter().chain(self.suite.flags_after(&command_line.program)).chain(own).collect()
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
