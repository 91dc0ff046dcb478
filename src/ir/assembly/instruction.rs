//! One instruction of assembly: the blocks that it names, and whether control passes it.

use super::Reader;
use super::labels::{Label, classify};
use super::mnemonics::{self, Flow};
use crate::ir::Evidence;

use crate::ir::input::{Kind, Token};

/// What may stand before a mnemonic.
const PREFIXES: [&str; 5] = ["rep", "notrack", "rex64", "bnd", "lock"];

impl Reader<'_> {
    pub(super) fn instruction(&mut self, tokens: &[Token], comment: &str) {
        let mut words = tokens.iter().filter(|token| !matches!(token.kind, Kind::Mark(_) | Kind::Wild));
        let Some(mnemonic) = words.by_ref().map(|token| self.text(token)).find(|word| !PREFIXES.contains(word)) else {
            return;
        };
        let operands: Vec<_> = words.clone().map(|token| self.text(token)).collect();
        let is_conditional = mnemonics::is_conditional(mnemonic);
        self.is_known_target = self.is_known_target || mnemonics::shows_known_target(mnemonic, &operands);
        let mut flow = mnemonics::flow(mnemonic, &operands, tokens.iter().any(|token| token.is(b'*')));
        let is_branch = flow == Flow::Jump || flow == Flow::Onward && is_conditional;
        let may_be_label = |token: &Token| match classify(self.text(token)) {
            Label::Local => !self.function.marks_all_blocks && self.text(token).starts_with('.'),
            _ => token.kind == Kind::Variable,
        };
        let last = words.clone().next_back().filter(|last| is_branch && may_be_label(last));
        let named = words.clone().find(|token| classify(self.text(token)) == Label::Block).or(last).map(|it| it.span);
        let table = operands.iter().find(|operand| classify(operand) == Label::JumpTable);
        if flow == Flow::Call && named.is_some() || comment.starts_with("TAILCALL") && flow == Flow::IndirectJump {
            // Thumb reaches a far block with `bl`.
            flow = Flow::Jump;
        }
        if self.function.in_inline_assembly && flow != Flow::Address {
            flow = Flow::Onward;
        }
        self.split_unmarked_block(flow == Flow::Jump || named.is_some() && flow == Flow::Onward);
        let instruction = self.builder.instruction(tokens).block.instructions.len() - 1;
        let id = self.builder.block_id().unwrap_or_default();
        let function = &mut self.function;
        table.into_iter().for_each(|table| function.tables.name_table(table, id));
        if flow == Flow::IndirectJump {
            function.tables.add_jump(id, instruction);
        }
        function.has_left |= matches!(flow, Flow::Jump | Flow::IndirectJump | Flow::Leave);
        function.has_branched |= named.is_some() && flow != Flow::Address;
        let Some(block) = self.builder.block() else { return };
        // A callee may never return, and a gap may hide a jump.
        let evidence = if flow == Flow::Call || block.has_gap { Evidence::Inferred } else { Evidence::Stated };
        block.falls_through = (!function.has_left).then_some(evidence);
        match (named, flow) {
            (Some(name), Flow::Address) => self.builder.mention(name),
            (Some(name), Flow::Jump) => self.builder.target(name, "", Vec::new()),
            (Some(name), _) => self.builder.target(name, if is_conditional { "T" } else { "" }, Vec::new()),
            (None, _) => {}
        }
    }

    /// Without `%bb.N` comments, a block that is only fallen into has no mark: it starts after a branch.
    fn split_unmarked_block(&mut self, is_branch: bool) {
        let function = &mut self.function;
        if self.builder.program.is_listing {
            function.has_left &= !self.builder.needs_block();
        } else if !function.marks_all_blocks && (function.has_left || function.has_branched && !is_branch) {
            (function.has_branched, function.has_left) = (false, false);
            self.builder.block().into_iter().for_each(|block| block.is_ended = true);
        }
    }
}
