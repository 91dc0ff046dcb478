//! What is known of LLVM's and MLIR's words: which spellings mean the same, and which orders do not matter.

use crate::diagnose::engine::tokens;

/// Old spellings, and what took their place.
const RESPELLINGS: [(&str, &str); 6] = [
    ("nocapture", "captures(none)"),
    ("readnone", "memory(none)"),
    ("readonly", "memory(read)"),
    ("writeonly", "memory(write)"),
    ("argmemonly", "memory(argmem: readwrite)"),
    ("inaccessiblememonly", "memory(inaccessiblemem: readwrite)"),
];

/// Whether `old` became `new` on `line` only because the language is now written otherwise.
pub fn is_respelled(old: &[u8], new: &[u8], line: &[u8]) -> bool {
    let [old, new, line] = [old, new, line].map(String::from_utf8_lossy);
    let is_layout = |text: &str| text.bytes().all(|byte| b" ,:\"".contains(&byte));
    let has_lost_size =
        line.contains("@llvm.lifetime.") && old.starts_with("i64 ") && !old.contains("ptr") && new.is_empty();
    are_same_attributes(&old, &new)
        || is_layout(&old) && is_layout(&new)
        || has_moved_dialect(&old, &new)
        || is_splat_of(&old, &new)
        || has_lost_size
}

/// As `nocapture readonly` became `readonly captures(none)`.
fn are_same_attributes(old: &str, new: &str) -> bool {
    let mut rest = new.to_owned();
    let mut take = |word: &str| rest.find(word).map(|at| rest.replace_range(at..at + word.len(), "")).is_some();
    let respelling = |word: &str| RESPELLINGS.iter().find(|(old, _)| *old == word).map(|&(_, new)| new);
    let has_respelling = old.split(' ').any(|word| respelling(word).is_some());
    has_respelling
        && old.split(' ').all(|word| take(word) || respelling(word).is_some_and(&mut take))
        && rest.trim().is_empty()
}

/// As `br` became `cf.br`, and `std.addi` became `arith.addi`.
fn has_moved_dialect(old: &str, new: &str) -> bool {
    let old = old.strip_prefix("std.").or(old.strip_prefix("builtin.")).unwrap_or(old);
    new.split_once('.').is_some_and(|(dialect, name)| name == old && ["arith", "cf", "func", "math"].contains(&dialect))
}

/// As `<i8 1, i8 1>` became `splat (i8 1)`.
fn is_splat_of(old: &str, new: &str) -> bool {
    let elements = old.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    let element = new.strip_prefix("splat (").and_then(|rest| rest.strip_suffix(')'));
    elements.zip(element).is_some_and(|(elements, element)| elements.split(", ").all(|it| it == element))
}

pub fn is_commutative(opcode: &[u8]) -> bool {
    let name = opcode.strip_prefix(b"arith.").and_then(|name| name.strip_suffix(b"i")).unwrap_or(opcode);
    matches!(name, b"add" | b"mul" | b"and" | b"or" | b"xor" | b"fadd" | b"fmul")
}

/// Whether an instruction's place in its block may matter for more than its operands. All but those of IR that are
/// known to be pure may.
pub fn has_effect(opcode: &[u8]) -> bool {
    const PURE: &[u8] = b"add sub mul and or xor shl lshr ashr fadd fsub fmul fneg icmp fcmp select phi alloca freeze \
        getelementptr zext sext trunc bitcast fpext fptrunc ptrtoint inttoptr sitofp uitofp fptosi fptoui \
        extractelement insertelement shufflevector extractvalue insertvalue llvm.mlir.constant llvm.mlir.undef \
        llvm.mlir.poison affine.apply memref.dim tensor.dim tensor.empty";
    !(opcode.starts_with(b"arith.") || tokens(PURE).into_iter().any(|word| &PURE[word] == opcode))
}

#[test]
fn only_another_spelling_of_the_same_thing_counts() {
    let is = |old: &str, new: &str| is_respelled(old.as_bytes(), new.as_bytes(), b"");
    assert!(
        is("nocapture readonly", "readonly captures(none)") && is("br", "cf.br") && is("<i8 1, i8 1>", "splat (i8 1)")
    );
    assert!(!is("nocapture readonly", "captures(none)") && !is("readonly", "memory(none)") && !is("addi", "llvm.addi"));
    assert!(!is("<i8 1, i8 2>", "splat (i8 1)") && !is("", "-"));
}
