//! Bytes that a reader cannot see, and that FileCheck takes as they are.

use memchr::memmem;

use crate::text::Span;

const CHARACTERS: [(&str, &str); 7] = [
    ("\u{feff}", "a byte-order mark (U+FEFF)"),
    ("\u{a0}", "a no-break space (U+00A0)"),
    ("\u{202f}", "a narrow no-break space (U+202F)"),
    ("\u{200b}", "a zero-width space (U+200B)"),
    ("\r", "a carriage return"),
    ("\u{1b}", "a terminal's colour code"),
    ("\0", "a NUL byte"),
];

/// The place and the name of an invisible character within `span`.
pub fn find_invisible(text: &[u8], span: Span) -> Option<(Span, &'static str)> {
    let part = &text[span.range()];
    if part.iter().all(|byte| (b' '..=b'~').contains(byte)) {
        return None;
    }
    CHARACTERS.iter().find_map(|&(character, name)| {
        let start = span.start as usize + memmem::find(part, character.as_bytes())?;
        Some((Span::new(start, start + character.len()), name))
    })
}

/// Whether a text has the byte-order mark of UTF-16, or starts with ASCII in it.
pub fn is_utf16(text: &[u8]) -> bool {
    matches!(
        text,
        [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=255, 0, 1..=255, 0, 1..=255, 0, ..]
            | [0, 1..=255, 0, 1..=255, 0, 1..=255, ..]
    )
}

/// What to add to the message that a test has no directives.
pub fn test_advice(test: &[u8]) -> &'static str {
    if is_utf16(test) { ": the test is UTF-16, and FileCheck reads bytes. Save it as UTF-8" } else { "" }
}
