//! `escaped-letter`: `\d` and its kin, which POSIX regexes read as plain letters.

use super::test::Test;
use super::{Findings, Rule};
use crate::filecheck::PieceKind;
use crate::text::{Diagnostic, Edit, Fix, Span};

/// Each letter, what other regex languages mean by it, and how that is written inside brackets here.
const ESCAPES: [(u8, &str, Option<&str>); 9] = [
    (b'd', "a digit", Some("0-9")),
    (b'D', "any but a digit", Some("^0-9")),
    (b'w', "a word's character", Some("[:alnum:]_")),
    (b'W', "any but a word's character", Some("^[:alnum:]_")),
    (b's', "white space", Some("[:space:]")),
    (b'S', "any but white space", Some("^[:space:]")),
    (b't', "a tab", Some("[:blank:]")),
    (b'n', "a line end", None),
    (b'b', "a word's edge", None),
];
/// `[ \t]` and `[\r\n]` do no harm, and `[\b]` may be meant as it is.
const MISTAKEN_IN_BRACKETS: &[u8] = b"dws";

pub fn check(test: &Test, findings: &mut Findings) {
    // `filecheck`, in lower case, is a Python program whose regexes do have these escapes.
    if test.commands().next().is_some() && !test.commands().any(|command| command.contains("FileCheck")) {
        return;
    }
    for piece in test.directives.iter().flat_map(|directive| directive.pieces) {
        if let PieceKind::Regex { regex } | PieceKind::Define { regex, .. } = piece.kind {
            findings.extend(check_regex(test.source.slice(regex).as_bytes(), regex.range().start));
        }
    }
}

/// One finding, whose fix mends every escape in the regex.
fn check_regex(regex: &[u8], offset: usize) -> Option<Diagnostic> {
    let mut finding: Option<Diagnostic> = None;
    let (mut at, mut is_in_brackets) = (0, false);
    while at < regex.len() {
        at += match regex[at..] {
            [b'\\', letter, ..] if !is_in_brackets || letter != b']' => {
                let known = ESCAPES.iter().find(|escape| escape.0 == letter);
                if let Some(escape) = known.filter(|_| !is_in_brackets || MISTAKEN_IN_BRACKETS.contains(&letter)) {
                    add(&mut finding, escape, Span::new(offset + at, offset + at + 2), is_in_brackets);
                }
                2
            }
            [b'[', b':', ref class @ ..] if is_in_brackets => {
                4 + class.iter().take_while(|it| it.is_ascii_lowercase()).count()
            }
            // A `]` that comes first is a member.
            [b'[', ref members @ ..] if !is_in_brackets => {
                is_in_brackets = true;
                1 + [&b"]"[..], b"^]"].iter().find(|start| members.starts_with(start)).map_or(0, |start| start.len())
            }
            _ => {
                is_in_brackets &= regex[at] != b']';
                1
            }
        };
    }
    finding
}

fn add(finding: &mut Option<Diagnostic>, escape: &(u8, &str, Option<&str>), span: Span, is_in_brackets: bool) {
    let (letter, meaning, members) = (char::from(escape.0), escape.1, escape.2);
    let finding = finding.get_or_insert_with(|| {
        let backslash = if is_in_brackets { "a backslash or " } else { "" };
        let message = format!("`\\{letter}` matches {backslash}the letter {letter} in FileCheck, not {meaning}");
        Diagnostic::new(Rule::EscapedLetter, span, message)
    });
    if let Some(members) = members {
        let text = if is_in_brackets { members.into() } else { format!("[{members}]") };
        let fix =
            finding.fix.get_or_insert_with(|| Box::new(Fix { title: format!("Write `{text}`"), edits: Vec::new() }));
        fix.edits.push(Edit::new(span, text));
    }
}
