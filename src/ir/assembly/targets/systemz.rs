//! SystemZ, in GNU's syntax. A return that has a condition, such as `ber %r14`, just goes on.

use super::{Flow, Instruction, Target, is_register};

pub const TARGET: Target = Target { names: &["s390", "systemz"], is_typical, flow, ..Target::PLAIN };

fn is_typical(instruction: &Instruction) -> bool {
    is_register(instruction.first(), "%r")
        && (instruction.is("l lg lr lgr lhi lghi la larl stg stmg lmg ahi aghi chi cghi brasl br")
            || instruction.is("lh lb llc llh sth stc nr ar sr ltr lgfr")
            || instruction.starts_with("cij cgij crj cgrj"))
}

fn flow(instruction: &Instruction) -> Flow {
    match instruction.mnemonic {
        // `jg` is the long form of `j`.
        "j" | "jg" => Flow::Jump,
        "br" if instruction.first() == "%r14" => Flow::Leave,
        "br" | "bi" => Flow::IndirectJump,
        "brasl" | "bras" | "basr" => Flow::Call,
        // A trap is a branch into the middle of itself.
        _ if instruction.rest.contains("+2") => Flow::Onward,
        _ if instruction.starts_with("j brc brx cij cgij clij clgij crj cgrj clrj clgrj") => Flow::Branch,
        _ => Flow::Onward,
    }
}
