//! As much of Python as the plain forms of a settings file need: statements, and the values of strings.

use rustc_hash::FxHashMap;

use crate::lit::flags::{OLD_VALUE, VARIABLE};

/// Stands in a string for a part that only running the file would give.
pub const COMPUTED: &str = "\0";
/// A variable that is added to itself doubles.
const MAX_VALUE_BYTES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// With its dots: `config.environment`. A number is one too.
    Name(&'a str),
    /// The value of a string literal.
    Text(String),
    Sign(char),
}

/// A logical line.
#[derive(Default)]
pub struct Statement<'a> {
    /// Counted from 1.
    pub line: u32,
    pub indentation: usize,
    pub tokens: Vec<Token<'a>>,
}

pub fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    let mut open = Statement::default();
    let (mut rest, mut line, mut line_start, mut depth) = (text, 1, 0, 0_usize);
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = match first {
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '\\' => (None, rest.find('\n').map_or(rest.len(), |end| end + 1)),
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ => read_token(rest, first),
        };
        if open.tokens.is_empty() {
            (open.line, open.indentation) = (line, start - line_start);
        }
        open.tokens.extend(token);
        depth = depth_after(depth, first);
        line += rest[..length].matches('\n').count() as u32;
        rest = &rest[length..];
        if first == '\n' {
            line_start = start + 1;
        }
        if (first == '\n' && depth == 0 || rest.is_empty()) && !open.tokens.is_empty() {
            statements.push(std::mem::take(&mut open));
        }
    }
    statements
}

fn depth_after(depth: usize, sign: char) -> usize {
    (depth + usize::from("([{".contains(sign))).saturating_sub(usize::from(")]}".contains(sign)))
}

/// The token with which `text` starts, and its length.
fn read_token(text: &str, first: char) -> (Option<Token<'_>>, usize) {
    let rest = text.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || "_.".contains(next));
    let name = &text[..text.len() - rest.len()];
    if rest.starts_with(['"', '\'']) && name.chars().all(|letter| "bfruBFRU".contains(letter)) {
        let (value, after) = read_string(rest, name.contains(['r', 'R']));
        let value = if name.contains(['f', 'F']) { without_fields(&value) } else { value };
        (Some(Token::Text(value)), text.len() - after.len())
    } else if name.is_empty() {
        (Some(Token::Sign(first)), first.len_utf8())
    } else {
        (Some(Token::Name(name)), name.len())
    }
}

/// The value of the literal with which `text` starts, and what follows it.
fn read_string(text: &str, is_raw: bool) -> (String, &str) {
    let quotes = &text[..if text.starts_with(&text[..1].repeat(3)) { 3 } else { 1 }];
    let (mut value, mut characters) = (String::new(), text[quotes.len()..].chars());
    while !characters.as_str().starts_with(quotes) {
        match characters.next() {
            None => return (value, ""),
            Some('\\') => match characters.next() {
                Some(escaped @ ('\\' | '"' | '\'')) if !is_raw => value.push(escaped),
                Some('n' | 't' | '\r' | '\n') if !is_raw => value.push(' '),
                other => value.extend(['\\'].into_iter().chain(other)),
            },
            Some(character) => value.push(character),
        }
    }
    (value, &characters.as_str()[quotes.len()..])
}

/// A format string with each `{field}` marked as computed.
fn without_fields(format: &str) -> String {
    let mut parts = format.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| all + COMPUTED + part.split_once('}').map_or(part, |(_, after)| after))
}

/// What stands between the commas inside the bracket with which `tokens` start, and what follows the bracket.
pub fn items<'t, 'a>(tokens: &'t [Token<'a>]) -> (Vec<&'t [Token<'a>]>, &'t [Token<'a>]) {
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, token) in tokens.iter().enumerate() {
        let sign = if let Token::Sign(sign) = token { *sign } else { ' ' };
        depth = depth_after(depth, sign);
        if depth == 0 || (depth == 1 && sign == ',') {
            items.extend(tokens.get(start..index).filter(|item| !item.is_empty()));
            start = index + 1;
        }
        if depth == 0 {
            return (items, &tokens[index + 1..]);
        }
    }
    (items, &[])
}

/// The variables that hold strings.
#[derive(Default)]
pub struct Variables(FxHashMap<String, String>);

impl Variables {
    pub fn set(&mut self, name: &str, value: String) {
        self.0.insert(name.into(), value);
    }

    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or(COMPUTED, String::as_str)
    }

    /// The string that an expression gives. A list of strings gives them with blanks between.
    pub fn evaluate(&self, mut tokens: &[Token]) -> String {
        let mut value = String::new();
        while let Some((first, rest)) = tokens.split_first() {
            tokens = rest;
            match (first, rest.first()) {
                _ if value.len() > MAX_VALUE_BYTES => return COMPUTED.into(),
                (Token::Text(text), _) => value.push_str(text),
                (Token::Sign('+' | '(' | ')' | '[' | ']'), _) | (Token::Name(".join"), _) => {}
                (Token::Sign(','), _) => value.push(' '),
                (Token::Sign('%'), _) => return value.replace("%s", COMPUTED).replace("%r", COMPUTED),
                (Token::Name(".format"), _) => return without_fields(&value),
                (Token::Name("if" | "for" | "or" | "and"), _) | (Token::Sign(_), _) => return COMPUTED.into(),
                (Token::Name(_), Some(Token::Sign('(' | '['))) => {
                    let (arguments, after) = items(rest);
                    let is_old_value = matches!(arguments.first(), Some([Token::Text(name)]) if name == VARIABLE);
                    value.push_str(if is_old_value { OLD_VALUE } else { COMPUTED });
                    tokens = after;
                }
                (Token::Name(name), _) => value.push_str(self.get(name)),
            }
        }
        value
    }
}
