//! ARM and Thumb. A return or a call that has a condition just goes on.

use super::{Flow, Instruction, Target, is_among, is_register};

pub const TARGET: Target = Target {
    names: &["arm", "thumb", "xscale"],
    signs: &[".eabi_attribute", ".thumb_func", ".fnstart"],
    is_typical,
    flow,
    ..Target::PLAIN
};

fn is_typical(instruction: &Instruction) -> bool {
    let (first, rest) = (instruction.first(), instruction.rest);
    is_register(first, "r") && (rest.contains(", #") || instruction.starts_with("ldr str cbz cbnz movs adds subs"))
        || instruction.starts_with("push pop") && rest.starts_with('{')
        || instruction.starts_with("bx") && first == "lr"
        || instruction.is("mov") && instruction.operands == ["pc", "lr"]
        || instruction.starts_with("v") && instruction.mnemonic.contains('.') && is_register(first, "s d q")
}

pub fn is_condition(suffix: &str) -> bool {
    is_among(suffix, "eq ne lt le gt ge hi hs lo ls cc cs mi pl vs vc") || suffix.starts_with("{{")
}

fn flow(instruction: &Instruction) -> Flow {
    let Instruction { mnemonic, operands, .. } = instruction;
    let mnemonic = mnemonic.strip_suffix(".w").or(mnemonic.strip_suffix(".n")).unwrap_or(mnemonic);
    let first = instruction.first();
    let sets_pc = first == "pc";
    let returns = sets_pc && matches!(operands.get(1), Some(&"lr" | &"sp"));
    match mnemonic {
        "b" | "bal" => Flow::Jump,
        "bl" | "blx" | "blxns" => Flow::Call,
        "bx" if first == "lr" => Flow::Leave,
        "bx" | "bxj" | "tbb" | "tbh" => Flow::IndirectJump,
        "mov" | "movs" | "ldr" | "subs" if returns => Flow::Leave,
        "mov" | "ldr" | "add" if sets_pc => Flow::IndirectJump,
        "pop" | "ldm" | "ldmia" | "ldmib" | "ldmfd" | "ldmda" | "ldmdb" if operands.contains(&"pc") => Flow::Leave,
        "bxns" | "bxaut" | "eret" | "rfe" | "rfeia" | "rfeib" | "rfeda" | "rfedb" | "udf" | "trap" => Flow::Leave,
        // A trap that llc gives as its encoding.
        ".inst" if matches!(first, "0xe7ffdefe" | "0xdefe" | "0xe7f000f0" | "0xdeff") => Flow::Leave,
        "ldrls" | "addls" if sets_pc && !returns => Flow::IndirectBranch,
        "cbz" | "cbnz" | "le" | "letp" | "wls" => Flow::Branch,
        other if other.starts_with("wlstp") || other.strip_prefix('b').is_some_and(is_condition) => Flow::Branch,
        _ => Flow::Onward,
    }
}
