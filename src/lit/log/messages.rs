//! FileCheck's compiler-style messages: an error or a remark, and the notes after it.
//!
//! Each has a heading, the line that it is about, and a caret line unless that line is not ASCII.
//! Other tools write the same form, so an error counts only if its wording is FileCheck's.

use super::margins::holds_directive;
use super::report::{Fact, LoggedError, Point, Range, Report};

/// What follows the directive's name where it does not hold.
const MISMATCHES: [&str; 5] = [
    "expected string not found in input",
    "excluded string found in input",
    "is not on the line after the previous match",
    "is not on the same line as the previous match",
    "is on the same line as previous match",
];
/// How the errors start that matching finds in a pattern.
const UNMATCHABLE: [&str; 3] = ["undefined variable: ", "unable to substitute ", "unable to represent numeric value"];
/// Parts of the errors with which FileCheck refuses a test.
const REFUSALS: [&str; 10] = [
    "empty check string",
    "' without previous '",
    "with variable definition or use",
    "invalid regex: ",
    "start of regex string with no end",
    "misspelled directive '",
    "unsupported -NOT combo",
    "invalid count in -COUNT",
    "Invalid substitution block",
    "invalid name in string variable",
];
/// The file to which FileCheck charges an `--implicit-check-not`.
const COMMAND_LINE: &str = "command line";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Remark,
    Note,
}

pub struct Message<'a> {
    pub path: &'a str,
    pub severity: Severity,
    text: &'a str,
    range: Range,
    quoted: Option<&'a str>,
    /// How many lines of the log it takes.
    pub length: usize,
}

impl<'a> Message<'a> {
    /// The message that starts `lines`.
    pub fn parse(lines: &[&'a str]) -> Option<Message<'a>> {
        let severities =
            [(": error: ", Severity::Error), (": note: ", Severity::Note), (": remark: ", Severity::Remark)];
        let split = |(word, severity)| lines[0].split_once::<&str>(word).map(|parts| (parts, severity));
        let ((place, text), severity) =
            severities.into_iter().filter_map(split).min_by_key(|((place, _), _)| place.len())?;
        let mut parts = place.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse::<u32>().ok()?.checked_sub(1)?, parts.next()?.parse().ok()?);
        let path =
            parts.next().filter(|path| line > 0 && !path.contains(": ") && !holds_directive(path))?.trim_ascii_start();
        let carets = lines.get(2).map(|line| line.trim_ascii()).filter(|line| line.trim_end_matches('~') == "^");
        // Without a caret line after it, an ASCII line was cut short or is not this message's.
        let quoted = lines.get(1).copied().filter(|quoted| carets.is_some() || (!quoted.is_ascii() && lines.len() > 2));
        let range = Range::within_line(line, column, carets.map_or(1, str::len) as u32);
        let length = 1 + usize::from(quoted.is_some()) + usize::from(carets.is_some());
        Some(Message { path, severity, text: text.trim_ascii_end(), range, quoted, length })
    }

    /// Whether this is FileCheck's error or remark, which the notes after it belong to.
    pub fn is_about_directive(&self) -> bool {
        match self.severity {
            Severity::Error => {
                self.is_mismatch() || self.is_refusal() || UNMATCHABLE.iter().any(|start| self.text.starts_with(start))
            }
            Severity::Remark => self.text.contains(" found in input") && !self.text.starts_with("implicit EOF"),
            Severity::Note => false,
        }
    }

    pub fn is_about_flag(&self) -> bool {
        self.path == COMMAND_LINE
    }

    fn is_mismatch(&self) -> bool {
        let unnamed = self.text.split_once(": ").map_or(self.text, |(_, rest)| rest);
        MISMATCHES.iter().any(|mismatch| unnamed.starts_with(mismatch))
    }

    fn is_refusal(&self) -> bool {
        REFUSALS.iter().any(|part| self.text.contains(part))
    }

    /// The directive's prefix: what the message names, or else the word before the pattern's colon.
    fn prefix(&self) -> Option<&'a str> {
        let named = self.text.split_once(": ").filter(|_| self.is_mismatch() || self.severity == Severity::Remark);
        let head = match named {
            Some((head, _)) => head,
            None => self.quoted?.split([':', '{']).next()?.rsplit([' ', '\t', ';', '/', '#']).next()?,
        };
        Some(crate::filecheck::without_suffix(head)).filter(|prefix| !prefix.is_empty())
    }
}

/// Adds an error or a remark, with its notes.
pub fn record(message: &Message, notes: &[Message], report: &mut Report) {
    let line = (!message.is_about_flag()).then_some(message.range.start.line);
    let mut text = message.text.to_owned();
    match (line, message.quoted) {
        (Some(line), quoted) => {
            report.test_path = message.path.into();
            report.test_lines.extend(quoted.map(|quoted| (line, quoted.into())));
            report.prefixes.extend(message.prefix().map(String::from));
        }
        (None, Some(flag)) => text.extend([" (`", flag, "`)"]),
        (None, None) => {}
    }
    let mut facts = Vec::from_iter((message.severity == Severity::Remark).then_some(Fact::Holds));
    let mut kept = Vec::new();
    for note in notes.iter().filter(|note| !note.is_about_flag()) {
        report.input_lines.extend(note.quoted.map(|quoted| (note.range.start.line, quoted.into())));
        let to_line_end = Range { end: Point { column: u32::MAX, ..note.range.start }, ..note.range };
        match (note.text, Fact::of_variable(note.text, note.range)) {
            (_, Some(fact)) => facts.push(fact),
            ("scanning from here", _) => facts.push(Fact::Searched(to_line_end)),
            (text, _) if text.starts_with("match discarded") => facts.clear(),
            (text, _) if text == "found here" || text.ends_with("match was here") => {
                facts.push(Fact::Found(note.range));
                kept.push((note.range, text.into()));
            }
            (text, _) => kept.push((to_line_end, text.into())),
        }
    }
    report.facts.extend(facts.into_iter().filter_map(|fact| Some((line?, fact))));
    if message.severity == Severity::Error {
        report.is_refusal |= message.is_refusal();
        report.errors.push(LoggedError { line, message: text, notes: kept });
    }
}
