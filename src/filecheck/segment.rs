//! Cuts a pattern into text, `{{regexes}}` and `[[blocks]]`. Looks inside no regex, and knows no variable.

use super::cursor::Cursor;
use super::malformed::{Effect, Malformed};
use super::numeric::Block;
use crate::text::Span;

pub enum Segment {
    Text,
    Regex(Span),
    Define { name: Span, regex: Span },
    Use { name: Span },
    Numeric(Block),
}

/// The segments of a pattern with their spans, which cover it. What is never closed runs to the end.
pub fn segments(text: &[u8], pattern: Span) -> impl Iterator<Item = (Span, Result<Segment, Malformed>)> {
    let mut cursor = Cursor::new(text, pattern);
    std::iter::from_fn(move || {
        let start = cursor.at;
        let segment = match cursor.rest() {
            [] => return None,
            [b'{', b'{', ..] => read_regex(&mut cursor),
            rest if opens_block(rest) => take_block(&mut cursor).and_then(|inside| read_block(text, inside)),
            rest => {
                let mut openings = memchr::memchr2_iter(b'{', b'[', rest);
                let next = openings.find(|&at| rest[at..].starts_with(b"{{") || opens_block(&rest[at..]));
                cursor.at += next.unwrap_or(rest.len());
                Ok(Segment::Text)
            }
        };
        Some((Span::new(start, cursor.at), segment))
    })
}

/// In `[[[X]]]` the first bracket is text.
fn opens_block(rest: &[u8]) -> bool {
    matches!(rest, [b'[', b'[', ..]) && !matches!(rest, [_, _, b'[', ..])
}

fn read_regex(cursor: &mut Cursor) -> Result<Segment, Malformed> {
    let (start, rest) = (cursor.at, cursor.rest());
    let length = rest.windows(2).position(|pair| pair == b"}}");
    cursor.at += length.map_or(rest.len(), |length| length + 2);
    match length {
        Some(length) => Ok(Segment::Regex(Span::new(start + 2, start + length))),
        None => Err(Malformed::new(Span::new(start, start + 2), "this `{{` has no `}}`")),
    }
}

/// Takes `[[...]]`, within which brackets nest and a backslash hides the next byte, and gives its inside.
fn take_block(cursor: &mut Cursor) -> Result<Span, Malformed> {
    let start = cursor.at;
    cursor.at += 2;
    let mut depth = 0;
    while let Some(byte) = cursor.take() {
        match byte {
            b'\\' => _ = cursor.take(),
            b'[' => depth += 1,
            b']' if depth > 0 => depth -= 1,
            b']' if cursor.eat("]") => return Ok(Span::new(start + 2, cursor.at - 2)),
            b']' => {
                let problem = Malformed::new(Span::new(cursor.at - 1, cursor.at), "this `]` closes nothing");
                return Err(problem.with_effect(Effect::Aborts));
            }
            _ => {}
        }
    }
    Err(Malformed::new(Span::new(start, start + 2), "this `[[` has no `]]`"))
}

fn read_block(text: &[u8], inside: Span) -> Result<Segment, Malformed> {
    let mut cursor = Cursor::new(text, inside);
    if cursor.eat("#") {
        return Block::parse(cursor).map(Segment::Numeric);
    }
    if cursor.sees("@") {
        return Block::parse_line_offset(cursor).map(Segment::Numeric);
    }
    match cursor.name() {
        Some(name) if cursor.is_done() => Ok(Segment::Use { name }),
        Some(name) if cursor.eat(":") => Ok(Segment::Define { name, regex: cursor.rest_span() }),
        _ => Err(Malformed::new(inside, "invalid variable name; to match `[[` itself, write `{{\\[\\[}}`")),
    }
}
