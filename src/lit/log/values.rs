//! FileCheck's notes on variables.
//!
//! FileCheck 22 prints a value as it is, unless it says that it has escaped it. FileCheck 19 and older
//! print the regex that they made of the value, always escaped, and do not say so.

use super::report::{Fact, Range};

/// What LLVM puts a backslash before, to make a regex of a text.
const METACHARACTERS: &[u8] = b"()^$|*+?.[]\\{}";

/// Reads `with "X" equal to "1"` and `captured var "X"`.
pub fn fact(note: &str, range: Range) -> Option<Fact> {
    let escaped = note.split_once("\" (escaped value").map(|(before, _)| before);
    let note = escaped.or(note.strip_suffix('"'))?;
    if let Some(name) = note.strip_prefix("captured var \"") {
        return Some(Fact::Captures { name: name.into(), range });
    }
    let (name, printed) = note.strip_prefix("with \"")?.split_once("\" equal to \"")?;
    let value = match escaped {
        Some(_) => unescaped(printed.as_bytes()),
        None => value_of_regex(printed).unwrap_or_else(|| printed.into()),
    };
    Some(Fact::Uses { name: name.into(), value })
}

/// The value for which an older FileCheck prints this, if there is one.
fn value_of_regex(printed: &str) -> Option<Vec<u8>> {
    let mut regex = unescaped(printed.as_bytes()).into_iter();
    let mut value = Vec::new();
    while let Some(byte) = regex.next() {
        let is_escape = byte == b'\\';
        let byte = if is_escape { regex.next()? } else { byte };
        if METACHARACTERS.contains(&byte) != is_escape {
            return None;
        }
        value.push(byte);
    }
    // Tabs are folded away before anything is captured, so `\t` is more likely a part of `C:\temp`.
    (!value.contains(&b'\t')).then_some(value)
}

/// LLVM writes `\n`, `\t`, `\"`, `\\`, and three octal digits for any other byte that does not print.
fn unescaped(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match *text {
            [] => return bytes,
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high & 3) << 6 | (middle & 7) << 3 | low & 7, 4)
            }
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped @ (b'\\' | b'"'), ..] => (escaped, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[length..];
    }
}
