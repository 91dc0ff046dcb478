//! Spells out the characters by which a file's name or text could drive a terminal, or mislead its reader.

use std::borrow::Cow;
use std::io::{self, Write};

/// For text of several lines, which keeps its tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    spelled_out(text, |character| is_unsafe(character) && !matches!(character, '\t' | '\n'), code)
}

/// For a part of one line. A tab becomes a space, and blanks that cannot be told from one are spelled out too.
pub fn visible(text: &str) -> String {
    let is_blank = |character| matches!(character, '\u{a0}' | '\u{200b}'..='\u{200d}' | '\u{202f}' | '\u{2060}'..='\u{2065}' | '\u{feff}');
    spelled_out(&text.replace('\t', " "), |character| is_unsafe(character) || is_blank(character), code)
        .replace('\n', &code('\n'))
}

/// JSON need escape only the controls below a space. This escapes the rest, and the value stays the same.
pub struct PrintableJson;

impl serde_json::ser::Formatter for PrintableJson {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        out.write_all(spelled_out(text, is_unsafe, |it| format!("\\u{:04x}", u32::from(it))).as_bytes())
    }
}

/// Controls, marks of direction, and Unicode's own line ends.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn code(character: char) -> String {
    format!("<U+{:04X}>", u32::from(character))
}

/// A text of plain ASCII, tabs and line feeds is kept as it is.
fn spelled_out(text: &str, is_spelled: impl Fn(char) -> bool, spell: fn(char) -> String) -> Cow<'_, str> {
    // Has no early exit, so that it compiles to vector code.
    let is_suspect = |byte: u8| (byte < b' ' && byte != b'\t' && byte != b'\n') | (byte >= 0x7f);
    if !text.bytes().fold(false, |any, byte| any | is_suspect(byte)) {
        return text.into();
    }
    let mut spelled = String::with_capacity(text.len());
    for character in text.chars() {
        if is_spelled(character) { spelled += &spell(character) } else { spelled.push(character) }
    }
    spelled.into()
}
