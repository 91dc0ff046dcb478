//! Cuts a query into operators and terms.
//!
//! People paste IR into the search box, so a mark is an operator only where a paste is unlikely to
//! have it: `(` at the start of a term, `-` before anything but `-`, `>` or a digit, `:` after a field's name.

use super::shape::Glyph;
use crate::text::{Code, Diagnostic, Span};

const MAX_EDITS: u8 = 2;
pub const FIELDS: [(&str, Field, &str); 11] = [
    ("full", Field::Full, "Words, in any case"),
    ("refs", Field::Refs, "An identifier, in exactly this case"),
    ("defs", Field::Defs, "Where a name is defined"),
    ("line", Field::Line, "Any part of a line, or a /regex/"),
    ("path", Field::Path, "Files whose path has this"),
    ("has", Field::Has, "Files that have this on any line"),
    ("pass", Field::Pass, "Tests that run this pass"),
    ("is", Field::Is, ""),
    ("depth", Field::Depth, "Blocks so deep in loops, as in >=3"),
    ("blocks", Field::Blocks, "Functions with so many blocks, as in >50"),
    ("phi-of", Field::PhiOf, "Phis that such a terminator feeds"),
];
/// OpenGrok's other fields, and slips of the hand. Any other `word:text` is a paste.
const MISTAKEN_FIELDS: [&str; 6] = ["hist", "type", "symbol", "ref", "def", "lines"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Full,
    Refs,
    Defs,
    Line,
    Path,
    Has,
    Pass,
    Is,
    Depth,
    Blocks,
    PhiOf,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lexeme {
    Open,
    Close,
    And,
    Or,
    Not,
    Plus,
    Minus,
    Field(Field),
    Term(Spelling),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// A word, a paste or a quoted phrase.
    Text(Vec<Glyph>),
    Near(String, u8),
    Regex(String),
}

struct Lexer<'a> {
    query: &'a str,
    rest: &'a str,
    open_groups: usize,
    /// The `(`s inside earlier terms that no `)` has answered.
    open_in_pastes: usize,
}

pub fn lexemes(query: &str) -> Result<Vec<(Lexeme, Span)>, Diagnostic> {
    let mut lexer = Lexer { query, rest: query, open_groups: 0, open_in_pastes: 0 };
    let mut lexemes = Vec::new();
    loop {
        lexer.rest = lexer.rest.trim_start_matches(is_blank);
        if lexer.rest.is_empty() {
            return Ok(lexemes);
        }
        let (lexeme, length) = lexer.read()?;
        let (taken, rest) = lexer.rest.split_at(length);
        lexemes.push((lexeme, Span::of(taken, query)));
        lexer.rest = rest;
    }
}

pub fn is_blank(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, '\u{a0}' | '\u{200b}' | '\u{feff}')
}

fn ends_term(rest: &str) -> bool {
    rest.chars().next().is_none_or(|next| is_blank(next) || next == ')')
}

impl Lexer<'_> {
    /// The next lexeme and its length.
    fn read(&mut self) -> Result<(Lexeme, usize), Diagnostic> {
        if let Some(found) = self.operator().map(Ok).or_else(|| self.field()) {
            return found;
        }
        let delimited = match self.rest.as_bytes() {
            [b'"', ..] => self.quoted()?,
            [b'/', next, ..] if *next != b'/' && !next.is_ascii_whitespace() => self.regex()?,
            _ => None,
        };
        let (spelling, length) = delimited.map_or_else(|| self.bare(), Ok)?;
        Ok((Lexeme::Term(spelling), length))
    }

    fn fault(&self, length: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Query, Span::of(&self.rest[..length], self.query), message)
    }

    fn operator(&mut self) -> Option<(Lexeme, usize)> {
        let word = self.rest.split(|next| is_blank(next) || "()\"".contains(next)).next()?;
        let is_sign =
            self.rest.get(1..).is_some_and(|rest| !ends_term(rest) && !rest.starts_with(['-', '+', '>', '=']));
        let is_negative = self.rest.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        Some(match (word, self.rest.as_bytes()[0]) {
            ("AND" | "&&", _) => (Lexeme::And, word.len()),
            ("OR" | "||", _) => (Lexeme::Or, word.len()),
            ("NOT", _) => (Lexeme::Not, word.len()),
            (_, b'+') if is_sign => (Lexeme::Plus, 1),
            (_, b'-') if is_sign && !is_negative => (Lexeme::Minus, 1),
            (_, b'(') => {
                self.open_groups += 1;
                (Lexeme::Open, 1)
            }
            (_, b')') if self.open_groups > 0 || self.open_in_pastes == 0 => {
                self.open_groups = self.open_groups.saturating_sub(1);
                (Lexeme::Close, 1)
            }
            _ => return None,
        })
    }

    fn field(&self) -> Option<Result<(Lexeme, usize), Diagnostic>> {
        let (name, after) = self.rest.split_once(':')?;
        if MISTAKEN_FIELDS.contains(&name) && !ends_term(after) && !after.starts_with(':') {
            let message = format!("`{name}:` is not a field; there are `{}:`", FIELDS.map(|it| it.0).join(":`, `"));
            return Some(Err(self.fault(name.len() + 1, message)));
        }
        let &(_, field, _) = FIELDS.iter().find(|it| it.0 == name)?;
        // Debug metadata is full of `line: 12`, and a block may be named `pass`.
        let is_paste = match field {
            Field::Full | Field::Refs | Field::Defs => false,
            Field::Line => after.starts_with(is_blank),
            _ => ends_term(after),
        };
        (!is_paste).then_some(Ok((Lexeme::Field(field), name.len() + 1)))
    }

    /// `None` where text follows the closing quote, as in `"key"="value"`.
    fn quoted(&self) -> Result<Option<(Spelling, usize)>, Diagnostic> {
        let mut glyphs = Vec::new();
        let mut characters = self.rest[1..].chars();
        loop {
            glyphs.push(Glyph::Plain(match characters.next() {
                Some('"') => break,
                Some('\\') if characters.as_str().starts_with(['"', '\\']) => characters.next().unwrap_or('\\'),
                Some(character) => character,
                None => return Err(self.fault(1, "this quote is never closed")),
            }));
        }
        let after = characters.as_str();
        let length = self.rest.len() - after.len();
        if after.starts_with('~') {
            return Err(self.fault(length + 1, "`~` follows a single word, not a phrase"));
        }
        if glyphs.iter().all(|glyph| is_blank(glyph.typed())) {
            return Err(self.fault(length, "this phrase is empty"));
        }
        Ok(ends_term(after).then_some((Spelling::Text(glyphs), length)))
    }

    /// `None` where text follows every further slash, as in a path.
    fn regex(&self) -> Result<Option<(Spelling, usize)>, Diagnostic> {
        let mut bytes = self.rest.bytes().enumerate().skip(1);
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'/' if ends_term(&self.rest[at + 1..]) => {
                    return Ok(Some((Spelling::Regex(self.rest[1..at].into()), at + 1)));
                }
                _ => {}
            }
        }
        let is_path = self.rest[1..].split(is_blank).next().is_some_and(|word| word.contains('/'));
        if is_path { Ok(None) } else { Err(self.fault(1, "this regex has no closing `/`")) }
    }

    fn bare(&mut self) -> Result<(Spelling, usize), Diagnostic> {
        let mut glyphs = Vec::new();
        let mut characters = self.rest.chars();
        let open_before = self.open_in_pastes;
        // A quoted name, as in `@"a b"`, may hold blanks.
        let is_quoted_name = matches!(self.rest.as_bytes(), [b'@' | b'%', b'"', ..]);
        let quoted_to = if is_quoted_name { self.rest[2..].find('"').map_or(0, |inside| inside + 2) } else { 0 };
        let length = loop {
            let (rest, length) = (characters.as_str(), self.rest.len() - characters.as_str().len());
            let Some(character) = characters.next().filter(|&next| !is_blank(next) || length < quoted_to) else {
                break length;
            };
            match character {
                '(' => self.open_in_pastes += 1,
                ')' if self.open_in_pastes <= if self.open_groups > 0 { open_before } else { 0 } => break length,
                ')' => self.open_in_pastes -= 1,
                '~' if length > 0 && ends_term(rest[1..].trim_start_matches(|next: char| next.is_ascii_digit())) => {
                    return self.near(&glyphs, length);
                }
                _ => {}
            }
            let escapes = characters.as_str().starts_with(|next: char| next.is_ascii_punctuation() || next == ' ');
            glyphs.push(match character {
                '\\' if escapes => Glyph::Plain(characters.next().unwrap_or('\\')),
                '?' => Glyph::AnyOne,
                '*' => Glyph::AnyRun,
                _ => Glyph::Plain(character),
            });
        };
        Ok((Spelling::Text(glyphs), length))
    }

    /// The `~` stands at `tilde`.
    fn near(&self, glyphs: &[Glyph], tilde: usize) -> Result<(Spelling, usize), Diagnostic> {
        let length = tilde + 1 + self.rest[tilde + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let digits = &self.rest[tilde + 1..length];
        let edits = if digits.is_empty() { Some(MAX_EDITS) } else { digits.parse().ok() };
        match edits.filter(|edits| *edits <= MAX_EDITS) {
            None => Err(self.fault(length, format!("`~` allows at most {MAX_EDITS} edits"))),
            Some(_) if glyphs.iter().any(|glyph| glyph.is_wildcard()) => {
                Err(self.fault(length, "`~` cannot be combined with `*` or `?`"))
            }
            Some(edits) => Ok((Spelling::Near(glyphs.iter().map(|glyph| glyph.typed()).collect(), edits), length)),
        }
    }
}
