//! One instruction of assembly: the block that it names, and whether control passes it.

use super::Reader;
use super::labels::{Label, classify};
use super::targets::{Flow, Instruction};
use crate::ir::Evidence;
use crate::ir::input::{Kind, Token, span_of};
use crate::text::Span;

/// Without the underscores that they begin with.
const NEVER_RETURN: &str = "abort exit assert_fail assert_rtn stack_chk_fail Unwind_Resume cxa_throw cxa_rethrow \
    cxa_end_cleanup cxa_call_unexpected clang_call_terminate ZSt9terminatev std::terminate longjmp";

/// How the latest instructions of the open block have ended it.
#[derive(Clone, Copy, Default)]
pub struct Ending {
    has_branched: bool,
    /// Control never passes one of them.
    pub has_left: bool,
    /// The branch is llc's, whose blocks may end in several.
    may_branch_again: bool,
    in_delay_slot: bool,
    /// The block has more than the places that branches lead to.
    has_code: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn decode(&self, tokens: &[Token]) -> Option<Instruction<'a>> {
        let words = tokens.iter().filter(|token| !matches!(token.kind, Kind::Mark(_) | Kind::Wild));
        Instruction::new(self.builder.program.slice(span_of(tokens)?), words.map(|token| self.text(token)))
    }

    pub(super) fn flow(&self, instruction: &Instruction) -> Flow {
        match (self.target.flow)(instruction) {
            Flow::Call if never_returns(instruction.rest) => Flow::Leave,
            flow => flow,
        }
    }

    pub(super) fn instruction(&mut self, tokens: &[Token], comment: &str) {
        let Some(instruction) = self.decode(tokens) else { return };
        let (mut flow, is_tail_call) = (self.flow(&instruction), comment.starts_with("TAILCALL"));
        let named = self.named_block(&instruction, tokens, flow);
        // Thumb reaches a far block with `bl`.
        if flow == Flow::Call && named.is_some() || is_tail_call && flow == Flow::IndirectJump {
            flow = Flow::Jump;
        }
        if self.function.in_inline_assembly && flow != Flow::Onward {
            flow = if named.is_some() { Flow::Branch } else { Flow::Onward };
        }
        if self.builder.program.is_listing {
            self.function.ending.has_left &= !self.builder.needs_block();
        } else if !self.function.marks_all_blocks && self.starts_block(flow, named.is_some()) {
            self.function.ending = Ending::default();
            self.builder.block().into_iter().for_each(|block| block.is_ended = true);
        }
        self.add_instruction(tokens, &instruction, flow, named);
        let is_labelled = self.target.add_edges.is_none() && !self.function.marks_all_blocks;
        if flow == Flow::Branch && named.is_none() && is_labelled && !is_tail_call {
            let span = span_of(tokens).unwrap_or_default();
            self.builder.problem(span, "This branch names no local label, so it has no edge.");
        }
    }

    fn named_block(&self, instruction: &Instruction<'a>, tokens: &[Token], flow: Flow) -> Option<Span> {
        let is_branch = matches!(flow, Flow::Branch | Flow::Jump);
        let may_be_label = |token: &&Token| match classify(self.text(token)) {
            Label::Local => {
                !self.function.marks_all_blocks && self.text(token).starts_with('.') && token.span.len() > 1
            }
            _ => token.kind == Kind::Variable,
        };
        let last = tokens[1..].iter().rfind(|token| !matches!(token.kind, Kind::Mark(_) | Kind::Wild));
        // A demangled name takes many tokens.
        let mut operands = instruction.operands.iter().chain([&instruction.rest]).filter(|it| !it.is_empty());
        let is_block = |operand: &&&str| match classify(operand) {
            Label::Section => is_branch && self.is_own_section(operand),
            label => label.is_block(),
        };
        let block = operands.find(is_block).map(|operand| Span::of(operand, self.builder.program.text));
        block.or(last.filter(|last| is_branch && may_be_label(last)).map(|last| last.span))
    }

    /// Where nothing marks the blocks, one that is only fallen into starts after a branch.
    pub(super) fn starts_block(&self, flow: Flow, names_block: bool) -> bool {
        let Ending { has_branched, has_left, may_branch_again, in_delay_slot, has_code } = self.function.ending;
        let is_branch = flow == Flow::Jump || flow == Flow::Branch && names_block;
        let is_in_slot = in_delay_slot && flow == Flow::Onward;
        !is_in_slot && (has_left || has_branched && !(is_branch && may_branch_again)) || flow == Flow::Join && has_code
    }

    pub(super) fn add_instruction(
        &mut self,
        tokens: &[Token],
        instruction: &Instruction<'a>,
        flow: Flow,
        named: Option<Span>,
    ) {
        let at = self.builder.instruction(tokens).block.instructions.len() - 1;
        let (id, program) = (self.builder.block_id().unwrap_or_default(), self.builder.program);
        let tables = &mut self.function.tables;
        let is_direct = matches!(flow, Flow::Branch | Flow::Jump);
        let is_table = |operand: &&&str| matches!(classify(operand), Label::JumpTable | Label::Numbered) && !is_direct;
        tables.end_table();
        instruction.operands.iter().find(is_table).into_iter().for_each(|table| tables.name_table(table, id));
        match flow {
            Flow::IndirectJump | Flow::IndirectBranch => tables.add_jump(id, at),
            Flow::Call | Flow::Leave if !instruction.rest.is_empty() => tables.add_call(id),
            _ => {}
        }
        let ending = &mut self.function.ending;
        let leaves = matches!(flow, Flow::Jump | Flow::IndirectJump | Flow::Leave);
        let branches = flow == Flow::IndirectBranch
            || flow == Flow::Branch && (named.is_some() || self.target.add_edges.is_some());
        ending.has_left |= leaves;
        ending.has_branched |= branches;
        ending.may_branch_again =
            named.is_some_and(|name| program.is_patterns() || classify(program.slice(name)) == Label::Block);
        ending.in_delay_slot = (leaves || branches) && (self.target.has_delay_slot)(instruction);
        ending.has_code |= flow != Flow::Join;
        let Some(block) = self.builder.block() else { return };
        // A callee may never return, and a gap may hide a jump.
        let evidence = if flow == Flow::Call || block.has_gap { Evidence::Inferred } else { Evidence::Stated };
        block.falls_through = (!ending.has_left).then_some(evidence);
        match (named, flow) {
            (Some(name), Flow::Jump) => self.builder.target(name, "", Vec::new()),
            (Some(name), Flow::Branch) => self.builder.target(name, "T", Vec::new()),
            (Some(name), _) => self.builder.mention(name),
            (None, _) => {}
        }
    }
}

/// Judges a call's operands, such as `abort@PLT`, `1030 <abort@plt>` or `std::terminate()`.
fn never_returns(operands: &str) -> bool {
    let before = operands.split(['(', '@', '>']).next().unwrap_or_default();
    let callee = before.rsplit([' ', '\t', ',', '<', '*']).next().unwrap_or_default().trim_start_matches('_');
    let throws = callee.starts_with("std::__throw_") || callee.starts_with("ZSt") && callee.contains("__throw_");
    throws || NEVER_RETURN.split(' ').any(|name| name == callee)
}
