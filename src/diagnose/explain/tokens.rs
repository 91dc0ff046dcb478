//! Lines and patterns as tokens, a pattern with the values of its variables filled in.

use std::ops::Range;

use crate::filecheck::engine::{Matcher, Part, PartKind, Pattern, Value};
use crate::text::Span;

/// How much of a line or of a pattern is compared.
pub const LONGEST_COMPARED: usize = 1 << 14;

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
        let goes_on = |&at: &usize| match rest[at..] {
            [byte, ..] if !first.is_ascii() => !byte.is_ascii(),
            // A name may have a hyphen, as in `%exit.unr-lcssa`.
            [b'-', next, ..] => opens_word && next.is_ascii_alphabetic() && !first.is_ascii_digit(),
            _ => opens_word && is_word(rest[at]),
        };
        at += 1 + (0..rest.len()).take_while(goes_on).count();
        if first != b' ' && first != b'\t' {
            tokens.push(start..at);
        }
    }
    tokens
}

/// What a hole can take, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hole {
    Digits,
    /// One token, most likely.
    Word,
    /// Anything, for a variable to keep.
    Capture,
    Any,
    /// What lies between a directive's match and that of its `-SAME`.
    BeforeSame,
}

/// Where a byte of a [`Filled`] pattern comes from.
#[derive(Clone, Copy)]
pub struct Origin<'p> {
    /// Of the test.
    pub span: Span,
    /// The block or the regex, if it is in one.
    pub part: Option<&'p Part>,
    pub hole: Option<Hole>,
}

/// A pattern as the text that it asks for.
#[derive(Default)]
pub struct Filled<'p> {
    pub text: Vec<u8>,
    /// One for each byte.
    pub origins: Vec<Origin<'p>>,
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
                    Some(Value::Text(text, _)) => filled.push(text, part, Hole::Word),
                    _ => filled.push(&[HOLE], part, Hole::Word),
                },
                PartKind::Reuse { .. } => filled.push(&[HOLE], part, Hole::Word),
                PartKind::Numeric(numeric) => {
                    match matcher.as_mut().map(|matcher| matcher.number_text(numeric, part.span)) {
                        Some(Ok(Some(text))) => filled.push(text.as_bytes(), part, Hole::Digits),
                        _ => filled.push(&[HOLE], part, Hole::Digits),
                    }
                }
            }
        }
        filled
    }

    /// The span of the test that these bytes come from.
    pub fn origin(&self, bytes: Range<usize>) -> Span {
        self.origins[bytes.start].span.join(self.origins[bytes.end - 1].span)
    }

    /// How many bytes of a token come before those of a part, and how many after.
    pub fn affixes(&self, token: Range<usize>, part: &Part) -> (usize, usize) {
        let (origins, is_other) = (&self.origins[token], |origin: &&Origin| origin.span != part.span);
        (origins.iter().take_while(is_other).count(), origins.iter().rev().take_while(is_other).count())
    }

    /// Goes on with the pattern of a `-SAME`.
    pub fn append(&mut self, same: Filled<'p>) {
        let origin = |hole| Origin { span: Span::default(), part: None, hole };
        self.text.extend([b' ', HOLE, b' '].iter().chain(&same.text));
        self.origins.extend([None, Some(Hole::BeforeSame), None].map(origin).into_iter().chain(same.origins));
        self.is_anchored[1] = same.is_anchored[1];
    }

    /// `hole` is what a [`HOLE`] in the text can take.
    fn push(&mut self, text: &[u8], part: &'p Part, hole: Hole) {
        for &byte in text.iter().take(LONGEST_COMPARED - self.text.len()) {
            self.text.push(byte);
            self.origins.push(Origin { span: part.span, part: Some(part), hole: (byte == HOLE).then_some(hole) });
        }
    }

    fn push_text(&mut self, pattern: &Pattern, span: Span) {
        for at in span.range().take(LONGEST_COMPARED - self.text.len()) {
            let is_folded = pattern.folds_blanks && matches!(pattern.text[at], b' ' | b'\t');
            if !is_folded || self.text.last() != Some(&b' ') {
                self.text.push(if is_folded { b' ' } else { pattern.text[at] });
                self.origins.push(Origin { span: Span::new(at, at + 1), part: None, hole: None });
            }
        }
    }

    fn push_regex(&mut self, pattern: &Pattern, part: &'p Part, regex: Span) {
        let regex = &pattern.text[regex.range()];
        self.is_anchored[0] |= part.span.start == pattern.span.start && regex.starts_with(b"^");
        self.is_anchored[1] |= part.span.end == pattern.span.end && regex.ends_with(b"$") && !regex.ends_with(b"\\$");
        let has = |text: &[u8]| memchr::memmem::find(regex, text).is_some();
        let hole = match regex {
            b"[0-9]+" | b"[0-9]*" | b"[[:digit:]]+" => Hole::Digits,
            _ if ![&b".*"[..], b".+", b"[^", b" ", b":space:"].into_iter().any(has) => Hole::Word,
            _ if part.defines().is_some() => Hole::Capture,
            _ => Hole::Any,
        };
        match regex {
            b"" | b"^" | b"$" => {}
            // Generated tests spell a bracket so, to keep it from opening a block.
            br"\[\[" => self.push(b"[[", part, hole),
            br"\[" | b"[[]" => self.push(b"[", part, hole),
            [sigil @ (b'%' | b'@' | b'!' | b'#'), b'.' | b'[', ..] | [b'\\', sigil @ b'^', ..]
                if !regex.contains(&b'|') =>
            {
                self.push(&[*sigil, HOLE], part, hole)
            }
            _ => self.push(&[HOLE], part, hole),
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

/// The first token of a line or of a filled pattern that assigns to it: `%c` in `%c = icmp` and in `%c:2 = if`.
pub fn result(text: &[u8]) -> Option<Range<usize>> {
    let tokens = tokens(&text[..text.len().min(200)]);
    let is_at = |index: usize, mark: &[u8]| tokens.get(index).is_some_and(|token| &text[token.clone()] == mark);
    (is_at(1, b"=") || is_at(1, b":") && is_at(3, b"=")).then(|| tokens[0].clone())
}

pub fn is_number(text: &[u8]) -> bool {
    let digits = &text[text.iter().take_while(|byte| b"-$#".contains(byte)).count()..];
    digits.first().is_some_and(u8::is_ascii_digit) && !digits.contains(&b' ')
}

/// A value such as `%x`, or a register such as `$eax`, `r12` or `v0.4s`; not a type such as `i32`.
pub fn is_operand(text: &[u8]) -> bool {
    !text.contains(&b' ') && matches!(text, [b'%' | b'$', ..] | [b'a'..=b'e' | b'h' | b'p'..=b'z', b'0'..=b'9', ..])
}
