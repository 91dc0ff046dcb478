//! Finds the line of a definition that does not match, from the value that a later use of its variable took.
//!
//! In `%[[R:.*]] = constant 1` and `return %[[R]]`, whatever is returned is what the first directive stands for,
//! however much another line may look like it. A block with such news is walked once more.

use rustc_hash::FxHashMap;

use super::blocks::Block;
use super::lines::Sketch;
use super::tokens::{Filled, result, tokens};
use super::walk::Walk;
use crate::filecheck::engine::{PartKind, Value};
use crate::text::Span;

/// How far above its use a definition is looked for.
const REACH_LINES: usize = 400;

#[derive(Default)]
pub struct Evidence {
    /// For each lost variable that stands for its directive's result, that directive.
    lost_by: FxHashMap<usize, usize>,
    /// For such a directive, what the first use of its variable matched.
    uses: FxHashMap<usize, Span>,
    /// For a directive, the line that defines the value.
    pub lines: FxHashMap<usize, usize>,
}

impl Walk<'_> {
    pub fn lose_definitions(&mut self, index: usize) {
        let pattern = &self.plan.directives[index].pattern;
        let filled = Filled::new(pattern, None);
        let origins = &filled.origins[result(&filled.text).unwrap_or_default()];
        let result = origins.iter().find_map(|origin| origin.part?.defines());
        for name in pattern.definitions() {
            self.reporter.matcher.values.define(pattern.text, name, Value::Lost);
            self.evidence.lost_by.remove(&name.id);
        }
        self.evidence.lost_by.extend(result.map(|name| (name.id, index)));
    }

    /// Notes what the lost variables stood for in the match that was last found.
    pub fn keep_evidence(&mut self, index: usize) {
        let matcher = &self.reporter.matcher;
        for (part, span) in matcher.captured(&self.plan.directives[index].pattern) {
            if let PartKind::Use { name } = part.kind
                && let (Value::Lost, Some(&definer)) =
                    (matcher.values.get(name.id), self.evidence.lost_by.get(&name.id))
            {
                self.evidence.uses.entry(definer).or_insert(span);
            }
        }
    }

    /// Whether the evidence puts any directive of the block on another line than the walk did.
    pub fn weigh_evidence(&mut self, block: &Block) -> bool {
        let lines = self.reporter.lines;
        let line_of = |index: usize| self.aligned[index].map(|span| lines.index_at(span.start));
        let paired: FxHashMap<usize, usize> =
            block.directives.clone().filter_map(|index| Some((line_of(index)?, index))).collect();
        let uses = std::mem::take(&mut self.evidence.uses);
        let found = uses.into_iter().filter_map(|(index, used)| Some((index, self.defining_line(used, block)?)));
        let mut found: FxHashMap<usize, usize> = found.collect();
        // A value that has taken over the uses of a folded one keeps its own directive.
        let is_owner = |other: usize, line: usize| {
            let sketch = Sketch::of(&Filled::new(&self.plan.directives[other].pattern, None).text);
            self.moves.is_matched(line) || sketch.shares_opcode(lines.sketch(line))
        };
        let is_taken = |index, line| paired.get(&line).is_some_and(|&other| other != index && is_owner(other, line));
        found.retain(|&index, &mut line| block.directives.contains(&index) && !is_taken(index, line));
        let is_news = found.iter().any(|(&index, &line)| line_of(index) != Some(line));
        self.evidence.lines = found;
        is_news
    }

    fn defining_line(&self, used: Span, block: &Block) -> Option<usize> {
        let (lines, input) = (self.reporter.lines, self.reporter.matcher.input.bytes());
        let use_line = lines.index_at(used.start);
        let (start, text) = (lines.span(use_line).start as usize, self.reporter.compared(lines.span(use_line)));
        let token = tokens(text).into_iter().map(|token| Span::new(start + token.start, start + token.end));
        let value = &input[token.into_iter().find(|token| token.covers(used) && !used.is_empty())?.range()];
        let first = lines.index_at(block.input.start).max(use_line.saturating_sub(REACH_LINES));
        (first..use_line).rev().find(|&line| {
            let text = input[lines.span(line).range()].trim_ascii_start();
            text.starts_with(value) && result(text).is_some_and(|result| result.len() == value.len())
        })
    }
}
