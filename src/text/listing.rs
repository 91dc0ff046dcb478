//! "Lines Matching" listings: numbered excerpts of a file, with gaps.

use super::{Line, Span};

const HEADING: &str = "Lines Matching";

/// How many lines decide whether a text with no heading is a listing.
const LINES_SAMPLED: usize = 8;

/// What marks a text as a listing.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    /// The query that the heading names; empty where there is no heading.
    pub query: Span,
}

/// Recognises a listing by its heading or, where that was not copied, by rising line numbers.
pub fn recognise(text: &str, body: Span) -> Option<Listing> {
    let mut lines = text[body.range()].lines().map(str::trim_ascii).filter(|line| !line.is_empty());
    let first = lines.clone().next()?;
    if let Some(query) = HEADING.split(' ').try_fold(first, |rest, word| rest.trim_ascii_start().strip_prefix(word)) {
        return Some(Listing { query: Span::of(query.trim_ascii(), text) });
    }
    if first.starts_with(super::diff::HEADING) {
        return Some(Listing { query: Span::default() });
    }
    let numbers: Vec<u32> = lines
        .by_ref()
        .take(LINES_SAMPLED)
        .map(|line| split_number(line).map(|(number, _)| number))
        .collect::<Option<_>>()?;
    let rising = numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b);
    (rising && lines.all(|line| split_number(line).is_some())).then(|| Listing { query: Span::default() })
}

/// The line of the original file that a row of a listing shows, unless the row has no number.
pub fn quoted_line(text: &str, row: Span) -> Option<Line> {
    let (number, rest) = split_number(&text[row.range()])?;
    Some(Line { number, span: Span::of(rest, text) })
}

/// Splits `"20   br label %x"` into 20 and what follows the one blank after it, or the colon that `grep -n` puts there.
fn split_number(row: &str) -> Option<(u32, &str)> {
    let row = row.trim_ascii_start();
    let (digits, rest) = row.split_at(row.bytes().take_while(u8::is_ascii_digit).count());
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix([' ', '\t', ':'])? };
    Some((digits.parse().ok()?, rest))
}
