//! What one run of FileCheck printed, whether in its messages or in its dump.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    /// From 1.
    pub line: u32,
    /// In bytes, from 0. One past the line's length is past its line end.
    pub column: u32,
}

/// A range of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub start: Point,
    pub end: Point,
}

impl Range {
    pub fn within_line(line: u32, column: u32, length: u32) -> Range {
        Range { start: Point { line, column }, end: Point { line, column: column.saturating_add(length) } }
    }

    pub fn to_line_end(self) -> Range {
        Range { end: Point { column: u32::MAX, ..self.start }, ..self }
    }
}

/// One thing that the log says of the directive on a line of the test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// It was found here, rightly or wrongly.
    Found(Range),
    Searched(Range),
    /// It matched, or is a `-NOT` that holds.
    Holds,
    Uses {
        name: String,
        value: Vec<u8>,
    },
    Captures {
        name: String,
        range: Range,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoggedError {
    /// Of the test. `None` for an `--implicit-check-not`, for another command's error, and where the whole run was refused.
    pub line: Option<u32>,
    pub message: String,
    pub notes: Vec<(Range, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Report {
    pub test_path: String,
    /// Those that the messages name.
    pub prefixes: Vec<String>,
    pub errors: Vec<LoggedError>,
    /// Whether FileCheck gave up before matching.
    pub is_refusal: bool,
    /// Each with its directive's line.
    pub facts: Vec<(u32, Fact)>,
    /// Numbered lines. Where a number comes again, the later line is the better one.
    pub test_lines: Vec<(u32, String)>,
    pub input_lines: Vec<(u32, String)>,
    /// Whether `test_lines` give only the patterns as the test has them.
    pub quotes_patterns_only: bool,
    /// The input lines that may be cut short, or stand at another number.
    pub unsure_lines: Vec<u32>,
    /// Whether the last of `input_lines` is the input's last.
    pub shows_input_end: bool,
}

impl LoggedError {
    pub fn unplaced(message: String) -> LoggedError {
        LoggedError { line: None, message, notes: Vec::new() }
    }
}

impl Report {
    pub fn refusal(message: &str) -> Report {
        Report { errors: vec![LoggedError::unplaced(message.into())], is_refusal: true, ..Report::default() }
    }
}
