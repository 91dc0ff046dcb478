//! What a word of an instruction might wrongly have been.

/// Opcodes that a slip in a compiler would confuse.
const OPCODES: &str = "add:sub mul:shl and:xor or:and lshr:ashr udiv:sdiv urem:srem zext:sext fadd:fsub fmul:fdiv \
    fptoui:fptosi uitofp:sitofp addi:subi addf:subf mulf:divf muli:shli andi:xori extsi:extui";

/// Each predicate with its inverse.
const PREDICATES: &str = "eq:ne slt:sge sgt:sle ult:uge ugt:ule oeq:une one:ueq olt:oge ogt:ole ord:uno";

const CONSTANTS: &str = "true:false undef:poison null:poison zeroinitializer:poison";

const FLAGS: &str = "nsw nuw nusw exact inbounds disjoint nneg samesign fast nnan ninf nsz arcp contract afn reassoc \
    volatile atomic tail musttail noundef nonnull signext zeroext nofpexcept killed dead frame-setup frame-destroy";

/// The same in a dialect: `arith.subi` for `arith.addi`.
pub fn other_opcode(word: &str) -> Option<String> {
    let (dialect, name) = word.split_at(word.rfind('.').map_or(0, |dot| dot + 1));
    partner(OPCODES, name).map(|other| format!("{dialect}{other}"))
}

pub fn other_predicate(word: &str) -> Option<&'static str> {
    partner(PREDICATES, word)
}

/// A number gets another last digit, and keeps its sign, base and marks. `#4`, `$-1` and `0x1f` are numbers.
pub fn other_constant(word: &str) -> Option<String> {
    if !word.trim_start_matches(['#', '$', '-']).starts_with(|c: char| c.is_ascii_digit()) {
        return partner(CONSTANTS, word).map(String::from);
    }
    let mantissa = if word.contains('.') { word.split('e').next().unwrap_or(word) } else { word };
    let is_hexadecimal = mantissa.contains("0x");
    let at = mantissa.rfind(|c: char| c.is_ascii_digit() || is_hexadecimal && c.is_ascii_hexdigit())?;
    let digit = word[at..=at].parse::<u8>().map_or(0, |digit| if digit == 9 { 8 } else { digit + 1 });
    // `4x8xf32` is a type.
    let is_shape = !is_hexadecimal && word.contains('x');
    (!is_shape).then(|| format!("{}{digit}{}", &word[..at], &word[at + 1..]))
}

pub fn is_flag(word: &str) -> bool {
    FLAGS.split(' ').any(|flag| flag == word)
}

/// `%eax`, `$noreg`, `r12` or `v0.4s`.
pub fn is_register(word: &str) -> bool {
    match word.as_bytes() {
        [b'%' | b'$', b'a'..=b'z', ..] => !word.contains('.'),
        [b'a'..=b'z', b'0'..=b'9', ..] => true,
        _ => false,
    }
}

fn partner(pairs: &'static str, word: &str) -> Option<&'static str> {
    let mut pairs = pairs.split(' ').filter_map(|pair| pair.split_once(':'));
    pairs.find_map(|(one, other)| if word == one { Some(other) } else { (word == other).then_some(one) })
}
