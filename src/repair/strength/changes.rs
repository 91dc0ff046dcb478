//! The small changes that a faulty compiler might make to a line.
//!
//! A word is replaced by one of its kind from the same function where there is one, so that a regex for
//! "any register" is rightly seen to let another register through.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::words;
use crate::filecheck::{Outcome, Status};
use crate::ir::{BlockId, EdgeId, FunctionId, Language, Token, TokenKind};
use crate::repair::output::{LineId, Name, Output};
use crate::repair::style::line_around;
use crate::text::{Edit, Span};

/// How many words of one line are changed. A vector constant may have thousands.
const MAX_WORDS: usize = 24;

/// How many lines above and below are searched for another word of the same kind.
const REACH: usize = 64;

/// The way in which an output was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// An instruction is gone.
    LostLine,
    /// It does something else.
    Opcode,
    /// It uses another value, register or symbol.
    Operand,
    /// It has another number or constant.
    Constant,
    /// It lacks a flag, such as `nsw`.
    Flag,
    /// It compares in another way.
    Predicate,
    /// Two targets of a block's branches have changed places.
    SwappedTargets,
    /// A branch leads to another block.
    Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub kind: ChangeKind,
    /// What to mark in the output: the word, the line's code, or the first of the swapped targets.
    pub span: Span,
    /// Of the output.
    pub edit: Edit,
    /// Whether any directive matches on the line.
    pub is_line_matched: bool,
    /// In the output's module.
    pub block: Option<(FunctionId, BlockId)>,
    /// The edges of that function that now lead elsewhere.
    pub edges: Vec<EdgeId>,
}

pub struct Changes<'a> {
    output: &'a Output<'a>,
    matched: FxHashSet<LineId>,
}

impl<'a> Changes<'a> {
    pub fn new(output: &'a Output, outcome: &Outcome) -> Changes<'a> {
        let matched = outcome.directives.iter().filter(|checked| checked.status == Status::Matched);
        let lines = |span: &Span| output.lines_from(output.line_at(span.start), output.line_at(span.end));
        Changes { output, matched: matched.flat_map(|checked| &checked.matches).flat_map(lines).collect() }
    }

    pub fn is_matched(&self, line: LineId) -> bool {
        self.matched.contains(&line)
    }

    /// Only instructions are changed, unless the output has none: then every line is.
    pub fn of_line(&self, id: LineId) -> Vec<Change> {
        let line = &self.output.lines[id];
        let is_prose = self.output.module.functions.is_empty();
        if line.code.is_empty() || line.block.is_none() && !is_prose {
            return Vec::new();
        }
        let mut changes = Vec::new();
        if is_prose || line.starts_instruction && !self.output.slice(line.code).ends_with(['{', '[', '(']) {
            let whole = line_around(self.output.text.as_bytes(), line.span.start);
            changes.push(self.change(id, ChangeKind::LostLine, line.code, Edit::new(whole, "")));
        }
        let opcode = self.output.opcode(id);
        let words = line.tokens.iter().filter_map(|token| self.of_word(id, token, opcode == Some(token.span)));
        changes.extend(words.take(MAX_WORDS));
        changes.extend(self.of_targets(id));
        changes
    }

    fn change(&self, line: LineId, kind: ChangeKind, span: Span, edit: Edit) -> Change {
        let (is_line_matched, block) = (self.is_matched(line), self.output.lines[line].block);
        Change { kind, span, edit, is_line_matched, block, edges: Vec::new() }
    }

    fn of_word(&self, line: LineId, token: &Token, is_opcode: bool) -> Option<Change> {
        let (output, word) = (self.output, self.output.slice(token.span));
        let replaced = |kind, span, text: &str| Some(self.change(line, kind, span, Edit::new(span, text)));
        if let Some(mention) = output.mentions_in(token.span).first() {
            let is_value = |name| matches!(name, Name::Value(_));
            if mention.defines || !is_value(mention.name) {
                return None;
            }
            let values = |line: LineId| output.mentions_in(output.lines[line].code).iter();
            let others = self.nearby(line).flat_map(values).filter(|other| is_value(other.name));
            let other = self.unlike(mention.span, others.map(|other| other.span));
            return replaced(ChangeKind::Operand, mention.span, other.unwrap_or("undef"));
        }
        if is_opcode {
            let others = self.nearby(line).filter_map(|line| output.opcode(line));
            let other = words::other_opcode(word).or_else(|| self.unlike(token.span, others).map(String::from));
            return replaced(ChangeKind::Opcode, token.span, other.as_deref().unwrap_or("other"));
        }
        if let Some(other) = words::other_constant(word) {
            // MLIR's `%0#1` picks a result.
            let kind = if output.text[..token.span.start as usize].ends_with(char::is_alphanumeric) {
                ChangeKind::Operand
            } else {
                ChangeKind::Constant
            };
            return replaced(kind, token.span, &other);
        }
        let language = output.language_at(line)?;
        let is_machine = matches!(language, Language::Assembly | Language::Mir);
        if let Some(other) = words::other_predicate(word) {
            replaced(ChangeKind::Predicate, token.span, other)
        } else if words::is_flag(word) && language != Language::Assembly {
            let blank = u32::from(output.text[token.span.end as usize..].starts_with(' '));
            let edit = Edit::new(Span { end: token.span.end + blank, ..token.span }, "");
            Some(self.change(line, ChangeKind::Flag, token.span, edit))
        } else if token.kind == TokenKind::Global && language != Language::Assembly {
            replaced(ChangeKind::Operand, token.span, if word.starts_with("@o") { "@another" } else { "@other" })
        } else if is_machine && words::is_register(word) && (language == Language::Assembly || word.starts_with('$')) {
            let tokens = self.nearby(line).flat_map(|line| &output.lines[line].tokens).map(|token| token.span);
            let is_alike =
                |span: &Span| words::is_register(output.slice(*span)) && output.slice(*span)[..1] == word[..1];
            replaced(ChangeKind::Operand, token.span, self.unlike(token.span, tokens.filter(is_alike))?)
        } else {
            None
        }
    }

    /// Swaps the block's first two targets, on the line of the first. A lone target becomes another block.
    fn of_targets(&self, line: LineId) -> Option<Change> {
        let output = self.output;
        let (function, block) = output.lines[line].block?;
        let function = &output.module.functions[function];
        let named = |id: &EdgeId| function.edges[*id].branch.and(function.edges[*id].target).map(|span| (span, *id));
        let targets = || function.blocks[block].successors.iter().filter_map(named);
        let (first, edge) = targets().min().filter(|(span, _)| output.lines[line].span.covers(*span))?;
        let Some((second, other_edge)) = targets().filter(|(span, _)| output.slice(*span) != output.slice(first)).min()
        else {
            let others = function.edges.indices().filter_map(|id| named(&id)).map(|(span, _)| span);
            let edit = Edit::new(first, self.unlike(first, others)?);
            return Some(Change { edges: vec![edge], ..self.change(line, ChangeKind::Target, first, edit) });
        };
        let between = Span { start: first.end, end: second.start };
        let edit = Edit::new(first.join(second), [second, between, first].map(|span| output.slice(span)).concat());
        Some(Change { edges: vec![edge, other_edge], ..self.change(line, ChangeKind::SwappedTargets, first, edit) })
    }

    /// The lines of the same function: those above from the nearest on, this one, and then those below.
    fn nearby(&self, line: LineId) -> impl Iterator<Item = LineId> {
        let lines = &self.output.lines;
        let is_near = move |other: &LineId| lines[*other].function == lines[line].function;
        let above = (0..line.index()).rev().take(REACH).map(LineId::new).take_while(is_near);
        above.chain((line.index()..lines.len()).take(REACH).map(LineId::new).take_while(is_near))
    }

    /// The first of `others` that does not hold `word`: a pattern for `%1` also matches `%10`.
    fn unlike(&self, word: Span, others: impl Iterator<Item = Span>) -> Option<&'a str> {
        let word = self.output.slice(word);
        others.map(|other| self.output.slice(other)).find(|other| !other.contains(word))
    }
}
