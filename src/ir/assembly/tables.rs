//! The edges that no instruction shows: those of jump tables, of computed jumps and of exceptions.
//!
//! The tables come after the code, so these edges are added when the function ends.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::{Label, classify};
use crate::ir::graph::{Draft, Reference, Successor};
use crate::ir::input::{Name, Program, after_phrase};
use crate::ir::{BlockId, Evidence};
use crate::text::Span;

/// The most edges that are guessed for one function. Each computed jump may lead to each candidate.
const MAX_GUESSES: usize = 100_000;

#[derive(Default)]
pub struct Tables<'a> {
    /// The entries of each jump table, in the order in which the tables are first named.
    entries: Vec<Vec<Span>>,
    /// The number of each table, and the block that holds each label that is no block's own.
    numbers: FxHashMap<Name<'a>, usize>,
    homes: FxHashMap<Name<'a>, BlockId>,
    /// The table whose entries are being read, and the block that it lies in if it lies among the code.
    current: Option<(usize, Option<BlockId>)>,
    /// The latest table that an instruction named, and the block of that instruction.
    named: Option<(usize, BlockId)>,
    jumps: Vec<IndirectJump>,
    address_taken: Vec<BlockId>,
    /// The blocks of the first and last call that the exception table is describing.
    callers: Vec<BlockId>,
    unwinds: Vec<(BlockId, BlockId)>,
    /// The blocks with a call, ascending, and those of them that gcc's table is describing.
    calls: Vec<BlockId>,
    call_site: Option<Range<usize>>,
    /// Each of those with its landing pad's label.
    pads: Vec<(BlockId, Span)>,
}

struct IndirectJump {
    block: BlockId,
    instruction: usize,
    /// The table that its own block names.
    table: Option<usize>,
}

impl<'a> Tables<'a> {
    fn number(&mut self, table: &'a str) -> usize {
        let number = *self.numbers.entry(Name::plain(table.trim_start_matches('$'))).or_insert(self.entries.len());
        self.entries.resize(self.numbers.len(), Vec::new());
        number
    }

    pub fn name_table(&mut self, table: &'a str, block: BlockId) {
        self.named = Some((self.number(table), block));
    }

    /// `block` is the one that is being read, where the table lies among the code.
    pub fn start_table(&mut self, table: &'a str, block: Option<BlockId>) {
        self.current = Some((self.number(table), block));
    }

    pub fn end_table(&mut self) {
        self.current = None;
    }

    /// `table` is the one that the entry is relative to.
    pub fn add_entry(&mut self, entry: Span, table: Option<&'a str>) {
        if let Some(number) = table.map(|table| self.number(table)).or(self.current.map(|(number, _)| number)) {
            self.entries[number].push(entry);
        }
        if let (Some((number, Some(block))), Some(jump)) = (self.current, self.jumps.last_mut())
            && block <= jump.block + 1
        {
            jump.table = Some(number);
        }
    }

    pub fn add_call(&mut self, block: BlockId) {
        self.calls.extend((self.calls.last() != Some(&block)).then_some(block));
    }

    /// Takes the calls between two labels. One that comes before the first instruction has no block.
    pub fn start_call_site(&mut self, start: &'a str, end: &'a str) {
        let [start, end] = [start, end].map(|label| self.homes.get(&Name::plain(label)).copied().unwrap_or_default());
        self.call_site =
            Some(self.calls.partition_point(|&call| call < start)..self.calls.partition_point(|&call| call <= end));
    }

    /// Returns whether a call site was waiting for its landing pad.
    pub fn end_call_site(&mut self, pad: Option<Span>) -> bool {
        let Some(site) = self.call_site.take() else { return false };
        let calls = self.calls.get(site).unwrap_or_default().iter().take(MAX_GUESSES - self.pads.len());
        self.pads.extend(calls.filter_map(|&call| Some((call, pad?))));
        true
    }

    pub fn add_jump(&mut self, block: BlockId, instruction: usize) {
        let table = self.named.filter(|&(_, named_in)| named_in == block).map(|(table, _)| table);
        self.jumps.push(IndirectJump { block, instruction, table });
    }

    pub fn take_address(&mut self, block: BlockId) {
        self.address_taken.push(block);
    }

    pub fn add_label(&mut self, label: &'a str, block: BlockId) {
        self.homes.insert(Name::plain(label), block);
    }

    /// Reads the exception table by llc's comments on it.
    pub fn comment(&mut self, text: &'a str) {
        let home = |label: &'a str| self.homes.get(&Name::plain(label)).copied();
        if let Some(rest) = after_phrase(text, "Call between") {
            self.callers = rest.split_ascii_whitespace().take(3).filter_map(home).collect();
        } else if let Some(pad) = after_phrase(text, "jumps to").and_then(home) {
            self.unwinds.extend(self.callers.iter().map(|&caller| (caller, pad)));
        }
    }

    /// Returns how many the jumps got.
    pub fn add_edges(mut self, draft: &mut Draft, program: &Program, marks_all_blocks: bool) -> usize {
        if self.jumps.is_empty() && self.unwinds.is_empty() && self.pads.is_empty() {
            return 0;
        }
        let label_of = |block: BlockId| draft.blocks.get(block)?.block.label;
        let mut taken: Vec<_> = self.address_taken.iter().filter_map(|&block| label_of(block)).collect();
        let has_tables = self.entries.iter().any(|entries| !entries.is_empty());
        let mut unwinds = std::mem::take(&mut self.pads);
        unwinds.extend(self.unwinds.iter().filter_map(|&(from, pad)| Some((from, label_of(pad)?))));
        let marks_all_taken = program.is_whole() && marks_all_blocks;
        if !has_tables && !marks_all_taken {
            taken.extend(unexplained_labels(draft, program, &unwinds));
        }
        // gcc labels constants and tables alike.
        self.jumps.iter_mut().for_each(|jump| jump.table = jump.table.filter(|&table| !self.entries[table].is_empty()));
        let mut add = |block: BlockId, branch, entry: Span, evidence, label: &str| {
            let to = Reference { evidence, is_elsewhere: true, ..Reference::new(entry) };
            draft.blocks[block].targets.push(Successor { to, label: label.into(), branch, arguments: Vec::new() });
        };
        let mut has_jump: Vec<_> = self.entries.iter().map(Vec::is_empty).collect();
        self.jumps.iter().filter_map(|jump| jump.table).for_each(|table| has_jump[table] = true);
        // A table's address may be loaded long before its jump. Tables and jumps then pair off in order.
        let without_jump: Vec<_> = (0..self.entries.len()).filter(|&table| !has_jump[table]).collect();
        let pairs_off = without_jump.len() == self.jumps.iter().filter(|jump| jump.table.is_none()).count();
        let candidates: Vec<_> =
            without_jump.iter().flat_map(|&table| &self.entries[table]).chain(&taken).copied().collect();
        let mut without_jump = without_jump.into_iter().filter(|_| pairs_off);
        let mut guesses = 0;
        for jump in &self.jumps {
            let table = jump.table.or_else(|| without_jump.next());
            let entries = table.map_or(&candidates, |table| &self.entries[table]);
            let evidence = if jump.table.is_some() { Evidence::Stated } else { Evidence::Inferred };
            guesses += entries.len();
            for &entry in entries.iter().take_while(|_| guesses <= MAX_GUESSES) {
                add(jump.block, Some(jump.instruction), entry, evidence, "");
            }
        }
        unwinds.into_iter().for_each(|(from, pad)| add(from, None, pad, Evidence::Stated, "unwind"));
        guesses.min(MAX_GUESSES)
    }
}

/// Generated patterns stop before the tables, and gcc's computed jumps have none. But a compiler labels
/// only the blocks that something jumps to, so a label that no branch names must be one of theirs.
fn unexplained_labels(draft: &Draft, program: &Program, pads: &[(BlockId, Span)]) -> Vec<Span> {
    let targets = draft.blocks.iter().flat_map(|block| &block.targets);
    let named: FxHashSet<_> = targets
        .map(|target| target.to.span)
        .chain(pads.iter().map(|pad| pad.1))
        .map(|span| program.name(span))
        .collect();
    let labels = draft.blocks.iter().filter_map(|block| block.block.label);
    let is_compilers = |label| match program.slice(label) {
        text if program.is_whole() => {
            matches!(classify(text), Label::Numbered | Label::Block) && text.contains(['.', '$', '_'])
        }
        text => !text.starts_with('%'),
    };
    labels.filter(|&label| is_compilers(label) && !named.contains(&program.name(label))).collect()
}
