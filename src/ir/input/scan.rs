//! The one place that says where a token ends. It knows no comment, string or hole: the lexer adds
//! those, and colouring, comparing and explaining take the tokens as they are.

use std::ops::Range;

use super::Kind;
use crate::ir::Language;

/// The bytes of names. Those of non-ASCII characters are among them, so no token splits a character.
const IN_NAME: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

/// The tokens of a line in any language, without the blanks between them.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        end = start + first_token(&text[start..], None).1;
        Some(start..end)
    })
}

/// The kind and the length of the token with which `text` begins. Where the language is not known,
/// a minus is a number's sign, or a part of a name with a sigil.
#[inline]
pub fn first_token(text: &[u8], language: Option<Language>) -> (Kind, usize) {
    let (kind, has_sigil) = match *text {
        [b'-', b'>', ..] => return (Kind::Arrow, 2),
        [b'-', b'0'..=b'9', ..] if language.is_none() => (Kind::Word, false),
        [b'-', ..] if matches!(language, None | Some(Language::Assembly)) => return (Kind::Mark(b'-'), 1),
        [sigil @ (b'%' | b'@' | b'^' | b'!' | b'#'), ..] => (Kind::of_sigil(sigil), true),
        _ if IN_NAME[usize::from(text[0])] => (Kind::Word, false),
        _ => return (Kind::Mark(text[0]), 1),
    };
    (kind, 1 + name_length(&text[1..], language.map_or(has_sigil, |language| language != Language::Assembly)))
}

/// How much of `text` carries on a name. An arrow's minus never does.
#[inline]
pub fn name_length(text: &[u8], takes_minus: bool) -> usize {
    let length = text.iter().take_while(|&&byte| IN_NAME[usize::from(byte)] && (takes_minus || byte != b'-')).count();
    length - usize::from(text.get(length) == Some(&b'>') && text[..length].ends_with(b"-"))
}
