//! The tokens of a line: runs of letters, digits and `_`, and single punctuation marks.

#[derive(Clone)]
pub struct Tokens<'a> {
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Tokens<'a> {
        Tokens { rest: text }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_ascii_start();
        let length = match word_length(text) {
            0 => text.chars().next()?.len_utf8(),
            length => length,
        };
        let (token, rest) = text.split_at(length);
        self.rest = rest;
        Some(token)
    }
}

#[inline]
fn word_length(text: &str) -> usize {
    let ascii = text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text.find(|character| !is_letter(character)).unwrap_or(text.len())
}

/// Outside ASCII, everything but the blocks of punctuation, symbols and emoji counts as a letter.
/// That needs no Unicode table, and keeps combining accents in their words.
pub fn is_letter(character: char) -> bool {
    match character {
        '\0'..='\x7f' => character.is_ascii_alphanumeric() || character == '_',
        '\u{80}'..='\u{bf}' | '×' | '÷' | '\u{2000}'..='\u{2bff}' | '\u{3000}'..='\u{303f}' => false,
        '\u{fe00}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff20}' | '\u{fffd}' | '\u{1f000}'..='\u{1faff}' => false,
        _ => true,
    }
}

/// Lower case that never crosses into ASCII, so that a scan for ASCII literals misses nothing.
pub fn lower(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_lowercase();
    }
    character.to_lowercase().next().filter(|lower| !lower.is_ascii()).unwrap_or(character)
}
