//! A function together with the text and the module that its spans and ids refer to.

use crate::ir::{Block, Function, FunctionId, Module, Phi};
use crate::text::{Source, Span};

/// More of a block argument's type than this many bytes is not looked for.
const LONGEST_TYPE: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct FunctionView<'a> {
    pub source: &'a Source<'a>,
    pub module: &'a Module,
    pub function: FunctionId,
}

impl<'a> FunctionView<'a> {
    pub fn graph(self) -> &'a Function {
        &self.module.functions[self.function]
    }

    /// A phi without its operands: `%sum = phi i32`, or a block argument's `%sum: i32`.
    pub fn phi_head(self, block: &Block, phi: &Phi) -> Span {
        if let Some(at) = phi.instruction {
            let line = block.instructions[at].span;
            let end = phi.incoming.first().map_or(line.end, |first| first.span.start.clamp(line.start, line.end));
            return Span { end, ..line };
        }
        let after = &self.source.text().as_bytes()[phi.name.end as usize..];
        let mut depth = 0;
        let is_end = |(at, byte): &(usize, &u8)| {
            let is_arrow = after[..=*at].ends_with(b"->");
            depth += i32::from(b"(<[{".contains(byte)) - i32::from(b")>]}".contains(byte) && !is_arrow);
            depth < 0 || b"\r\n".contains(byte) || (depth == 0 && **byte == b',')
        };
        let length = after.iter().take(LONGEST_TYPE).enumerate().find(is_end).map_or(0, |(at, _)| at);
        Span { end: phi.name.end + length as u32, ..phi.name }
    }
}
