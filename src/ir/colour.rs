//! Syntax colours for one line of any of the languages, with or without a directive in it.
//!
//! A line is coloured alone, with no state carried from the one before, so that the editor and the
//! graph can colour just what is in view.

use std::ops::Range;

use super::first_token;
use super::llvm::{is_call_marker, is_terminator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Comment,
    Directive,
    /// A FileCheck `[[variable]]`, brackets and all.
    Variable,
    /// A FileCheck `{{regex}}`.
    Regex,
    Opcode,
    /// An opcode that ends a block or merges values.
    Flow,
    Type,
    Value,
    Symbol,
    Label,
    Constant,
    Text,
}

impl Colour {
    /// The CSS class, in the editor and in drawings.
    pub fn class(self) -> &'static str {
        match self {
            Colour::Comment => "comment",
            Colour::Directive => "directive",
            Colour::Variable => "variable",
            Colour::Regex => "regex",
            Colour::Opcode => "opcode",
            Colour::Flow => "flow",
            Colour::Type => "type",
            Colour::Value => "value",
            Colour::Symbol => "symbol",
            Colour::Label => "label",
            Colour::Constant => "constant",
            Colour::Text => "string",
        }
    }
}

const FLOW: &[&str] = &["cond_br", "phi", "return", "yield", "PHI", "G_PHI", "G_BR", "G_BRCOND"];
const TYPES: &[&str] = &[
    "bf16", "bfloat", "double", "float", "fp128", "half", "index", "label", "memref", "metadata", "ptr", "tensor",
    "token", "vector", "void", "x86_fp80",
];
const CONSTANTS: &[&str] = &["false", "none", "null", "poison", "true", "undef", "zeroinitializer"];

/// The coloured stretches of `line`, in order. What lies between them has the plain colour.
pub fn colours(line: &str) -> Vec<(Range<usize>, Colour)> {
    let mut scanner = Scanner { line, at: 0, found: Vec::new(), opcode_due: true, label_due: false };
    scanner.scan();
    scanner.found
}

struct Scanner<'a> {
    line: &'a str,
    at: usize,
    found: Vec<(Range<usize>, Colour)>,
    /// The next plain word is the instruction's name.
    opcode_due: bool,
    /// The word before was `label`.
    label_due: bool,
}

impl<'a> Scanner<'a> {
    fn scan(&mut self) {
        let mut in_directive = false;
        while let Some(&byte) = self.rest().as_bytes().first() {
            let rest = self.rest();
            let (token, after) = rest.split_at(first_token(rest.as_bytes(), None).1);
            match byte {
                _ if rest.starts_with("{{") => self.take(closed_by(rest, "}}", '}'), Colour::Regex),
                _ if opens_variable(rest) => self.take(closed_by(rest, "]]", '\0'), Colour::Variable),
                _ if !in_directive && self.directive() => in_directive = true,
                _ if opens_comment(rest) => self.take(rest.len(), Colour::Comment),
                b'"' => self.take(quoted(rest), Colour::Text),
                b'%' | b'$' | b'@' | b'^' | b'!' | b'#' => self.name(token, after),
                b'-' => self.at += 1,
                _ if byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.' => self.word(token, after),
                _ => self.at += token.len(),
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    fn take(&mut self, length: usize, colour: Colour) {
        self.found.push((self.at..self.at + length, colour));
        self.at += length;
        self.label_due = false;
    }

    /// Takes a comment marker and the `PREFIX-KIND:` after it, if they are next.
    fn directive(&mut self) -> bool {
        let rest = self.rest();
        if !self.found.is_empty() && !opens_comment(rest) {
            return false;
        }
        let body = rest.trim_start_matches([';', '/', '#', ' ', '\t']);
        let marker = rest.len() - body.len();
        let length = body.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"-_{},".contains(b)).count();
        let head = &body[..length];
        let has_marker = !rest[..marker].trim_ascii().is_empty();
        let shouted = head.starts_with(|c: char| c.is_ascii_uppercase())
            && head.bytes().filter(u8::is_ascii_lowercase).count() * 3 <= length;
        if !shouted || !body[length..].starts_with(':') || !(has_marker || head.starts_with("CHECK")) {
            return false;
        }
        self.take(marker, Colour::Comment);
        if ["NOTE", "TODO", "FIXME", "COM"].contains(&head) {
            self.take(body.len(), Colour::Comment);
        } else {
            self.take(length + 1, Colour::Directive);
        }
        if ["RUN", "DEFINE", "REDEFINE", "REQUIRES", "UNSUPPORTED", "XFAIL"].contains(&head) {
            self.at = self.line.len();
        }
        self.opcode_due = true;
        true
    }

    fn name(&mut self, name: &str, after: &str) {
        let colour = match name.as_bytes()[0] {
            b'^' => Colour::Label,
            b'%' if self.label_due || name.starts_with("%bb.") => Colour::Label,
            b'%' | b'$' => Colour::Value,
            b'@' => Colour::Symbol,
            _ => Colour::Type,
        };
        self.take(if name.len() == 1 && after.starts_with('"') { 1 + quoted(after) } else { name.len() }, colour);
    }

    fn word(&mut self, word: &str, after: &str) {
        let is_label = after.starts_with(':') && self.opcode_due && !self.line[..self.at].contains('%');
        let colour = if is_label || word.contains("LBB") {
            Colour::Label
        } else if word.starts_with(|c: char| c.is_ascii_digit()) || CONSTANTS.contains(&word) {
            Colour::Constant
        } else if is_type(word) {
            Colour::Type
        } else if self.opcode_due {
            self.opcode_due = is_call_marker(word);
            let name = word.rsplit('.').next().unwrap_or(word);
            if is_terminator(name) || FLOW.contains(&name) { Colour::Flow } else { Colour::Opcode }
        } else {
            self.at += word.len();
            return;
        };
        self.take(word.len(), colour);
        self.label_due = word == "label";
    }
}

fn is_type(word: &str) -> bool {
    let sized = |prefix| word.strip_prefix(prefix).is_some_and(|bits: &str| bits.parse::<u32>().is_ok());
    TYPES.contains(&word) || ["i", "f", "si", "ui"].into_iter().any(sized)
}

/// `#` opens a comment only before a blank: `#0` and `#map` are names.
fn opens_comment(text: &str) -> bool {
    [";", "//", "# ", "##"].iter().any(|marker| text.starts_with(marker))
}

/// `[[1, 2], [3, 4]]` is an array, and `[[[X]]]` a variable in brackets.
fn opens_variable(text: &str) -> bool {
    text.strip_prefix("[[")
        .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic() || "_$#@".contains(c)))
}

/// The length of `text` up to and including the `close` that stands outside any `[...]` of a
/// regex, with any `spare` characters after it.
fn closed_by(text: &str, close: &str, spare: char) -> usize {
    let mut depth = 0usize;
    for (at, character) in text.char_indices().skip(2) {
        if depth == 0 && text[at..].starts_with(close) {
            return text.len() - text[at + close.len()..].trim_start_matches(spare).len();
        }
        match character {
            '[' if close == "]]" => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    text.len()
}

fn quoted(text: &str) -> usize {
    text[1..].find('"').map_or(text.len(), |end| end + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: &str) -> String {
        let parts: Vec<_> = colours(line)
            .into_iter()
            .map(|(range, colour)| format!("{}={}", line[range].trim(), colour.class()))
            .collect();
        parts.join(" ")
    }

    #[test]
    fn colours_a_branch() {
        assert_eq!(shown("  br i1 %c, label %x ; why"), "br=flow i1=type %c=value label=type %x=label ; why=comment");
    }

    #[test]
    fn colours_ir_inside_a_directive() {
        assert_eq!(
            shown("; CHECK-NEXT: [[N:%[0-9]+]] = add i8 {{.*}}, 1"),
            ";=comment CHECK-NEXT:=directive [[N:%[0-9]+]]=variable add=opcode i8=type {{.*}}=regex 1=constant"
        );
    }

    #[test]
    fn prose_is_not_a_directive() {
        assert_eq!(shown("// Note: é is fine"), "// Note: é is fine=comment");
    }

    #[test]
    fn colours_mlir_labels_and_dialects() {
        assert_eq!(shown("cf.br ^bb1(%a : f32)"), "cf.br=flow ^bb1=label %a=value f32=type");
    }
}
