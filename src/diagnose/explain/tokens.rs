//! Lines and patterns as tokens, a pattern with the values of its variables filled in.

use std::ops::Range;

use crate::filecheck::engine::{Matcher, Part, PartKind, Pattern, Value};
use crate::text::Span;

/// How much of a line or of a pattern is compared.
pub const LONGEST_COMPARED: usize = 2048;

/// Stands in a [`Filled`] pattern for a part that can match any number of things.
pub const HOLE: u8 = 0x01;

/// Words, with their sigil or sign; runs of bytes past ASCII; and single marks. Blanks part them.
pub fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | HOLE);
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(&first) = text.get(at) {
        let (start, rest) = (at, &text[at + 1..]);
        let opens_word = is_word(first)
            || b"%@!#^".contains(&first)
            || (first == b'-' && rest.first().is_some_and(u8::is_ascii_digit));
        at += 1 + rest
            .iter()
            .take_while(|&&byte| if first.is_ascii() { opens_word && is_word(byte) } else { !byte.is_ascii() })
            .count();
        if first != b' ' && first != b'\t' {
            tokens.push(start..at);
        }
    }
    tokens
}

/// A pattern as the text that it asks for.
#[derive(Default)]
pub struct Filled<'p> {
    pub text: Vec<u8>,
    /// For each byte, the span of the test that it comes from, and the block or regex if it is in one.
    pub origins: Vec<(Span, Option<&'p Part>)>,
    /// Whether the pattern must begin the line, and whether it must end it.
    pub is_anchored: [bool; 2],
}

impl<'p> Filled<'p> {
    /// With no matcher every variable is a hole.
    pub fn new(pattern: &'p Pattern, mut matcher: Option<&mut Matcher>) -> Filled<'p> {
        let mut filled = Filled { is_anchored: [pattern.is_whole_line; 2], ..Filled::default() };
        if pattern.parts().is_empty() {
            filled.push_text(pattern, pattern.span);
        }
        for part in pattern.parts() {
            match &part.kind {
                PartKind::Text => filled.push_text(pattern, part.span),
                PartKind::Regex { regex, .. } | PartKind::Define { regex, .. } => {
                    filled.push_regex(pattern, part, *regex)
                }
                PartKind::Use { name } => match matcher.as_ref().map(|matcher| matcher.values.get(name.id)) {
                    Some(Value::Text(text, _)) => filled.push(text, part),
                    _ => filled.push(&[HOLE], part),
                },
                PartKind::Reuse { .. } => filled.push(&[HOLE], part),
                PartKind::Numeric(numeric) => {
                    match matcher.as_mut().map(|matcher| matcher.number_text(numeric, part.span)) {
                        Some(Ok(Some(text))) => filled.push(text.as_bytes(), part),
                        _ => filled.push(&[HOLE], part),
                    }
                }
            }
        }
        filled
    }

    /// The span of the test that these bytes come from.
    pub fn origin(&self, bytes: Range<usize>) -> Span {
        self.origins[bytes.start].0.join(self.origins[bytes.end - 1].0)
    }

    fn push(&mut self, text: &[u8], part: &'p Part) {
        self.text.extend(text.iter().take(LONGEST_COMPARED - self.text.len()));
        self.origins.resize(self.text.len(), (part.span, Some(part)));
    }

    fn push_text(&mut self, pattern: &Pattern, span: Span) {
        for at in span.range().take(LONGEST_COMPARED - self.text.len()) {
            let is_folded = pattern.folds_blanks && matches!(pattern.text[at], b' ' | b'\t');
            if !is_folded || self.text.last() != Some(&b' ') {
                self.text.push(if is_folded { b' ' } else { pattern.text[at] });
                self.origins.push((Span::new(at, at + 1), None));
            }
        }
    }

    fn push_regex(&mut self, pattern: &Pattern, part: &'p Part, regex: Span) {
        let regex = &pattern.text[regex.range()];
        self.is_anchored[0] |= part.span.start == pattern.span.start && regex.starts_with(b"^");
        self.is_anchored[1] |= part.span.end == pattern.span.end && regex.ends_with(b"$") && !regex.ends_with(b"\\$");
        match regex {
            b"" | b"^" | b"$" => {}
            // Generated tests spell a bracket so, to keep it from opening a block.
            br"\[\[" => self.push(b"[[", part),
            br"\[" | b"[[]" => self.push(b"[", part),
            [sigil @ (b'%' | b'@' | b'!' | b'#'), b'.' | b'[', ..] if !regex.contains(&b'|') => {
                self.push(&[*sigil, HOLE], part)
            }
            _ => self.push(&[HOLE], part),
        }
    }
}

/// The word that says what a line does: `icmp` in `%c = icmp eq`, `movl`, `arith.addi`. A label has none.
pub fn opcode(text: &[u8]) -> Option<&[u8]> {
    let text = &text[..text.len().min(200)];
    let words: Vec<&[u8]> = tokens(text).into_iter().map(|token| &text[token]).collect();
    let is_assignment = words.first().is_some_and(|first| !first[0].is_ascii_alphabetic() && first[0] != b'.');
    let after = words.iter().position(|&word| word == b"=").filter(|_| is_assignment).map_or(0, |at| at + 1);
    let is_comment = |word: &[u8]| matches!(word, b"#" | b";" | b"/" | b"@");
    let is_marker =
        |word: &[u8]| is_comment(word) || matches!(word, b"tail" | b"musttail" | b"notail" | b"\"" | [HOLE]);
    let words = &words[after..];
    match words[words.iter().take_while(|word| is_marker(word)).count()..] {
        [_, b":"] => None,
        [_, b":", next, ..] if is_comment(next) => None,
        [word, ..] if (word[0].is_ascii_alphabetic() || word[0] == b'.') && !word.contains(&HOLE) => Some(word),
        _ => None,
    }
}

pub fn is_number(text: &[u8]) -> bool {
    let digits = &text[text.iter().take_while(|byte| b"-$#".contains(byte)).count()..];
    digits.first().is_some_and(u8::is_ascii_digit) && !digits.contains(&b' ')
}

/// A value such as `%x`, or a register such as `$eax`, `r12` or `v0.4s`; not a type such as `i32`.
pub fn is_operand(text: &[u8]) -> bool {
    !text.contains(&b' ') && matches!(text, [b'%' | b'$', ..] | [b'a'..=b'e' | b'h' | b'p'..=b'z', b'0'..=b'9', ..])
}
