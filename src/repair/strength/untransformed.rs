//! Whether a test would pass if its tool did nothing at all.
//!
//! A tool that changes nothing still drops the comments and prints the code in its own way. So the test is
//! matched against its code without comments, and functions are compared by what they do, not by their text.

use rustc_hash::FxHashMap;

use super::words;
use crate::filecheck::{self, Options, Verdict};
use crate::ir::{FunctionId, Language};
use crate::repair::output::{Name, Outermost, Output};
use crate::test_file::TestFile;
use crate::text::{SharedSort, Span};

/// The functions of the output that differ from the test's, or none if the test fails on its own code.
pub fn differing_functions(test: &TestFile, options: &Options, output: &Output) -> Vec<FunctionId> {
    let Ok(input) = Output::of(test) else { return Vec::new() };
    if input.functions.is_empty() {
        return Vec::new();
    }
    let code = without_comments(test, &input);
    if filecheck::check(input.text.as_bytes(), code.as_bytes(), options).verdict != Verdict::Pass {
        return Vec::new();
    }
    let mut originals: FxHashMap<&str, Vec<Vec<Atom>>> = FxHashMap::default();
    for function in &input.functions {
        originals.entry(&input.module.functions[function.id].name).or_default().push(meaning(&input, function));
    }
    let differs = |function: &&Outermost| {
        let originals = originals.get(&*output.module.functions[function.id].name);
        originals.is_none_or(|originals| !originals.contains(&meaning(output, function)))
    };
    output.functions.iter().filter(differs).map(|function| function.id).collect()
}

/// Comments go whole, so that no directive matches itself.
fn without_comments(test: &TestFile, input: &Output) -> String {
    let is_comment = |text: &str| [";", "//", "# "].iter().any(|marker| text.starts_with(marker));
    let mut heads = test.directives().outlines.iter().map(|outline| outline.head.start).peekable();
    let mut code = String::with_capacity(input.text.len());
    for line in &input.lines {
        let head = std::iter::from_fn(|| heads.next_if(|&head| head < line.span.end)).min();
        let end = line.code.end.min(head.unwrap_or(u32::MAX)).max(line.span.start);
        let text = input.slice(Span { end, ..line.span });
        let is_blank = input.slice(line.span).trim_ascii().is_empty();
        if is_blank || !is_comment(text.trim_ascii()) && text.contains(|c: char| !" \t#".contains(c)) {
            code.extend([text, "\n"]);
        }
    }
    code
}

#[derive(PartialEq)]
enum Atom<'a> {
    Word(&'a str),
    /// A value or a block, numbered by its first mention.
    Name(usize),
}

/// The opcodes, flags, predicates, integers and operands. Types and alignments are left out, as a printer adds those.
fn meaning<'a>(text: &Output<'a>, function: &Outermost) -> Vec<Atom<'a>> {
    let mut numbers: FxHashMap<Name, usize> = FxHashMap::default();
    let mut atoms = Vec::new();
    for id in text.lines_from(function.header, function.last) {
        let (line, opcode) = (&text.lines[id], text.opcode(id));
        let (mut previous, is_instruction) = ("", line.block.is_some());
        let mut flags = Vec::new();
        for token in &line.tokens {
            let word = text.slice(token.span);
            if let Some(mention) = text.mentions_in(token.span).first() {
                if matches!(mention.name, Name::Value(_) | Name::Block(..)) && (is_instruction || word.starts_with('%'))
                {
                    let next = numbers.len();
                    let number = *numbers.entry(mention.name).or_insert(next);
                    atoms.extend((is_instruction && !mention.defines).then_some(Atom::Name(number)));
                }
            } else if opcode == Some(token.span) {
                // MLIR prints `func.return` as `return`.
                let is_mlir = text.language_at(id) == Some(Language::Mlir);
                atoms.push(Atom::Word(word.trim_matches('"').rsplit('.').next().filter(|_| is_mlir).unwrap_or(word)));
            } else if is_instruction && words::is_flag(word) {
                flags.push(word);
            } else if is_instruction
                && (words::other_predicate(word).is_some() || word.parse::<i64>().is_ok() && previous != "align")
            {
                atoms.push(Atom::Word(word));
            }
            previous = word;
        }
        flags.sort_stably();
        atoms.extend(flags.into_iter().map(Atom::Word));
    }
    atoms
}
