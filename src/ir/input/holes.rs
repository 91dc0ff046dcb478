//! What a pattern's regexes and variables stand for, judged by their look alone.

use crate::text::{Span, holds};

#[derive(Clone, Copy, Debug)]
pub struct Hole {
    /// With its braces or brackets.
    pub span: Span,
    pub shape: Shape,
    /// The `%`, `@` or `^` with which the regex begins.
    pub sigil: Option<u8>,
    /// The regex takes a label's colon too, as `[[ENTRY:.*:]]` does.
    pub takes_colon: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An anchor or white space.
    Blank,
    /// A bracket that had to be escaped, or a colon, and how many times it comes.
    Marks(u8, usize),
    /// A part of a word, such as `[0-9]+`.
    Narrow,
    /// Anything, such as `.*`: the rest of a name, or whole operands.
    Broad,
    /// Words of their own, such as `( nsw)?`.
    Apart,
    /// `definition` counts the program's definitions from 1; 0 is a variable that has none.
    Variable { name: Span, definition: u32 },
}

impl Hole {
    pub fn of_regex(span: Span, regex: &str) -> Hole {
        // Nearly every capture that LLVM's scripts write.
        if regex == "%.*" {
            return Hole { span, shape: Shape::Broad, sigil: Some(b'%'), takes_colon: false };
        }
        let body = regex.trim_start_matches(['^', '(']);
        let sigil = ["%", "@", "\\^", "\\%", "[%]"].iter().find(|start| body.starts_with(**start));
        let sigil = sigil.and_then(|start| start.bytes().find(|byte| b"%@^".contains(byte)));
        Hole { span, shape: shape(regex), sigil, takes_colon: regex.ends_with(':') }
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.shape, Shape::Variable { .. })
    }
}

/// Tests that pass with and without a label's marks have `{{%?}}` or `{{:|$}}`.
fn is_optional_mark(regex: &str) -> bool {
    regex == "%?" || regex.contains(['|', '?']) && regex.bytes().all(|byte| b"^$:|?()".contains(&byte))
}

fn shape(regex: &str) -> Shape {
    let body = regex.strip_prefix('^').unwrap_or(regex).trim_end_matches('$');
    let unit = body.trim_end_matches(['*', '+', '?']);
    if ["", " ", "[ ]", "[ \\t]", "[[:space:]]", "[[:blank:]]"].contains(&unit) || is_optional_mark(regex) {
        return Shape::Blank;
    }
    let escaped = body.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(body);
    let mut marks = escaped.bytes().filter(|&byte| byte != b'\\');
    if let Some(mark) = marks.next().filter(|mark| b"[](){}:".contains(mark))
        && marks.clone().all(|other| other == mark)
    {
        return Shape::Marks(mark, 1 + marks.count());
    }
    if holds(body, ".*") || holds(body, ".+") || holds(body, "[^") {
        Shape::Broad
    } else if body.contains([' ', ',']) || holds(body, "[:space:]") {
        Shape::Apart
    } else {
        Shape::Narrow
    }
}
