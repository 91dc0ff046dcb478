//! x86 and x86-64, in AT&T's syntax and in Intel's.

use super::{Flow, Instruction, Target, is_among, is_register};

pub const TARGET: Target = Target {
    names: &["x86", "i386", "i486", "i586", "i686", "amd64"],
    signs: &[".intel_syntax", ".att_syntax"],
    is_typical,
    flow,
    ..Target::PLAIN
};

fn is_typical(instruction: &Instruction) -> bool {
    let is_own = |operand: &&str| {
        is_named_register(operand.trim_start_matches('%'))
            || is_among(operand, "%al %cl %dl %dil %sil %ax %di %si PTR")
            || is_register(operand.trim_start_matches('%'), "xmm ymm zmm")
    };
    instruction.is("retq callq calll ja jae jb jbe js jns") || instruction.operands.iter().any(is_own)
}

fn is_named_register(word: &str) -> bool {
    word.strip_prefix(['e', 'r']).is_some_and(|name| is_among(name, "ax bx cx dx si di bp sp ip"))
}

fn flow(instruction: &Instruction) -> Flow {
    let first = instruction.first();
    // Intel's syntax marks an indirect jump only by its operand.
    let is_indirect = || {
        instruction.rest.starts_with(['*', '['])
            || is_among(first, "qword dword QWORD DWORD")
            || is_named_register(first)
            || is_register(first, "r")
    };
    match instruction.mnemonic {
        "jmp" | "jmpq" | "jmpl" | "jmpw" if is_indirect() => Flow::IndirectJump,
        "jmp" | "jmpq" | "jmpl" | "jmpw" | "jmpabs" => Flow::Jump,
        _ if instruction.starts_with("j loop xbegin") => Flow::Branch,
        _ if instruction.starts_with("call lcall") => Flow::Call,
        _ if instruction.starts_with("ret lret iret uiret eret sysret sysexit rsm ljmp ud0 ud1 ud2") => Flow::Leave,
        _ => Flow::Onward,
    }
}
