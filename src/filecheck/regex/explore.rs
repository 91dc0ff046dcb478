//! Finds the ways in which a program matches from one start, in time linear in the text.
//!
//! The walk is depth first, and gives each element its longest share first. So the first way that
//! reaches an end is the one whose captures POSIX wants. A fork that was met before at the same
//! position can only lead to ends that are already known, and is not followed again. That also holds
//! from one start to the next, for as long as no start has led to an end.
//!
//! A back-reference counts here as another copy of its group, which may match more than it should.

use super::program::{Instruction, Program};
use crate::filecheck::budget::{Budget, Exhausted, Limit};

/// How many ways may be waiting, and how many words the record of visits may take: 256 MiB each.
pub const MAX_WAITING: usize = 1 << 24;
const MAX_VISIT_WORDS: u64 = 1 << 25;
pub const MEMORY: Limit = Limit::SearchMebibytes(256);

/// What it costs to put a way aside and to take it up again.
const STEPS_PER_WAIT: usize = 3;

#[derive(Clone, Copy)]
struct Way {
    pc: usize,
    at: usize,
    /// How far it has come among the anchors of its position.
    stage: u8,
}

/// Ways that differ only in their position, of which the highest comes first.
struct Waiting {
    pc: u32,
    lowest: u32,
    highest: u32,
    stage: u8,
}

/// Memory that one search after another reuses.
#[derive(Default)]
pub struct Memory {
    waiting: Vec<Waiting>,
    /// A bit for each instruction, at each stage, at each position from `first_visited` on.
    visits: Vec<u64>,
    first_visited: usize,
    last_visited: usize,
    stage_count: u64,
    /// A position, with a stage in the lowest byte.
    ends: Vec<u64>,
    slots: Vec<u32>,
}

impl Memory {
    pub fn forget_visits(&mut self, start: usize) {
        self.visits.clear();
        (self.first_visited, self.last_visited) = (start, start);
    }
}

pub struct Explorer<'a> {
    pub program: &'a Program,
    pub range: &'a [u8],
    pub memory: &'a mut Memory,
    pub budget: &'a mut Budget,
}

impl Explorer<'_> {
    /// The end of the longest match from `start`. Its captures are left in `slots`.
    pub fn longest(&mut self, start: usize, slots: &mut Vec<u32>) -> Result<Option<usize>, Exhausted> {
        self.begin(start);
        let mut longest = None;
        let mut next = Some(Way { pc: 0, at: start, stage: 0 });
        while let Some(way) = next {
            if let Some(end) = self.follow(way, self.program.code.len(), true)?.filter(|end| Some(end.at) > longest) {
                longest = Some(end.at);
                self.budget.spend_on_scan(size_of_val(&self.memory.slots[..]))?;
                slots.clone_from(&self.memory.slots);
            }
            next = self.resume(0);
        }
        Ok(longest)
    }

    /// The end of every match from `start`, in rising order.
    pub fn all_ends(&mut self, start: usize) -> Result<Vec<u32>, Exhausted> {
        self.begin(start);
        self.collect_ends(Way { pc: 0, at: start, stage: 0 }, self.program.code.len())?;
        let mut ends: Vec<u32> = self.memory.ends.iter().map(|end| (end >> 8) as u32).collect();
        ends.dedup();
        if !ends.is_empty() {
            self.memory.forget_visits(start);
        }
        Ok(ends)
    }

    fn begin(&mut self, start: usize) {
        if start > self.memory.last_visited {
            self.memory.forget_visits(start);
        }
        self.memory.waiting.clear();
        self.memory.stage_count = self.program.anchors.stage_count().into();
        self.memory.slots.resize(self.program.slot_count as usize, 0);
    }

    fn collect_ends(&mut self, first: Way, stop: usize) -> Result<(), Exhausted> {
        self.memory.ends.clear();
        let floor = self.memory.waiting.len();
        let mut next = Some(first);
        while let Some(way) = next {
            if let Some(end) = self.follow(way, stop, false)? {
                if self.memory.ends.len() == MAX_WAITING {
                    return Err(self.budget.exceed(MEMORY));
                }
                self.memory.ends.push((end.at as u64) << 8 | u64::from(end.stage));
            }
            next = self.resume(floor);
        }
        self.budget.spend(self.memory.ends.len())?;
        self.memory.ends.sort_unstable();
        self.memory.ends.dedup();
        Ok(())
    }

    /// Follows a way to the instruction `stop`, unless it fails or has to wait.
    fn follow(&mut self, mut way: Way, stop: usize, is_outermost: bool) -> Result<Option<Way>, Exhausted> {
        let (program, range) = (self.program, self.range);
        while way.pc != stop {
            self.budget.spend(1)?;
            let here = way;
            way.pc += 1;
            match program.code[here.pc] {
                Instruction::Text { start, end } => {
                    let text = program.text(start, end);
                    if range.get(way.at) != Some(&text[0]) {
                        return Ok(None);
                    }
                    self.budget.spend_on_scan(text.len())?;
                    if !range[way.at..].starts_with(text) {
                        return Ok(None);
                    }
                    (way.at, way.stage) = (way.at + text.len(), 0);
                }
                Instruction::Byte(set) => match range.get(way.at) {
                    Some(&byte) if program.sets[set as usize].contains(byte) => (way.at, way.stage) = (way.at + 1, 0),
                    _ => return Ok(None),
                },
                Instruction::Run { set, optional } => return self.run(here, set, optional).map(|()| None),
                Instruction::Anchor(anchor) => match program.anchors.pass(anchor, range, way.at, way.stage) {
                    Some(stage) => way.stage = stage,
                    None => return Ok(None),
                },
                Instruction::Save(slot) => self.memory.slots[slot as usize] = way.at as u32,
                Instruction::Element(length) if is_outermost => return self.element(here, length).map(|()| None),
                Instruction::Fork(_) | Instruction::Again(_) if !self.visit(here)? => return Ok(None),
                Instruction::Fork(ahead) => self.wait(Way { pc: here.pc + ahead as usize, ..way }, way.at)?,
                Instruction::Again(back) => self.wait(Way { pc: here.pc - back as usize, ..way }, way.at)?,
                Instruction::Jump(ahead) => way.pc = here.pc + ahead as usize,
                Instruction::Element(_) | Instruction::EnterLoop | Instruction::Backreference { .. } => {}
            }
        }
        Ok(Some(way))
    }

    /// Leaves a way waiting at each new end of a run of bytes.
    fn run(&mut self, here: Way, set: u32, optional: bool) -> Result<(), Exhausted> {
        if optional && self.visit(here)? {
            self.wait(Way { pc: here.pc + 1, ..here }, here.at)?;
        }
        let set = self.program.sets[set as usize];
        let mut end = here.at;
        while self.range.get(end).is_some_and(|&byte| set.contains(byte))
            && self.visit(Way { pc: here.pc, at: end + 1, stage: 0 })?
        {
            end += 1;
        }
        self.budget.spend(end - here.at)?;
        if end > here.at { self.wait(Way { pc: here.pc + 1, at: here.at + 1, stage: 0 }, end) } else { Ok(()) }
    }

    /// Leaves a way waiting at each new end of a choice or a loop.
    fn element(&mut self, here: Way, length: u32) -> Result<(), Exhausted> {
        let after = here.pc + 1 + length as usize;
        self.collect_ends(Way { pc: here.pc + 1, ..here }, after)?;
        for index in 0..self.memory.ends.len() {
            let end = self.memory.ends[index];
            let end = Way { pc: here.pc, at: (end >> 8) as usize, stage: end as u8 };
            if self.visit(end)? {
                self.wait(Way { pc: after, ..end }, end.at)?;
            }
        }
        Ok(())
    }

    fn wait(&mut self, way: Way, highest: usize) -> Result<(), Exhausted> {
        self.budget.spend(STEPS_PER_WAIT)?;
        let waiting = &mut self.memory.waiting;
        if waiting.len() == MAX_WAITING {
            return Err(self.budget.exceed(MEMORY));
        }
        waiting.push(Waiting { pc: way.pc as u32, lowest: way.at as u32, highest: highest as u32, stage: way.stage });
        Ok(())
    }

    /// Takes the next way that waits above `floor`, passing over those that would fail on their first byte.
    fn resume(&mut self, floor: usize) -> Option<Way> {
        while let Some(top) = self.memory.waiting[floor..].last_mut() {
            let (pc, lowest, stage) = (top.pc as usize, top.lowest as usize, top.stage);
            let mut positions = lowest..top.highest as usize + 1;
            let at = match self.program.byte_required_at(pc) {
                Some(byte) => positions.rfind(|&at| self.range.get(at) == Some(&byte)),
                None => positions.next_back(),
            };
            match at {
                Some(at) if at > lowest => top.highest = at as u32 - 1,
                _ => _ = self.memory.waiting.pop(),
            }
            if let Some(at) = at {
                return Some(Way { pc, at, stage });
            }
        }
        None
    }

    /// Says whether this is the first visit.
    #[inline]
    fn visit(&mut self, way: Way) -> Result<bool, Exhausted> {
        let memory = &mut *self.memory;
        let position = (way.at - memory.first_visited) as u64;
        let bit =
            (position * self.program.code.len() as u64 + way.pc as u64) * memory.stage_count + u64::from(way.stage);
        if bit / 64 >= MAX_VISIT_WORDS {
            return Err(self.budget.exceed(MEMORY));
        }
        let (word, mask) = ((bit / 64) as usize, 1 << (bit % 64));
        if word >= memory.visits.len() {
            self.budget.spend_on_scan((word - memory.visits.len()) * size_of::<u64>())?;
            memory.visits.resize(word + 16, 0);
        }
        memory.last_visited = memory.last_visited.max(way.at);
        let is_first = memory.visits[word] & mask == 0;
        memory.visits[word] |= mask;
        Ok(is_first)
    }
}
