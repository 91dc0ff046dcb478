//! MIPS. Its compact branches, which end in `c`, have no delay slot.

use super::{Flow, Instruction, Target, is_among, is_register};

pub const TARGET: Target = Target {
    names: &["mips"],
    signs: &[".abicalls", ".mask", ".fmask"],
    is_typical,
    flow,
    has_delay_slot,
    ..Target::PLAIN
};

fn is_typical(instruction: &Instruction) -> bool {
    instruction.is("addiu daddiu addu daddu subu lwc1 swc1")
        || is_register(instruction.first(), "$") && instruction.is("lw sw ld sd move sll lui slti beqz bnez jr jalr")
}

fn has_delay_slot(instruction: &Instruction) -> bool {
    !instruction.mnemonic.trim_end_matches("16").ends_with('c') && !instruction.is("break jraddiusp eret deret")
}

fn flow(instruction: &Instruction) -> Flow {
    let mnemonic = instruction.mnemonic.trim_end_matches("16").trim_end_matches(".hb");
    match mnemonic {
        "b" | "bc" | "j" => Flow::Jump,
        "jr" | "jrc" | "jic" if is_among(instruction.first(), "$ra $31 ra") => Flow::Leave,
        "jr" | "jrc" | "jic" => Flow::IndirectJump,
        "jraddiusp" | "jrcaddiusp" | "eret" | "deret" => Flow::Leave,
        // With a code, it is the check for a division by zero.
        "break" if instruction.operands.is_empty() => Flow::Leave,
        _ if instruction.starts_with("jal jialc bal") => Flow::Call,
        _ if instruction.starts_with("beq bne blt ble bgt bge bc1 bc2 bteqz btnez bz. bnz. bbit bposge bovc bnvc") => {
            Flow::Branch
        }
        _ => Flow::Onward,
    }
}
