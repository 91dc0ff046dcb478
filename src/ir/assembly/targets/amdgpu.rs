//! AMD's GCN and RDNA. R600 is another instruction set, and is not known.

use super::{Flow, Instruction, Target};

pub const TARGET: Target = Target { names: &["amdgcn", "amdgpu"], is_typical, flow, ..Target::PLAIN };

fn is_typical(instruction: &Instruction) -> bool {
    instruction.starts_with("s_ v_") && !instruction.rest.starts_with([':', '(', '='])
}

fn flow(instruction: &Instruction) -> Flow {
    match instruction.mnemonic {
        "s_branch" => Flow::Jump,
        // A long jump adds the distance to its block to the program counter, and then sets that.
        "s_add_u32" | "s_add_co_u32" | "s_add_nc_u64" | "s_add_pc_i64" if instruction.rest.contains("BB") => Flow::Jump,
        _ if instruction.starts_with("s_cbranch s_subvector_loop") => Flow::Branch,
        _ if instruction.starts_with("s_swappc s_swap_pc s_call") => Flow::Call,
        _ if instruction.starts_with("s_endpgm s_setpc s_set_pc s_rfe") => Flow::Leave,
        _ => Flow::Onward,
    }
}
