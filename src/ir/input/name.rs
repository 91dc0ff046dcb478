//! When two spellings name the same value or block.

use std::borrow::Cow;

use super::Program;
use super::holes::Shape;
use crate::text::{Span, holds};

/// Equal names are the same name: `%"a"` and `a`, or `%[[X:.*]]` and a later `[[X]]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    /// Without sigil or quotes. A variable stands as its name, and a regex as it is written.
    pub text: Cow<'a, str>,
    /// Which definition of a variable it holds, since a test may define one many times.
    pub variable: Option<u32>,
}

impl<'a> Name<'a> {
    pub fn plain(text: impl Into<Cow<'a, str>>) -> Name<'a> {
        Name { text: text.into(), variable: None }
    }

    /// Whether a regex leaves a part of it open.
    pub fn is_vague(&self) -> bool {
        self.variable.is_none() && holds(&self.text, "{{")
    }

    /// Whether it could be any block at all, as `%{{.*}}` and `^bb{{[0-9]+}}` could.
    pub fn is_anonymous(&self) -> bool {
        let letters = || self.loose().replace(|c: char| !c.is_ascii_alphabetic(), "");
        self.is_vague() && self.text.ends_with("}}") && ["", "BB"].contains(&letters().as_str())
    }

    /// The text without its regexes.
    pub fn literal(&self) -> String {
        let mut literal = String::new();
        let mut rest = &*self.text;
        while holds(rest, "{{")
            && let Some((before, after)) = rest.split_once("{{")
        {
            literal += before;
            rest = after.split_once("}}").map_or("", |(_, after)| after);
        }
        literal + rest
    }

    /// What `for.end`, `for.end{{.*}}` and the variable that a script would name after them have in
    /// common. Assembly labels lose the prefix that differs between object formats.
    pub fn loose(&self) -> String {
        let literal = self.literal();
        let name = literal.trim_start_matches(['_', '$']);
        let name = name.strip_prefix(".L").or(name.strip_prefix('L')).filter(|it| it.starts_with("BB")).unwrap_or(name);
        let (start, name) = match name.strip_prefix('.') {
            Some(name) => ("DOT", name),
            None if name.starts_with(|c: char| c.is_ascii_digit()) => ("TMP", name),
            None => ("", name),
        };
        let mut loose = String::with_capacity(start.len() + name.len()) + start;
        loose.extend(name.chars().map(|c| if matches!(c, '.' | '-') { '_' } else { c.to_ascii_uppercase() }));
        loose
    }
}

impl<'a> Program<'a> {
    /// The name that a token spells.
    #[inline]
    pub fn name(&self, span: Span) -> Name<'a> {
        let written = self.slice(span);
        let bare = bare(written);
        let mut name = Name::plain(bare);
        if !self.holes.is_empty() {
            name = self.fill_holes(Span::of(bare, self.text), |variable| self.slice(variable));
        }
        if written.ends_with('"') && name.variable.is_none() && !name.is_vague() {
            // `%"1"` is a name, where `%1` is a slot.
            name.variable = (self.is_whole() && bare.bytes().all(|byte| byte.is_ascii_digit())).then_some(0);
            name.text = unescaped(name.text);
        }
        name
    }

    /// The same, but where all its variables have matched, the name that the output has there.
    pub fn matched_name(&self, span: Span) -> Name<'a> {
        let Some(captures) = self.captures else { return self.name(span) };
        let mut is_known = true;
        let matched = self.fill_holes(span, |variable| {
            is_known &= captures.contains_key(&variable.start);
            captures.get(&variable.start).map_or("", String::as_str)
        });
        // `.*` may have taken more than the name: a colon, arguments, or the rest of the line.
        let text = matched.text.trim_ascii_start();
        let quoted =
            text.find('"').filter(|&open| open < 2).and_then(|open| Some(open + 2 + text[open + 1..].find('"')?));
        let text = bare(&text[..quoted.or(text.find([' ', '\t', ',', ':', '(', ')', ']'])).unwrap_or(text.len())]);
        if is_known && matched.variable.is_some() && !text.is_empty() {
            return Name::plain(unescaped(text.to_owned().into()));
        }
        self.name(span)
    }

    fn fill_holes(&self, span: Span, mut text_of: impl FnMut(Span) -> &'a str) -> Name<'a> {
        let mut name = Name::plain("");
        let mut from = span.start;
        for hole in self.holes_from(span.start).iter().take_while(|hole| hole.span.end <= span.end) {
            if let Shape::Variable { name: variable, definition } = hole.shape {
                name.text += self.slice(Span { start: from, end: hole.span.start });
                name.text += text_of(variable);
                name.variable = name.variable.max(Some(definition));
                from = hole.span.end;
            }
        }
        name.text += self.slice(Span { start: from, end: span.end });
        name
    }
}

#[inline]
fn bare(written: &str) -> &str {
    let unmarked = if matches!(written.as_bytes(), [b'%' | b'@' | b'^', ..]) { &written[1..] } else { written };
    unmarked.strip_prefix('"').map_or(unmarked, |quoted| quoted.strip_suffix('"').unwrap_or(quoted))
}

/// Reads `\\` and `\62` as LLVM's lexer does. A byte that cannot be shown stays an escape, in one spelling.
fn unescaped(name: Cow<str>) -> Cow<str> {
    if !name.contains('\\') {
        return name;
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let (mut bytes, mut rest) = (Vec::new(), name.as_bytes());
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (first, 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((first, 1), |(high, low)| (high << 4 | low, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    let mut text = String::new();
    let escape = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:02X}")).collect::<String>();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let is_shown = character.escape_debug().len() <= 2 && !character.is_control();
            if is_shown { text.push(character) } else { text += &escape(character.to_string().as_bytes()) }
        }
        text += &escape(chunk.invalid());
    }
    text.into()
}
