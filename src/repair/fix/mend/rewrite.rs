//! Makes a pattern match its line with the fewest edits: each step that still holds is copied as it was written,
//! and only the others are spelled afresh.

use super::pass::Pass;
use super::spelling::{Displaced, is_named_for};
use super::steps::{Step, is_ragged, steps};
use super::variables::{defined_by, text_of};
use crate::diagnose::engine::{Filled, HOLE, Hole, Pair, of_edits, tokens};
use crate::diagnose::{Change, Topic};
use crate::filecheck::engine::{PartKind, Pattern};
use crate::repair::style::{push_block, push_literal};
use crate::text::Span;

/// How much of its share of a line a new pattern must spell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Whether it must reach the start, and whether the end.
    Reaching([bool; 2]),
    /// As much as before, with a phi's operands in another order.
    Reordered,
    /// All of it, and nothing of the old pattern is kept.
    Afresh,
}

#[derive(Clone, Default)]
pub struct Rewritten {
    pub pattern: String,
    pub topics: Vec<Topic>,
    /// Whether the only tokens that differ are in a comment.
    pub is_in_comment: bool,
    /// Whether a variable gave way to something else, so that no mere renaming explains the change.
    pub displaces_variable: bool,
    /// Whether it newly mentions a name that no variable holds and that its line does not define.
    pub has_loose_name: bool,
}

impl Pass<'_> {
    /// `None` if an open end would leave it without its opcode, or stop it in the middle of something new.
    pub fn rewrite(&mut self, pattern: &Pattern, share: Span, extent: Extent) -> Option<Rewritten> {
        let output = self.scene.output;
        let filled = self.filled(pattern, extent);
        let steps = match extent {
            Extent::Reordered => return self.reordered(pattern, share),
            Extent::Afresh => vec![Step::whole(pattern, &filled, share)],
            Extent::Reaching(_) => steps(pattern, &filled, output.bytes(share), share.start),
        };
        if is_ragged(output, &filled, &steps, share) {
            return None;
        }
        let source = |start: u32, end: u32| text_of(pattern, Span { start: start.min(end), end });
        let mut rewritten = Rewritten { is_in_comment: true, ..Rewritten::default() };
        let (mut text, mut edits) =
            (source(pattern.span.start, steps.first().map_or(0, |it| it.source.start)), Vec::new());
        let (mut written, mut is_joined): (Option<&Step>, bool) = (None, false);
        let mut displaced = Displaced::default();
        for (index, step) in steps.iter().enumerate() {
            // `a {{.*}} b` wants two blanks, which a line never has.
            let is_blank = |at: usize| filled.text.get(at) == Some(&b' ');
            let is_squeezed =
                step.found.is_empty() && is_blank(step.filled.end) && is_blank(step.filled.start.wrapping_sub(1));
            let is_open = [index == 0, index + 1 == steps.len()];
            let holds = step.agrees && !is_squeezed && self.still_holds(pattern, &filled, step, is_open);
            if !holds {
                self.displace(pattern, &filled, step, &mut displaced);
            }
            if let Some(before) = written.filter(|_| holds || !step.found.is_empty()) {
                let theirs = output.text(Span { start: before.found.end.min(step.found.start), end: step.found.start });
                let ours = source(before.source.end, step.source.start);
                let is_absorbed = before.is_loose(&filled) || holds && step.is_loose(&filled);
                let is_alike = if pattern.folds_blanks { ours.is_empty() == theirs.is_empty() } else { ours == theirs };
                let is_kept =
                    is_joined && (is_alike || holds && step.found.is_empty() || is_absorbed && ours.is_empty());
                text.push_str(if is_kept && !step.source.is_empty() { &ours } else { &theirs });
            }
            let start = text.len();
            match (holds, source(step.source.start, step.source.end)) {
                (true, kept) if kept.starts_with("[[") || kept.starts_with("{{") => {
                    if is_joined && written.is_some_and(|before| before.agrees) {
                        text += &kept
                    } else {
                        push_block(&mut text, &kept)
                    }
                }
                (true, kept) if kept.len() == 1 && !self.is_literal => push_literal(&mut text, &kept),
                (true, kept) => text += &kept,
                _ if self.is_literal => text += &output.text(step.found),
                _ if self.refit(&mut text, pattern, &filled, step) => {}
                _ => self.spell(&mut text, step.found, &mut displaced),
            }
            let variables = step.parts(&filled).into_iter().filter_map(|part| part.uses().next());
            let mut variables = variables.map(|name| format!("[[{}", text_of(pattern, name.span)));
            let is_name = output.name_captured(step.found).is_some();
            let is_rebound = step.agrees
                && (is_name || step.parts(&filled).iter().all(|it| it.defines().is_none()))
                && variables.all(|it| text.get(start..).is_some_and(|new| new.contains(&it)));
            if !holds && (!is_rebound || step.parts(&filled).iter().any(|it| matches!(it.kind, PartKind::Regex { .. })))
            {
                let found = (step.found.start - share.start) as usize..(step.found.end - share.start) as usize;
                edits.push(Pair { expected: step.filled.clone(), found });
                rewritten.is_in_comment &= output.is_in_comment(step.found);
                rewritten.displaces_variable |= !step.parts(&filled).is_empty();
            }
            is_joined = (holds || !step.found.is_empty()) && !step.source.is_empty();
            if holds || !step.found.is_empty() {
                (written, displaced.was_tied) = (Some(step), false);
                displaced.literals.clear();
                displaced.free.clear();
            }
        }
        text += &source(steps.last().map_or(pattern.span.end, |last| last.source.end), pattern.span.end);
        rewritten.pattern = text;
        rewritten.topics = match edits.is_empty() {
            true => Vec::new(),
            false if extent == Extent::Afresh => vec![Change::Lines(crate::diagnose::Fate::Replaced, None).into()],
            false => of_edits(&filled.text, output.bytes(share), &edits),
        };
        Some(rewritten)
    }

    /// A capture of one value is kept from taking what has come in after that value.
    pub fn filled<'p>(&mut self, pattern: &'p Pattern, extent: Extent) -> Filled<'p> {
        let mut filled = self.variables.filled(pattern);
        if let Extent::Reaching([start, end]) = extent {
            filled.is_anchored = [filled.is_anchored[0] || start, filled.is_anchored[1] || end];
        }
        let is_wanted =
            |variable: String| self.scene.generator.is_some() || self.scene.is_used(self.directive, &variable);
        for at in 1..filled.text.len() {
            let origin = &mut filled.origins[at];
            let variable = origin.part.and_then(|part| defined_by(pattern, part));
            if origin.hole.is_some() && filled.text[at - 1] == b'%' && variable.is_some_and(is_wanted) {
                origin.hole = origin.hole.min(Some(Hole::Word));
            }
        }
        filled
    }

    /// Whether the blocks and regexes of a step that seems to agree really take what the line has there.
    fn still_holds(&mut self, pattern: &Pattern, filled: &Filled, step: &Step, [is_first, is_last]: [bool; 2]) -> bool {
        if !filled.text[step.filled.clone()].contains(&HOLE) {
            return true;
        }
        let captures = self.with_pattern(&text_of(pattern, step.source), false, |pass, alone| {
            let found = pass.variables.find(alone, step.found)?;
            ((found.start == step.found.start || is_first)
                && (found.end == step.found.end || is_last)
                && (found == step.found || !found.is_empty()))
            .then(|| pass.variables.captures(alone))
        });
        let Some(captures) = captures else {
            self.note_orphans(pattern, &step.parts(filled), step.found);
            return false;
        };
        if captures.is_empty()
            && (self.must_capture(step.found) || step.is_loose(filled) && self.narrowed.contains(&String::new()))
        {
            return false;
        }
        let is_renamed = |(variable, capture): &(String, Span)| {
            let is_unsuited = |name| !self.scene.suits(self.directive, variable, name);
            if self.scene.output.name_captured(*capture).is_some_and(is_unsuited) {
                return true;
            }
            let name =
                self.scene.output.name_captured(*capture).filter(|_| self.names_follow_values(variable, *capture));
            name.is_some_and(|name| !is_named_for(variable, &self.scene.output.text(name.bare)))
        };
        let is_sound =
            !captures.iter().any(|it| is_renamed(it) || self.narrowed.contains(&it.0)) && self.are_sound(&captures);
        self.variables.pending.extend(captures.into_iter().filter(|_| is_sound));
        is_sound
    }

    fn displace(&mut self, pattern: &Pattern, filled: &Filled, step: &Step, displaced: &mut Displaced) {
        for part in step.parts(filled) {
            match part.kind {
                PartKind::Define { name, .. } => displaced.free.push(text_of(pattern, name.span)),
                PartKind::Use { name } | PartKind::Reuse { name, .. } => {
                    let variable = text_of(pattern, name.span);
                    self.note_displaced_use(&variable, step.found);
                    if self.variables.is_bound(&variable) {
                        displaced.was_tied = true
                    } else {
                        displaced.free.push(variable)
                    }
                }
                _ => {}
            }
        }
        let is_text = |token: &std::ops::Range<usize>| {
            filled.origins[step.filled.start + token.start..step.filled.start + token.end]
                .iter()
                .all(|it| it.part.is_none())
        };
        let text = &filled.text[step.filled.clone()];
        let literals = tokens(text).into_iter().filter(is_text).map(|token| &text[token]);
        displaced
            .literals
            .extend(literals.filter(|it| matches!(it, [b'%' | b'^' | b'#' | b'!', _, ..])).map(Box::from));
    }
}
