//! Takes off what terminals, CI services and lit put around the lines of a log.
//!
//! No service's format is known. The margin is learned from what stands before a line that FileCheck
//! starts in its first column, and other lines share it but for their digits.

use std::borrow::Cow;

/// How the escape character looks once a log has been copied. It may also be lost altogether.
const ESCAPES: [&str; 5] = ["\x1b", "^[", "\u{241b}", "\u{fffd}", ""];
const LANDMARKS: [&str; 5] =
    ["Input file: ", "<<<<<<", ">>>>>>", "FileCheck command line: ", "******************** TEST '"];
const LIT_MARGIN: &str = "# | ";

/// The log without colours, and with plain spaces where a web page kept its indentation with others.
pub fn plain(log: &str) -> Cow<'_, str> {
    let is_in_use =
        |escape: &&str| log.contains(&[escape, "[0m"].concat()) || (*escape == "\x1b" && log.contains(escape));
    let log = ESCAPES.into_iter().find(is_in_use).map_or(log.into(), |escape| Cow::Owned(uncoloured(log, escape)));
    if log.contains("\u{a0}\u{a0}") || log.contains(" \u{a0} ") { log.replace('\u{a0}', " ").into() } else { log }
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
    if is_real && b"_]".contains(opening) {
        let end = rest.iter().position(u8::is_ascii_control)?;
        return (rest[end] == b'\x07').then_some(end + 2);
    }
    let parameters = rest.iter().take_while(|byte| byte.is_ascii_digit() || b";?".contains(byte)).count();
    let last = rest.get(parameters)?;
    let is_sequence = if is_real { last.is_ascii_alphabetic() } else { *last == b'm' && parameters > 0 };
    (*opening == b'[' && is_sequence).then_some(parameters + 2)
}

/// The lines of a plain log, as FileCheck and lit wrote them.
pub fn lines(log: &str) -> Vec<&str> {
    let log = log.trim_start_matches('\u{feff}');
    let margin = outer_margin(log);
    let bare = |line| {
        let line = without_margin(str::trim_end_matches(line, '\r'), margin);
        line.strip_prefix(LIT_MARGIN).unwrap_or(if line == LIT_MARGIN.trim_ascii_end() { "" } else { line })
    };
    log.split('\n').map(bare).collect()
}

fn outer_margin(log: &str) -> &str {
    let before = |landmark| log.find(landmark).and_then(|at| log[..at].rsplit('\n').next());
    let before_path =
        |severity| before(severity).map(|start| start.trim_end_matches(|last: char| !" \t".contains(last)));
    let margin =
        LANDMARKS.into_iter().find_map(before).or_else(|| [": note: ", ": error: "].into_iter().find_map(before_path));
    let margin = margin.filter(|margin| !holds_directive(margin)).unwrap_or_default();
    margin.strip_suffix(LIT_MARGIN).unwrap_or(margin)
}

/// A test that checks for FileCheck's own messages would be a log, if its `CHECK:`s were a margin or a path.
pub fn holds_directive(start: &str) -> bool {
    let mut heads = start.split_inclusive(':').filter_map(|part| part.strip_suffix(':')?.rsplit(' ').next());
    heads.any(|head| {
        let head = head.trim_start_matches([';', '/', '#']);
        let is_prefix = head.starts_with(|first: char| first.is_ascii_uppercase()) && head == head.to_ascii_uppercase();
        is_prefix && head.len() > 1 && !matches!(head, "DEBUG" | "INFO")
    })
}

/// A line that does not have the margin is left as it is. One that has nothing else may have lost its blanks.
fn without_margin<'a>(line: &'a str, mut margin: &str) -> &'a str {
    let is_digit = |character: char| character.is_ascii_digit();
    let mut rest = line;
    while let Some(expected) = margin.chars().next() {
        (margin, rest) = match rest.strip_prefix(expected) {
            _ if is_digit(expected) && rest.starts_with(is_digit) => {
                (margin.trim_start_matches(is_digit), rest.trim_start_matches(is_digit))
            }
            Some(after) => (&margin[expected.len_utf8()..], after),
            None if rest.is_empty() && margin.trim_ascii_start().is_empty() => break,
            None => return line,
        };
    }
    rest
}
