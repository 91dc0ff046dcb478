//! RISC-V, with its compressed instructions and its vendors'.

use super::{Flow, Instruction, Target, is_among, is_register};

pub const TARGET: Target = Target {
    names: &["riscv", "rv32", "rv64"],
    signs: &[".attribute\t5, \"rv", ".attribute arch"],
    is_typical,
    flow,
    ..Target::PLAIN
};

fn is_typical(instruction: &Instruction) -> bool {
    let first = instruction.first();
    // Xtensa has some of these mnemonics and registers, but never computes in `a0`.
    is_register(first, "a s t x") && instruction.is("li mv lw sw ld sd lbu sb lui auipc addiw addw sext.w seqz snez")
        || first == "a0" && instruction.is("add addi and andi slli srli beq bne blt bge beqz bnez bltz bgez blez bgtz")
        || is_register(first, "fa ft")
        || instruction.operands.iter().any(|operand| is_among(operand, "ra zero"))
        || instruction.starts_with("vsetvli vsetivli")
}

fn flow(instruction: &Instruction) -> Flow {
    // Without the `c.`, `cm.` or `qc.e.` that says which extension has it.
    let name = instruction.mnemonic.rsplit('.').next().unwrap_or_default();
    let (links, is_to_caller) = (!is_among(instruction.first(), "zero x0"), instruction.operands.contains(&"ra"));
    match name {
        "j" | "jump" | "tail" | "jt" => Flow::Jump,
        "jal" if !links => Flow::Jump,
        "jal" | "jalr" | "jalt" | "call" if links => Flow::Call,
        "jr" | "jalr" if is_to_caller || instruction.operands.contains(&"x1") => Flow::Leave,
        // A tail call, as a disassembler shows it.
        "jr" if instruction.operands.contains(&"t1") && instruction.rest.contains(['(', '<']) => Flow::Leave,
        "jr" | "jalr" => Flow::IndirectJump,
        _ if is_among(name, "ret mret sret uret dret mnret popret popretz mileaveret unimp") => Flow::Leave,
        _ if ["beq", "bne", "blt", "ble", "bgt", "bge", "bbc", "bbs"].iter().any(|it| name.starts_with(it)) => {
            Flow::Branch
        }
        _ => Flow::Onward,
    }
}
