//! Finds where directives begin: a prefix, a suffix, modifiers and a colon. Knows nothing of patterns.
//!
//! A prefix counts anywhere on a line, provided that it starts a word. Where several prefixes start
//! the same word only the longest is tried. The first directive or comment takes the rest of its line.

use memchr::memmem::Finder;

use super::cursor::Cursor;
use super::malformed::Malformed;
use crate::text::Span;

/// What a directive asks of its pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
    Count(u32),
}

impl Kind {
    /// How many line breaks must part its match from the previous one, where that is fixed.
    pub fn line_breaks_before(self) -> Option<usize> {
        match self {
            Kind::Same => Some(0),
            Kind::Next | Kind::Empty => Some(1),
            _ => None,
        }
    }
}

pub const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("LABEL", Kind::Label),
    ("EMPTY", Kind::Empty),
];

/// The start of a directive.
pub struct Head {
    /// Into the check prefixes.
    pub prefix_index: usize,
    /// `CHECK-NEXT:`.
    pub span: Span,
    /// The kind, and whether it is `{LITERAL}`.
    pub form: Result<(Kind, bool), Malformed>,
    /// From the colon to the end of the line.
    pub rest: Span,
}

/// A prefix, and the first place where it occurs that has not been passed.
struct Occurrence<'a> {
    finder: Finder<'a>,
    /// `None` for a comment prefix.
    prefix_index: Option<usize>,
    at: usize,
}

/// The heads in a part of a text, in order.
pub struct Heads<'a> {
    cursor: Cursor<'a>,
    text: &'a [u8],
    /// Longest first, and only those that still occur.
    occurrences: Vec<Occurrence<'a>>,
}

impl<'a> Heads<'a> {
    pub fn new(text: &'a [u8], part: Span, prefixes: &'a [String], comment_prefixes: &'a [String]) -> Heads<'a> {
        let cursor = Cursor::new(text, part);
        let checks = prefixes.iter().enumerate().map(|(index, prefix)| (prefix, Some(index)));
        let mut occurrences: Vec<Occurrence> = Vec::new();
        for (prefix, prefix_index) in checks.chain(comment_prefixes.iter().map(|prefix| (prefix, None))) {
            let finder = Finder::new(prefix);
            if let Some(found) = finder.find(cursor.rest()).filter(|_| !prefix.is_empty()) {
                let place = occurrences.partition_point(|other| other.finder.needle().len() >= prefix.len());
                occurrences.insert(place, Occurrence { finder, prefix_index, at: cursor.at + found });
            }
        }
        Heads { cursor, text, occurrences }
    }

    /// Moves to the end of the next prefix, and gives its start and its index.
    fn next_prefix(&mut self) -> Option<(usize, Option<usize>)> {
        let cursor = self.cursor;
        self.occurrences.retain_mut(|occurrence| {
            occurrence.at >= cursor.at
                || occurrence.finder.find(cursor.rest()).map(|found| occurrence.at = cursor.at + found).is_some()
        });
        let first = self.occurrences.iter().min_by_key(|occurrence| occurrence.at)?;
        self.cursor.at = first.at + first.finder.needle().len();
        Some((first.at, first.prefix_index))
    }

    fn take_rest_of_line(&mut self) -> Span {
        let (start, rest) = (self.cursor.at, self.cursor.rest());
        self.cursor.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        Span::new(start, self.cursor.at)
    }
}

impl Iterator for Heads<'_> {
    type Item = Head;

    fn next(&mut self) -> Option<Head> {
        loop {
            let (start, prefix_index) = self.next_prefix()?;
            if start == 0 || !is_word_byte(self.text[start - 1]) {
                let mut after = self.cursor;
                if let Some(prefix_index) = prefix_index {
                    if let Some(form) = read_form(&mut after) {
                        self.cursor = after;
                        let span = Span::new(start, after.at);
                        let form = form.map_err(|message| Malformed::new(span, message));
                        return Some(Head { prefix_index, span, form, rest: self.take_rest_of_line() });
                    }
                } else if after.sees(":") {
                    self.take_rest_of_line();
                }
            }
            self.cursor.take_while(is_word_byte);
        }
    }
}

/// Whether `byte` may be part of a prefix.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

/// Reads from the end of a prefix to the colon. `None` means that this is no directive at all.
fn read_form(cursor: &mut Cursor) -> Option<Result<(Kind, bool), &'static str>> {
    if cursor.eat("_") {
        return read_suffixed_form(cursor).map(|_| Err("misspelled directive: a suffix follows `-`, not `_`"));
    }
    if cursor.eat("-") {
        return read_suffixed_form(cursor);
    }
    Some(Ok((Kind::Plain, read_modifiers(cursor)?)))
}

fn read_suffixed_form(cursor: &mut Cursor) -> Option<Result<(Kind, bool), &'static str>> {
    let kind = if cursor.eat("COUNT-") {
        let count = cursor.decimal().filter(|count| (1..=i32::MAX as u32).contains(count));
        let Some(count) = count.filter(|_| cursor.sees(":") || cursor.sees("{")) else {
            return Some(Err("invalid count: `-COUNT-` takes a number above zero, then a colon"));
        };
        Kind::Count(count)
    } else {
        read_suffix(cursor)?
    };
    if cursor.eat("-") {
        let pair = [kind, read_suffix(cursor)?];
        let negates = |other| pair == [Kind::Not, other] || pair == [other, Kind::Not];
        let refused = [Kind::Dag, Kind::Next, Kind::Same, Kind::Empty].into_iter().any(negates) && cursor.eat(":");
        return refused.then_some(Err("`-NOT` cannot be combined with another suffix"));
    }
    Some(Ok((kind, read_modifiers(cursor)?)))
}

fn read_suffix(cursor: &mut Cursor) -> Option<Kind> {
    SUFFIXES.iter().find(|(suffix, _)| cursor.eat(suffix)).map(|&(_, kind)| kind)
}

/// Reads `:` or `{LITERAL}:`, and says whether it was the latter.
fn read_modifiers(cursor: &mut Cursor) -> Option<bool> {
    let is_space = |byte: u8| byte.is_ascii_whitespace() || byte == 0x0b;
    if !cursor.eat("{") {
        return cursor.eat(":").then_some(false);
    }
    loop {
        cursor.take_while(is_space);
        cursor.eat("LITERAL").then_some(())?;
        cursor.take_while(is_space);
        if !cursor.eat(",") {
            return cursor.eat("}:").then_some(true);
        }
    }
}
