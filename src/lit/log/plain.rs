//! Undoes what terminals and web pages do to a log: colours, no-break spaces and line ends.

use std::borrow::Cow;

/// How the escape character looks once a log has been copied. It may also be lost altogether.
const ESCAPES: [&str; 5] = ["\x1b", "^[", "\u{241b}", "\u{fffd}", ""];
pub const NO_BREAK_SPACE: &str = "\u{a0}";
/// How a note of Jenkins's own starts, after its escape. It is hidden text, up to the next escape.
const CONSOLE_NOTE: &[u8] = b"[8mha:";

/// The log without colours, and with plain spaces where a web page gave others.
pub fn plain(log: &str) -> Cow<'_, str> {
    let is_in_use =
        |escape: &&str| log.contains(&[escape, "[0m"].concat()) || (*escape == "\x1b" && log.contains(escape));
    let log = ESCAPES.into_iter().find(is_in_use).map_or(log.into(), |escape| Cow::Owned(uncoloured(log, escape)));
    let is_from_web = log.contains(NO_BREAK_SPACE) && log.split(['\n', '\r']).any(has_spaces_of_web_page);
    if is_from_web { log.replace(NO_BREAK_SPACE, " ").into() } else { log }
}

/// A no-break space in the test or the input may be why the test fails, and must stay. One in
/// indentation, or among the words of FileCheck or lit, was a plain space.
fn has_spaces_of_web_page(line: &str) -> bool {
    const OWN_WORDS: [&str; 5] = ["error:", "note:", "::", "TEST", "Tests"];
    let mut parts = line.split(NO_BREAK_SPACE).peekable();
    while let (Some(before), Some(after)) = (parts.next(), parts.peek()) {
        let is_indentation = before.is_empty() || (before.ends_with(' ') && after.starts_with([' ', '^']));
        if is_indentation || OWN_WORDS.iter().any(|word| before.ends_with(word) || after.starts_with(word)) {
            return true;
        }
    }
    false
}

/// A lone carriage return ends a line only where most lines end so. Elsewhere it is the input's own.
pub fn split_lines(log: &str) -> Vec<&str> {
    let lines: Vec<&str> = log.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    let lone_returns: usize = lines.iter().map(|line| memchr::memchr_iter(b'\r', line.as_bytes()).count()).sum();
    if lone_returns < lines.len() {
        return lines;
    }
    let last = log.ends_with('\r').then_some("");
    lines.into_iter().flat_map(|line| line.split('\r')).chain(last).collect()
}

fn uncoloured(log: &str, escape: &str) -> String {
    let opening = if escape.is_empty() { "[" } else { escape };
    let mut plain = String::with_capacity(log.len());
    let mut rest = log;
    while let Some(at) = rest.find(opening) {
        let (kept, skipped) = match sequence_length(&rest.as_bytes()[at + escape.len()..], escape == "\x1b") {
            Some(length) => (at, escape.len() + length),
            None => (at + opening.len(), 0),
        };
        plain.push_str(&rest[..kept]);
        rest = &rest[kept + skipped..];
    }
    plain + rest
}

/// The length of what follows an escape. Only after a real one can it be other than a colour.
fn sequence_length(after: &[u8], is_real: bool) -> Option<usize> {
    let (opening, rest) = after.split_first()?;
    if is_real && after.starts_with(CONSOLE_NOTE) {
        return after.iter().position(u8::is_ascii_control);
    }
    if is_real && b"_]".contains(opening) {
        let end = rest.iter().position(u8::is_ascii_control)?;
        return (rest[end] == b'\x07').then_some(end + 2);
    }
    let parameters = rest.iter().take_while(|byte| byte.is_ascii_digit() || b";?".contains(byte)).count();
    let last = rest.get(parameters)?;
    let is_sequence = if is_real { last.is_ascii_alphabetic() } else { *last == b'm' && parameters > 0 };
    (*opening == b'[' && is_sequence).then_some(parameters + 2)
}
