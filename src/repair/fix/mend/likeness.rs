//! How much of what a pattern says a line still has, in hundredths. Marks and holes say nothing; an opcode, a
//! symbol and a captured value say the most.

use std::ops::Range;

use crate::diagnose::engine::{Difference, Filled, HOLE, is_number, is_operand, opcode, tokens};

pub const WHOLE: u32 = 100;

pub fn likeness(pattern: &Filled, line: &[u8]) -> u32 {
    let (wanted, had) = (opcode(&pattern.text), opcode(line));
    let (is_label, has_label) = (label(&pattern.text).is_some(), label(line).is_some());
    if is_label && !line.contains(&b':') || wanted.is_some() && has_label {
        return 0;
    }
    let Difference { edits, cost, .. } = Difference::new(pattern, line);
    let (mut kept, mut total) = (0, 0);
    for token in tokens(&pattern.text) {
        let word = &pattern.text[token.clone()];
        let is_opcode = wanted.is_some_and(|it| it.as_ptr() == word.as_ptr());
        let weight = weight(pattern, token.clone(), is_opcode);
        let edit = edits.get(edits.partition_point(|edit| edit.expected.end <= token.start));
        let share = match edit.filter(|edit| edit.expected.start <= token.start) {
            None => WHOLE,
            Some(_) if is_opcode => had.map_or(0, |had| kinship(word, had)),
            Some(edit) => {
                let found = &line[edit.found.clone()];
                let was_typed = word[0] != b'@'
                    && pattern.text[token.end..edit.expected.end.max(token.end)].contains(&b'*')
                    && found.windows(3).any(|it| it == b"ptr");
                let best = tokens(found).into_iter().take(16).map(|other| kinship(word, &found[other])).max();
                if was_typed { WHOLE * 9 / 10 } else { best.unwrap_or(0) }
            }
        };
        (kept, total) = (kept + weight * share, total + weight);
    }
    let by_words = kept.checked_div(total).unwrap_or(if edits.is_empty() { WHOLE * 2 / 3 } else { 0 });
    let is_unrelated = wanted.zip(had).is_some_and(|(wanted, had)| kinship(wanted, had) == 0);
    let by_words = if is_unrelated { by_words * 4 / 5 } else { by_words };
    // What the line has besides only breaks ties.
    by_words.saturating_sub(cost.min(120) / 20)
}

fn weight(pattern: &Filled, token: Range<usize>, is_opcode: bool) -> u32 {
    let word = &pattern.text[token.clone()];
    match word {
        _ if !word.iter().any(u8::is_ascii_alphanumeric) => 0,
        b"call" | b"invoke" | b"define" | b"declare" => 1,
        [b'@', ..] => 5,
        _ if is_opcode => 3,
        _ if word.len() >= 8 && !word.contains(&HOLE) => 3,
        _ if is_number(word) || pattern.origins[token].iter().any(|origin| origin.part.is_some()) => 2,
        _ => 1,
    }
}

/// How much one word stands in for another.
fn kinship(old: &[u8], new: &[u8]) -> u32 {
    let last = |word: &[u8]| word.rsplit(|&byte| byte == b'.').next().unwrap_or_default().to_ascii_lowercase();
    let (old_last, new_last) = (last(old), last(new));
    let shared = |old: &[u8], new: &[u8]| old.iter().zip(new).take_while(|(left, right)| left == right).count();
    let is_akin = |old: &[u8], new: &[u8]| {
        let end = old.iter().rev().zip(new.iter().rev()).take_while(|(left, right)| left == right).count();
        2 * (shared(old, new) + end) >= old.len().max(2) && shared(old, new).max(end) > 1
    };
    match old {
        _ if old == new => WHOLE * 3 / 4,
        _ if is_number(old) && is_number(new) => WHOLE / 2,
        _ if is_operand(old) && is_operand(new) => WHOLE * 2 / 5,
        [b'@', ..] if 4 * shared(old, new) >= 3 * old.len() => WHOLE * 2 / 3,
        // The last part of an intrinsic's name is only a type.
        [b'@', ..] if old.contains(&b'.') || !is_akin(&old_last, &new_last) => 0,
        _ if old_last == new_last => WHOLE * 9 / 10,
        _ if is_akin(&old_last, &new_last) => WHOLE * 2 / 3,
        _ if old.len() > old_last.len() && shared(old, new) >= old.len() - old_last.len() => WHOLE / 4,
        _ => 0,
    }
}

/// The name on a line that is a label, and perhaps a comment.
pub fn label(text: &[u8]) -> Option<&[u8]> {
    let text = &text[..text.len().min(200)];
    let words = tokens(text);
    let word = |at: usize| words.get(at).map(|token| &text[token.clone()]);
    word(0).filter(|_| word(1) == Some(b":") && word(2).is_none_or(|next| b";#/@".contains(&next[0])))
}
