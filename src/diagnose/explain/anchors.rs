//! What a plain diff finds unchanged. It takes nearly linear time, and so guides the tables that do not.

use std::hash::{Hash, Hasher};

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::FxHasher;

use super::tokens::{HOLE, LONGEST_COMPARED, tokens};

/// Items that two sequences share, from these indexes on.
#[derive(Clone, Copy)]
pub struct Run {
    pub before: usize,
    pub after: usize,
    pub length: usize,
}

pub fn equal_runs<T: Eq + Hash + Default>(
    before: impl Iterator<Item = T>,
    after: impl Iterator<Item = T>,
    shortest: usize,
) -> Vec<Run> {
    let mut input = InternedInput::default();
    input.update_before(before);
    input.update_after(after);
    let diff = Diff::compute(Algorithm::Myers, &input);
    let (mut runs, mut before, mut after) = (Vec::new(), 0, 0);
    for hunk in diff.hunks() {
        runs.push(Run { before, after, length: hunk.before.start as usize - before });
        (before, after) = (hunk.before.end as usize, hunk.after.end as usize);
    }
    runs.push(Run { before, after, length: input.before.len() - before });
    runs.retain(|run| run.length >= shortest);
    runs
}

/// A hash of a line or of a filled pattern without its names and its comment, which is the same for both where
/// the pattern spells out the whole line.
pub fn skeleton(text: &[u8]) -> u64 {
    let text = &text[..text.len().min(LONGEST_COMPARED)];
    let is_name = |word: &[u8]| word.contains(&HOLE) || matches!(word, [b'%', ..] | [b'!', b'0'..=b'9', ..]);
    let mut hasher = FxHasher::default();
    let words = tokens(text).into_iter().map(|token| &text[token]);
    words.take_while(|&word| word != b";").filter(|word| !is_name(word)).for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}
