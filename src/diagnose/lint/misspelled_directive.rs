//! `misspelled-directive`: FileCheck passes over a line whose head has a slip in it.

use rustc_hash::FxHashMap;

use super::openings::{DASHES, Opening, has_holes, is_prose};
use super::test::Test;
use super::{Findings, Rule};
use crate::filecheck::{SUFFIXES, without_suffix};
use crate::search::is_one_edit_from;
use crate::text::{Diagnostic, Edit, Span};

pub struct Speller<'a> {
    test: &'a Test<'a>,
    /// Each prefix under its letters and digits in capitals.
    by_letters: FxHashMap<String, &'a str>,
}

pub fn check(test: &Test, findings: &mut Findings) {
    let speller = Speller::new(test);
    findings.extend(test.openings.iter().filter_map(|it| speller.misspelled(it).or_else(|| split_head(test, it))));
}

/// `CHECK NEXT:`, `CHECK- NEXT:` and `CHECK{LITERAL}-NEXT:`.
pub fn split_head(test: &Test, opening: &Opening) -> Option<Diagnostic> {
    let prefix = test.in_force.get(opening.word.trim_end_matches('-'))?;
    let (between, _) = opening.rest.split_once(':')?;
    let suffix = between.trim_start_matches([' ', '-', '.']);
    SUFFIXES.iter().find(|(known, _)| *known == suffix)?;
    let span = Span { end: opening.head().end + between.len() as u32, ..opening.span };
    Some(correction(test, span, opening.spelled(&format!("{prefix}-{suffix}"))))
}

impl<'a> Speller<'a> {
    pub fn new(test: &'a Test<'a>) -> Speller<'a> {
        Speller { test, by_letters: test.prefixes.iter().map(|&prefix| (parts(prefix).concat(), prefix)).collect() }
    }

    pub fn misspelled(&self, opening: &Opening) -> Option<Diagnostic> {
        let (word, pattern) = (opening.word, opening.pattern()?);
        let respelled = |right: &str| correction(self.test, opening.head(), opening.spelled(right));
        // A malformed directive is FileCheck's to judge, and `C_HECK` is a way to switch one off.
        if self.test.is_head(word) || word.contains("_HECK") {
            let has_slip = self.test.is_head(word) && !matches!(opening.modifier, "" | "{LITERAL}");
            return has_slip.then(|| respelled(word));
        }
        if let Some(right) = self.corrected(word) {
            let is_remark = self.test.in_force.contains(right.as_str()) && may_be_remark(opening, pattern);
            return (!is_remark).then(|| respelled(&right));
        }
        let inner = without_suffix(word);
        let reason = if self.test.in_force.contains(inner) {
            "`-COUNT` takes a number, as in `-COUNT-2`"
        } else if self.test.is_head(inner) {
            "a directive takes one suffix"
        } else {
            return None;
        };
        Some(Diagnostic::new(
            Rule::MisspelledDirective,
            opening.span,
            format!("`{word}:` is not a directive: {reason}"),
        ))
    }

    /// The head that `word` is but for case, `_` or `-`, the suffix's place, or a slip in the suffix or in `CHECK`.
    fn corrected(&self, word: &str) -> Option<String> {
        let mut parts = parts(word);
        if let Some(part) = parts.iter_mut().find(|part| is_slip_of_check(part)).filter(|_| !self.starts_known(word)) {
            *part = "CHECK".into();
        }
        let letters = parts.concat();
        let plain = self.by_letters.get(&letters).map(|prefix| prefix.to_string());
        let suffixed = SUFFIXES.iter().find_map(|(suffix, _)| {
            let misplaced = parts.iter().skip(1).rposition(|part| is_slip_of_suffix(part, suffix)).map(|at| at + 1);
            let others = misplaced.map(|at| [&parts[..at], &parts[at + 1..]].concat().concat());
            let prefix = self.by_letters.get(others.as_deref().or(letters.strip_suffix(suffix))?)?;
            Some(format!("{prefix}-{suffix}"))
        });
        let counted = || {
            let (before, count) = letters.rsplit_once("COUNT")?;
            Some(format!("{}-COUNT-{}", self.by_letters.get(before)?, count.parse::<u32>().ok()?))
        };
        plain.or(suffixed).or_else(counted)
    }

    /// A prefix such as `CHEK` may be spelled so in the RUN line too.
    fn starts_known(&self, word: &str) -> bool {
        word.split('-').next().is_some_and(|first| self.test.in_force.contains(first))
    }
}

/// A sentence may start with `Check:`, and a label be `check:`. Neither is spelled `CheCK:`.
fn may_be_remark(opening: &Opening, pattern: &str) -> bool {
    let is_word = !opening.word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
    let has_lower_case = opening.word.bytes().any(|byte| byte.is_ascii_lowercase());
    let is_code = pattern.starts_with('%') && pattern.contains(" = ");
    let is_placed = !is_word || opening.is_beside_directive || is_code;
    let is_pattern = has_holes(pattern) || !opening.modifier.is_empty() || is_placed && !is_prose(pattern);
    has_lower_case && !(opening.is_in_comment && is_pattern)
}

fn correction(test: &Test, span: Span, right: String) -> Diagnostic {
    let wrong = test.source.slice(span);
    let fault = if wrong.contains(DASHES) { "has a dash that is not `-`" } else { "is not a directive" };
    let message = format!("`{wrong}:` {fault}, so this line checks nothing; it may mean `{right}:`");
    Diagnostic::new(Rule::MisspelledDirective, span, message)
        .with_fix(format!("Write `{right}:`"), vec![Edit::new(span, right)])
}

fn parts(word: &str) -> Vec<String> {
    word.split(['-', '_'])
        .flat_map(|part| part.split(DASHES))
        .filter(|part| !part.is_empty())
        .map(str::to_ascii_uppercase)
        .collect()
}

/// `CHECK2` is another prefix, and `XCHECK` is a directive that was switched off.
fn is_slip_of_check(part: &str) -> bool {
    let is_other_word = part.contains("CHECK") && !matches!(part, "CCHECK" | "CHECKK");
    !is_other_word
        && !part.contains(|next: char| next.is_ascii_digit() || next == 'X')
        && is_one_edit_from(part, "CHECK")
}

/// A word one edit from `NOT` or `DAG` is mostly a word of its own.
fn is_slip_of_suffix(part: &str, suffix: &str) -> bool {
    let is_shuffled = part.len() == suffix.len() && suffix.chars().all(|letter| part.contains(letter));
    is_shuffled
        || (suffix.len() > 3
            && !matches!(part, "TEXT" | "SEXT" | "ZEXT" | "EXT" | "NAME" | "SAVE" | "SAFE" | "SME")
            && is_one_edit_from(part, suffix))
}
