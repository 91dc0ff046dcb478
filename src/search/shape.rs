//! What one token, or one defined name, must look like.

use super::pattern::Pattern;
use super::tokens::lower;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Ignored,
    Kept,
}

/// A character of a term as it was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    Plain(char),
    /// `?`
    AnyOne,
    /// `*`
    AnyRun,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Exact(String),
    Wildcards(Vec<Glyph>),
    /// Within so many insertions, deletions, replacements and swaps of neighbours.
    Near(Vec<char>, u8),
    /// Anchored at both ends.
    Regex(Pattern),
}

impl Case {
    fn same(self, left: char, right: char) -> bool {
        left == right || (self == Case::Ignored && lower(left) == lower(right))
    }
}

impl Glyph {
    pub fn typed(self) -> char {
        match self {
            Glyph::Plain(character) => character,
            Glyph::AnyOne => '?',
            Glyph::AnyRun => '*',
        }
    }

    pub fn is_wildcard(self) -> bool {
        !matches!(self, Glyph::Plain(_))
    }
}

impl Shape {
    pub fn spelled(glyphs: &[Glyph]) -> Shape {
        if glyphs.iter().any(|glyph| glyph.is_wildcard()) {
            Shape::Wildcards(glyphs.to_vec())
        } else {
            Shape::Exact(glyphs.iter().map(|glyph| glyph.typed()).collect())
        }
    }

    #[inline]
    pub fn fits(&self, token: &str, case: Case) -> bool {
        match self {
            Shape::Exact(text) if case == Case::Kept => token == text,
            Shape::Exact(text) if text.is_ascii() => token.eq_ignore_ascii_case(text),
            Shape::Exact(text) => token.chars().map(lower).eq(text.chars().map(lower)),
            Shape::Wildcards(glyphs) => fits_wildcards(glyphs, token, case),
            Shape::Near(word, edits) => is_near(word, token, *edits, case),
            Shape::Regex(pattern) => pattern.regex.is_match(token),
        }
    }

    /// The longest run of ASCII that whatever fits must hold, in lower case. It may be empty.
    pub fn literal(&self) -> String {
        let text = match self {
            Shape::Exact(text) => text.clone(),
            Shape::Wildcards(glyphs) => glyphs.iter().map(|glyph| glyph.typed()).collect(),
            Shape::Near(..) | Shape::Regex(_) => String::new(),
        };
        let runs = text.split(|character: char| !character.is_ascii_graphic() || "*?".contains(character));
        runs.max_by_key(|run| run.len()).unwrap_or_default().to_ascii_lowercase()
    }
}

/// Only the latest `*` ever needs to take more.
fn fits_wildcards<'a>(mut glyphs: &'a [Glyph], mut text: &'a str, case: Case) -> bool {
    let mut retry: Option<(&[Glyph], &str)> = None;
    loop {
        (glyphs, text) = match (glyphs, first_of(text)) {
            ([], None) => return true,
            ([Glyph::AnyRun, after @ ..], _) => *retry.insert((after, text)),
            ([Glyph::AnyOne, after @ ..], Some((_, rest))) => (after, rest),
            ([Glyph::Plain(wanted), after @ ..], Some((found, rest))) if case.same(*wanted, found) => (after, rest),
            _ => match retry.and_then(|(after, text)| Some((after, first_of(text)?.1))) {
                Some(further) => *retry.insert(further),
                None => return false,
            },
        };
    }
}

/// Whether at most one insertion, deletion, replacement or swap turns `text` into `word`.
pub fn is_one_edit_from(text: &str, word: &str) -> bool {
    text.len().abs_diff(word.len()) <= 1 && is_near(&word.chars().collect::<Vec<_>>(), text, 1, Case::Kept)
}

/// Recurses once for each edit.
fn is_near(mut word: &[char], mut text: &str, edits: u8, case: Case) -> bool {
    while let ([wanted, after @ ..], Some((found, rest))) = (word, first_of(text))
        && case.same(*wanted, found)
    {
        (word, text) = (after, rest);
    }
    let near = |word, text| edits > 0 && is_near(word, text, edits - 1, case);
    match (word, first_of(text)) {
        (_, None) => word.len() <= usize::from(edits),
        ([], Some((_, rest))) => near(word, rest),
        ([wanted, after @ ..], Some((found, rest))) => {
            let swapped = after.split_first().zip(first_of(rest)).is_some_and(|((second, word), (next, text))| {
                case.same(*wanted, next) && case.same(*second, found) && near(word, text)
            });
            swapped || near(after, rest) || near(word, rest) || near(after, text)
        }
    }
}

fn first_of(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}
