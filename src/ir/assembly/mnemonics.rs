//! What an instruction does to control flow, on x86, AArch64, ARM and RISC-V.
//!
//! Their mnemonics hardly clash, so one table serves them all and the target need not be stated.
//! It also has the jumps and returns of a few other targets.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Goes on to the next instruction. If it names a block, it is a conditional branch.
    Onward,
    /// Goes on, and takes the address of any block that it names.
    Address,
    /// Goes on if the callee returns.
    Call,
    /// Goes to the block that it names; without one, it is a tail call.
    Jump,
    /// Goes to an address in a register or in memory.
    IndirectJump,
    /// A return or a trap.
    Leave,
}

const NEVER_RETURN: &[&str] = &[
    "abort",
    "exit",
    "assert_fail",
    "assert_rtn",
    "stack_chk_fail",
    "Unwind_Resume",
    "cxa_throw",
    "cxa_rethrow",
    "cxa_end_cleanup",
    "cxa_call_unexpected",
    "clang_call_terminate",
    "ZSt9terminatev",
    "longjmp",
];

/// `operands` are the words and registers after the mnemonic, without punctuation.
pub fn flow(mnemonic: &str, operands: &[&str], is_indirect: bool) -> Flow {
    let first = operands.first().copied().unwrap_or_default();
    let mnemonic = mnemonic.strip_suffix(".w").or(mnemonic.strip_suffix(".n")).unwrap_or(mnemonic);
    // A test for both widths of x86 has `ret{{[l|q]}}`.
    let mnemonic = mnemonic.split_once("{{").filter(|(stem, _)| stem.len() > 2).map_or(mnemonic, |(stem, _)| stem);
    match mnemonic.strip_prefix("c.").unwrap_or(mnemonic) {
        "jmp" | "jmpq" | "jmpl" if is_indirect || is_x86_register(first) => Flow::IndirectJump,
        "jmp" | "jmpq" | "jmpl" | "b" | "j" | "jump" | "tail" | "ba" | "s_branch" | "rjmp" | "bra.uni" => Flow::Jump,
        "bx" | "jr" | "br" if matches!(first, "lr" | "ra" | "$ra" | "%r14") => Flow::Leave,
        "bx" | "jr" | "br" | "braa" | "brab" | "braaz" | "brabz" | "tbb" | "tbh" | "bctr" => Flow::IndirectJump,
        "mov" | "ldr" | "subs" if first == "pc" && matches!(operands.get(1), Some(&"lr" | &"sp")) => Flow::Leave,
        "mov" | "ldr" | "add" if first == "pc" => Flow::IndirectJump,
        "pop" | "ldm" | "ldmia" | "ldmib" | "ldmfd" | "ldmdb" if operands.contains(&"pc") => Flow::Leave,
        "ret" | "retq" | "retl" | "retw" | "retaa" | "retab" | "iret" | "iretq" | "iretl" | "eret" | "mret"
        | "sret" | "bxns" | "cm.popret" | "cm.popretz" | "s_endpgm" | "s_setpc_b64" => Flow::Leave,
        "ud2" | "ud1l" | "unimp" | "udf" | "trap" => Flow::Leave,
        // `brk #0xf000` is a breakpoint, after which the program goes on.
        "brk" if first != "#0xf000" => Flow::Leave,
        "blr" if operands.is_empty() => Flow::Leave,
        "call" | "callq" | "calll" | "bl" | "blx" | "blr" | "jal" | "jalr" => {
            if NEVER_RETURN.contains(&first.trim_start_matches('_')) { Flow::Leave } else { Flow::Call }
        }
        other if ["adr", "add", "lea", "mov", "lui", "auipc", "ld", "push"].iter().any(|it| other.starts_with(it)) => {
            Flow::Address
        }
        "la" | "lla" | "lw" => Flow::Address,
        _ => Flow::Onward,
    }
}

/// Intel's syntax marks an indirect jump only by its operand.
fn is_x86_register(operand: &str) -> bool {
    matches!(operand, "qword" | "dword") || operand.len() <= 3 && operand.starts_with(['r', 'e'])
}

/// Whether the mnemonic is that of a conditional branch, whatever its operand looks like.
pub fn is_conditional(mnemonic: &str) -> bool {
    const CONDITIONS: &[&str] =
        &["eq", "ne", "lt", "le", "gt", "ge", "hi", "hs", "lo", "ls", "cc", "cs", "mi", "pl", "vs", "vc", "{{"];
    let on_condition = |rest: &str| CONDITIONS.iter().any(|it| rest.trim_start_matches('.').starts_with(it));
    mnemonic.starts_with('j')
        || mnemonic.strip_prefix('b').is_some_and(|rest| on_condition(rest) && !rest.starts_with("ls") || rest == "ls")
        || ["cbz", "cbnz", "tbz", "tbnz", "s_cbranch"].iter().any(|start| mnemonic.starts_with(start))
}

/// Whether the instruction shows that the target is one of the four whose every jump is known.
pub fn shows_known_target(mnemonic: &str, operands: &[&str]) -> bool {
    let first = operands.first().copied().unwrap_or_default();
    let is_numbered = |letters: &[char]| first.strip_prefix(letters).is_some_and(|it| it.parse::<u8>().is_ok());
    let is_x86 = |operand: &&str| ["%rsp", "%esp", "%eax", "%rax", "%edi", "%rdi", "eax", "rsp"].contains(operand);
    matches!(mnemonic, "retq" | "bx" | "cbz" | "cbnz" | "tbz" | "tbnz")
        || mnemonic.starts_with("b.")
        || operands.iter().any(is_x86)
        || operands.contains(&"lr")
        || is_numbered(&['w', 'x'])
        || is_numbered(&['a']) && !mnemonic.starts_with(['l', 's'])
        || is_numbered(&['r']) && mnemonic == "cmp" && operands.last().is_some_and(|last| last.starts_with('#'))
}
