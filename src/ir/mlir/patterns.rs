//! Patterns and listings leave out braces at will. These rules find functions and regions without them.

use super::boundaries::{is_bare_operation, results_length};
use super::{Operation, Reader};
use crate::ir::input::{Kind, Token, span_of};

impl Reader<'_, '_> {
    /// Whether the operation is the header of a function, a module or the like. It ends whatever
    /// came before, however many braces are open.
    pub(super) fn opens_function(&self, tokens: &[Token]) -> bool {
        if self.builder.program.is_whole() || self.operation.name.is_some() || results_length(tokens) > 0 {
            return false;
        }
        let name = self.operation_name(tokens);
        let has_region = tokens[tokens.len() - 1].is(b'{');
        let is_container = ["func", "module"].contains(&name.rsplit('.').next().unwrap_or(name));
        let is_named = self.symbol(tokens, true, has_region || self.operation.starts_at_label).is_some();
        let is_bare_name = tokens[0].kind == Kind::Global || !name.contains('.') && !is_bare_operation(name);
        is_container
            || is_named && (has_region || !name.ends_with("call"))
            || is_bare_name && self.operation.starts_at_label
            || tokens[0].kind == Kind::Global && self.builder.depth() == 0
    }

    pub(super) fn open_function(&mut self, tokens: &[Token]) {
        while self.leave_region() {}
        self.builder.close_all();
        let is_name = |token: &&Token| token.kind == Kind::Word && !is_bare_operation(self.word(token));
        let bare = || tokens.iter().take(2).filter(is_name).find(|token| !self.word(token).contains('.'));
        let symbol = self.symbol(tokens, true, true);
        let name = symbol.or_else(|| tokens.iter().find(|token| token.kind == Kind::Global).or_else(bare).copied());
        symbol.into_iter().for_each(|symbol| self.builder.symbol(symbol.span));
        let name = name.map(|name| self.builder.program.name(name.span).literal());
        self.builder.open(Some(name.unwrap_or_default()), span_of(tokens).unwrap_or_default());
        self.values(tokens, true, true);
        self.operation = Operation::default();
    }

    /// Closes the regions that must have ended before a line of patterns.
    pub(super) fn close_regions_left_open(&mut self, tokens: &[Token]) {
        if tokens[0].is(b'}') || self.outer.is_empty() {
            return;
        }
        if matches!(self.operation_name(tokens), "return" | "func.return" | "gpu.return") {
            while self.leave_region() {}
        } else if tokens[0].kind != Kind::Caret && self.has_yielded() {
            self.leave_region();
        }
    }

    fn has_yielded(&mut self) -> bool {
        let program = self.builder.program;
        let last = self.builder.block().and_then(|block| block.block.instructions.last());
        let name = last.and_then(|last| program.slice(last.span).split([' ', '\t', '(']).next()).unwrap_or_default();
        [".yield", ".terminator", ".condition"].iter().any(|end| name.trim_matches('"').ends_with(end))
    }

    /// An entry's label after an operation, as in `linalg.generic` and then `^bb0(...)`, is that of
    /// the operation's region.
    pub(super) fn open_region_left_out(&mut self, name: &str, tokens: &[Token]) {
        let is_first_numbered = name == "bb0" && !self.builder.program.is_listing;
        let may_be_entry = name.contains("{{") && tokens.get(1).is_some_and(|open| open.is(b'('));
        let Some(block) = self.builder.block().filter(|block| !block.is_ended) else { return };
        let is_only_block = block.block.label.is_none() && may_be_entry;
        if !block.block.instructions.is_empty() && (is_first_numbered || is_only_block) {
            self.builder.open(None, tokens[0].span);
            self.outer.push(Operation { name: Some(""), ..Operation::default() });
        }
    }
}
