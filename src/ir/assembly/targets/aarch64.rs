//! AArch64.

use super::arm::is_condition;
use super::{Flow, Instruction, Target, is_register};

pub const TARGET: Target = Target { names: &["aarch64", "arm64"], is_typical, flow, ..Target::PLAIN };

fn is_typical(instruction: &Instruction) -> bool {
    let (first, rest) = (instruction.first(), instruction.rest);
    let is_vector = first.split_once('.').is_some_and(|(register, _)| is_register(register, "v z p"));
    // RISC-V's registers may be called `x10` too, and BPF assigns to `w0`.
    is_register(first, "w") && rest.contains(',')
        || is_register(first, "x") && (rest.contains(['#', '[']) || instruction.is("mov cmp cbz cbnz csel adrp"))
        || is_register(first, "s d h q") && instruction.is("fadd fsub fmul fdiv fmov fcmp ldr str ldp stp")
        || is_vector
        || instruction.mnemonic.strip_prefix("b.").is_some_and(|condition| condition.len() == 2)
}

fn flow(instruction: &Instruction) -> Flow {
    match instruction.mnemonic {
        "b" => Flow::Jump,
        "br" if matches!(instruction.first(), "lr" | "x30") => Flow::Leave,
        "br" | "braa" | "brab" | "braaz" | "brabz" => Flow::IndirectJump,
        "bl" | "blr" | "blraa" | "blrab" | "blraaz" | "blrabz" => Flow::Call,
        // `brk #0xf000` is a breakpoint, after which the program goes on.
        "brk" if instruction.first() != "#0xf000" => Flow::Leave,
        _ if instruction.starts_with("ret eret drps udf") => Flow::Leave,
        _ if instruction.starts_with("b. bc. cb tbz tbnz") => Flow::Branch,
        // gcc writes `beq`.
        other if other.strip_prefix('b').is_some_and(is_condition) => Flow::Branch,
        _ => Flow::Onward,
    }
}
