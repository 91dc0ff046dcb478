//! The offers of a directive that does not match in its turn.

use super::gap::Gap;
use super::likeness::{label, likeness};
use super::offers::{LABEL, MATCH, NEARBY, Offers, name_in, name_on, place_of};
use super::pairing::Pairing;
use crate::diagnose::engine::{HOLE, opcode};
use crate::filecheck::Kind;
use crate::ir::Language;
use crate::text::Span;

/// A `-NEXT` does not stand for a line of another block that is further below its place than this.
const FAR: usize = 12;
/// The least likeness of a line that nothing else speaks for, and of one that a `-NEXT` points at.
const LEAST_LIKENESS: u32 = 52;
const LEAST_TIED_LIKENESS: u32 = 20;
const NAMESAKE: u64 = 80;

/// The product of two lengths, in bytes.
const LONG_LINES: usize = 1 << 20;

impl Offers<'_, '_> {
    /// `variable` is the one in the place of its result or of its label.
    pub fn seek(&mut self, index: usize, variable: Option<String>) {
        let (scene, output) = (self.scene, self.scene.output);
        let (kind, pattern) = (scene.directives()[index].kind, &scene.directives()[index].pattern);
        let sames = scene.directives()[index + 1..].iter().take_while(|it| it.kind == Kind::Same);
        let guess = (index..=index + sames.clone().count())
            .find_map(|it| place_of(self.known, it))
            .map(|span| output.line_at(span));
        let whole = |line: usize| Pairing { span: output.lines.span(line), is_exact: false };
        if kind == Kind::Label {
            return guess.into_iter().for_each(|line| self.push(index, whole(line), LABEL, true));
        }
        let mut filled = self.variables.filled(pattern);
        sames.for_each(|same| filled.append(self.variables.filled(&same.pattern)));
        let gap = Gap::around(scene, index, guess, &self.anchors, &self.bounds);
        let near = gap.near(scene, &self.bounds);

        // A directive that uses a variable for its result has named its line.
        let value = name_in(&filled.text).filter(|name| variable.is_some() && !name.contains(&HOLE));
        let value = value.filter(|name| b"%!#".contains(&name[0]) || label(&filled.text).is_some());
        let is_named = |line: usize| {
            let is_trusted = scene.generator.is_some() || kind != Kind::Next || line.abs_diff(gap.next) <= FAR;
            let own = variable.as_ref().filter(|_| is_trusted && output.language(line) == Some(Language::Llvm));
            own.is_some_and(|own| name_on(scene, line).is_some_and(|it| scene.is_named_for(index, own, &it)))
                || value.is_some() && name_in(output.bytes(output.lines.span(line))) == value
        };
        let is_own = |line: &usize| is_named(*line) && output.opcode(*line) == opcode(&filled.text);
        if let Some(line) = near.iter().copied().filter(is_own).min_by_key(|line| line.abs_diff(gap.centre)) {
            return self.push(index, whole(line), MATCH + NAMESAKE, true);
        }

        let mut lines = gap.likely(scene, near, &filled, &self.taken);
        // With no orphan to stand for anything, a match that no other directive has is the same line, moved.
        let (is_precise, has_use) = (!self.has_orphan(index), pattern.uses().next().is_some());
        let (has_symbol, mut is_moved) = (filled.text.contains(&b'@'), false);
        lines.retain(|&line| {
            let is_within_reach = output.function(line).is_some()
                || kind != Kind::Next && output.language(line).is_some()
                || line.abs_diff(gap.next) <= 2 * NEARBY;
            let is_in_block = output.share_block(line, gap.next);
            if kind == Kind::Next
                && scene.generator.is_none()
                && !is_in_block
                && line > gap.next + FAR
                && Some(line) != guess
            {
                return false;
            }
            let is_sure = is_precise
                && is_within_reach
                && (has_use && is_in_block || has_symbol && output.function(line).is_none() || Some(line) == guess)
                && !self.taken.contains(&line);
            let is_match = self.push_match(index, line, is_sure);
            is_moved |= is_match && is_sure;
            !is_match
        });
        let regex = variable.as_ref().and_then(|variable| scene.regex_of(index, variable));
        for (rank, line) in lines.into_iter().enumerate() {
            let leads = kind == Kind::Plain && gap.is_led_by(scene, index, line);
            let Some(span) = gap.free_part(scene, line, &self.taken).filter(|_| leads || !is_moved) else { continue };
            // A token has four bytes in most lines, and two in the longest, which are lists of constants.
            let area = filled.text.len() * span.len();
            if !scene.effort.spend(area / if area > LONG_LINES { 2 } else { 16 }) {
                break;
            }
            let (likeness, is_favoured) = (likeness(&filled, output.bytes(span)), leads || is_named(line));
            // Where nothing else matches, the explanation's guess is all that there is to go by.
            let is_tied = kind == Kind::Next && line == gap.next
                || Some(line) == guess && (kind == Kind::Next || self.anchors.is_empty());
            if likeness < if is_tied || is_favoured { LEAST_TIED_LIKENESS } else { LEAST_LIKENESS } {
                continue;
            }
            // Each line that a `-NEXT` passes over needs a directive.
            let passed = if kind == Kind::Next && scene.generator.is_none() {
                line.saturating_sub(gap.next).min(FAR)
            } else {
                0
            };
            let is_misfit = regex.as_ref().zip(output.results_of(line).first()).is_some_and(|(regex, &result)| {
                ![result, Span { start: result.start + 1, ..result }]
                    .into_iter()
                    .any(|it| self.variables.covers(regex, it))
            });
            let doubt = rank.min(2) + 4 * passed + 10 * usize::from(is_misfit);
            let weight =
                u64::from(likeness).saturating_sub(doubt as u64).max(1) + if is_favoured { NAMESAKE } else { 0 };
            self.push(index, Pairing { span, is_exact: false }, weight, false);
        }
    }
}
