//! Tells the languages apart by their content.
//!
//! One text may hold several, as a MIR file or a dump of every pass does. A line that only one
//! language could begin starts a section in that language; what comes before the first such line
//! is settled by a vote. Text that wins no vote, such as C or prose, is not read.

use super::{Line, Program, Spacing, after_phrase};
use crate::ir::{Language, assembly, llvm};

/// How many lines with something to say settle a vote.
const VOTERS: usize = 200;
const WORDS_JUDGED: usize = 40;

/// The stretches of the program that are in one language, in order.
pub fn sections<'a>(program: &'a Program) -> Vec<(Language, &'a [Line])> {
    let lines = &program.lines;
    let text = |line: &Line| program.slice(line.span).trim_ascii();
    let mut starts: Vec<(Language, usize)> = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.spacing != Spacing::Same) {
        if let Some(language) = announced(text(line))
            && starts.last().is_none_or(|&(last, _)| last != language)
        {
            starts.push((language, index));
        }
    }
    let unannounced = &lines[..starts.first().map_or(lines.len(), |&(_, index)| index)];
    let mut votes = [Language::Assembly, Language::Mir, Language::Mlir, Language::Llvm].map(|language| (language, 0));
    for suggested in unannounced.iter().filter_map(|line| suggested(text(line), program)).take(VOTERS) {
        votes.iter_mut().filter(|(language, _)| *language == suggested).for_each(|(_, count)| *count += 1);
    }
    let winner = votes.into_iter().filter(|&(_, count)| count > 0).max_by_key(|&(_, count)| count);
    match (winner, starts.first_mut()) {
        (None, Some(first)) => first.1 = 0,
        (Some((language, _)), Some(first)) if first.0 == language => first.1 = 0,
        (Some((language, _)), _) => starts.insert(0, (language, 0)),
        (None, None) => {}
    }
    let ends = starts.iter().skip(1).map(|&(_, index)| index).chain([lines.len()]);
    starts.iter().zip(ends).map(|(&(language, start), end)| (language, &lines[start..end])).collect()
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

fn announced(line: &str) -> Option<Language> {
    let has_value = |key| {
        line.strip_prefix(key).is_some_and(|rest: &str| {
            rest.trim_ascii_start().starts_with(|c: char| c.is_ascii_alphanumeric() || "_'\"|".contains(c))
        })
    };
    let (holds, language) = match line.as_bytes().first()? {
        b'd' => (starts_with_any(line, &["define ", "define\t", "define{{"]), Language::Llvm),
        b'n' => (has_value("name:") && line.split_ascii_whitespace().count() == 2, Language::Mir),
        b'b' => (has_value("body:") && line.ends_with('|'), Language::Mir),
        b'#' => (after_phrase(line, "# Machine code for function").is_some(), Language::Mir),
        b'.' => (
            starts_with_any(line, &[".cfi_startproc", ".globl", ".p2align", ".amdgcn_target", ".functype"]),
            Language::Assembly,
        ),
        b'f' | b'l' | b'm' | b'"' => {
            let starts = ["func.func", "func @", "llvm.func", "module {", "module attributes", "\"builtin.module\""];
            (starts.iter().any(|start| after_phrase(line, start).is_some()), Language::Mlir)
        }
        b'0' | b'D' => (assembly::is_disassembly(line), Language::Assembly),
        _ => return None,
    };
    holds.then_some(language)
}

fn suggested(line: &str, program: &Program) -> Option<Language> {
    if is_llvm_declaration(line) {
        return Some(Language::Llvm);
    }
    let is_comment = starts_with_any(line, &[";", "//", "#", "@", "*", "/*"]);
    if line.is_empty() || is_comment && !line.contains(['%', '<']) {
        return None;
    }
    let words: Vec<_> = line.split_ascii_whitespace().take(WORDS_JUDGED).collect();
    let line = &*words.join(" ");
    let uncommented = line.trim_start_matches([';', '#', '/', '@', ' ']);
    if uncommented.starts_with("%bb.") && uncommented.contains(':') || assembly::is_disassembly(line) {
        return Some(Language::Assembly);
    }
    if is_comment || line.ends_with(';') && !program.is_patterns() {
        return line.starts_with("; <label>:").then_some(Language::Llvm);
    }
    let assigned = line.split_once(" = ").filter(|(result, _)| starts_with_any(result, &["%", "[[", "{{", "$"]));
    let operation = assigned.map_or(line, |(_, operation)| operation.trim_ascii_start());
    let length = operation.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.\"".contains(byte)).count();
    let (word, operands) = operation.split_at(length);
    let is_shouted = word.len() > 1 && word.bytes().take(2).all(|byte| !byte.is_ascii_lowercase());
    let is_dotted = word.trim_matches('.').contains('.') && !word.starts_with(|c: char| c.is_ascii_uppercase());
    let has_values = operands.contains(['%', '@', '^']) || operands.contains("[[");
    let is_in_mlir = program.code_language == Some(Language::Mlir);
    let is_operation = assigned.is_some() || word.starts_with('"') || has_values || operands.ends_with('{');
    let is_name = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '[');
    let names_mlir_block = line.strip_prefix('^').is_some_and(is_name) || line.contains(" ^bb");
    let has_mlir_operands = !operands.starts_with(':')
        && (is_mlir_like(operands) || assigned.is_some() || is_in_mlir && !operands.contains(", "));
    if line.contains("label %") || line.contains("label [[") || line.contains("; preds = ") {
        Some(Language::Llvm)
    } else if line.contains("%bb.") || line.contains("implicit $") || assigned.is_some() && is_shouted {
        Some(Language::Mir)
    } else if line.contains("LBB") || line.starts_with(".cfi_") {
        Some(Language::Assembly)
    } else if names_mlir_block || is_dotted && is_operation && has_mlir_operands {
        Some(Language::Mlir)
    } else if llvm::is_opcode(word) && (assigned.is_some() || has_llvm_type(operands) || word == "unreachable") {
        Some(Language::Llvm)
    } else {
        (assigned.is_none() && is_mnemonic(word) && (has_register(operands) || assembly::is_typical(line)))
            .then_some(Language::Assembly)
    }
}

/// What stands outside functions, which may be all that a module has.
fn is_llvm_declaration(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace();
    match (words.next().unwrap_or_default().as_bytes(), words.next()) {
        (b"declare", _) => line.contains('@'),
        ([b'%', ..], Some("=")) => words.next() == Some("type"),
        ([b'@', _, ..], Some("=")) => words.any(|word| matches!(word, "global" | "constant" | "alias" | "ifunc")),
        _ => false,
    }
}

/// Some targets' mnemonics have dots too, but their operands have no types, symbols or regions.
fn is_mlir_like(operands: &str) -> bool {
    operands.contains(" : ") || operands.contains(" @") || operands.starts_with('(') || operands.ends_with(['{', '('])
}

fn has_llvm_type(operands: &str) -> bool {
    operands.split([' ', '*', '>', ',']).any(llvm::is_type) || operands.contains(" @")
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_mnemonic(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase()) && !word.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Whether the first operand is like `%eax`, `$4`, `x0`, `r{{[0-9]+}}` or `sp`.
fn has_register(operands: &str) -> bool {
    let first = operands.trim_ascii_start().split([',', '.', ' ']).next().unwrap_or_default();
    let number = first.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let is_numbered = first.len() - number.len() <= 3 && (is_number(number) || starts_with_any(number, &["{{", "[["]));
    let is_type = llvm::is_type(first) || starts_with_any(first, &["i{{", "i[[", "si", "ui", "bf", "f32", "f64"]);
    let is_named = first.starts_with(['%', '$']) || ["sp", "lr", "eax", "rax"].contains(&first);
    operands.starts_with([' ', '\t']) && (is_named || is_numbered && !is_type && operands.contains(','))
}
