//! Decides whether a program with back-references matches exactly a given part of the text.
//!
//! Here LLVM leaves POSIX: it takes the first way that works, trying alternatives in the order in which
//! they are written. The time can be exponential, and only the budget bounds it.

use super::explore::{MAX_WAITING, MEMORY};
use super::program::{Instruction, Program};
use super::search::Haystack;
use crate::filecheck::budget::{Budget, Exhausted};

const UNSET: u32 = u32::MAX;

/// How many back-references to empty text LLVM lets one way pass.
const MAX_EMPTY_REFERENCES: u8 = 101;

#[derive(Clone, Copy)]
struct Way {
    pc: u32,
    at: u32,
    loop_depth: u16,
    empty_references: u8,
}

enum Undo {
    /// Resume this way, and then the same way at each position down to `lowest`.
    Resume {
        way: Way,
        lowest: u32,
    },
    Restore {
        slot: u32,
        position: u32,
    },
}

pub struct Backtracker<'a> {
    program: &'a Program,
    range: Haystack<'a>,
    end: usize,
    slots: &'a mut Vec<u32>,
    budget: &'a mut Budget,
    undo: Vec<Undo>,
    /// Where the latest pass of the loop at each depth began. As in LLVM, backtracking leaves it as it is.
    pass_starts: Vec<u32>,
}

impl<'a> Backtracker<'a> {
    pub fn new(program: &'a Program, range: Haystack<'a>, slots: &'a mut Vec<u32>, budget: &'a mut Budget) -> Self {
        slots.clear();
        slots.resize(program.slot_count as usize, UNSET);
        Backtracker { program, range, end: 0, slots, budget, undo: Vec::new(), pass_starts: Vec::new() }
    }

    /// On a match its captures are in the slots; otherwise the slots are as they were.
    pub fn matches(&mut self, start: usize, end: usize) -> Result<bool, Exhausted> {
        self.end = end;
        self.wait(Way { pc: 0, at: start as u32, loop_depth: 0, empty_references: 0 });
        while let Some(undo) = self.undo.pop() {
            match undo {
                Undo::Restore { slot, position } => self.slots[slot as usize] = position,
                Undo::Resume { way, lowest } => {
                    if way.at > lowest {
                        self.undo.push(Undo::Resume { way: Way { at: way.at - 1, ..way }, lowest });
                    }
                    if self.follow(way)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    fn follow(&mut self, mut way: Way) -> Result<bool, Exhausted> {
        self.budget.spend(1)?;
        while let Some(&instruction) = self.program.code.get(way.pc as usize) {
            self.budget.spend(1)?;
            if self.undo.len() >= MAX_WAITING - 1 {
                return Err(self.budget.exceed(MEMORY));
            }
            match self.step(instruction, way)? {
                Some(next) => way = next,
                None => return Ok(false),
            }
        }
        Ok(way.at as usize == self.end)
    }

    fn step(&mut self, instruction: Instruction, here: Way) -> Result<Option<Way>, Exhausted> {
        let (program, at) = (self.program, here.at as usize);
        let rest = &self.range.compared[at..self.end];
        let next = Way { pc: here.pc + 1, ..here };
        let past = |length: usize| Way { at: here.at + length as u32, ..next };
        Ok(match instruction {
            Instruction::Text { start, end } => {
                let text = program.text(start, end);
                self.budget.spend_on_scan(text.len())?;
                rest.starts_with(text).then(|| past(text.len()))
            }
            Instruction::Byte(set) => {
                rest.first().filter(|&&byte| program.sets[set as usize].contains(byte)).map(|_| past(1))
            }
            Instruction::Run { set, optional } => {
                let length = rest.iter().take_while(|&&byte| program.sets[set as usize].contains(byte)).count();
                self.budget.spend(length)?;
                self.begin_pass(here.loop_depth + 1, past(length).at);
                if optional || length > 0 {
                    self.undo.push(Undo::Resume { way: past(length), lowest: here.at + u32::from(!optional) });
                }
                None
            }
            Instruction::Anchor(anchor) => anchor.holds(self.range.compared, at).then_some(next),
            Instruction::Save(slot) => {
                let position = std::mem::replace(&mut self.slots[slot as usize], here.at);
                self.undo.push(Undo::Restore { slot, position });
                Some(next)
            }
            Instruction::Element(_) => Some(next),
            Instruction::Fork(ahead) => {
                self.wait(Way { pc: here.pc + ahead, ..here });
                Some(next)
            }
            Instruction::Jump(ahead) => Some(Way { pc: here.pc + ahead, ..here }),
            Instruction::EnterLoop => {
                self.begin_pass(here.loop_depth + 1, here.at);
                Some(Way { loop_depth: here.loop_depth + 1, ..next })
            }
            Instruction::Again(back) => {
                self.wait(Way { loop_depth: here.loop_depth - 1, ..next });
                let advanced = self.pass_starts[usize::from(here.loop_depth)] != here.at;
                self.begin_pass(here.loop_depth, here.at);
                advanced.then_some(Way { pc: here.pc - back, ..here })
            }
            Instruction::Backreference { group, copy_length } => {
                let (start, end) = group.slots();
                // Even `--ignore-case` leaves a back-reference exact.
                let exact = self.range.exact;
                let Some(text) = exact.get(self.slots[start] as usize..self.slots[end] as usize) else {
                    return Ok(None);
                };
                self.budget.spend_on_scan(text.len().min(rest.len()))?;
                let empty_references = here.empty_references + u8::from(text.is_empty());
                let holds = empty_references <= MAX_EMPTY_REFERENCES && exact[at..self.end].starts_with(text);
                holds.then(|| Way { pc: next.pc + copy_length, empty_references, ..past(text.len()) })
            }
        })
    }

    fn wait(&mut self, way: Way) {
        self.undo.push(Undo::Resume { way, lowest: way.at });
    }

    fn begin_pass(&mut self, depth: u16, at: u32) {
        let depth = usize::from(depth);
        self.pass_starts.resize(self.pass_starts.len().max(depth + 1), UNSET);
        self.pass_starts[depth] = at;
    }
}
