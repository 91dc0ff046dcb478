//! `missing-colon` and `misspelled-directive`: lines that FileCheck passes over for a slip in their head.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rule;
use super::openings::{Opening, has_holes, is_prose, openings};
use super::test::Test;
use crate::filecheck::{SUFFIXES, without_suffix};
use crate::ir::is_opcode;
use crate::search::is_one_edit_from;
use crate::text::{Diagnostic, Edit, Span};

/// The second is what an East Asian keyboard gives.
const COLONS: [char; 2] = [':', '\u{ff1a}'];

struct Speller<'a> {
    prefixes: FxHashSet<&'a str>,
    /// Each prefix under its letters and digits in capitals.
    by_letters: FxHashMap<String, &'a str>,
}

/// Returns the other lines that open with a word and a colon.
pub fn check<'a>(test: &'a Test, findings: &mut Vec<Diagnostic>) -> Vec<Opening<'a>> {
    let prefixes = test.prefixes.iter().map(String::as_str);
    let by_letters = prefixes.clone().map(|prefix| (parts(prefix).concat(), prefix)).collect();
    let speller = Speller { prefixes: prefixes.collect(), by_letters };
    let mut strangers = Vec::new();
    for opening in openings(test) {
        match opening.pattern() {
            Some(pattern) => match speller.misspelled(&opening, pattern) {
                Some(finding) => findings.push(finding),
                None => strangers.push(opening),
            },
            None => findings.extend(speller.split_head(&opening).or_else(|| speller.missing_colon(&opening))),
        }
    }
    strangers
}

impl Speller<'_> {
    fn is_head(&self, word: &str) -> bool {
        let count = word.rsplit_once("-COUNT").map(|(_, count)| count);
        let is_counted = count.is_none_or(|count| count.strip_prefix('-').is_some_and(|it| it.parse::<u32>().is_ok()));
        self.prefixes.contains(word) || (is_counted && self.prefixes.contains(without_suffix(word)))
    }

    fn missing_colon(&self, opening: &Opening) -> Option<Diagnostic> {
        let Opening { word, rest, .. } = *opening;
        if !self.is_head(word) {
            return None;
        }
        // `CHECK : x` and `CHECK; x` have something in the colon's place.
        let unspaced = rest.trim_ascii_start();
        let pattern = unspaced.strip_prefix(COLONS).or(rest.strip_prefix([';', '.', ','])).unwrap_or(rest);
        let is_meant = if unspaced.starts_with(COLONS) {
            !is_prose(pattern) || word.starts_with("CHECK")
        } else if self.prefixes.contains(word) {
            let is_output =
                has_holes(pattern) || pattern.contains(['%', '@', '$']) || word == "CHECK" && is_instruction(pattern);
            let is_in_place =
                is_output || (opening.is_beside_directive && (word.starts_with("CHECK") || pattern.contains(',')));
            opening.is_in_comment && is_in_place && pattern.starts_with([' ', '\t']) && !is_prose(pattern)
        } else if pattern.is_empty() {
            word.ends_with("-EMPTY")
        } else {
            !is_prose(pattern) || (opening.is_beside_directive && pattern.contains(['%', '@', '$', '=', ':']))
        };
        let end = opening.span.end as usize;
        let message = || format!("`{word}` has no colon right after it, so FileCheck ignores this line");
        is_meant.then(|| {
            let finding = Diagnostic::new(Rule::MissingColon, opening.span, message());
            finding.with_fix(
                format!("Write `{word}:`"),
                vec![Edit::new(Span::new(end, end + rest.len() - pattern.len()), ":")],
            )
        })
    }

    /// `CHECK NEXT:` and `CHECK- NEXT:`.
    fn split_head(&self, opening: &Opening) -> Option<Diagnostic> {
        let prefix = self.prefixes.get(opening.word.trim_end_matches('-'))?;
        let (between, _) = opening.rest.split_once(':')?;
        let suffix = between.trim_start_matches([' ', '-', '.']);
        SUFFIXES.iter().find(|(known, _)| *known == suffix)?;
        let span = Span { end: opening.span.end + between.len() as u32, ..opening.span };
        Some(correction(span, &[opening.word, between].concat(), format!("{prefix}-{suffix}")))
    }

    fn misspelled(&self, opening: &Opening, pattern: &str) -> Option<Diagnostic> {
        let word = opening.word;
        // A malformed directive is FileCheck's to judge, and `C_HECK` is a way to switch one off.
        if self.is_head(word) || word.contains("_HECK") {
            return None;
        }
        if let Some(right) = self.corrected(word) {
            let is_remark = self.prefixes.contains(right.as_str())
                && word.bytes().any(|byte| byte.is_ascii_lowercase())
                && !(opening.is_in_comment
                    && (has_holes(pattern) || opening.is_beside_directive && !is_prose(pattern)));
            return (!is_remark).then(|| correction(opening.span, word, right));
        }
        let inner = without_suffix(word);
        let reason = if self.prefixes.contains(inner) {
            "`-COUNT` takes a number, as in `-COUNT-2`"
        } else if self.is_head(inner) {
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
        word.split('-').next().is_some_and(|first| self.prefixes.contains(first))
    }
}

/// Whether a text is like an instruction or a label.
fn is_instruction(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    let first = words.next().unwrap_or_default();
    let has_operands = text.contains(',') && text.contains(|next: char| next.is_ascii_digit());
    is_opcode(first) || has_operands || first.ends_with(':') && words.next().is_none()
}

fn correction(span: Span, wrong: &str, right: String) -> Diagnostic {
    let message = format!("`{wrong}:` is not a directive, so this line checks nothing; it may mean `{right}:`");
    Diagnostic::new(Rule::MisspelledDirective, span, message)
        .with_fix(format!("Write `{right}:`"), vec![Edit::new(span, right)])
}

fn parts(word: &str) -> Vec<String> {
    word.split(['-', '_']).filter(|part| !part.is_empty()).map(str::to_ascii_uppercase).collect()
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
