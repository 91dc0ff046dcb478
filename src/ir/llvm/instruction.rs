//! One instruction: its result, the values and blocks that it names, and a phi's operands.

use super::{Reader, words};
use crate::ir::graph::Role;
use crate::ir::input::{Kind, Token, closing, span_of, split_at_commas};
use crate::text::Span;

impl Reader<'_> {
    pub(super) fn instruction_or_declaration(&mut self, tokens: &[Token]) {
        if self.declaration(tokens) {
            return;
        }
        let result = tokens.get(1).filter(|second| second.is(b'=')).map(|_| tokens[0]);
        let operation = &tokens[if result.is_some() { 2 } else { 0 }..];
        let opcode = operation.iter().find(|it| it.kind != Kind::Wild && !words::is_call_marker(self.word(it)));
        let is_record = opcode.is_some_and(|token| self.is_debug_record(token));
        let opcode = opcode.map_or("", |token| self.word(token));
        let is_known = words::is_opcode(opcode) || is_record;
        let is_target = |pair: &[Token]| self.word(&pair[0]) == "label" && pair[1].may_be_value();
        let is_obscure = !is_known && !tokens.windows(2).any(is_target);
        if opcode.starts_with("uselistorder") || is_obscure && !self.builder.has_header() {
            return;
        }
        if !is_known {
            let Some(span) = span_of(tokens) else { return };
            self.builder.problem(span, "This is not an LLVM instruction.");
            // What follows a terminator and is not understood is no reason for another block.
            if self.builder.needs_block()
                && is_obscure
                && (result.is_none() || self.builder.block().is_some() && !self.builder.program.is_whole())
            {
                return;
            }
        }
        self.enter_function(tokens[0].span);
        if self.builder.needs_block() {
            self.start_unlabelled_block(tokens[0].span);
        }
        self.builder.instruction(tokens).is_ended = words::is_terminator(opcode);
        match result {
            Some(result) if result.may_be_value() => {
                self.builder.occurs(Role::Definition, result.span);
                self.count_slot(result.span);
            }
            _ if is_known && !is_record && self.has_result(opcode, operation) => {
                self.next_slot = self.next_slot.map(|slot| slot.saturating_add(1));
            }
            _ => {}
        }
        if opcode == "phi" {
            self.phi(result.unwrap_or(operation[0]).span, operation);
        } else {
            self.operands(opcode, operation);
        }
    }

    /// Whether an instruction that names no result has one all the same, and so takes a slot.
    fn has_result(&self, opcode: &str, tokens: &[Token]) -> bool {
        if !matches!(opcode, "call" | "invoke" | "callbr") {
            return !words::is_statement(opcode) || opcode == "catchswitch";
        }
        let mut before_callee = tokens.iter().take_while(|it| !matches!(it.kind, Kind::Global | Kind::Local));
        let mut depth = 0;
        let is_void = |token: &Token| {
            depth = token.depth_after(depth);
            depth == 0 && self.word(token) == "void"
        };
        let Some(void) = before_callee.position(is_void) else { return true };
        // `void ()*` is a pointer to a function.
        tokens.get(void + 1).is_some_and(|next| next.is(b'('))
            && tokens.get(closing(tokens, void + 1) + 1).is_some_and(|next| next.is(b'*'))
    }

    fn operands(&mut self, opcode: &str, tokens: &[Token]) {
        let mut depth = 0;
        for (index, token) in tokens.iter().enumerate() {
            depth = token.depth_after(depth);
            if !token.may_be_value() && token.kind != Kind::Wild {
                continue;
            }
            let before = &tokens[..index];
            if before.last().is_some_and(|last| self.word(last) == "label") {
                self.target(opcode, before, token.span);
            } else if token.kind != Kind::Wild {
                self.name(before, &tokens[index..], depth);
            }
        }
        if let Some([taken, other]) = self.builder.block().filter(|_| opcode == "br").map(|it| &mut it.targets[..]) {
            (taken.label, other.label) = ("T".into(), "F".into());
        }
    }

    /// Records a `%name` that is no branch's target: a value, a type, or a block whose address is taken.
    fn name(&mut self, before: &[Token], rest: &[Token], depth: usize) {
        if !self.builder.wants_values() {
            return;
        }
        let token = rest[0];
        if let [.., keyword, _, _, _] = before
            && self.word(keyword) == "blockaddress"
        {
            return self.builder.mention(token.span);
        }
        let is_followed_as_type = rest.get(1).is_some_and(|next| {
            next.is(b'*')
                || next.kind == Kind::Global
                || next.kind == Kind::Local
                || words::is_constant(self.word(next))
        });
        // In a pattern, the type before a value may be missing.
        let is_preceded_as_type = before.last().is_some_and(|last| {
            words::precedes_type(self.word(last)) || last.is(b'(') || last.is(b'{') || last.is(b',') && depth > 0
        });
        if token.kind == Kind::Variable || is_preceded_as_type && self.builder.program.is_patterns() {
            self.builder.occurs(Role::PossibleUse, token.span);
        } else if !is_followed_as_type && !is_preceded_as_type {
            self.builder.occurs(Role::Use, token.span);
        }
    }

    fn target(&mut self, opcode: &str, before: &[Token], name: Span) {
        let program = self.builder.program;
        if program.is_patterns() {
            self.targeted.insert(program.name(name));
        }
        let is_first = self.builder.block().is_some_and(|block| block.targets.is_empty());
        let label = match before {
            [.., keyword, _] if self.word(keyword) == "unwind" => "unwind",
            _ if opcode == "switch" && is_first => "default",
            [.., value, comma, _] if comma.is(b',') && (opcode == "switch" || !words::is_opcode(opcode)) => {
                program.slice(value.span)
            }
            _ if opcode == "callbr" && !is_first => "indirect",
            _ => "",
        };
        if words::is_terminator(opcode) || !words::is_opcode(opcode) {
            self.builder.target(name, label, Vec::new());
            self.builder.block().into_iter().for_each(|block| block.is_ended = true);
        } else {
            self.builder.mention(name);
        }
    }

    fn phi(&mut self, name: Span, tokens: &[Token]) {
        let mut operands = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let close = if token.opens() { closing(tokens, index) } else { index };
            let mut parts = split_at_commas(tokens.get(index + 1..close).unwrap_or_default());
            // An array type has no comma.
            if let (true, Some(value), Some([block, ..])) = (token.is(b'['), parts.next(), parts.next()) {
                let whole = token.span.join(tokens[close.min(tokens.len() - 1)].span);
                operands.extend(span_of(value).map(|written| [whole, written, block.span]));
                for at in (0..value.len()).filter(|&at| value[at].may_be_value()) {
                    self.name(&value[..at], &value[at..], value.len() - 1);
                }
            } else if token.may_be_value() && !operands.is_empty() {
                self.builder.occurs(Role::PossibleUse, token.span);
            }
            index = close + 1;
        }
        self.builder.phi(name, &operands);
    }
}
