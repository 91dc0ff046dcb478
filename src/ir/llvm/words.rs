//! LLVM IR's keywords, of every version.

pub fn is_terminator(word: &str) -> bool {
    matches!(
        word,
        "br" | "ret"
            | "switch"
            | "unreachable"
            | "invoke"
            | "resume"
            | "indirectbr"
            | "callbr"
            | "catchswitch"
            | "catchret"
            | "cleanupret"
    )
}

/// The instructions that cannot be a part of a constant expression, so that they always start one.
pub fn is_statement(word: &str) -> bool {
    is_terminator(word) || is_call_marker(word) || matches!(word, "store" | "call" | "fence")
}

pub fn is_call_marker(word: &str) -> bool {
    matches!(word, "tail" | "musttail" | "notail")
}

#[rustfmt::skip]
pub fn is_opcode(word: &str) -> bool {
    is_statement(word) || matches!(
        word,
        "load" | "getelementptr" | "phi" | "alloca" | "icmp" | "fcmp" | "select" | "freeze" | "va_arg"
            | "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor"
            | "fneg" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem"
            | "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp"
            | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast"
            | "extractelement" | "insertelement" | "shufflevector" | "extractvalue" | "insertvalue"
            | "cmpxchg" | "atomicrmw" | "landingpad" | "catchpad" | "cleanuppad"
    )
}

/// The words that begin a further line of an instruction.
pub fn is_clause(word: &str) -> bool {
    matches!(word, "to" | "unwind" | "label" | "cleanup" | "catch" | "filter" | "personality" | "within" | "from")
}

pub fn is_type(word: &str) -> bool {
    word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
        || matches!(word, "ptr" | "void" | "float" | "double" | "half" | "bfloat" | "fp128" | "x86_fp80" | "ppc_fp128")
}

/// The keywords among the operands of instructions other than calls.
#[rustfmt::skip]
pub fn is_modifier(word: &str) -> bool {
    matches!(
        word,
        "align" | "addrspace" | "syncscope" | "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst"
            | "volatile" | "nuw" | "nsw" | "nusw" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn" | "reassoc"
    )
}

/// The words that come directly before a type, and never before a value.
#[rustfmt::skip]
pub fn precedes_type(word: &str) -> bool {
    matches!(
        word,
        "alloca" | "load" | "getelementptr" | "inbounds" | "nuw" | "nusw" | "volatile" | "phi" | "landingpad"
            | "x" | "to" | "call" | "invoke" | "ret" | "store" | "extractvalue" | "insertvalue" | "resume"
    )
}

/// Whether Clang or a pass would name a block so.
pub fn is_usual_label(word: &str) -> bool {
    let stem = word.split_once('.').map_or("", |(stem, _)| stem);
    word == "entry" || matches!(stem, "for" | "while" | "do" | "if" | "sw" | "loop" | "vector" | "middle" | "scalar")
}

pub fn is_constant(word: &str) -> bool {
    matches!(word, "undef" | "poison" | "zeroinitializer" | "null")
}
