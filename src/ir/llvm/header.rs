//! A function's header, and what else stands outside functions.

use super::{Reader, is_opcode};
use crate::ir::graph::Role;
use crate::ir::input::{Kind, Spacing, Token, closing, span_of, split_at_commas};

impl Reader<'_> {
    /// Whether a pattern stands for a `define` line, of which it may show as little as the name.
    pub(super) fn opens_function(&self, spacing: Spacing, tokens: &[Token]) -> bool {
        let first = tokens.iter().find(|token| token.kind != Kind::Wild);
        let Some(first) = first.filter(|_| self.builder.program.is_patterns()) else { return false };
        let word = self.word(first);
        if word == "declare" || tokens.iter().any(|token| token.is(b'=')) {
            return false;
        }
        let is_label = self.label_at(tokens).is_some();
        let is_bare_name = first.kind == Kind::Global && first.starts_line && self.builder.depth() == 0;

        word.starts_with("define") || is_bare_name || spacing == Spacing::Label && !is_label && !is_opcode(word)
    }

    pub(super) fn header(&mut self, tokens: &[Token]) {
        self.end_unclosed_function();
        self.targeted = Default::default();
        let program = self.builder.program;
        let Some(span) = span_of(tokens) else { return };
        let open = |from: usize| (from..tokens.len()).find(|&index| tokens[index].is(b'('));
        let symbol = tokens.iter().position(|token| token.kind == Kind::Global);
        let is_name = |token: &Token| matches!(token.kind, Kind::Word | Kind::Quoted) && self.word(token) != "define";
        let name = symbol.or_else(|| tokens[..open(0).unwrap_or(tokens.len())].iter().rposition(is_name));
        self.builder.open(name.map(|index| program.name(tokens[index].span).literal()), span);
        self.next_slot = (!program.is_patterns()).then_some(0);
        if let Some(index) = symbol {
            self.builder.symbol(tokens[index].span);
        }
        if symbol.is_none() || !tokens[tokens.len() - 1].is(b'{') {
            self.builder.problem(span, "A function begins like `define void @name() {`.");
        }
        if let Some(open) = open(name.unwrap_or(0)) {
            split_at_commas(&tokens[open + 1..closing(tokens, open)]).for_each(|tokens| self.parameter(tokens));
        }
    }

    fn parameter(&mut self, tokens: &[Token]) {
        let is_patterns = self.builder.program.is_patterns();
        match tokens {
            [.., name] if name.may_be_value() && (tokens.len() > 1 || is_patterns) => {
                self.builder.occurs(Role::Definition, name.span);
                self.count_slot(name.span);
            }
            [only] if self.word(only) == "..." => {}
            _ => self.next_slot = self.next_slot.map(|slot| slot.saturating_add(1)),
        }
    }

    /// Whether what follows an `=` is metadata, attributes, a type or a variable.
    fn begins_global(&self, token: &Token) -> bool {
        let word = self.word(token);
        token.kind == Kind::Attribute
            || token.is(b'{')
            || matches!(word, "distinct" | "type" | "global" | "constant" | "private" | "internal" | "external")
    }

    /// Records the symbol that a line outside functions defines. Returns whether it is such a line.
    pub(super) fn declaration(&mut self, tokens: &[Token]) -> bool {
        let defines = tokens.get(1).is_some_and(|second| second.is(b'='));
        let name = match (tokens[0].kind, self.word(&tokens[0])) {
            (Kind::Local, _) if defines && tokens.get(2).is_some_and(|it| self.word(it) == "type") => tokens.first(),
            (Kind::Global | Kind::Attribute, _) if defines => tokens.first(),
            (Kind::Variable | Kind::Wild, _) if defines && tokens.get(2).is_some_and(|it| self.begins_global(it)) => {
                None
            }
            (_, word) if defines && word.starts_with('$') => tokens.first(),
            (_, "declare") => tokens.iter().find(|token| token.kind == Kind::Global),
            (_, "attributes") => tokens.get(1),
            _ => return false,
        };
        if let Some(name) = name {
            self.builder.symbol(name.span);
        }
        self.end_unclosed_function();
        true
    }
}
