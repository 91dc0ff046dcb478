//! FileCheck's input dump: numbered rows of the input, and annotations under them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::annotation::{Annotation, Marker};
use super::report::{Fact, LoggedError, Range, Report};
use super::{values, wording};

pub const START_MARK: &str = "<<<<<<";
pub const END_MARK: &str = ">>>>>>";

#[derive(Default)]
pub struct Dump<'a> {
    rows: Vec<(u32, &'a str)>,
    annotations: Vec<Annotation<'a>>,
    by_label: FxHashMap<&'a str, usize>,
    /// For each directive, the annotation with the brace that is open.
    open_searches: FxHashMap<&'a str, usize>,
    /// The number of the row just above, and the column of the log in which its text starts.
    row_above: Option<(u32, usize)>,
    /// The row on the last line, if it lacks the blank that stands for its line end.
    unended_row: Option<u32>,
    cut_rows: Vec<u32>,
    shows_end: bool,
    has_errors: bool,
}

impl<'a> Dump<'a> {
    /// Takes a line of the log, and says whether it has a form that a dump's lines have.
    pub fn read(&mut self, line: &'a str) -> bool {
        let unended_row = self.unended_row.take();
        let is_taken = self.read_row(line).or_else(|| self.read_annotation(line)).is_some();
        if !is_taken {
            self.shows_end = self.row_above.take().is_some() && line.trim_ascii() == END_MARK;
            // What follows a row and is no part of a dump may be the rest of that row.
            self.cut_rows.extend(unended_row.filter(|_| !matches!(line.trim_ascii(), "." | END_MARK)));
        }
        is_taken
    }

    fn read_row(&mut self, line: &'a str) -> Option<()> {
        let (digits, rest) = line.split_once(':')?;
        let number = digits.trim_ascii_start().parse().ok().filter(|number| *number > 0)?;
        let text = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
        self.unended_row = (!text.ends_with(' ')).then_some(number);
        self.rows.push((number, text.strip_suffix(' ').unwrap_or(text)));
        self.row_above = Some((number, digits.len() + ": ".len()));
        Some(())
    }

    fn read_annotation(&mut self, line: &'a str) -> Option<()> {
        let (row, origin) = self.row_above?;
        if line.split([' ', ':', '\'']).next() == Some("eof") {
            return Some(());
        }
        let annotation = Annotation::parse(line, row, origin)?;
        let directive = annotation.label.split('\'').next()?;
        // The row on which an annotation starts may have been left out.
        let start = match annotation.marker {
            Marker::Continuation => self.by_label.get(annotation.label).copied(),
            Marker::SearchEnd => self.open_searches.remove(directive),
            marker => {
                if marker == Marker::SearchStart {
                    self.open_searches.insert(directive, self.annotations.len());
                }
                self.by_label.insert(annotation.label, self.annotations.len());
                self.has_errors |= annotation.error().is_some();
                self.annotations.push(annotation);
                return Some(());
            }
        };
        if let Some(start) = start.map(|index| &mut self.annotations[index]) {
            start.range.end = annotation.range.end;
            if annotation.marker == Marker::SearchEnd {
                start.marker = Marker::Search;
            }
        }
        Some(())
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// What the dump says of a range replaces what the messages said, since they show one line of it.
    pub fn record(self, report: &mut Report) {
        report.input_lines.extend(self.rows.iter().map(|&(number, text)| (number, text.into())));
        report.unsure_lines.extend(self.cut_rows.iter().copied().chain(self.unended_row));
        report.shows_input_end = self.shows_end;
        let mut unreported = self.unreported_errors(report);
        unreported.append(&mut report.errors);
        report.errors = unreported;
        let failed: FxHashSet<u32> = report.errors.iter().filter_map(|error| error.line).collect();
        let is_quoted = !report.test_lines.is_empty();
        for annotation in &self.annotations {
            let Annotation { line: Some(line), marker, range, note, is_negative, .. } = *annotation else { continue };
            // A later FileCheck gives the directive that failed, from its prefix on.
            if let Some(directive) = note.strip_prefix("for: ").filter(|_| !is_quoted) {
                report.test_lines.push((line, directive.into()));
                report
                    .prefixes
                    .extend(directive.split([':', '{']).next().map(crate::filecheck::without_suffix).map(String::from));
                report.quotes_patterns_only = true;
            }
            let holds = match marker {
                Marker::Search => is_negative && !failed.contains(&line),
                Marker::Match => !is_negative && note.is_empty(),
                _ => false,
            };
            let fact = values::fact(note, range).or(match marker {
                Marker::Search | Marker::SearchStart if holds || failed.contains(&line) => Some(Fact::Searched(range)),
                Marker::Match | Marker::BadMatch if holds || annotation.error().is_some() => Some(Fact::Found(range)),
                _ => None,
            });
            report.facts.extend(fact.into_iter().chain(holds.then_some(Fact::Holds)).map(|fact| (line, fact)));
        }
    }

    /// The errors whose messages were cut from the start of the log.
    fn unreported_errors(&self, report: &Report) -> Vec<LoggedError> {
        let reported: FxHashSet<u32> = report.errors.iter().filter_map(|error| error.line).collect();
        let implicit = self.annotations.iter().filter(|it| it.error().is_some() && it.line.is_none()).count();
        let mut implicit_lost =
            implicit.saturating_sub(report.errors.iter().filter(|error| error.line.is_none()).count());
        let mut errors: Vec<LoggedError> = Vec::new();
        for annotation in &self.annotations {
            let Annotation { line, marker, range, note, .. } = *annotation;
            if let Some(message) = annotation.error() {
                let is_lost = line.map_or(implicit_lost > 0, |line| !reported.contains(&line));
                implicit_lost -= usize::from(is_lost && line.is_none());
                let notes: Vec<(Range, _)> =
                    Vec::from_iter((marker == Marker::BadMatch).then(|| (range, "found here".into())));
                errors.extend(is_lost.then(|| LoggedError { line, message: message.into(), notes }));
            } else if let Some(error) = errors.last_mut().filter(|last| last.line == line) {
                if marker == Marker::NearMatch {
                    error.notes.push((range, note.into()));
                } else if wording::is_pattern_error(note) {
                    error.message = note.into();
                }
            }
        }
        errors
    }
}
