//! Sorts the difference between a pattern and a line into changes.

use super::change::{Cause, Change, Fate, Topic};
use super::difference::Pair;
use super::operands::are_reordered;
use super::pointers::take_pointer_edits;
use super::tokens::{is_number, is_operand, opcode};

/// A line with more edits than this is told as one change, and so is a longer edit.
const MOST_EDITS: usize = 4;
const LONGEST_EDIT: usize = 60;

/// The topic of a run of lines that no directive expects.
pub fn of_extra(lines: &[&[u8]]) -> Topic {
    let shared = opcode(lines[0]).filter(|&first| lines.iter().all(|line| opcode(line) == Some(first)));
    let are_empty = lines.iter().all(|line| line.is_empty());
    let change = if are_empty { Change::ExtraEmptyLines } else { Change::Lines(Fate::Extra, shared.map(Box::from)) };
    Topic { count: lines.len(), ..change.into() }
}

/// The topics of the edits that turn a filled pattern into a line. There is one at least, if there is an edit.
pub fn of_edits(pattern: &[u8], line: &[u8], edits: &[Pair]) -> Vec<Topic> {
    let texts = |edit: &Pair| {
        // A bare number would not say that it is an alignment.
        const ALIGN: &[u8] = b"align ";
        let is_alignment = pattern[..edit.expected.start].ends_with(ALIGN) && line[..edit.found.start].ends_with(ALIGN);
        let lead = if is_alignment { ALIGN.len() } else { 0 };
        (&pattern[edit.expected.start - lead..edit.expected.end], &line[edit.found.start - lead..edit.found.end])
    };
    let mut edits: Vec<(&[u8], &[u8])> = edits.iter().map(texts).collect();
    let unblank = |text: &[u8]| -> Vec<u8> { text.iter().copied().filter(|&byte| byte != b' ').collect() };
    if edits.iter().all(|(expected, found)| unblank(expected) == unblank(found)) {
        return vec![Cause::WhiteSpace.into()];
    }
    if edits.iter().all(|(expected, found)| expected.eq_ignore_ascii_case(found)) {
        return vec![Cause::Case.into()];
    }
    let (expected_opcode, found_opcode) = (opcode(pattern), opcode(line));
    let is_edited = |word: &[u8]| edits.iter().any(|(expected, _)| expected.as_ptr_range().contains(&word.as_ptr()));
    if let (Some(expected), Some(found)) = (expected_opcode.filter(|word| is_edited(word)), found_opcode)
        && expected != found
        && !(found == b"ptr" && pattern.contains(&b'*'))
    {
        return vec![Topic::new(became(expected, found), Change::Lines(Fate::Replaced, None))];
    }
    let operands = &pattern[memchr::memchr(b'[', pattern).unwrap_or(0)..];
    let are_in_operands = edits.iter().all(|(expected, _)| expected.as_ptr() >= operands.as_ptr());
    if expected_opcode == Some(b"phi") && are_in_operands && are_reordered(pattern, line) {
        return vec![Change::PhiOrder.into()];
    }
    if matches!(edits[..], [first, (expected, found)] if first == (found, expected) && !found.is_empty() && !expected.is_empty())
    {
        return vec![Change::SwappedOperands.into()];
    }
    let mut topics = Vec::new();
    if take_pointer_edits(&mut edits) {
        topics.push(Change::TypedPointers.into());
    }
    let changed = || Change::Lines(Fate::Changed, expected_opcode.map(Box::from));
    let is_long = |(expected, found): &(&[u8], &[u8])| expected.len().max(found.len()) > LONGEST_EDIT;
    // Marks that came or went with something else are not worth a topic.
    let has_word = |text: &[u8]| text.iter().any(u8::is_ascii_alphanumeric);
    if edits.iter().any(|(expected, found)| has_word(expected) || has_word(found)) {
        edits.retain(|(expected, found)| has_word(expected) || has_word(found));
    }
    let mut distinct = edits.clone();
    distinct.dedup();
    if distinct.len() > MOST_EDITS || edits.iter().any(is_long) {
        topics.push(changed().into());
        return topics;
    }
    for (expected, found) in edits {
        let broad = match (expected, found) {
            _ if is_number(expected) && is_number(found) => Change::Numbers,
            _ if is_operand(expected) && is_operand(found) => Change::Operands,
            _ => changed(),
        };
        topics.push(Topic::new(became(expected, found), broad));
    }
    topics
}

fn became(expected: &[u8], found: &[u8]) -> Change {
    Change::Tokens { expected: expected.into(), found: found.into() }
}
