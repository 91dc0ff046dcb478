//! Finds a program's leftmost match, by trying only the starts that its longest literal allows.

use std::ops::Range;

use super::backtrack::Backtracker;
use super::explore::{Explorer, Memory};
use super::late_start::first_start;
use super::program::{Capture, Instruction, Program};
use super::trigrams::LiteralFinder;
use crate::filecheck::budget::{Budget, Exhausted};

/// How far a literal is looked for by hand. Most matches start sooner than a vectorised search is set up.
const NEARBY_BYTES: usize = 48;

/// The range to search.
#[derive(Clone, Copy)]
pub struct Haystack<'a> {
    pub exact: &'a [u8],
    /// The same bytes, in lower case if the program ignores case.
    pub compared: &'a [u8],
    /// All that `compared` is a part of, where that part starts, and what searches it.
    pub input: &'a [u8],
    pub start: usize,
    pub finder: &'a LiteralFinder,
}

/// Text that every match holds.
#[derive(Clone, Copy, Default)]
struct Literal<'a> {
    text: &'a [u8],
    lead: Lead,
}

/// What a match may hold before its literal.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Lead {
    Nothing,
    PartOfLine,
    #[default]
    Anything,
}

pub struct Searcher {
    pub budget: Budget,
    memory: Memory,
    slots: Vec<u32>,
}

impl Searcher {
    pub fn new(budget: Budget) -> Searcher {
        Searcher { budget, memory: Memory::default(), slots: Vec::new() }
    }

    pub fn find(&mut self, program: &Program, range: Haystack) -> Result<Option<Range<usize>>, Exhausted> {
        if program.is_void {
            return Ok(None);
        }
        let bytes = range.compared;
        if let [Instruction::Text { start, end }] = program.code[..] {
            let text = program.text(start, end);
            return Ok(self.find_text(range, 0, text)?.map(|start| start..start + text.len()));
        }
        let (literal, first_byte) = (longest_literal(program), program.byte_required_at(0));
        self.memory.forget_visits(0);
        let mut from = first_start(program, bytes, &mut self.budget)?;
        while from <= bytes.len() {
            let Some(found) = self.find_text(range, from, literal.text)? else { break };
            let found = from + found;
            let starts = match literal.lead {
                Lead::Nothing => found..found + 1,
                Lead::PartOfLine => {
                    memchr::memrchr(b'\n', &bytes[from..found]).map_or(from, |feed| from + feed + 1)..found + 1
                }
                Lead::Anything if literal.text.is_empty() => from..bytes.len() + 1,
                Lead::Anything => from..found + 1,
            };
            from = starts.end;
            for start in starts {
                self.budget.spend(1)?;
                if first_byte.is_none_or(|byte| bytes.get(start) == Some(&byte))
                    && let Some(end) = self.longest_from(program, range, start)?
                {
                    return Ok(Some(start..end));
                }
            }
        }
        Ok(None)
    }

    /// What an outermost capture took in the match that was last found.
    pub fn captured(&self, capture: Capture) -> Range<usize> {
        let (start, end) = capture.slots();
        self.slots[start] as usize..self.slots[end] as usize
    }

    fn longest_from(&mut self, program: &Program, range: Haystack, start: usize) -> Result<Option<usize>, Exhausted> {
        let Searcher { budget, memory, slots } = self;
        let mut explorer = Explorer { program, range: range.compared, memory, budget };
        if !program.has_backreference {
            return explorer.longest(start, slots);
        }
        let ends = explorer.all_ends(start)?;
        budget.spend_on_scan(program.slot_count as usize * size_of::<u32>())?;
        let mut backtracker = Backtracker::new(program, range, slots, budget);
        for &end in ends.iter().rev() {
            if backtracker.matches(start, end as usize)? {
                return Ok(Some(end as usize));
            }
        }
        Ok(None)
    }

    /// The distance from `from` to the first occurrence of `text`.
    fn find_text(&mut self, range: Haystack, from: usize, text: &[u8]) -> Result<Option<usize>, Exhausted> {
        let (bytes, start) = (&range.compared[from..], range.start + from);
        let Some(&first) = text.first() else { return Ok(Some(0)) };
        for (at, _) in bytes.iter().take(NEARBY_BYTES).enumerate().filter(|&(_, &byte)| byte == first) {
            self.budget.spend_on_scan(text.len().min(bytes.len()))?;
            if bytes[at..].starts_with(text) {
                return Ok(Some(at));
            }
        }
        Ok(range
            .finder
            .find(range.input, start..start + bytes.len(), text, &mut self.budget)?
            .map(|found| found - start))
    }
}

/// The longest stretch of text outside every choice and loop; empty if there is none.
fn longest_literal(program: &Program) -> Literal<'_> {
    let mut longest = Literal::default();
    let (mut stretch, mut stretch_lead) = (None, Lead::Nothing);
    let (mut lead, mut element_end) = (Lead::Nothing, 0);
    for (pc, &instruction) in program.code.iter().enumerate() {
        let crosses_lines = match instruction {
            Instruction::Save(_) | Instruction::Anchor(_) => continue,
            Instruction::Text { start, end } => program.text(start, end).contains(&b'\n'),
            Instruction::Byte(set) | Instruction::Run { set, .. } => program.sets[set as usize].contains(b'\n'),
            Instruction::Element(length) => {
                element_end = element_end.max(pc + 1 + length as usize);
                false
            }
            _ => false,
        };
        match instruction {
            Instruction::Text { start, end } if pc >= element_end => {
                let joined = stretch.filter(|&(_, last_end)| last_end == start);
                if joined.is_none() {
                    stretch_lead = lead;
                }
                let first = joined.map_or(start, |(first, _)| first);
                stretch = Some((first, end));
                if (end - first) as usize > longest.text.len() {
                    longest = Literal { text: program.text(first, end), lead: stretch_lead };
                }
            }
            _ => stretch = None,
        }
        lead = lead.max(if crosses_lines { Lead::Anything } else { Lead::PartOfLine });
    }
    longest
}
