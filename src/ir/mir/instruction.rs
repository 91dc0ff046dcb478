//! One machine instruction: its virtual registers, the blocks that it names, and a `PHI`'s operands.

use super::{Reader, opcodes};
use crate::ir::Evidence;
use crate::ir::graph::Role;
use crate::ir::input::{Kind, Token, span_of, split_at_commas};
use crate::text::Span;

/// What else begins with `%`.
const NOT_REGISTERS: [&str; 8] =
    ["%bb.", "%ir.", "%ir-block.", "%stack.", "%fixed-stack.", "%const.", "%jump-table.", "%subreg."];

impl Reader<'_> {
    pub(super) fn instruction(&mut self, tokens: &[Token]) {
        let equals = tokens
            .iter()
            .take_while(|it| !opcodes::is_opcode(self.word(it)) || it.span.len() < 4)
            .position(|it| it.is(b'='));
        let equals = equals.or_else(|| tokens.iter().position(|it| it.is(b'=')).filter(|_| tokens[0].may_be_value()));
        let (results, operation) = tokens.split_at(equals.map_or(0, |index| index + 1));
        let position = operation.iter().position(|token| opcodes::is_opcode(self.word(token)));
        let opcode = position.map_or("", |index| self.word(&operation[index]));
        let operands = &operation[position.map_or(0, |index| index + 1)..];
        let leaves = opcodes::is_barrier(opcode, operands.first().map_or("", |first| self.word(first)));
        let in_bundle = self.in_bundle;
        self.in_bundle |= tokens[tokens.len() - 1].is(b'{');
        let block = self.builder.instruction(tokens);
        if leaves {
            block.falls_through = None;
        } else if !in_bundle && !opcode.starts_with("DBG_") && self.part != super::Part::Dump {
            block.falls_through = Some(Evidence::Inferred);
        }
        // Outside SSA form, a register has many definitions.
        let result = self.registers(results, Role::FirstDefinition);
        self.registers(operands, Role::Use);
        if matches!(opcode, "PHI" | "G_PHI") {
            self.phi(result.unwrap_or(tokens[0].span), operands);
        } else {
            self.targets(opcode, leaves, operands);
        }
    }

    /// Records the virtual registers, without their subregisters, and returns the first.
    fn registers(&mut self, tokens: &[Token], role: Role) -> Option<Span> {
        let program = self.builder.program;
        let mut first = None;
        for token in tokens.iter().filter(|token| token.may_be_value()) {
            let text = program.slice(token.span);
            if NOT_REGISTERS.iter().any(|start| text.starts_with(start)) {
                continue;
            }
            let after_holes = text.rfind(['}', ']']).unwrap_or(0);
            let length = text[after_holes..].find('.').map_or(text.len(), |dot| after_holes + dot);
            let span = Span::of(&text[..length], program.text);
            let is_unsure = role == Role::Use && token.kind == Kind::Variable;
            self.builder.occurs(if is_unsure { Role::PossibleUse } else { role }, span);
            first.get_or_insert(span);
        }
        first
    }

    fn phi(&mut self, name: Span, tokens: &[Token]) {
        let parts: Vec<_> = split_at_commas(tokens).filter_map(|part| Some((span_of(part)?, part[0]))).collect();
        let pairs = parts.chunks_exact(2).filter(|pair| pair[1].1.may_be_value());
        let operand =
            |pair: &[(Span, Token)]| [pair[0].0.join(pair[1].0), pair[0].0, self.numbered_part(pair[1].1.span)];
        let operands: Vec<_> = pairs.map(operand).collect();
        self.builder.phi(name, &operands);
    }

    fn targets(&mut self, opcode: &str, leaves: bool, tokens: &[Token]) {
        let program = self.builder.program;
        let label = if !leaves && opcodes::is_conditional_branch(opcode) { "T" } else { "" };
        let is_block = |token: &&Token| token.may_be_value() && program.slice(token.span).contains("bb.");
        for token in tokens.iter().filter(is_block).filter(|token| !program.slice(token.span).starts_with("%ir")) {
            let name = self.numbered_part(token.span);
            self.builder.target(name, label, Vec::new());
        }
    }
}
