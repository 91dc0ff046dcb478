//! rustc's tests, which have `//@` directives in place of RUN lines. Each revision makes one call.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::budget::{Budget, Exhausted};
use super::calls::{Call, CheckFile};
use super::conditions::{Condition, Conditions};
use super::flags::{FlagGroup, FlagOrigin, all_flags};
use super::words::join_words;
use crate::filecheck::without_suffix;
use crate::text::{Source, Span};

/// A test has one of these. Other languages have comments that start with `//@` too.
const RUSTC_NAMES: [&str; 5] = ["assembly-output", "compile-flags", "filecheck-flags", "revisions", "test-mir-pass"];

/// `//@[revision] name: value`, where the revision and the value may be left out.
pub struct Directive<'a> {
    pub span: Span,
    revision: Option<&'a str>,
    name: &'a str,
    value: &'a str,
}

/// The directives of a rustc test that FileCheck judges, and none for any other text.
pub fn read<'a>(source: &'a Source) -> Vec<Directive<'a>> {
    let text = source.text();
    let bodies = source.bodies().iter().map(|&body| source.slice(body));
    let lines = bodies.filter(|body| memmem::find(body.as_bytes(), b"//@").is_some()).flat_map(str::lines);
    let directives: Vec<Directive> = lines.filter_map(|line| Directive::parse(line.trim_ascii(), text)).collect();
    let has = |name: &str| directives.iter().any(|directive| directive.name == name);
    let is_judged = RUSTC_NAMES.into_iter().any(has)
        && !has("skip-filecheck")
        && (has("filecheck-flags") || has_check_directive(text, &revisions(&directives)));
    if is_judged { directives } else { Vec::new() }
}

/// Tests of rustc's diagnostics have revisions too, and no FileCheck.
fn has_check_directive(text: &str, revisions: &[Revision]) -> bool {
    let prefixes: FxHashSet<&str> = revisions.iter().filter_map(|revision| revision.name).chain(["CHECK"]).collect();
    let heads = text.lines().filter_map(|line| Some(line.split_once("//")?.1.split_once(':')?.0.trim_ascii()));
    heads.map(without_suffix).any(|prefix| prefixes.contains(prefix))
}

impl<'a> Directive<'a> {
    fn parse(line: &'a str, text: &str) -> Option<Directive<'a>> {
        let rest = line.strip_prefix("//@")?.trim_ascii_start();
        let revised = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let (revision, rest) = revised.map_or((None, rest), |(name, rest)| (Some(name), rest.trim_ascii_start()));
        let (name, value) = rest.split_once([':', ' ']).unwrap_or((rest, ""));
        Some(Directive { span: Span::of(line, text), revision, name, value })
    }
}

pub struct Revision<'a> {
    name: Option<&'a str>,
    /// The line that names it.
    pub span: Span,
    /// Its place among the others, from 1.
    number: usize,
}

/// A test that names no revision has one, without a name.
pub fn revisions<'a>(directives: &[Directive<'a>]) -> Vec<Revision<'a>> {
    let lists = directives.iter().filter(|directive| directive.name == "revisions");
    let mut named: Vec<_> =
        lists.flat_map(|list| list.value.split_ascii_whitespace().map(|name| (Some(name), list.span))).collect();
    if named.is_empty() {
        named.extend(directives.first().map(|first| (None, first.span)));
    }
    named.into_iter().zip(1..).map(|((name, span), number)| Revision { name, span, number }).collect()
}

impl Revision<'_> {
    pub fn call(&self, directives: &[Directive], test_path: &str, budget: &mut Budget) -> Result<Call, Exhausted> {
        budget.spend(directives.iter().map(|directive| directive.span.len()).sum())?;
        let prefixes = ["CHECK"].into_iter().chain(self.name).map(|prefix| format!("--check-prefix={prefix}"));
        let given = prefixes.chain(["--allow-unused-prefixes".into()]).collect();
        let own = FlagGroup::new(FlagOrigin::RunLine, self.words("filecheck-flags", directives));
        let flag_groups: Vec<FlagGroup> =
            FlagGroup::new(FlagOrigin::Compiletest, given).into_iter().chain(own).collect();
        Ok(Call {
            span: self.span,
            run: self.number,
            revision: self.name.map(String::from),
            flags: all_flags(&flag_groups),
            flag_groups,
            producer: self.producer(directives, test_path),
            negated: false,
            check_file: CheckFile::Test,
            unknown: Vec::new(),
            unknown_definitions: Vec::new(),
            condition: None,
        })
    }

    /// Of the runner's own flags, it has those that shape the output.
    fn producer(&self, directives: &[Directive], test_path: &str) -> String {
        let words = |name| self.words(name, directives);
        let pass = words("test-mir-pass").pop();
        let mode = match (&pass, words("assembly-output").is_empty()) {
            (Some(_), _) => "--emit=mir --crate-type=rlib -Copt-level=1 -Zmir-opt-level=0",
            (None, true) => "--emit=llvm-ir -Copt-level=3 -Cdebug-assertions=no",
            (None, false) => "--emit=asm -Copt-level=3 -Cdebug-assertions=no",
        };
        let mut arguments = Vec::from_iter(pass.map(|pass| format!("-Zmir-enable-passes=+{pass}")));
        arguments.extend(self.name.map(|name| format!("--cfg={}", name.to_lowercase().replace('-', "_"))));
        arguments.extend(words("edition").pop().map(|edition| format!("--edition={edition}")));
        arguments.extend(words("compile-flags"));
        arguments.push(test_path.into());
        format!("rustc {mode} {} -o -", join_words(&arguments))
    }

    /// The values of the directives with this name that apply to the revision.
    fn words(&self, name: &str, directives: &[Directive]) -> Vec<String> {
        let applies = |it: &&Directive| it.name == name && (it.revision.is_none() || it.revision == self.name);
        directives.iter().filter(applies).flat_map(|directive| split_flags(directive.value)).collect()
    }
}

/// Single quotes make a flag of their own, and no other character is special.
fn split_flags(flags: &str) -> Vec<String> {
    let mut words = Vec::new();
    for (index, part) in flags.split('\'').enumerate() {
        if index % 2 == 1 {
            words.push(part.to_owned());
        } else {
            words.extend(part.split_whitespace().map(String::from));
        }
    }
    words
}

/// The directives that say what lit's `XFAIL:`, `REQUIRES:` and `UNSUPPORTED:` do, for every revision.
pub fn add_conditions(directives: &[Directive], conditions: &mut Conditions) {
    for directive in directives.iter().filter(|directive| directive.revision.is_none()) {
        let (list, expression) = match directive.name.split_once('-') {
            Some(("should", "fail")) => (&mut conditions.xfail, "*"),
            Some(("only" | "needs", feature)) => (&mut conditions.requires, feature),
            Some(("ignore", feature)) if !feature.starts_with("tidy") => (&mut conditions.unsupported, feature),
            _ => continue,
        };
        list.push(Condition { span: directive.span, expression: expression.into() });
    }
}
