//! Tells which target a text is for. Mnemonics clash between targets, so none is read without this.
//!
//! The instructions vote. A triple, an object format or a directive of its own breaks a tie, speaks
//! where a few vague patterns cannot, and rules out a target that merely looks like a known one.

use super::targets::{ALL, Flow, Instruction, Target};
use crate::ir::input::{Line, Program, tokens};

/// How many instructions vote.
const VOTERS: usize = 400;
/// Where nothing names the target, at least one in this many must be typical of it.
const LEAST_SHARE: usize = 8;
/// How many bytes of the text's start are searched for names, and how many of a line are judged.
const HEAD_BYTES: usize = 16 << 10;
const LINE_BYTES: usize = 200;

pub fn target<'a>(program: &Program, instructions: impl Iterator<Item = &'a str>) -> Option<&'static Target> {
    let (mut votes, mut voters) = (vec![0; ALL.len()], 0);
    let mut only_jumps = vec![true; ALL.len()];
    for instruction in instructions.filter_map(instruction).take(VOTERS) {
        voters += 1;
        for (only_jumps, target) in only_jumps.iter_mut().zip(ALL) {
            *only_jumps = *only_jumps && ((target.flow)(&instruction) == Flow::Jump || instruction.mnemonic == "nop");
        }
        votes.iter_mut().zip(ALL).for_each(|(count, target)| *count += usize::from((target.is_typical)(&instruction)));
    }
    let named = named_targets(&program.text[..program.text.floor_char_boundary(HEAD_BYTES)]);
    let is_named = |index: usize| named.contains(&Some(index));
    let is_likely = |&index: &usize| votes[index] > 0 && (is_named(index) || votes[index] * LEAST_SHARE >= voters);
    let elected = (0..ALL.len()).filter(is_likely).max_by_key(|&index| (votes[index], is_named(index)));
    let index = match named[..] {
        [None] => None,
        [only] => elected.or(only),
        // Unconditional jumps mean the same on every target that spells them so.
        _ => elected.or(only_jumps.iter().position(|&only| only && voters > 0)),
    };
    index.map(|index| &ALL[index])
}

/// Whether the line is an instruction that only a known target would have.
pub fn is_typical(line: &str) -> bool {
    instruction(line).is_some_and(|instruction| ALL.iter().any(|target| (target.is_typical)(&instruction)))
}

/// The lines that may be instructions.
pub fn lines<'a>(program: &Program<'a>, lines: &[Line]) -> impl Iterator<Item = &'a str> + Clone {
    lines.iter().map(|line| program.slice(line.span).trim_ascii())
}

fn instruction(line: &str) -> Option<Instruction<'_>> {
    let line = &line[..line.floor_char_boundary(LINE_BYTES)];
    let opens_comment = |pair: &[u8]| matches!(pair, b"//" | b"##" | b"# " | b"; " | b"@ " | b"! ");
    let code = &line[..line.as_bytes().windows(2).position(opens_comment).unwrap_or(line.len())];
    let is_word = |word: &&str| word.len() > 1 || word.as_bytes()[0].is_ascii_alphanumeric();
    let words = tokens(code.as_bytes()).map(|token| &code[token]).filter(is_word);
    let instruction = Instruction::new(code, words)?;
    let is_other = code.trim_start().starts_with([';', '#', '!', '|']) || code.trim_end().ends_with(':');
    (instruction.mnemonic.starts_with(char::is_alphabetic) && !is_other).then_some(instruction)
}

/// Each once, by its index in [`ALL`]; `None` stands for all that are not known.
fn named_targets(text: &str) -> Vec<Option<usize>> {
    let known = |name: &str| ALL.iter().position(|target| target.names.iter().any(|part| name.contains(part)));
    let after = |key| text.split(key).skip(1).map(|rest: &str| rest.trim_start_matches(['=', ' ', '\t', '"']));
    let architecture = |rest: &str| known(rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default());
    let triples = ["-triple", "-mtriple", "target triple"].into_iter().flat_map(after);
    let mut named: Vec<_> = triples.filter(|rest| rest.starts_with(char::is_alphabetic)).map(architecture).collect();
    named.extend(after("file format").map(|rest| known(rest.lines().next().unwrap_or_default())));
    // These may name a processor instead.
    named.extend(["-march", "-target"].into_iter().flat_map(after).filter_map(architecture).map(Some));
    let has_sign = |target: &Target, line: &str| target.signs.iter().any(|sign| line.trim_ascii().starts_with(sign));
    named.extend(text.lines().filter_map(|line| ALL.iter().position(|target| has_sign(target, line))).map(Some));
    named.sort_unstable();
    named.dedup();
    named
}
