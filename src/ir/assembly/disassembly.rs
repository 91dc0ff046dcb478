//! Reads what objdump, llvm-objdump and gdb print. It has no labels: a block starts at each address
//! that a branch names, and after each branch.

use rustc_hash::FxHashMap;

use super::Reader;
use super::labels::{Label, classify, function_of_section};
use super::targets::Flow;
use crate::ir::input::{after_phrase, lex};
use crate::ir::{BlockId, Language};
use crate::text::Span;

/// The length of x86's jumps with a displacement of four bytes, which the linker may have to fill in.
const LONG_JUMP: u64 = 5;

/// An instruction.
pub struct Row<'a> {
    address: u64,
    /// The local symbol at its address, or else the address as it is written.
    name: &'a str,
    has_symbol: bool,
    pub text: &'a str,
    /// A relocation says that it names another symbol.
    is_relocated: bool,
}

pub struct Function<'a> {
    name: Option<&'a str>,
    pub rows: Vec<Row<'a>>,
}

impl Function<'_> {
    pub fn is_at_zero(&self) -> bool {
        self.rows[0].address == 0
    }
}

/// Whether only a disassembler would print this line.
pub fn is_disassembly(line: &str) -> bool {
    let has_offset = || line.ends_with('>') && line.contains("+0x") && row(line).is_some();
    after_phrase(line, "Disassembly of section").is_some() || heading(line).is_some() || has_offset()
}

/// The symbol in `0000000000000040 <f>:`, or in gdb's heading.
fn heading(line: &str) -> Option<&str> {
    let line = line.strip_suffix(':')?;
    let objdumps = || {
        let (address, symbol) = line.strip_suffix('>')?.split_once('<')?;
        (address.is_empty() || hexadecimal(address.trim_ascii_end()).is_some()).then_some(symbol)
    };
    after_phrase(line, "Dump of assembler code for function").or_else(objdumps)
}

fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x").unwrap_or(text), 16).ok().filter(|_| !text.starts_with('+'))
}

fn row(line: &str) -> Option<Row<'_>> {
    let (place, rest) = line.trim_start_matches(['=', '>', ' ']).split_once(':')?;
    let written = place.split([' ', '\t']).next()?;
    // `--visualize-jumps` draws arrows here.
    let mut text = rest.trim_start_matches([' ', '\t', '/', '\\', '|', '-', '+', '>', 'X', ',', '\'']);
    let is_encoding = |word: &str| {
        word.len().is_multiple_of(2) && hexadecimal(word).is_some() && !["addb", "adcb", "decb", "fadd"].contains(&word)
    };
    while let Some(word) = text.split([' ', '\t']).next().filter(|word| is_encoding(word)) {
        text = text[word.len()..].trim_ascii_start();
    }
    let name = &written[written.len() - written.trim_start_matches(['0', 'x']).len().max(1).min(written.len())..];
    Some(Row { address: hexadecimal(written)?, name, has_symbol: false, text, is_relocated: false })
}

pub fn functions<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Function<'a>> {
    let (mut functions, mut open) = (Vec::new(), Function { name: None, rows: Vec::new() });
    let mut symbol = None;
    for line in lines {
        if let Some(name) = heading(line) {
            let is_section = open.name.is_some() && function_of_section(name) == open.name;
            if is_section || classify(name) != Label::Symbol && classify(name) != Label::Section {
                symbol = Some(name).filter(|name| classify(name).is_block() || name.starts_with("BB"));
            } else {
                functions.push(std::mem::replace(&mut open, Function { name: Some(name), rows: Vec::new() }));
            }
        } else if after_phrase(line, "Disassembly of section").is_some() {
            functions.push(std::mem::replace(&mut open, Function { name: None, rows: Vec::new() }));
        } else if let Some(row) = row(line).filter(|row| !row.text.is_empty() && !row.text.starts_with('.')) {
            if row.text.starts_with(|c: char| c.is_ascii_uppercase()) {
                let is_outside = row
                    .text
                    .split_ascii_whitespace()
                    .nth(1)
                    .is_some_and(|it| !it.starts_with(['*', '$']) && !it.starts_with(".L"));
                open.rows.last_mut().into_iter().for_each(|last| last.is_relocated |= is_outside);
            } else {
                open.rows.push(Row { has_symbol: symbol.is_some(), name: symbol.take().unwrap_or(row.name), ..row });
            }
        }
    }
    functions.push(open);
    functions.retain(|function| !function.rows.is_empty());
    functions
}

/// A direct branch: its row, the row that it leads to, and where it says so.
type Branch = (usize, usize, Span);

impl<'a> Reader<'a> {
    /// In an object file, a branch to another symbol is not filled in yet.
    pub(super) fn disassembled(&mut self, function: &Function<'a>, is_object: bool) {
        let (program, rows, mut tokens) = (self.builder.program, &function.rows, Vec::new());
        let span = |text: &str| Span::of(text, program.text);
        let Some(mut branches) = self.branches(function) else {
            let message = "No graph is drawn for this function: its branches show no addresses.";
            return self.builder.refuse(span(function.name.unwrap_or(rows[0].text)), message);
        };
        if is_object {
            drop_unlinked(&mut branches, rows);
        }
        let mut starts: FxHashMap<usize, Option<BlockId>> = branches.iter().map(|&(_, to, _)| (to, None)).collect();
        let (mut pending, mut taken) = (branches.iter().peekable(), Vec::new());
        self.close();
        function.name.into_iter().for_each(|name| self.open(span(name), Some(name)));
        for (at, row) in rows.iter().enumerate() {
            lex(program, span(row.text), Language::Assembly, &mut tokens);
            let Some(instruction) = self.decode(&tokens).filter(|_| self.builder.goes_on(tokens.len())) else {
                continue;
            };
            let (flow, branch) = (self.flow(&instruction), pending.next_if(|branch| branch.0 == at));
            let is_named = at == 0 || starts.contains_key(&at);
            if is_named || row.has_symbol || self.starts_block(flow, branch.is_some()) {
                let is_unreached = !is_named && self.function.ending.has_left;
                if is_unreached && is_padding(row.text) {
                    continue;
                }
                // The jump tables are not shown, but a block that nothing else reaches may be in one.
                self.function.next_is_taken = is_unreached || !is_named && row.has_symbol;
                self.start_block(span(row.name));
                starts.insert(at, self.builder.block_id());
            }
            self.add_instruction(&tokens, &instruction, flow, branch.map(|branch| branch.2));
            taken.extend(self.builder.block_id().zip(branch.map(|branch| branch.1)));
        }
        for (from, to) in taken {
            let targets = &mut self.builder.function(span(rows[0].text)).blocks[from].targets;
            targets.last_mut().into_iter().for_each(|target| target.to.block = starts[&to]);
        }
    }

    /// Those that stay within the function. `None` if it cannot be told where one leads.
    fn branches(&self, function: &Function<'a>) -> Option<Vec<Branch>> {
        let (program, rows, mut tokens) = (self.builder.program, &function.rows, Vec::new());
        let symbols: FxHashMap<&str, usize> =
            rows.iter().zip(0..).filter(|it| it.0.has_symbol).map(|(row, at)| (row.name, at)).collect();
        let mut branches = Vec::new();
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_relocated && self.target.add_edges.is_none())
        {
            lex(program, Span::of(row.text, program.text), Language::Assembly, &mut tokens);
            let flow = self.decode(&tokens).map_or(Flow::Onward, |instruction| self.flow(&instruction));
            if !matches!(flow, Flow::Branch | Flow::Jump) {
                continue;
            }
            let (operands, symbol) = tokens.split_at(tokens.iter().position(|it| it.is(b'<')).unwrap_or(tokens.len()));
            let symbol = symbol.get(1);
            if let Some((symbol, &to)) =
                symbol.and_then(|it| Some((it, symbols.get(self.text(it))?))).filter(|_| !row.text.contains("+0x"))
            {
                branches.push((at, to, symbol.span));
                continue;
            }
            let [.., before, last] = operands else { continue };
            let Some(address) = hexadecimal(self.text(last))
                .filter(|_| !before.is(b'+') || before.span.end < last.span.start)
                .filter(|_| !before.is(b'-'))
            else {
                if flow == Flow::Branch { return None } else { continue }
            };
            // GNU's objdump shows a symbol that is not linked yet as being at 0.
            let is_other = address == 0
                && function
                    .name
                    .zip(symbol)
                    .is_some_and(|(name, it)| !program.text[it.span.start as usize..].starts_with(&format!("{name}>")));
            let to = rows.binary_search_by_key(&address, |row| row.address).ok().filter(|_| !is_other);
            branches.extend(to.map(|to| (at, to, last.span)));
        }
        Some(branches)
    }
}

/// A displacement that is still 0 leads to the branch itself or, on x86, to the next instruction.
/// That one is real where the assembler has made all jumps long, as it may at `-O0`.
fn drop_unlinked(branches: &mut Vec<Branch>, rows: &[Row]) {
    let is_long =
        |at: usize| rows.get(at + 1).is_some_and(|next| next.address.wrapping_sub(rows[at].address) >= LONG_JUMP);
    let could_be_short = |&(at, to, _): &Branch| to != at + 1 && rows[at].address.abs_diff(rows[to].address) < 100;
    let all_are_long = branches.iter().any(|branch| is_long(branch.0) && could_be_short(branch));
    branches.retain(|&(at, to, _)| to != at && (to != at + 1 || !is_long(at) || all_are_long));
}

/// Whether an instruction that nothing reaches only aligns the next.
fn is_padding(text: &str) -> bool {
    let starts = ["nop", "c.nop", "int3", "xchg", "data16", "cs ", "udf", "unimp", "c.unimp", "s_nop", "s_code_end"];
    // gcc pads 32-bit x86 with `lea 0x0(%esi),%esi`.
    starts.iter().any(|start| text.starts_with(start))
        || text.starts_with("lea") && text.matches("si").count() == 2 && text.contains("0x0")
}
