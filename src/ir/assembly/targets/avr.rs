//! AVR. An instruction that skips the next one makes no edge, as llc splits no block there.

use super::{Flow, Instruction, Target};

pub const TARGET: Target =
    Target { names: &["avr"], signs: &["__tmp_reg__", "__SREG__"], is_typical, flow, ..Target::PLAIN };

fn is_typical(instruction: &Instruction) -> bool {
    instruction.is("rjmp rcall ijmp icall breq brne brlo brsh cpc cpi sbci adiw sbiw lpm")
        || instruction.is("ldi") && instruction.first().starts_with('r')
}

fn flow(instruction: &Instruction) -> Flow {
    match instruction.mnemonic {
        "jmp" | "rjmp" => Flow::Jump,
        "ijmp" | "eijmp" => Flow::IndirectJump,
        "call" | "rcall" | "icall" | "eicall" => Flow::Call,
        "ret" | "reti" => Flow::Leave,
        "break" => Flow::Onward,
        _ if instruction.starts_with("br") => Flow::Branch,
        _ => Flow::Onward,
    }
}
