//! `variable-crosses-label`: a value of one function is used in the next, where it holds only by chance.

use rustc_hash::FxHashSet;

use super::captures::Capture;
use super::test::Test;
use super::{Findings, Rule};
use crate::ir::precedes_type;
use crate::text::{Diagnostic, Source, holds};

pub fn check(test: &Test, findings: &mut Findings) {
    let (source, mut reported) = (test.source, FxHashSet::default());
    for capture in test.captures().iter().filter(|capture| !capture.later_uses.is_empty()) {
        let name = source.slice(capture.name);
        if is_local(capture.before(source), name, source.slice(capture.regex)) && !is_type(source, capture) {
            let line = source.line_at(capture.piece.start).number;
            let message = format!(
                "`{name}` was captured on line {line}, under an earlier label; it holds here only if the name is the same"
            );
            let uses = capture.later_uses.iter().filter(|&&piece| reported.insert(piece));
            findings.extend(uses.map(|&piece| Diagnostic::new(Rule::VariableCrossesLabel, piece, &message)));
        }
    }
}

/// Whether a capture is of a value, a block or a register.
fn is_local(before: &str, name: &str, regex: &str) -> bool {
    let start = regex.trim_start_matches(['(', '\\']);
    let has_sigil = before.ends_with(['%', '^']) || start.starts_with('%') || regex.starts_with("\\^");
    let register = start.trim_start_matches('$').strip_suffix("[0-9]+").unwrap_or_default();
    let is_register = (1..=4).contains(&register.len())
        && !register.contains(['#', '!', '@', '.'])
        && !before.ends_with(['#', '!', '@']);
    let is_letter = regex.bytes().all(|byte| byte.is_ascii_alphabetic()) && !regex.is_empty();
    (has_sigil || is_register) && !is_letter && !name.starts_with('$')
}

/// A named type also starts with `%`, and lives as long as its module.
fn is_type(source: &Source, capture: &Capture) -> bool {
    let (name, regex, after) = (source.slice(capture.name), source.slice(capture.regex), capture.after(source));
    let before = capture.before(source).trim_end_matches(['%', '"']);
    let word = before.trim_ascii_end().rsplit([' ', '\t', '}']).next().unwrap_or_default();
    // MLIR has a `load` and a `store` too, and ends each operation with a type.
    let is_placed = precedes_type(word) && !holds(after, " : ")
        || ["sret(", "byval(", "elementtype(", "inalloca("].iter().any(|attribute| before.ends_with(attribute))
        || [" = type", "*", " %", " {{%", " zeroinitializer"].iter().any(|next| after.starts_with(next));
    let is_named = ["STRUCT", "CLASS", "UNION", "TYPE"].iter().any(|kind| holds(name, kind)) || name.ends_with("_TY");
    is_placed || is_named || holds(regex, "struct") || holds(regex, "class")
}
