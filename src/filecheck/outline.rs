//! The directives of a text that may be half written, or an excerpt. Never fails, and gives no verdict.

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, trimmed};
use super::head::{Heads, Kind, SUFFIXES, is_word_byte};
use super::options::Prefixes;
use crate::text::{Source, Span};

/// Words that open a comment with a colon, and are no check prefix.
const REMARKS: &str = "RUN COM REQUIRES UNSUPPORTED XFAIL DEFINE REDEFINE END ALLOW_RETRIES \
    NOTE NOTES NB TODO FIXME XXX BUG HACK WARNING ERROR IMPORTANT SPDX";

/// Where a directive's parts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outline {
    pub prefix: Span,
    /// `CHECK-NEXT:`.
    pub head: Span,
    pub kind: Kind,
    pub literal: bool,
    /// Without the blanks around it.
    pub pattern: Span,
}

/// The well-formed directives that have one of `prefixes`, in order.
pub fn outline(source: &Source, prefixes: &[String]) -> Vec<Outline> {
    #[cfg(test)]
    crate::text::Readings::count(|readings| &mut readings.directives);
    outline_with(source, &Prefixes::checking(prefixes.to_vec()), Span::ALL).collect()
}

pub(super) fn outline_with<'a>(
    source: &'a Source,
    prefixes: &'a Prefixes,
    within: Span,
) -> impl Iterator<Item = Outline> {
    let text = source.text().as_bytes();
    // A listing's heading may quote a prefix.
    let first = if source.is_listing() { source.line_at(0).span.start } else { within.start };
    let clamp = move |body: &Span| Span {
        start: first.clamp(body.start, body.end),
        end: within.end.clamp(body.start, body.end),
    };
    let bodies = source.bodies().iter().map(clamp);
    let heads = bodies.flat_map(|body| Heads::new(text, body, &prefixes.check, &prefixes.comment));
    heads.filter_map(|head| {
        let (kind, literal) = head.form.ok()?;
        let start = head.span.start as usize;
        let prefix = Span::new(start, start + prefixes.check[head.prefix_index].len());
        Some(Outline { prefix, head: head.span, kind, literal, pattern: trimmed(text, head.rest) })
    })
}

/// The prefixes of a text that has no RUN line, in order of first use: `CHECK` if it is used, and each
/// word in capitals that opens a comment as only a directive would, or opens several.
pub fn guess_prefixes(source: &Source) -> Vec<String> {
    const ENOUGH: u32 = 3;
    let mut words = Vec::new();
    let mut evidence: FxHashMap<&str, u32> = FxHashMap::default();
    for line in source.lines() {
        let Some((word, is_plain)) = opening_word(source, line.span) else { continue };
        let weight = evidence.entry(word).or_insert_with(|| {
            words.push(word);
            0
        });
        *weight += if is_plain { ENOUGH } else { 1 };
    }
    let mut prefixes: Vec<String> =
        words.into_iter().filter(|word| evidence[word] >= ENOUGH).map(String::from).collect();
    let default = Prefixes::default();
    if !prefixes.contains(&default.check[0]) && outline_with(source, &default, Span::ALL).next().is_some() {
        prefixes.splice(..0, default.check);
    }
    prefixes
}

pub fn is_remark(word: &str) -> bool {
    REMARKS.split(' ').any(|remark| remark == word)
}

/// The prefix in `CHECK-NEXT`, `CHECK-COUNT-2` or, as FileCheck's messages have it, `CHECK-COUNT`.
pub fn without_suffix(word: &str) -> &str {
    let is_known = |suffix: &str| suffix == "COUNT" || SUFFIXES.iter().any(|(known, _)| *known == suffix);
    let suffixed = word.rsplit_once("-COUNT-").or(word.rsplit_once('-').filter(|(_, suffix)| is_known(suffix)));
    suffixed.map_or(word, |(prefix, _)| prefix)
}

/// The would-be prefix that opens a line, and whether the line is plainly a directive.
fn opening_word<'a>(source: &'a Source, line: Span) -> Option<(&'a str, bool)> {
    let mut cursor = Cursor::new(source.text().as_bytes(), line);
    cursor.skip_blanks();
    let is_comment = !cursor.take_while(|byte| b";/#*!@".contains(&byte)).is_empty();
    cursor.skip_blanks();
    let start = cursor.at;
    cursor.peek().filter(u8::is_ascii_uppercase)?;
    cursor.take_while(is_word_byte);
    let word = source.slice(Span::new(start, cursor.at));
    if !cursor.eat(":") && !cursor.eat("{LITERAL}:") {
        return None;
    }
    let prefix = without_suffix(word);
    if is_remark(prefix) {
        return None;
    }
    if prefix != word {
        return Some((prefix, true));
    }
    let pattern = source.slice(cursor.rest_span());
    let is_plain = prefix.starts_with("CHECK") || pattern.contains("[[") || pattern.contains("{{");
    (is_comment && !prefix.bytes().any(|byte| byte.is_ascii_lowercase())).then_some((prefix, is_plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outlined(text: &str, prefixes: &[&str]) -> Vec<String> {
        let source = Source::new(text);
        let prefixes: Vec<String> = prefixes.iter().map(|&prefix| prefix.into()).collect();
        let describe = |found: &Outline| {
            format!("{} {:?} <{}>", source.slice(found.prefix), found.kind, source.slice(found.pattern))
        };
        outline(&source, &prefixes).iter().map(describe).collect()
    }

    #[test]
    fn comments_and_malformed_heads_are_left_out() {
        let text = "; RUN: x A: y\n; COM: A: z\n; A-COUNT-0: no\n; XA: no\nx; // A-B-NEXT:  ret \r\n; A-COUNT-2: b";
        assert_eq!(outlined(text, &["A", "A-B"]), ["A-B Next <ret>", "A Count(2) <b>"]);
    }

    #[test]
    fn the_heading_of_a_listing_is_no_directive() {
        assert_eq!(outlined("Lines Matching CHECK: a\n\n4 ; CHECK: a\n", &["CHECK"]), ["CHECK Plain <a>"]);
    }

    #[test]
    fn prefixes_are_told_from_remarks_and_labels() {
        let text = "; TODO: [[x]]\nLOOP:\n; X86-64-NEXT: ret\n; PR12: a crash\n// ARM: {{r.}}\nnop ; CHECK: nop\n";
        assert_eq!(guess_prefixes(&Source::new(text)), ["CHECK", "X86-64", "ARM"]);
    }
}
