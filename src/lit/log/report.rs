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

impl Fact {
    /// Reads `with "X" equal to "1"` and `captured var "X"`.
    pub fn of_variable(note: &str, range: Range) -> Option<Fact> {
        let escaped = note.split_once("\" (escaped value").map(|(before, _)| before);
        let note = escaped.or(note.strip_suffix('"'))?;
        if let Some(name) = note.strip_prefix("captured var \"") {
            return Some(Fact::Captures { name: name.into(), range });
        }
        let (name, value) = note.strip_prefix("with \"")?.split_once("\" equal to \"")?;
        let value = if escaped.is_some() { unescaped(value.as_bytes()) } else { value.into() };
        Some(Fact::Uses { name: name.into(), value })
    }
}

/// LLVM writes `\n`, `\t`, `\"`, `\\`, and three octal digits for any other byte that does not print.
fn unescaped(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match *text {
            [] => return bytes,
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high & 3) << 6 | (middle & 7) << 3 | low & 7, 4)
            }
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped @ (b'\\' | b'"'), ..] => (escaped, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
}
