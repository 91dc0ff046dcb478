//! FileCheck's compiler-style messages: an error or a remark, and the notes after it.
//!
//! Each has a heading, the line that it is about, and a caret line unless that line is not ASCII.
//! Other tools write the same form, so an error counts only if its wording is FileCheck's.

use super::margins::{is_directive, is_text_of_test};
use super::report::{Fact, LoggedError, Range, Report};
use super::{values, wording};

/// The file to which FileCheck charges an `--implicit-check-not`.
const COMMAND_LINE: &str = "command line";
/// The same for a `-D`.
const DEFINITIONS: &str = "Global defines";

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
        let path = parts.next().filter(|_| line > 0).and_then(path)?;
        let carets = lines.get(2).map(|line| line.trim_ascii()).filter(|line| line.trim_end_matches('~') == "^");
        // Without a caret line after it, an ASCII line was cut short or is not this message's.
        let quoted = lines.get(1).copied().filter(|quoted| carets.is_some() || (!quoted.is_ascii() && lines.len() > 2));
        let range = Range::within_line(line, column, carets.map_or(1, str::len) as u32);
        let length = 1 + usize::from(quoted.is_some()) + usize::from(carets.is_some());
        Some(Message { path, severity, text: text.trim_ascii_end(), range, quoted, length })
    }

    /// Whether this is FileCheck's error or remark, which the notes after it belong to. While only
    /// FileCheck is running, any error in its `check_file` is.
    pub fn is_about_directive(&self, check_file: Option<&str>) -> bool {
        match self.severity {
            Severity::Error => {
                let has_substitution = self.quoted.is_none_or(|quoted| quoted.contains("[["));
                wording::is_mismatch(self.text)
                    || (wording::is_pattern_error(self.text) && has_substitution)
                    || wording::is_refusal(self.text, self.is_in_substitution())
                    || check_file == Some(self.path)
                    || self.path == DEFINITIONS
            }
            Severity::Remark => self.text.contains(" found in input") && !self.text.starts_with("implicit EOF"),
            Severity::Note => false,
        }
    }

    /// Whether the caret is after a directive's colon and a `[[`.
    fn is_in_substitution(&self) -> bool {
        let opening = self.quoted.and_then(|quoted| quoted.split_once("[[")).map(|(before, _)| before);
        opening.is_some_and(|before| before.len() <= self.range.start.column as usize && is_directive(before))
    }

    pub fn is_about_flag(&self) -> bool {
        matches!(self.path, COMMAND_LINE | DEFINITIONS)
    }

    /// The directive's prefix: what the message names, or else the word before the pattern's colon.
    fn prefix(&self) -> Option<&'a str> {
        let is_named = wording::is_mismatch(self.text) || self.severity == Severity::Remark;
        let head = match self.text.split_once(": ").filter(|_| is_named) {
            Some((head, _)) => head,
            None => self.quoted?.split([':', '{']).next()?.rsplit([' ', '\t', ';', '/', '#']).next()?,
        };
        Some(crate::filecheck::without_suffix(head)).filter(|prefix| !prefix.is_empty())
    }
}

/// The path that starts a heading, unless the heading is only quoted by a test or in a string.
pub fn path(start: &str) -> Option<&str> {
    // What a progress bar wrote before a carriage return is gone from the screen.
    let path = start.rsplit('\r').next()?.trim_ascii_start();
    (!path.contains(": ") && !path.contains('"') && !is_text_of_test(path)).then_some(path)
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
        let to_line_end = note.range.to_line_end();
        match (note.text, values::fact(note.text, note.range)) {
            (_, Some(fact)) => facts.push(fact),
            ("scanning from here", _) => facts.push(Fact::Searched(to_line_end)),
            (text @ "previous match ended here", _) => {
                facts.push(Fact::Searched(to_line_end));
                kept.push((to_line_end, text.into()));
            }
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
        report.is_refusal |= !wording::is_mismatch(message.text) && !wording::is_pattern_error(message.text);
        report.errors.push(LoggedError { line, message: text, notes: kept });
    }
}
