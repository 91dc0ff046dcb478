//! PowerPC. A return that has a condition, such as `beqlr`, just goes on.

use super::{Flow, Instruction, Target, is_among, is_register};

pub const TARGET: Target = Target {
    names: &["powerpc", "ppc", "rs6000"],
    signs: &[".abiversion", ".localentry"],
    is_typical,
    flow,
    ..Target::PLAIN
};

fn is_typical(instruction: &Instruction) -> bool {
    // A register is most often a bare number.
    let has_number = is_register(instruction.first(), "") && instruction.rest.contains(',');
    has_number && instruction.is("li lis addi addis add mr ld std stw lbz stb")
        || instruction.is("lwz stwu stdu mflr mtlr mtctr cmpwi cmplwi cmpdi cmpldi rlwinm clrldi extsw bdnz bctrl")
        || instruction.is("blr") && instruction.operands.is_empty()
}

fn flow(instruction: &Instruction) -> Flow {
    let conditions = "c t f eq ne lt le gt ge nl ng so ns un nu dnz dz dnzt dnzf dzt dzf";
    match instruction.mnemonic {
        "b" | "ba" => Flow::Jump,
        "bctr" | "btar" => Flow::IndirectJump,
        "bl" | "bla" | "bctrl" | "blrl" => Flow::Call,
        "blr" | "trap" | "rfi" | "rfid" | "hrfid" | "rfci" | "rfebb" | "rfscv" => Flow::Leave,
        other if other.strip_prefix('b').is_some_and(|suffix| is_among(suffix, conditions)) => Flow::Branch,
        _ => Flow::Onward,
    }
}
