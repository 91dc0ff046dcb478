//! Users' text made fit for a drawing: measured, shortened and escaped.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// The width of one column of code, and of small print. Text is stretched or squeezed to these, so
/// it fits whatever the font.
pub const COLUMN: i32 = 7;
pub const SMALL_COLUMN: i32 = 6;

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt($out, format_args!($($format)*));
    }};
}
pub(super) use put;

/// East Asian characters and emoji take two columns.
pub fn columns_of(character: char) -> i32 {
    if matches!(character, '\0'..'\u{1100}' | '\u{1e00}'..'\u{2600}' | '✗' | '\u{fffd}') { 1 } else { 2 }
}

pub fn columns(text: &str) -> i32 {
    text.chars().map(columns_of).sum()
}

/// The width of the outline around an edge's label.
pub fn pill_width(label: &str) -> i32 {
    if label.is_empty() { 0 } else { columns(label) * SMALL_COLUMN + 10 }
}

/// At most `most` characters. The middle goes, because names differ at their ends.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most || text.chars().nth(most).is_none() {
        return text.into();
    }
    let head = text.char_indices().nth(most / 2).map_or(0, |(at, _)| at);
    let tail = text.char_indices().nth_back((most - 3) / 2).map_or(0, |(at, _)| at);
    format!("{}…{}", &text[..head], &text[tail..]).into()
}

/// A name for an attribute. It is repeated for each edge, so one of absurd length is shortened.
pub fn attribute_name(name: &str) -> Cow<'_, str> {
    shortened(name, 256)
}

/// A stand-in for what XML forbids, a terminal obeys, or would reorder the text around it.
pub fn visible(character: char) -> char {
    match character {
        '\t' => ' ',
        '\0'..' ' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{fffd}'),
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ => character,
    }
}

/// One character, for an element's content or an attribute in double quotes.
pub fn escape(out: &mut impl Write, character: char) -> fmt::Result {
    match character {
        '&' => out.write_str("&amp;"),
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '"' => out.write_str("&quot;"),
        _ => out.write_char(visible(character)),
    }
}

/// Text that displays escaped.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| escape(formatter, character))
    }
}

/// A `<text>` that starts at `x` and is exactly `column` pixels a column wide.
pub fn fitted_text(out: &mut String, class: &str, (x, y): (i32, i32), column: i32, text: &str) {
    open_text(out, class, (x, y), columns(text) * column);
    put!(out, "{}</text>", Escaped(text));
}

pub fn open_text(out: &mut String, class: &str, (x, y): (i32, i32), width: i32) {
    put!(out, r#"<text class="{class}" x="{x}" y="{y}" textLength="{width}" lengthAdjust="spacingAndGlyphs">"#);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_ends() {
        assert_eq!(shortened("for.body.lr.ph.é12", 10), "for.b….é12");
        assert_eq!(shortened("ééééé", 5), "ééééé");
    }

    #[test]
    fn markup_and_control_characters_become_text() {
        assert_eq!(Escaped("<a b=\"&\">\x1b\u{202e}").to_string(), "&lt;a b=&quot;&amp;&quot;&gt;␛\u{fffd}");
    }
}
