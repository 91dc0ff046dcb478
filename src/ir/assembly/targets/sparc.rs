//! SPARC, on which `bl` is no call but a branch if less.

use super::{Flow, Instruction, Target, is_among, is_register};

pub const TARGET: Target =
    Target { names: &["sparc"], signs: &[".register"], is_typical, flow, has_delay_slot, ..Target::PLAIN };

fn is_typical(instruction: &Instruction) -> bool {
    instruction.operands.iter().any(|operand| is_register(operand, "%o %i %l %g"))
        || instruction.is("save") && instruction.first() == "%sp"
}

/// A jump that annuls its slot never runs it.
fn has_delay_slot(instruction: &Instruction) -> bool {
    !(instruction.is("b ba") && instruction.first() == "a" || instruction.is("ta"))
}

fn flow(instruction: &Instruction) -> Flow {
    let conditions =
        "e ne z nz g ge l le gu geu lu leu cc cs pos neg vc vs u o ug ul ue lg uge ule rz rnz rlz rlez rgz rgez";
    let condition = instruction.mnemonic.trim_start_matches('f').strip_prefix('b');
    match instruction.mnemonic {
        "b" | "ba" | "fba" => Flow::Jump,
        "call" => Flow::Call,
        "jmp" | "jmpl" if is_among(instruction.first(), "%o7 %i7") => Flow::Leave,
        "jmpl" if instruction.operands.last() == Some(&"%o7") => Flow::Call,
        "jmp" | "jmpl" => Flow::IndirectJump,
        "ret" | "retl" | "rett" | "return" => Flow::Leave,
        "ta" if instruction.first() == "5" => Flow::Leave,
        _ if condition.is_some_and(|condition| is_among(condition, conditions)) => Flow::Branch,
        _ => Flow::Onward,
    }
}
