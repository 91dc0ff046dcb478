//! The errors of Python's `filecheck` 1, which has no dump. Its versions 0.0 write FileCheck's own messages.
//!
//! It quotes a pattern without its line, and counts the input's lines from 0 and not across labels. So
//! the lines that it shows are in order, but none is known to stand at its number.

use super::messages::path;
use super::report::{Fact, LoggedError, Range, Report};
use super::wording;

/// What stands around the pattern in a message, after the directive's name if it has one.
const QUOTES: [(&str, &str); 4] = [
    ("Couldn't match \"", "\"."),
    ("Can't find match ('", "')"),
    ("excluded string found in input ('", "')"),
    ("Could not find label '", "' in input"),
];
const POSITION: &str = "Current position at ";
const MATCH: &str = "Matching at: ";
const HINT: &str = "Possible intended match at:";
/// How far a hint is looked for. Before it may come the whole range that a `-DAG` searched.
const LINES_BEFORE_HINT: usize = 1000;

/// Reads the error that starts `lines`, and gives the number of lines that it takes.
pub fn read(lines: &[&str]) -> Option<(Report, usize)> {
    read_mismatch(lines).or_else(|| read_refusal(lines))
}

fn read_mismatch(lines: &[&str]) -> Option<(Report, usize)> {
    let place = lines.get(1).and_then(|next| next.strip_prefix(POSITION).or(next.strip_prefix(MATCH)));
    let (start, message) =
        lines[0].contains(": error: ").then(|| lines[0].trim_ascii_end().split_once(": error: "))??;
    let (test_path, line) = start.rsplit_once(':')?;
    let (test_path, line) = (path(test_path)?.into(), line.parse().ok().filter(|line| *line > 0)?);
    let named = message.split_once(": ").filter(|(name, _)| !name.contains(' '));
    let (name, words) = named.unwrap_or(("CHECK", message));
    let pattern = QUOTES.iter().find_map(|(before, after)| words.strip_prefix(before)?.strip_suffix(after));
    if place.is_none() && pattern.is_none() {
        return None;
    }
    let mut report = Report { test_path, quotes_patterns_only: true, ..Report::default() };
    report.test_lines.extend(pattern.map(|pattern| (line, format!("{name}: {pattern}"))));
    report.prefixes.extend(named.map(|(name, _)| crate::filecheck::without_suffix(name).into()));
    let mut error = LoggedError { line: Some(line), message: message.into(), notes: Vec::new() };
    let mut length = 1;
    if let (Some(place), Some(shown), Some(carets)) = (place, lines.get(2), lines.get(3)) {
        let mut numbers = place.trim_ascii_end().rsplit(':').map(|number| number.parse::<u32>().ok());
        let column = numbers.next().flatten().unwrap_or(0).saturating_sub(1);
        let row = numbers.next().flatten().unwrap_or(0).saturating_add(1);
        let range = Range::within_line(row, column, carets.trim_ascii().len() as u32);
        report.input_lines.push((row, (*shown).into()));
        if lines[1].starts_with(MATCH) {
            report.facts.push((line, Fact::Found(range)));
            error.notes.push((range, "found here".into()));
        } else {
            report.facts.push((line, Fact::Searched(range.to_line_end())));
        }
        length = 4;
        let mut rest = lines[length..].iter().take(LINES_BEFORE_HINT).take_while(|it| !it.contains("error: "));
        if let Some(at) = rest.position(|next| next.trim_ascii_end() == HINT)
            && let Some(hint) = lines.get(length + at + 2)
        {
            let hint_row = if hint == shown { row } else { row.saturating_add(2) };
            report.input_lines.push((hint_row, (*hint).into()));
            error.notes.push((Range::within_line(hint_row, 0, u32::MAX), "possible intended match here".into()));
            length += at + 3;
        }
    }
    report.unsure_lines = report.input_lines.iter().map(|(row, _)| *row).collect();
    report.is_refusal = message.starts_with("Malformed regex");
    report.errors.push(error);
    Some((report, length))
}

/// `path:line:column message`, then the directive and a caret.
fn read_refusal(lines: &[&str]) -> Option<(Report, usize)> {
    lines.get(2).filter(|carets| carets.trim_ascii() == "^")?;
    let (start, message) = lines[0].trim_ascii().split_once(' ')?;
    let mut parts = start.rsplitn(3, ':');
    let (_, line) = (parts.next()?.parse::<u32>().ok()?, parts.next()?.parse().ok().filter(|line| *line > 0)?);
    let test_path = path(parts.next()?)?.into();
    if !wording::is_refusal(message, false) && !message.starts_with("Invalid regex block") {
        return None;
    }
    let mut report = Report { test_path, test_lines: vec![(line, lines[1].into())], ..Report::refusal(message) };
    report.errors[0].line = Some(line);
    Some((report, 3))
}
