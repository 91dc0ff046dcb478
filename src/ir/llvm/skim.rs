//! The fast path for a caller that wants graphs but no values.
//!
//! Most lines hold one whole instruction that has no bearing on the graph. Such a line is known by
//! its first words and one pass over its bytes, and is never cut into tokens. Any doubt sends a line
//! down the usual path; a test checks that both give the same graphs.

use super::{Reader, words};
use crate::ir::input::{Kind, Line, Token};
use crate::text::Span;

/// Added up over a line: brackets cancel out, and any byte that needs the lexer outweighs them all.
const WEIGHTS: [i64; 256] = {
    let mut weights = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        weights[byte] = match byte as u8 {
            b'(' | b'[' | b'<' => 1,
            b')' | b']' | b'>' => -1,
            b'{' | b'}' | b'"' | b';' | b':' | b'=' | b'/' => 1 << 32,
            _ => 0,
        };
        byte += 1;
    }
    weights
};

impl Reader<'_> {
    /// Takes `line` if it is such an instruction, and `next` cannot be more of it.
    pub(super) fn skim(&mut self, line: &Line, next: &Line) -> bool {
        let program = self.builder.program;
        let text = program.slice(line.span).trim_ascii();
        let first_word = |text: &'_ str| text.bytes().position(|byte| byte == b' ').unwrap_or(text.len());
        let (result, operation) = match text.split_at(first_word(text)) {
            (result, rest) if result.starts_with('%') && rest.starts_with(" = ") => (Some(result), &rest[3..]),
            _ => (None, text),
        };
        let (opcode, operands) = operation.split_at(first_word(operation));
        let is_plain = match result {
            Some(_) => opcode != "phi" && !words::is_terminator(opcode) && words::is_opcode(opcode),
            None => opcode == "store" || opcode == "call" && operands.starts_with(" void @"),
        };
        if !is_plain || !is_one_instruction(operands) || !starts_instruction(program.slice(next.span)) {
            return false;
        }
        if self.statement.is_header || self.statement.tokens.last().is_some_and(|last| last.is(b'=')) {
            return false;
        }
        self.finish_statement();
        if !self.builder.has_header() || self.builder.needs_block() {
            return false;
        }
        self.builder.instruction(&[Token { kind: Kind::Word, span: Span::of(text, program.text), starts_line: true }]);
        result.into_iter().for_each(|result| self.count_slot(Span::of(result, program.text)));
        true
    }
}

fn is_one_instruction(operands: &str) -> bool {
    let bytes = operands.as_bytes();
    let mut weight = 0;
    for (index, &byte) in bytes.iter().enumerate() {
        weight += WEIGHTS[usize::from(byte)];
        if byte <= b' ' && may_start_statement(&bytes[index + 1..]) {
            return false;
        }
    }
    weight == 0 && !bytes.is_empty() && !operands.ends_with(',')
}

/// Whether a word may be a terminator, a call or the like. `call` follows `tail` in the same instruction,
/// so those go the usual way.
fn may_start_statement(word: &[u8]) -> bool {
    matches!(word, [b'b', b'r', ..] | [b'r', b'e', ..] | [b's', b'w' | b't', ..] | [b'c', b'a' | b'l', ..])
        || matches!(word, [b'u', b'n', b'r', ..] | [b'i', b'n', b'v' | b'd', ..] | [b'f', b'e', ..])
}

fn starts_instruction(line: &str) -> bool {
    let line = line.trim_ascii_start();
    let is_assignment = || line.bytes().position(|byte| byte == b' ').is_some_and(|at| line[at..].starts_with(" = "));
    line.starts_with('%') && is_assignment()
        || ["br ", "store ", "call ", "ret ", "tail ", "#dbg_"].iter().any(|start| line.starts_with(start))
}
