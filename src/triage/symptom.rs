//! A change, or another reason to fail, without what is peculiar to one test.
//!
//! Names and numbers are blanked out. An edit that keeps a word, such as `samesign`, says enough alone. One that
//! keeps only types and blanks, such as the loss of `i64 N`, is one cause only within one opcode. A new signature
//! changes an intrinsic's calls in many ways, so all changes of one family of intrinsics are one cause.

use crate::diagnose::engine::{HOLE, is_number, is_operand, opcode, tokens};
use crate::diagnose::{Change, Fate, Mismatch, MismatchKind, Topic};
use crate::lit::FailureKind;

const NUMBER: &[u8] = b"N";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symptom {
    pub key: Key,
    /// What a title may add to the key, where the tests agree on it.
    pub detail: Option<Detail>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    /// That of the line that has changed.
    Opcode(Box<[u8]>),
    /// The change of an intrinsic's call.
    Edit(Change),
}

/// Equal keys are one cause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// With its line's opcode, if it says too little alone.
    Change(Change, Option<Box<[u8]>>),
    /// With the family's name, such as `llvm.lifetime`.
    Intrinsic(Box<[u8]>),
    /// A failure that is no mismatch, with its message.
    Apart(FailureKind, String),
}

impl Key {
    /// Whether it tells only of what kind a change is, so that tests may share it by chance.
    pub fn is_broad(&self) -> bool {
        use Change::*;
        let is_specific =
            |change: &Change| matches!(change, Tokens { .. } | TypedPointers | PhiOrder | SwappedOperands);
        matches!(self, Key::Change(change, _) if !is_specific(change))
    }
}

impl Symptom {
    pub fn of(mismatch: &Mismatch, test: &[u8], input: &[u8]) -> Vec<Symptom> {
        let (pattern, line) =
            (mismatch.expected.map(|it| &test[it.range()]), mismatch.found.map(|it| &input[it.range()]));
        let opcode = line.and_then(|line| opcode(line.trim_ascii()));
        let symptoms = mismatch.topics.iter().map(|topic| Symptom::of_topic(topic, opcode));
        let is_changed = matches!(mismatch.kind, MismatchKind::Changed | MismatchKind::Missing);
        let Some(family) = pattern.and_then(intrinsic_family).filter(|_| is_changed) else { return symptoms.collect() };
        let of_intrinsic = |symptom: Symptom| match symptom.key {
            // Its operands have other names whenever the lines that define them have changed.
            Key::Change(Change::Operands, _) => symptom,
            Key::Change(edit, _) => Symptom { key: Key::Intrinsic(family.into()), detail: Some(Detail::Edit(edit)) },
            _ => symptom,
        };
        symptoms.map(of_intrinsic).collect()
    }

    fn of_topic(topic: &Topic, opcode: Option<&[u8]>) -> Symptom {
        let alone = |change: &Change| Symptom { key: Key::Change(change.clone(), None), detail: None };
        match (&topic.narrow, &topic.broad) {
            (_, Change::Lines(Fate::Replaced, _)) | (Change::Lines(..), _) => alone(&topic.narrow),
            (Change::Tokens { expected, found }, Change::Lines(..)) => {
                let ((expected, old_word), (found, new_word)) = (blanked(expected), blanked(found));
                if expected == found {
                    return alone(&topic.broad);
                }
                let needed = opcode.filter(|_| !old_word && !new_word).map(Box::from);
                let detail = opcode.map(|opcode| Detail::Opcode(opcode.into()));
                Symptom { key: Key::Change(Change::Tokens { expected, found }, needed), detail }
            }
            _ => alone(&topic.broad),
        }
    }

    /// Paths and numbers are taken out of the message, and so is what stands before `error: `.
    pub fn apart(kind: FailureKind, message: &str) -> Symptom {
        let message = message.rsplit("error: ").next().unwrap_or(message);
        let general = |word: &'_ str| match word.trim_matches(|c: char| !c.is_ascii_alphanumeric()) {
            _ if word.contains(['/', '\\']) && word.len() > 1 => "…".to_owned(),
            bare if is_number(bare.as_bytes()) => word.replace(bare, "N"),
            _ => word.to_owned(),
        };
        let words: Vec<String> = message.split_ascii_whitespace().map(general).skip_while(|word| word == "…").collect();
        Symptom { key: Key::Apart(kind, words.join(" ")), detail: None }
    }
}

/// `llvm.lifetime` for a pattern that names `@llvm.lifetime.end.p0`.
fn intrinsic_family(pattern: &[u8]) -> Option<&[u8]> {
    let name = &pattern[memchr::memmem::find(pattern, b"@llvm.")? + 1..];
    let own = name["llvm.".len()..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    (own > 0).then(|| &name[.."llvm.".len() + own])
}

/// The tokens with `N` for each number and a hole for each name, without commas at their ends. The flag says
/// whether a word is left that is no type.
fn blanked(text: &[u8]) -> (Box<[u8]>, bool) {
    let (mut blanked, mut at, mut has_word) = (Vec::new(), 0, false);
    for token in tokens(text) {
        let word = &text[token.clone()];
        blanked.extend(&text[at..token.start]);
        at = token.end;
        if is_number(word) {
            blanked.extend(NUMBER);
        } else if is_operand(word) || word.contains(&HOLE) {
            blanked.push(HOLE);
        } else {
            let is_type = matches!(word, b"ptr" | b"x" | b"label" | [b'i' | b'f', b'0'..=b'9', ..]);
            has_word |= !is_type && word.iter().any(u8::is_ascii_alphabetic);
            blanked.extend(word);
        }
    }
    let is_kept = |byte: &u8| !b", ".contains(byte);
    let kept = blanked.iter().position(is_kept).zip(blanked.iter().rposition(is_kept));
    (kept.map_or(&blanked[..], |(first, last)| &blanked[first..=last]).into(), has_word)
}
