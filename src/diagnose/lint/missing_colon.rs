//! `missing-colon`: FileCheck passes over a line whose head has no colon right after it.

use super::openings::{Opening, has_holes, is_instruction, is_prose};
use super::test::Test;
use super::{Findings, Rule, misspelled_directive};
use crate::text::{Diagnostic, Edit, Span};

/// The second is what an East Asian keyboard gives.
const COLONS: [char; 2] = [':', '\u{ff1a}'];

pub fn check(test: &Test, findings: &mut Findings) {
    let lacks_colon = |it: &&Opening| it.pattern().is_none() && misspelled_directive::split_head(test, it).is_none();
    findings.extend(test.openings.iter().filter(lacks_colon).filter_map(|opening| missing_colon(test, opening)));
}

fn missing_colon(test: &Test, opening: &Opening) -> Option<Diagnostic> {
    let Opening { word, rest, .. } = *opening;
    if !test.is_head(word) {
        return None;
    }
    // `CHECK : x` and `CHECK; x` have something in the colon's place.
    let unspaced = rest.trim_ascii_start();
    let pattern = unspaced.strip_prefix(COLONS).or(rest.strip_prefix([';', '.', ','])).unwrap_or(rest);
    let is_meant = if unspaced.starts_with(COLONS) {
        !is_prose(pattern) || word.starts_with("CHECK")
    } else if !opening.modifier.is_empty() {
        !pattern.is_empty() && (has_holes(pattern) || !is_prose(pattern))
    } else if test.in_force.contains(word) {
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
    is_meant.then(|| {
        let (head, after_word) = (test.source.slice(opening.head()), opening.span.end as usize);
        let message = format!("`{head}` has no colon right after it, so FileCheck ignores this line");
        let ending = opening.spelled("") + ":";
        let replaced = Span::new(after_word, opening.head().end as usize + rest.len() - pattern.len());
        Diagnostic::new(Rule::MissingColon, opening.span, message)
            .with_fix(format!("Write `{word}{ending}`"), vec![Edit::new(replaced, ending)])
    })
}
