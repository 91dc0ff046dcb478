//! Cuts one line into tokens. A hole becomes a part of the name that it touches, or a token of its
//! own, so no reader has to know FileCheck's syntax.

use super::holes::{Hole, Shape};
use super::scan::{first_token, name_length};
use super::{Kind, Line, Program, Token};
use crate::ir::Language;
use crate::text::Span;

const ESCAPE: u8 = 0x1b;

/// A line is cut short once it has more tokens than this.
pub const MAX_TOKENS: usize = 4_000_000;

/// Replaces `tokens` with those of `line`, and returns its comment, marker included.
pub fn lex(program: &Program, line: Span, language: Language, tokens: &mut Vec<Token>) -> Option<Span> {
    tokens.clear();
    let bytes = &program.text.as_bytes()[..line.end as usize];
    let mut lexer = Lexer { bytes, at: line.start as usize, holes: program.holes_from(line.start), language, tokens };
    lexer.run()
}

/// The same for a line and the `-SAME` patterns after it. The comment is that of the first.
pub fn lex_joined(program: &Program, lines: &[Line], language: Language, tokens: &mut Vec<Token>) -> Option<Span> {
    let comment = lex(program, lines[0].span, language, tokens);
    let mut more = Vec::new();
    for same in &lines[1..] {
        if tokens.len() <= MAX_TOKENS {
            lex(program, same.span, language, &mut more);
            tokens.append(&mut more);
        }
    }
    comment
}

struct Lexer<'a> {
    /// The text up to the end of the line.
    bytes: &'a [u8],
    at: usize,
    /// Those that have not been passed.
    holes: &'a [Hole],
    language: Language,
    tokens: &'a mut Vec<Token>,
}

impl Lexer<'_> {
    fn run(&mut self) -> Option<Span> {
        while let Some(&byte) = self.bytes.get(self.at) {
            let start = self.at;
            if byte == b' ' {
                self.at += 1;
            } else if self.tokens.len() > MAX_TOKENS {
                break;
            } else if byte < b' ' {
                self.at += if byte == ESCAPE { colour_code_length(&self.bytes[start..]) } else { 1 };
            } else if let Some(hole) = self.hole_here() {
                self.hole(hole);
            } else if let Some(length) = self.closed_comment_length(byte) {
                self.at += length;
            } else if self.opens_comment(byte) {
                return Some(Span::new(start, start + self.bytes[start..].trim_ascii_end().len()));
            } else {
                self.token();
            }
        }
        None
    }

    fn token(&mut self) {
        let start = self.at;
        let (kind, length) = first_token(&self.bytes[start..], Some(self.language));
        self.at += length;
        match (kind, self.bytes.get(self.at)) {
            (Kind::Mark(b'"'), _) => self.quoted(Kind::Quoted, start),
            (Kind::Local | Kind::Global | Kind::Caret | Kind::Attribute, Some(b'"')) if length == 1 => {
                self.at += 1;
                self.quoted(kind, start);
            }
            // The comparisons of an affine set are no brackets.
            (Kind::Mark(b'<' | b'>'), Some(b'=')) if self.bytes[..start].ends_with(b" ") => {
                self.at += 1;
                self.push(Kind::Word, start);
            }
            (Kind::Mark(_) | Kind::Arrow, _) => self.push(kind, start),
            // A hole begins with a bracket or a brace.
            (_, Some(b'[' | b'{')) => self.name(kind, start),
            _ => self.push(kind, start),
        }
    }

    fn push(&mut self, kind: Kind, start: usize) {
        self.tokens.push(Token { kind, span: Span::new(start, self.at), starts_line: self.tokens.is_empty() });
    }

    fn opens_comment(&self, byte: u8) -> bool {
        let next = || self.bytes.get(self.at + 1).copied().unwrap_or(b' ');
        match (byte, self.language) {
            (b';', language) => language != Language::Mlir,
            (b'/', Language::Llvm) => next() == b'*' && self.bytes[..self.at].last().is_none_or(|&last| last <= b' '),
            (b'/', Language::Mlir | Language::Assembly) => next() == b'/',
            // Before anything but a blank, these mark an immediate or a relocation.
            (b'#' | b'@' | b'!', Language::Assembly) => {
                self.tokens.is_empty() && byte == b'#' || byte != b'!' && next() == byte || self.stands_alone(next())
            }
            _ => false,
        }
    }

    /// That of LLVM's `/* ... */`, if one starts here and ends on this line.
    fn closed_comment_length(&self, byte: u8) -> Option<usize> {
        if byte != b'/' || self.language != Language::Llvm || !self.holes.is_empty() || !self.opens_comment(byte) {
            return None;
        }
        self.bytes[self.at + 2..].windows(2).position(|pair| pair == b"*/").map(|inside| inside + 4)
    }

    fn stands_alone(&self, next: u8) -> bool {
        next <= b' ' && (self.tokens.is_empty() || self.bytes[self.at - 1] <= b' ')
    }

    fn hole_here(&self) -> Option<Hole> {
        self.holes.first().filter(|hole| hole.span.start as usize == self.at && self.at < self.bytes.len()).copied()
    }

    fn pass(&mut self, hole: Hole) {
        self.at = hole.span.end as usize;
        self.holes = &self.holes[1..];
    }

    fn hole(&mut self, hole: Hole) {
        let start = self.at;
        self.pass(hole);
        match (hole.shape, hole.sigil) {
            (Shape::Blank, _) => {}
            (Shape::Marks(mark, count), _) => (0..count).for_each(|_| self.push(Kind::Mark(mark), start)),
            (Shape::Variable { .. }, _) if hole.takes_colon => self.push_with_colon(Kind::Variable, start),
            (_, Some(sigil)) => self.name(Kind::of_sigil(sigil), start),
            (Shape::Variable { .. }, None) => self.name(Kind::Variable, start),
            (Shape::Narrow, None) => self.name(Kind::Word, start),
            (Shape::Broad | Shape::Apart, None) => self.push(Kind::Wild, start),
        }
    }

    fn push_with_colon(&mut self, kind: Kind, start: usize) {
        self.push(kind, start);
        self.push(Kind::Mark(b':'), self.at);
    }

    /// Takes the rest of a name that began at `start`, with the holes that are a part of it.
    fn name(&mut self, kind: Kind, start: usize) {
        loop {
            self.at += name_length(&self.bytes[self.at..], self.language != Language::Assembly);
            let Some(hole) = self.hole_here().filter(|hole| self.continues_name(hole, kind, start)) else { break };
            self.pass(hole);
            if hole.takes_colon && hole.is_variable() {
                return self.push_with_colon(kind, start);
            }
            if hole.shape == Shape::Broad && kind == Kind::Local && self.bytes[self.at..].starts_with(b"label") {
                break;
            }
        }
        self.push(kind, start);
    }

    fn continues_name(&self, hole: &Hole, kind: Kind, start: usize) -> bool {
        let so_far = &self.bytes[start..self.at];
        match hole.shape {
            _ if hole.sigil.is_some() => false,
            Shape::Narrow | Shape::Variable { .. } => true,
            Shape::Broad if so_far.ends_with(b"]]") => false,
            // `for.body{{.*}}:` is one label, but `br{{.*}}label` is three tokens.
            Shape::Broad if kind == Kind::Word => {
                so_far.ends_with(b"_")
                    || so_far.ends_with(b"BB")
                    || so_far.starts_with(b"bb.")
                    || self.tokens.is_empty() && self.bytes.get(hole.span.end as usize) == Some(&b':')
            }
            Shape::Broad => true,
            Shape::Blank | Shape::Marks(..) | Shape::Apart => false,
        }
    }

    /// Takes all up to the closing quote, or to the end of the line.
    fn quoted(&mut self, kind: Kind, start: usize) {
        while let Some(&byte) = self.bytes.get(self.at) {
            if let Some(hole) = self.hole_here() {
                self.pass(hole);
                continue;
            }
            self.at += 1;
            let escapes = self.language == Language::Mlir && matches!(self.bytes.get(self.at), Some(b'"' | b'\\'));
            match byte {
                b'"' => break,
                b'\\' if escapes => self.at += 1,
                _ => {}
            }
        }
        self.push(kind, start);
    }
}

/// Tools that print to a terminal colour their IR with codes like `ESC [ 1 ; 32 m`.
pub fn colour_code_length(bytes: &[u8]) -> usize {
    let parameters = bytes.iter().skip(2).take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    if bytes.get(1) == Some(&b'[') && bytes.get(2 + parameters) == Some(&b'm') { parameters + 3 } else { 1 }
}
