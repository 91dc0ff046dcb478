//! The lines that open as a directive would, and are none.

use rustc_hash::FxHashSet;

use super::test::Directive;
use crate::filecheck::is_word_byte;
use crate::ir::is_opcode;
use crate::search::is_one_edit_from;
use crate::text::{Source, Span, holds};

const MAX_WORD_BYTES: usize = 100;
/// What word processors and web pages make of `-`.
pub const DASHES: [char; 6] = ['\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}', '\u{2212}'];
/// Words that sentences have and a tool's output seldom has.
const PROSE: &str = "a about after all also an are as be because before but by can cannot case cases code does \
    doesn't don't each ensure for from has have how in into is isn't it it's its just line lines make must need \
    needs no not of on only should shouldn't since so some sure test tests than that the their then there these \
    they this those use uses using was we what when where whether which why will with would";

/// Parts of a word that say that its directive was switched off on purpose.
const SWITCHED_OFF: &str = "TODO FIXME DISABLE XCHECK CHECKX XFAIL XXX DONT DO_NOT DO-NOT NOCHECK NO-CHECK \
    _HECK -HECK XHECK SKIP";

/// The word that starts a line's comment, or the line.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    pub word: &'a str,
    pub span: Span,
    /// The `{LITERAL}` right after the word, however it is spelled, or nothing.
    pub modifier: &'a str,
    /// From there to the end of the line.
    pub rest: &'a str,
    pub is_in_comment: bool,
    /// Whether the line before or after it is a directive.
    pub is_beside_directive: bool,
}

pub fn find<'a>(source: &'a Source, directives: &[Directive], comments: &FxHashSet<&str>) -> Vec<Opening<'a>> {
    let lines = source.lines();
    let has_directive = |index: usize| {
        let Some(line) = lines.get(index) else { return false };
        let next = directives.partition_point(|directive| directive.outline.head.start < line.span.start);
        directives.get(next).is_some_and(|directive| line.span.covers(directive.outline.head))
    };
    let mut heads = directives.iter().map(|directive| directive.outline.head).peekable();
    let openings = lines.iter().enumerate().filter_map(move |(index, line)| {
        if heads.next_if(|head| head.start < line.span.end).is_some() {
            return None;
        }
        let (text, is_in_comment) = comment(source.slice(line.span));
        let rest = text.trim_start_matches(|next| u8::try_from(next).is_ok_and(is_word_byte) || DASHES.contains(&next));
        let word = &text[..text.len() - rest.len()];
        let (modifier, rest) = rest.split_at(modifier_length(rest));
        let may_be_prefix = word.starts_with(|first: char| first.is_ascii_alphabetic()) && word.len() <= MAX_WORD_BYTES;
        // Most lines are code, which starts with a word in lower case.
        let is_code = !is_in_comment && !word.starts_with(|first: char| first.is_ascii_uppercase());
        (may_be_prefix && !is_code && !holds(rest, "RUN:") && !comments.contains(word)).then(|| Opening {
            word,
            modifier,
            span: Span::of(word, source.text()),
            rest,
            is_in_comment,
            is_beside_directive: has_directive(index.wrapping_sub(1)) || has_directive(index + 1),
        })
    });
    openings.collect()
}

/// What follows the marks that open a line's comment, or else the whole line.
fn comment(line: &str) -> (&str, bool) {
    let line = line.trim_ascii();
    let opens_line = line.starts_with([';', '/', '#', '*']) || line.starts_with("! ") || line.starts_with("@ ");
    let starts_comment = |&at: &usize| line[..at].ends_with([' ', '\t']) && !line[at..].starts_with("/ ");
    let start =
        if opens_line { Some(0) } else { memchr::memchr2_iter(b';', b'/', line.as_bytes()).find(starts_comment) };
    let is_mark = |next: char| ";/#*!@ \t".contains(next);
    start.map_or((line, false), |start| (line[start..].trim_start_matches(is_mark), true))
}

fn modifier_length(text: &str) -> usize {
    let inner = text.trim_start_matches(['{', '(', '[']);
    if inner.len() == text.len() {
        return 0;
    }
    let after = inner.trim_start_matches(|next: char| next.is_ascii_alphabetic());
    let name = &inner[..inner.len() - after.len()];
    let is_modifier = name.eq_ignore_ascii_case("LITERAL") || is_one_edit_from(name, "LITERAL");
    if is_modifier { text.len() - after.trim_start_matches(['}', ')', ']']).len() } else { 0 }
}

impl<'a> Opening<'a> {
    /// The word and its modifier.
    pub fn head(&self) -> Span {
        Span { end: self.span.end + self.modifier.len() as u32, ..self.span }
    }

    /// `word` with this line's modifier, as FileCheck spells it.
    pub fn spelled(&self, word: &str) -> String {
        format!("{word}{}", if self.modifier.is_empty() { "" } else { "{LITERAL}" })
    }

    /// What follows the colon, if a colon follows the word.
    pub fn pattern(&self) -> Option<&'a str> {
        self.rest.strip_prefix(':').filter(|pattern| !pattern.starts_with(':')).map(str::trim_ascii)
    }
}

pub fn is_switched_off(word: &str) -> bool {
    let word = word.to_ascii_uppercase();
    word.starts_with("HECK") || SWITCHED_OFF.split(' ').any(|mark| word.contains(mark))
}

pub fn has_holes(pattern: &str) -> bool {
    holds(pattern, "[[") || holds(pattern, "{{")
}

/// Whether `text` reads as a remark rather than as a pattern.
pub fn is_prose(text: &str) -> bool {
    let is_prose_word = |word: &str| PROSE.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let ends_sentence = text.contains(' ') && text.ends_with(['.', '?']);
    !has_holes(text) && (ends_sentence || text.split_ascii_whitespace().any(is_prose_word))
}

/// Whether a text is like an instruction or a label.
pub fn is_instruction(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    let first = words.next().unwrap_or_default();
    let has_operands = text.contains(',') && text.contains(|next: char| next.is_ascii_digit());
    is_opcode(first) || has_operands || first.ends_with(':') && words.next().is_none()
}
