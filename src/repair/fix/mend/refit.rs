//! Words that are only partly a block or a regex, such as the register `v[[N]]`.

use super::pass::Pass;
use super::spelling::generalised;
use super::steps::Step;
use super::variables::text_of;
use crate::diagnose::engine::{Filled, is_operand, tokens};
use crate::filecheck::engine::{Part, PartKind, Pattern};
use crate::repair::style::{push_block, push_literal};
use crate::text::Span;

impl Pass<'_> {
    /// Keeps the shape of a word with one block or regex in it, such as `v[[N]]`, where the line has another word
    /// that is no value's name: a register, most often. Says whether it could.
    pub fn refit(&mut self, text: &mut String, pattern: &Pattern, filled: &Filled, step: &Step) -> bool {
        let (output, parts) = (self.scene.output, step.parts(filled));
        let (&[part], &[word]) = (&parts[..], &output.tokens(step.found)[..]) else { return false };
        if output.name_at(word).is_some() || tokens(&filled.text[step.filled.clone()]).len() != 1 || self.is_label {
            return false;
        }
        let (before, after) = filled.affixes(step.filled.clone(), part);
        let (old, new) = (&filled.text[step.filled.clone()], output.bytes(word));
        let has_affixes =
            new.len() > before + after && new.starts_with(&old[..before]) && new.ends_with(&old[old.len() - after..]);
        let inner =
            if has_affixes { Span { start: word.start + before as u32, end: word.end - after as u32 } } else { word };
        let Some(block) = self.block_for(pattern, part, inner, is_operand(new)) else { return false };
        push_literal(text, &output.text(Span { end: inner.start, ..word }));
        push_block(text, &block);
        push_literal(text, &output.text(Span { start: inner.end, ..word }));
        true
    }

    fn block_for(&mut self, pattern: &Pattern, part: &Part, word: Span, is_register: bool) -> Option<String> {
        let general = generalised(&self.scene.output.text(word));
        let variable = match part.kind {
            PartKind::Regex { .. } => return is_register.then(|| format!("{{{{{general}}}}}")),
            PartKind::Define { name, .. } | PartKind::Use { name } | PartKind::Reuse { name, .. } => {
                text_of(pattern, name.span)
            }
            _ => return None,
        };
        let is_use = part.defines().is_none();
        if let Some(holder) = self.word_holder(word).filter(|_| is_use) {
            return Some(format!("[[{holder}]]"));
        }
        let own = self.scene.regex_of(self.directive, &variable).filter(|regex| self.variables.covers(regex, word));
        let was_value = self.scene.was_value(self.directive, &variable);
        if was_value
            || own.is_none() && !is_register && is_use
            || is_use && self.variables.is_bound(&variable) && !is_register
        {
            return None;
        }
        let regex = own.filter(|_| !self.narrowed.contains(&variable)).unwrap_or(general);
        let variable =
            if is_use && self.variables.is_bound(&variable) { self.fresh.fresh(&variable, "") } else { variable };
        self.introduce(&variable, word);
        Some(format!("[[{variable}:{regex}]]"))
    }
}
