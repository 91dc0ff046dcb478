//! LoongArch.

use super::{Flow, Instruction, Target, is_among, is_register};

pub const TARGET: Target = Target { names: &["loongarch"], is_typical, flow, ..Target::PLAIN };

fn is_typical(instruction: &Instruction) -> bool {
    let first = instruction.first();
    let has_width = instruction.mnemonic.contains('.');
    has_width && (is_register(first, "$a $t $s $r") || is_among(first, "$sp $fp $ra"))
        || is_register(first, "$fa $fcc $vr $xr") && !instruction.starts_with("bc1")
        || instruction.is("move") && is_register(first, "$a")
        || instruction.is("pcalau12i pcaddu18i jirl")
}

fn flow(instruction: &Instruction) -> Flow {
    let is_to_caller = instruction.operands.iter().any(|operand| is_among(operand, "$ra $r1"));
    match instruction.mnemonic {
        "b" | "tail" | "tail36" => Flow::Jump,
        "bl" | "call" | "call36" => Flow::Call,
        "jirl" if !is_among(instruction.first(), "$zero $r0") => Flow::Call,
        "jr" | "jirl" if is_to_caller => Flow::Leave,
        "jr" | "jirl" => Flow::IndirectJump,
        "ret" | "ertn" | "ud" => Flow::Leave,
        _ if instruction.starts_with("beq bne blt ble bgt bge bceqz bcnez") => Flow::Branch,
        _ => Flow::Onward,
    }
}
