//! WebAssembly. A branch names no label, but counts the scopes that it is inside: it leads to the
//! end of a block, or to the top of a loop.

use super::{Flow, Instruction, Target};
use crate::ir::graph::{Draft, Reference, Successor};
use crate::ir::input::Program;
use crate::ir::{BlockId, Evidence, tokens};
use crate::text::Span;

pub const TARGET: Target =
    Target { names: &["wasm"], signs: &[".functype"], is_typical, flow, add_edges: Some(add_edges), ..Target::PLAIN };

const UNWIND: &str = "unwind";

fn is_typical(instruction: &Instruction) -> bool {
    instruction.starts_with("local. global.get global.set i32. i64. f32. f64. v128.")
        || instruction.is("br_if br_table end_block end_loop end_function")
}

fn flow(instruction: &Instruction) -> Flow {
    match instruction.mnemonic {
        "br" | "br_table" => Flow::Jump,
        "br_if" | "if" => Flow::Branch,
        "loop" | "end" | "end_block" | "end_loop" | "end_if" | "end_try" | "end_try_table" => Flow::Join,
        "else" | "catch" | "catch_all" => Flow::Join,
        "call" | "call_indirect" => Flow::Call,
        _ if instruction.starts_with("return unreachable end_function throw rethrow") => Flow::Leave,
        _ => Flow::Onward,
    }
}

/// A branch whose destination may be yet to come.
#[derive(Clone, Copy)]
struct Exit {
    from: BlockId,
    instruction: usize,
    /// Where it gives its depth, if it does.
    depth: Option<Span>,
    label: &'static str,
}

#[derive(Default)]
struct Scope {
    /// The block that a loop starts in.
    top: Option<BlockId>,
    /// The branches that wait for its end.
    exits: Vec<Exit>,
    /// Those that wait for its `else` or `catch`.
    to_next_arm: Vec<Exit>,
    /// Where an exception that is thrown inside it goes.
    handler: Option<Handler>,
}

/// A scope by its index, outermost first.
#[derive(Clone, Copy)]
enum Handler {
    CatchOf(usize),
    ExitOf(usize),
}

fn add_edges(draft: &mut Draft, program: &Program) {
    // A line that is left out may open or close a scope.
    if program.has_gap(Span { start: draft.blocks[BlockId::ENTRY].block.span.start, ..draft.span }) {
        return;
    }
    let mut linker = Linker { draft, scopes: Vec::new() };
    for from in linker.draft.blocks.indices() {
        for instruction in 0..linker.draft.blocks[from].block.instructions.len() {
            let text = program.slice(linker.draft.blocks[from].block.instructions[instruction].span);
            let mut words = tokens(text.as_bytes()).map(|token| &text[token]);
            let mnemonic = words.next().unwrap_or_default();
            let depths = words.filter_map(|word| Some((word.parse().ok()?, Span::of(word, program.text))));
            linker.instruction(mnemonic, depths, Exit { from, instruction, depth: None, label: "" });
        }
    }
}

struct Linker<'d, 'a> {
    draft: &'d mut Draft<'a>,
    scopes: Vec<Scope>,
}

impl Linker<'_, '_> {
    fn instruction(&mut self, mnemonic: &str, mut depths: impl Iterator<Item = (usize, Span)>, here: Exit) {
        let (count, handler) = (self.scopes.len(), self.scopes.last().and_then(|scope| scope.handler));
        // A branch out of all scopes is a return.
        let scope_at = |depth: usize| count.checked_sub(depth)?.checked_sub(1);
        let scope = Scope { handler, ..Scope::default() };
        match mnemonic {
            "block" => self.scopes.push(scope),
            "loop" => self.scopes.push(Scope { top: Some(here.from), ..scope }),
            "if" => self.scopes.push(Scope { to_next_arm: vec![Exit { label: "F", ..here }], ..scope }),
            "try" => self.scopes.push(Scope { handler: Some(Handler::CatchOf(count)), ..scope }),
            "try_table" => {
                let handler = depths.next().and_then(|(depth, _)| scope_at(depth)).map(Handler::ExitOf);
                self.scopes.push(Scope { handler, ..scope });
            }
            "br" | "br_if" | "br_table" => {
                let label = if mnemonic == "br_if" { "T" } else { "" };
                for (scope, span) in depths.filter_map(|(depth, span)| Some((scope_at(depth)?, span))) {
                    self.branch(scope, Exit { depth: Some(span), label, ..here });
                }
            }
            "else" | "catch" | "catch_all" if count > 0 && here.from != BlockId::ENTRY => self.next_arm(here),
            "call" | "call_indirect" | "throw" | "rethrow" | "throw_ref" => match handler {
                Some(Handler::CatchOf(scope)) => self.scopes[scope].to_next_arm.push(Exit { label: UNWIND, ..here }),
                Some(Handler::ExitOf(scope)) => self.branch(scope, Exit { label: UNWIND, ..here }),
                None => {}
            },
            _ if mnemonic.starts_with("end") || mnemonic == "delegate" => {
                let Scope { exits, to_next_arm, .. } = self.scopes.pop().unwrap_or_default();
                let past_if = to_next_arm.into_iter().filter(|exit| exit.label != UNWIND);
                exits.into_iter().chain(past_if).for_each(|exit| self.link(exit, here.from));
            }
            _ => {}
        }
    }

    /// The arm before does not run on into this one, but to the scope's end.
    fn next_arm(&mut self, here: Exit) {
        let innermost = self.scopes.len() - 1;
        self.scopes[innermost].handler = self.scopes[..innermost].last().and_then(|outer| outer.handler);
        for exit in std::mem::take(&mut self.scopes[innermost].to_next_arm) {
            self.link(exit, here.from);
        }
        let before = &mut self.draft.blocks[here.from - 1];
        if before.falls_through.take().is_some() {
            let instruction = before.block.instructions.len().saturating_sub(1);
            self.branch(innermost, Exit { from: here.from - 1, instruction, ..here });
        }
    }

    fn branch(&mut self, scope: usize, exit: Exit) {
        match self.scopes[scope].top {
            Some(top) => self.link(exit, top),
            None => self.scopes[scope].exits.push(exit),
        }
    }

    fn link(&mut self, exit: Exit, to: BlockId) {
        // Not every call throws.
        let evidence = if exit.label == UNWIND { Evidence::Inferred } else { Evidence::Stated };
        let span = exit.depth.unwrap_or_default();
        let to = Reference { span, block: Some(to), evidence, is_elsewhere: exit.depth.is_none() };
        let from = &mut self.draft.blocks[exit.from];
        let branch = (exit.instruction < from.block.instructions.len()).then_some(exit.instruction);
        from.targets.push(Successor { to, label: exit.label.into(), branch, arguments: Vec::new() });
    }
}
