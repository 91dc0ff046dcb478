//! BPF, in the syntax that looks like C.

use super::{Flow, Instruction, Target, is_register};

pub const TARGET: Target = Target { names: &["bpf"], is_typical, flow, ..Target::PLAIN };

/// Hexagon assigns to `r0` too, but it has no `w0`, and neither of these words.
fn is_typical(instruction: &Instruction) -> bool {
    is_register(instruction.mnemonic, "w") && instruction.rest.contains('=')
        || instruction.is("exit") && instruction.rest.is_empty()
        || instruction.is("if") && is_register(instruction.first(), "r w") && instruction.operands.contains(&"goto")
        || is_register(instruction.mnemonic, "r") && instruction.rest.contains("*(u")
}

fn flow(instruction: &Instruction) -> Flow {
    match instruction.mnemonic {
        "goto" | "gotol" => Flow::Jump,
        "gotox" => Flow::IndirectJump,
        "if" | "may_goto" => Flow::Branch,
        "call" | "callx" => Flow::Call,
        "exit" => Flow::Leave,
        _ => Flow::Onward,
    }
}
