//! Which of the output's graphs are functions in their own right, and which lines each takes.

use super::{Outermost, Output};
use crate::ir::{Function, Language, Origin};

impl Output<'_> {
    pub(super) fn find_functions(&mut self) {
        let functions = &self.module.functions;
        // A MIR file opens with the IR that it came from, which no pass on it changes.
        let has_mir = functions.iter().any(|function| function.language == Language::Mir);
        for (id, function) in functions.iter_enumerated() {
            let is_left_out = function.origin != Origin::Code || has_mir && function.language == Language::Llvm;
            let header = self.line_at(function.span.start);
            if is_left_out || self.lines[header].function.is_some() || self.holds_functions(function) {
                continue;
            }
            let (first, last) = if function.language == Language::Mlir {
                (header, self.line_at(function.span.end.saturating_sub(1)))
            } else {
                let blocks = function.blocks.iter().map(|block| block.span);
                let code = blocks.reduce(|one, other| one.join(other)).unwrap_or(function.span);
                (self.line_at(code.start), self.line_at(code.end.saturating_sub(1)))
            };
            for line in self.lines_from(header, last) {
                self.lines[line].function = Some(self.functions.len());
            }
            self.functions.push(Outermost { id, header, first, last });
        }
    }

    /// Whether it is an MLIR module, or the top level of a text that leaves its module out.
    fn holds_functions(&self, region: &Function) -> bool {
        let opening = self.slice(region.span).split_ascii_whitespace().next().unwrap_or_default();
        let is_module = opening.split('(').next().is_some_and(|name| name.trim_matches('"').ends_with("module"));
        let has_header = region.blocks.iter().all(|block| block.span.start > region.span.start);
        region.language == Language::Mlir && (is_module || !has_header)
    }
}
