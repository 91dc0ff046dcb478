//! The shell's words and operators, and quoting.
//!
//! An operator needs no blank around it: `2>&1|FileCheck` is three tokens and a word. Variables,
//! globs and command substitutions are left as they are written.

use std::borrow::Cow;

use crate::text::{Code, Diagnostic, Span};

/// The longest come first.
const OPERATORS: [&str; 15] = ["&>>", "<<<", "&&", "||", "|&", ">>", ">&", "<&", "&>", "<<", "|", "&", ";", ">", "<"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Without its quotes and escapes.
    Word(String),
    /// The span of a redirection includes the descriptor before it.
    Operator(&'static str),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// The quotes that are open at some place in a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    None,
    Single,
    Double,
}

impl Quoting {
    /// What is open after reading `text` as well.
    pub fn after(mut self, text: &str) -> Quoting {
        let mut bytes = text.bytes();
        while let Some(byte) = bytes.next() {
            match (self, byte) {
                (Quoting::None, b'\'') => self = Quoting::Single,
                (Quoting::None, b'"') => self = Quoting::Double,
                (Quoting::Single, b'\'') | (Quoting::Double, b'"') => self = Quoting::None,
                (Quoting::None | Quoting::Double, b'\\') => drop(bytes.next()),
                _ => {}
            }
        }
        self
    }
}

pub fn tokens(command: &str) -> Result<Vec<Token>, Diagnostic> {
    read_tokens(command, &OPERATORS)
}

/// Splits a line of flags at blanks outside quotes. Operators are ordinary characters here.
pub fn split_words(line: &str) -> Result<Vec<String>, Diagnostic> {
    let word = |token: Token| if let TokenKind::Word(word) = token.kind { Some(word) } else { None };
    Ok(read_tokens(line, &[])?.into_iter().filter_map(word).collect())
}

/// The line that a shell, or [`split_words`], splits into `words`.
pub fn join_words(words: &[String]) -> String {
    let quoted = |word: &String| match word.split_once('=') {
        Some((flag, value)) if flag.starts_with('-') && !value.is_empty() => {
            format!("{}={}", quote(flag, Quoting::None), quote(value, Quoting::None))
        }
        _ => quote(word, Quoting::None).into_owned(),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// Whether it means only itself to a shell, wherever it stands.
pub fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || "-_./,:=+@%".contains(character)
}

/// Spells `text` so that the shell takes it literally where `quoting` is open.
pub fn quote(text: &str, quoting: Quoting) -> Cow<'_, str> {
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.into();
    }
    let in_single_quotes = text.replace('\'', r"'\''");
    Cow::Owned(match quoting {
        Quoting::None => format!("'{in_single_quotes}'"),
        Quoting::Single => in_single_quotes,
        Quoting::Double => format!("\"'{in_single_quotes}'\""),
    })
}

fn read_tokens(command: &str, operators: &[&'static str]) -> Result<Vec<Token>, Diagnostic> {
    let mut tokens = Vec::new();
    let mut rest = command.trim_ascii_start();
    while !rest.is_empty() {
        let start = command.len() - rest.len();
        let after_digits = rest.trim_start_matches(|first: char| first.is_ascii_digit());
        let unnumbered = if after_digits.starts_with(['<', '>']) { after_digits } else { rest };
        let (kind, after) = match operators.iter().find(|operator| unnumbered.starts_with(**operator)) {
            Some(operator) => (TokenKind::Operator(operator), &unnumbered[operator.len()..]),
            None => read_word(rest, operators).ok_or_else(|| {
                Diagnostic::new(Code::RunLine, Span::new(start, command.len()), "a quote is never closed")
            })?,
        };
        tokens.push(Token { kind, span: Span::new(start, command.len() - after.len()) });
        rest = after.trim_ascii_start();
    }
    Ok(tokens)
}

/// The word with which `text` starts, and what follows it; `None` where a quote stays open.
fn read_word<'a>(text: &'a str, operators: &[&str]) -> Option<(TokenKind, &'a str)> {
    let mut word = String::new();
    let mut characters = text.chars();
    loop {
        let rest = characters.as_str();
        match characters.next() {
            Some('\'') => {
                let (quoted, after) = characters.as_str().split_once('\'')?;
                word.push_str(quoted);
                characters = after.chars();
            }
            Some('"') => read_double_quoted(&mut characters, &mut word)?,
            Some('\\') => word.push(characters.next().unwrap_or('\\')),
            Some('|' | '&' | ';' | '<' | '>') if !operators.is_empty() => return Some((TokenKind::Word(word), rest)),
            Some(character) if !character.is_ascii_whitespace() => word.push(character),
            _ => return Some((TokenKind::Word(word), rest)),
        }
    }
}

/// As in lit's own shell, a backslash escapes only a quote, a backslash or a dollar sign.
fn read_double_quoted(characters: &mut std::str::Chars, word: &mut String) -> Option<()> {
    loop {
        match characters.next()? {
            '"' => return Some(()),
            '\\' if characters.as_str().starts_with(['"', '\\', '$']) => word.extend(characters.next()),
            character => word.push(character),
        }
    }
}
