//! Where a test checks less than it did.

use super::calls::Reading;
use super::changes::Paired;
use super::unit::{Statement, Term};
use super::{ChangeKind, Weakening};
use crate::filecheck::quoted;
use crate::test_file::TestFile;
use crate::text::{Source, Span};

fn at(source: &Source, side: usize, span: Span, function: Option<&str>, message: String) -> Weakening {
    Weakening { function: function.map(String::from), side, line: source.line_at(span.start), message }
}

fn has_suffix(statement: &Statement, suffixes: &[&str]) -> bool {
    statement.words.iter().rev().take(2).any(|word| suffixes.contains(&word.text()))
}

/// In a function that both versions check.
pub fn of_directives(paired: &Paired, function: Option<&str>) -> Vec<Weakening> {
    let mut found = Vec::new();
    for (before, old) in paired.units[0].statements.iter().enumerate() {
        let after = paired.pairs.statements.other(0, before);
        let new = after.map(|after| &paired.units[1].statements[after]);
        if has_suffix(old, &["-NOT"]) && new.is_none_or(|new| !has_suffix(new, &["-NOT"])) {
            found.push(at(paired.sources[0], 0, old.span, function, "A `-NOT` is gone".into()));
        }
        let (Some(after), Some(new), Some(ChangeKind::Changed)) = (after, new, paired.kind(0, before)) else {
            continue;
        };
        let mut add = |message: &str| found.push(at(paired.sources[1], 1, new.span, function, message.into()));
        if has_suffix(old, &["-NEXT", "-SAME", "-EMPTY"]) && !has_suffix(new, &["-NEXT", "-SAME", "-EMPTY", "-LABEL"]) {
            add("A `-NEXT` was dropped, so other lines may now come before this one");
        } else if has_suffix(new, &["-DAG"]) && !has_suffix(old, &["-DAG"]) {
            add("A directive became a `-DAG`, so its place is no longer checked");
        }
        for [gone, come] in paired.differing_runs([before, after]) {
            let (gone, come) = (&old.words[gone], &new.words[come]);
            let holes = |words: &[super::unit::Word]| words.iter().any(|word| matches!(word.term, Term::Hole(_)));
            let spelling =
                |own: usize, word: &super::unit::Word| word.name().map(|name| paired.units[own].names[name].spelling);
            let is_captured_again = matches!((gone, come), ([old], [new]) if spelling(0, old).is_some() && spelling(0, old) == spelling(1, new)
                && paired.sources[1].slice(new.span).contains(':') && !paired.sources[0].slice(old.span).contains(':'));
            if is_captured_again {
                add("A variable is captured again where it was used, so it matches anything");
            } else if matches!(come, [it] if matches!(it.term, Term::Hole(".*" | ".+" | "{{.*}}" | "{{.+}}")))
                && (holes(gone) || gone.is_empty() && !paired.sources[1].slice(come[0].span).starts_with('{'))
            {
                add("A pattern was widened to match anything");
            } else if holes(come) && !holes(gone) && !come.iter().any(|word| word.name().is_some()) && !gone.is_empty()
            {
                let had_capture = gone.iter().any(|word| word.name().is_some());
                add(if had_capture { "A capture became a wildcard" } else { "Text became a wildcard" });
            }
        }
    }
    found
}

/// Of the comments that `-verify` and `-verify-diagnostics` read.
pub fn of_diagnostics(paired: &Paired) -> Vec<Weakening> {
    let gone =
        paired.units[0].statements.iter().enumerate().filter(|&(at, _)| paired.pairs.statements.other(0, at).is_none());
    gone.map(|(_, old)| at(paired.sources[0], 0, old.span, None, "An expected diagnostic is gone".into())).collect()
}

pub fn of_lost_checks(source: &Source, first: Span, function: &str, prefixes: &[String]) -> Weakening {
    let message = format!("The function has lost its checks under {}", quoted(prefixes.join(",").as_bytes()));
    at(source, 0, first, Some(function), message)
}

/// `new` is the counterpart of `old`, if it has one.
pub fn of_call(files: [&TestFile; 2], old: &Reading, new: Option<&Reading>) -> Vec<Weakening> {
    let Some(call) = old.call else { return Vec::new() };
    let Some(new) = new.and_then(|new| new.call) else {
        return vec![at(&files[0].source, 0, call.span, None, "A RUN line's FileCheck call is gone".into())];
    };
    let is_strict = |flag: &&String| {
        ["implicit-check-not", "match-full-lines", "strict-whitespace"]
            .iter()
            .any(|it| flag.trim_start_matches('-').starts_with(it))
    };
    let lost = call
        .flags
        .iter()
        .filter(is_strict)
        .filter(|flag| !new.flags.iter().any(|it| it.trim_start_matches('-') == flag.trim_start_matches('-')));
    lost.map(|flag| at(&files[1].source, 1, new.span, None, format!("{} was dropped", quoted(flag.as_bytes()))))
        .collect()
}

pub fn of_conditions([old, new]: [&TestFile; 2]) -> Vec<Weakening> {
    let kinds = |file: &TestFile| {
        let conditions = &file.script().conditions;
        [
            (conditions.xfail.clone(), "is now expected to fail on"),
            (conditions.unsupported.clone(), "no longer runs on"),
            (conditions.requires.clone(), "now runs only with"),
        ]
    };
    let mut found = Vec::new();
    for ((before, _), (after, fate)) in kinds(old).into_iter().zip(kinds(new)) {
        let added = after.iter().filter(|it| before.iter().all(|known| known.expression != it.expression));
        found.extend(added.map(|it| {
            at(&new.source, 1, it.span, None, format!("The test {fate} {}", quoted(it.expression.as_bytes())))
        }));
    }
    found
}
