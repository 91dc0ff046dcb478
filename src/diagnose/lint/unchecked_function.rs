//! `unchecked-function`: in a generated test, a function that some RUN line has no directive for.
//!
//! Where RUN lines share their prefixes and disagree on a function, the script writes nothing for it.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::test::{MAX_PREFIX_SETS, Test, generator};
use super::{Findings, Rule, captures};
use crate::filecheck::Kind;
use crate::ir::{Function, Language, Origin};
use crate::lit::Call;
use crate::text::{Diagnostic, Span};

/// The scripts that write directives for every function of the test.
const SCRIPTS: [&str; 3] = ["update_llc_test_checks", "update_mir_test_checks", "update_test_checks"];
/// With these, the test's author chose the functions.
const SELECTING_FLAGS: [&str; 3] = ["--disable", "--function ", "--function="];
/// A pass may delete such a function, and a code generator need not print it.
const DISCARDABLE: [&str; 5] = ["available_externally", "internal", "linkonce", "linkonce_odr", "private"];

pub fn check(test: &Test, findings: &mut Findings) {
    let Some(note) = generator(test.source.text()) else { return };
    let is_generated = SCRIPTS.iter().any(|script| note.contains(script));
    let mut settings = test.source.text().split("UTC_ARGS:").skip(1).filter_map(|rest| rest.lines().next());
    if !is_generated || settings.any(|line| SELECTING_FLAGS.iter().any(|flag| line.contains(flag))) {
        return;
    }
    let is_written =
        |it: &&Function| it.origin == Origin::Code && matches!(it.language, Language::Llvm | Language::Mir);
    let functions: Vec<&Function> = test.file.code().functions.iter().filter(is_written).collect();
    let checked = checking_prefixes(test, &functions);
    // A RUN line that checks remarks, a log or less than half of the functions was written by hand.
    let prints_code = |call: &&Call| {
        !call.producer.is_empty() && !call.producer.lines().any(|it| it.starts_with("cat ") || it.contains("2>&1"))
    };
    let calls = test.own_calls().filter(prints_code).take(MAX_PREFIX_SETS);
    let mut calls: Vec<_> = calls.map(|call| (call.span, call.prefixes())).collect();
    let checks = |prefixes: &[String], own: &FxHashSet<&str>| prefixes.iter().any(|prefix| own.contains(&**prefix));
    calls.retain(|(_, prefixes)| 2 * checked.values().filter(|own| checks(prefixes, own)).count() >= checked.len());
    let has_mir = functions.iter().any(|function| function.language == Language::Mir);
    // The script then follows the output and not the test, so a function that it passes over is gone from there.
    let follows_output = note.contains("--include-generated-funcs");
    let helpers = LazyCell::new(|| named_twice(test.source.text()));
    findings.extend(functions.iter().filter(|it| !has_mir || it.language == Language::Mir).filter_map(|function| {
        let own = &checked[function.name.as_str()];
        let mut lacking = calls.iter().filter(|(_, prefixes)| !checks(prefixes, own));
        let first = test.source.line_at(lacking.next()?.0.start).number;
        let is_checked_by_hand = !own.is_empty() && !calls.iter().any(|(_, prefixes)| checks(prefixes, own));
        if is_checked_by_hand || own.is_empty() && (follows_output || helpers.contains(function.name.as_str())) {
            return None;
        }
        let which = match lacking.count() {
            0 => format!("the RUN line on line {first}"),
            others => format!("{} RUN lines, the first on line {first}", others + 1),
        };
        let message = format!("no directive checks `{}` for {which}", function.name);
        Some(Diagnostic::new(Rule::UncheckedFunction, kept_header(test, function)?, message))
    }));
}

/// For each function's name, the prefixes that have a directive inside it, or a label that names it.
fn checking_prefixes<'a>(test: &Test<'a>, functions: &[&'a Function]) -> FxHashMap<&'a str, FxHashSet<&'a str>> {
    let mut checked: FxHashMap<_, FxHashSet<_>> = functions.iter().map(|it| (&*it.name, Default::default())).collect();
    for directive in &test.directives {
        let (outline, prefix) = (directive.outline, test.prefix_of(directive));
        let before = &functions[..functions.partition_point(|it| it.span.start <= outline.head.start)];
        let enclosing = before.last().filter(|it| it.span.covers(outline.head)).map(|it| it.name.as_str());
        let label = if outline.kind == Kind::Label { test.source.slice(outline.pattern) } else { "" };
        for name in captures::names(label).chain(enclosing) {
            checked.get_mut(name).map(|prefixes| prefixes.insert(prefix));
        }
    }
    checked
}

/// A function that others call, and that no RUN line checks, is there only to serve them.
fn named_twice(text: &str) -> FxHashSet<&str> {
    let mut seen = FxHashSet::default();
    text.split('@').skip(1).filter_map(|rest| captures::names(rest).next()).filter(|name| !seen.insert(*name)).collect()
}

/// The first line of a function that is sure to be in the output, under a name that the scripts can read.
fn kept_header(test: &Test, function: &Function) -> Option<Span> {
    let line = test.source.slice(test.source.line_at(function.span.start).span).trim_ascii();
    let is_discardable = line.split_ascii_whitespace().nth(1).is_some_and(|linkage| DISCARDABLE.contains(&linkage));
    let is_plain = captures::names(&function.name).next() == Some(&function.name);
    (is_plain && !is_discardable).then(|| Span::of(line, test.source.text()))
}
