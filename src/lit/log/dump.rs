//! FileCheck's input dump: numbered rows of the input, and annotations under them.
//!
//! An annotation is a label such as `next:18'0`, a marker under the bytes that it is about, and a
//! note. One that covers several rows is repeated under each, with tildes alone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Fact, LoggedError, Range, Report};

const KINDS: [&str; 8] = ["check", "next", "same", "not", "dag", "label", "empty", "count"];

#[derive(Default)]
pub struct Dump<'a> {
    rows: Vec<(u32, &'a str)>,
    annotations: Vec<Annotation<'a>>,
    by_label: FxHashMap<&'a str, usize>,
    /// The number of the row just above, and the column of the log in which its text starts.
    row_above: Option<(u32, usize)>,
}

struct Annotation<'a> {
    /// Of the test; `None` for an `--implicit-check-not`.
    line: Option<u32>,
    is_negative: bool,
    /// `^` matched, `!` matched wrongly, `X` searched in vain, `?` nearly matched; a blank for a note alone.
    marker: u8,
    range: Range,
    note: &'a str,
}

impl<'a> Dump<'a> {
    /// Takes a line of the log, and says whether it has a form that a dump's lines have.
    pub fn read(&mut self, line: &'a str) -> bool {
        let is_taken = self.read_row(line).or_else(|| self.read_annotation(line)).is_some();
        self.row_above = self.row_above.filter(|_| is_taken);
        is_taken
    }

    fn read_row(&mut self, line: &'a str) -> Option<()> {
        let (digits, rest) = line.split_once(':')?;
        let number = digits.trim_ascii_start().parse().ok().filter(|number| *number > 0)?;
        let text = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
        // A blank stands for the line end.
        self.rows.push((number, text.strip_suffix(' ').unwrap_or(text)));
        self.row_above = Some((number, digits.len() + ": ".len()));
        Some(())
    }

    fn read_annotation(&mut self, line: &'a str) -> Option<()> {
        let label = line.split(' ').next()?;
        let (kind, target) = label.split('\'').next()?.split_once(':').unwrap_or((label, ""));
        if !KINDS.contains(&kind) {
            return (kind == "eof").then_some(());
        }
        let test_line = if target.starts_with("imp") { None } else { Some(target.parse().ok()?) };
        let (row, origin) = self.row_above?;
        let marked = line.get(origin..)?.trim_ascii_start();
        let first = marked.bytes().next().filter(|first| b"^!X?~".contains(first));
        let note = marked[usize::from(first.is_some())..].trim_start_matches('~');
        let column = line.len() - marked.len() - origin;
        let range = Range::within_line(row, column as u32, (marked.len() - note.len()) as u32);
        if first == Some(b'~') {
            // The row on which it starts may have been left out.
            self.by_label.get(label).into_iter().for_each(|&index| self.annotations[index].range.end = range.end);
        } else {
            self.by_label.insert(label, self.annotations.len());
            let (marker, note) = (first.unwrap_or(b' '), note.trim_ascii());
            self.annotations.push(Annotation { line: test_line, is_negative: kind == "not", marker, range, note });
        }
        Some(())
    }

    pub fn has_errors(&self) -> bool {
        self.annotations.iter().any(|annotation| annotation.note.starts_with("error: "))
    }

    /// What the dump says of a range replaces what the messages said, since they show one line of it.
    pub fn record(self, report: &mut Report) {
        report.input_lines.extend(self.rows.iter().map(|&(number, text)| (number, text.into())));
        let mut unreported = self.unreported_errors(report);
        unreported.append(&mut report.errors);
        report.errors = unreported;
        for annotation in &self.annotations {
            let Some(line) = annotation.line else { continue };
            let holds =
                annotation.note.is_empty() && annotation.marker == if annotation.is_negative { b'X' } else { b'^' };
            let fact = Fact::of_variable(annotation.note, annotation.range).or(match annotation.marker {
                b'X' if holds || annotation.note.starts_with("error") => Some(Fact::Searched(annotation.range)),
                b'^' | b'!' if holds || annotation.note.starts_with("error") => Some(Fact::Found(annotation.range)),
                _ => None,
            });
            report.facts.extend(fact.into_iter().chain(holds.then_some(Fact::Holds)).map(|fact| (line, fact)));
        }
    }

    /// The errors whose messages were cut from the start of the log.
    fn unreported_errors(&self, report: &Report) -> Vec<LoggedError> {
        let reported: FxHashSet<u32> = report.errors.iter().filter_map(|error| error.line).collect();
        let is_error = |annotation: &&Annotation| annotation.note.starts_with("error: ");
        let implicit = self.annotations.iter().filter(is_error).filter(|annotation| annotation.line.is_none()).count();
        let mut implicit_lost =
            implicit.saturating_sub(report.errors.iter().filter(|error| error.line.is_none()).count());
        let mut errors: Vec<LoggedError> = Vec::new();
        for annotation in &self.annotations {
            let note = (annotation.range, annotation.note.to_owned());
            if let Some(message) = annotation.note.strip_prefix("error: ") {
                let is_lost = annotation.line.map_or(implicit_lost > 0, |line| !reported.contains(&line));
                implicit_lost -= usize::from(is_lost && annotation.line.is_none());
                let notes =
                    Vec::from_iter((annotation.marker == b'!').then(|| (annotation.range, "found here".into())));
                errors.extend(is_lost.then(|| LoggedError { line: annotation.line, message: message.into(), notes }));
            } else if let Some(error) =
                errors.last_mut().filter(|last| annotation.marker == b'?' && last.line == annotation.line)
            {
                error.notes.push(note);
            }
        }
        errors
    }
}
