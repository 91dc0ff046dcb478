//! `escaped-letter`: `\d` and its kin, which POSIX regexes read as plain letters.

use super::test::Test;
use super::{Findings, MAX_EDITS, Rule};
use crate::diagnose::escapes::foreign_escapes;
use crate::filecheck::PieceKind;
use crate::text::{Diagnostic, Edit, Span};

pub fn check(test: &Test, findings: &mut Findings) {
    // `filecheck`, in lower case, is a Python program whose regexes do have these escapes.
    if test.commands().next().is_some() && !test.commands().any(|command| command.contains("FileCheck")) {
        return;
    }
    let pieces = test.directives.iter().flat_map(|directive| directive.pieces);
    findings.extend(pieces.filter_map(|piece| match piece.kind {
        PieceKind::Regex { regex } | PieceKind::Define { regex, .. } => check_regex(test, regex),
        _ => None,
    }));
}

/// One finding, whose fix mends every escape in the regex.
fn check_regex(test: &Test, span: Span) -> Option<Diagnostic> {
    let (regex, offset) = (test.source.slice(span).as_bytes(), span.range().start);
    let first = regex.contains(&b'\\').then(|| foreign_escapes(regex).next())??;
    let finding = Diagnostic::new(Rule::EscapedLetter, first.span(offset), first.message());
    let edits: Vec<Edit> = foreign_escapes(regex).filter_map(|it| it.edit(offset)).take(MAX_EDITS + 1).collect();
    Some(match edits.first().filter(|_| edits.len() <= MAX_EDITS) {
        Some(edit) => finding.with_fix(format!("Write `{}`", edit.text), edits),
        None => finding,
    })
}
