//! What the names of machine opcodes tell. It matters only for a block with no `successors:` line.

/// Flags such as `frame-setup` and `nsw` are in lower case; an opcode has a capital.
pub fn is_opcode(word: &str) -> bool {
    !word.starts_with(['$', '.']) && word.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Whether control never passes the instruction: it is a return, a tail call or a jump.
#[rustfmt::skip]
pub fn is_barrier(opcode: &str, first_operand: &str) -> bool {
    const NAMES: &[&str] = &[
        "B", "tB", "t2B", "J", "JG", "BA", "BR", "BX", "BCTR", "BCTR8", "G_BR", "G_BRJT", "G_BRINDIRECT",
        "S_BRANCH", "J2_jump", "J2_jumpr", "PS_jmpret", "PseudoBR", "PseudoBRIND", "PseudoJump", "tBRIND",
        "tBfar", "t2TBB_JT", "t2TBH_JT", "tTBB_JT", "tTBH_JT", "MOVPCLR", "RJMPk", "JR", "RetRA", "Return", "GOTO",
    ];
    const STARTS: &[&str] = &[
        "RET", "JMP", "TAILJMP", "tTAILJMP", "TCRETURN", "TAILB", "PseudoRET", "PseudoTAIL", "PseudoReturn",
        "PseudoIndirectBranch", "S_ENDPGM", "S_SETPC_B64", "SI_RETURN", "SI_TCRETURN", "BR_JT", "tBR_JT", "t2BR_JT",
        "IRET", "LRET", "ERET", "CATCHRET", "CLEANUPRET", "PS_tailcall", "PATCHABLE_RET",
        "SpeculationBarrier", "t2SpeculationBarrier",
    ];
    match opcode {
        // PowerPC returns with the opcode with which AArch64 calls a register.
        "BLR" | "BLR8" => !first_operand.starts_with('$') && !matches!(first_operand, "killed" | "renamable" | "undef"),
        _ if opcode.ends_with("cc") => false,
        _ => NAMES.contains(&opcode) || opcode.ends_with("_RET") || STARTS.iter().any(|it| opcode.starts_with(it)),
    }
}

#[rustfmt::skip]
pub fn is_conditional_branch(opcode: &str) -> bool {
    const STARTS: &[&str] = &[
        "G_BRCOND", "JCC", "Bcc", "tBcc", "t2Bcc", "CBZ", "CBNZ", "TBZ", "TBNZ", "tCB", "BEQ", "BNE", "BLT", "BGE",
        "BCC", "BRC", "S_CBRANCH", "J2_jumpt", "J2_jumpf",
    ];
    STARTS.iter().any(|start| opcode.starts_with(start))
}
