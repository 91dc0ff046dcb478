//! The instructions that a pattern becomes. Jumps are relative, so that code can be moved and copied.

use std::ops::Range;

use super::anchors::{Anchor, Anchors};
use super::bracket::ByteSet;

/// The groups that a back-reference can name.
const NAMED_GROUPS: usize = 9;

#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    /// These bytes of [`Program::bytes`].
    Text {
        start: u32,
        end: u32,
    },
    /// One byte of this member of [`Program::sets`].
    Byte(u32),
    /// `x+`, or `x*`, where `x` is one byte.
    Run {
        set: u32,
        optional: bool,
    },
    Anchor(Anchor),
    /// Records the position in this slot.
    Save(u32),
    /// So many of the following instructions are one element: a choice or a loop.
    Element(u32),
    /// Prefers the next instruction to the one this far ahead.
    Fork(u32),
    Jump(u32),
    EnterLoop,
    /// Prefers the instruction this far back to the next.
    Again(u32),
    /// The text of a group. A copy of the group's code follows, and LLVM requires that it match too.
    Backreference {
        group: Capture,
        copy_length: u32,
    },
}

/// A part of a program whose extent a search reports.
#[derive(Clone, Copy, Debug)]
pub struct Capture {
    first_slot: u32,
    is_group: bool,
}

impl Capture {
    pub(super) fn slots(self) -> (usize, usize) {
        (self.first_slot as usize, self.first_slot as usize + 1)
    }
}

pub(super) struct Group {
    pub capture: Capture,
    pub code: Range<usize>,
    /// Its share of [`Anchors::llvm_size`] once it is closed, and until then the size before it.
    pub llvm_size: usize,
    pub is_closed: bool,
}

#[derive(Default)]
pub struct Program {
    pub(super) code: Vec<Instruction>,
    pub(super) bytes: Vec<u8>,
    pub(super) sets: Vec<ByteSet>,
    pub(super) anchors: Anchors,
    pub(super) slot_count: u32,
    /// Only those that a back-reference can name.
    pub(super) groups: Vec<Group>,
    pub(super) group_count: usize,
    /// Then [`Self::bytes`] is in lower case, and so must the haystack be.
    pub(super) ignores_case: bool,
    pub(super) has_backreference: bool,
    /// How many instructions `{0}` has taken away again. They count towards the limit on size.
    pub(super) dropped: usize,
    /// Whether the last regex ended with a bare `{`, which a digit would turn into a count.
    pub(super) ends_with_brace: bool,
    pub(super) is_void: bool,
}

impl Program {
    /// Makes the program empty, and keeps its memory.
    pub fn reset(&mut self, ignores_case: bool) {
        self.code.clear();
        self.bytes.clear();
        self.sets.clear();
        self.groups.clear();
        self.anchors = Anchors::default();
        (self.slot_count, self.group_count, self.dropped) = (0, 0, 0);
        (self.has_backreference, self.ends_with_brace, self.is_void) = (false, false, false);
        self.ignores_case = ignores_case;
    }

    /// Makes the program match nothing. That is what becomes of a regex that LLVM finds invalid only
    /// once FileCheck has joined its parts.
    pub fn void(&mut self) {
        self.is_void = true;
    }

    pub fn group_count(&self) -> usize {
        self.group_count
    }

    /// How many instructions were written.
    pub fn size(&self) -> usize {
        self.code.len() + self.dropped
    }

    pub fn push_text(&mut self, text: &[u8]) {
        if text.is_empty() {
            return;
        }
        self.follow_brace_with(text[0]);
        self.anchors.llvm_size += text.len();
        let start = self.bytes.len();
        self.bytes.extend_from_slice(text);
        if self.ignores_case {
            self.bytes[start..].make_ascii_lowercase();
        }
        self.code.push(Instruction::Text { start: start as u32, end: self.bytes.len() as u32 });
    }

    pub(super) fn follow_brace_with(&mut self, byte: u8) {
        self.is_void |= std::mem::take(&mut self.ends_with_brace) && byte.is_ascii_digit();
    }

    /// Starts a capture. Only a group has a number, by which a back-reference names it.
    pub fn open(&mut self, is_group: bool) -> Capture {
        let capture = Capture { first_slot: self.slot_count, is_group };
        self.slot_count += 2;
        self.code.push(Instruction::Save(capture.first_slot));
        if is_group {
            self.ends_with_brace = false;
            self.anchors.llvm_size += 2;
            self.group_count += 1;
            if self.group_count <= NAMED_GROUPS {
                self.groups.push(Group {
                    capture,
                    code: self.code.len()..self.code.len(),
                    llvm_size: self.anchors.llvm_size,
                    is_closed: false,
                });
            }
        }
        capture
    }

    pub fn close(&mut self, capture: Capture) {
        if let Some(group) = self.groups.iter_mut().find(|group| group.capture.first_slot == capture.first_slot) {
            (group.code.end, group.is_closed) = (self.code.len(), true);
            group.llvm_size = self.anchors.llvm_size - group.llvm_size;
        }
        self.ends_with_brace &= !capture.is_group;
        self.code.push(Instruction::Save(capture.first_slot + 1));
    }

    /// Whether the regex that FileCheck would write has no characters.
    pub fn is_empty(&self) -> bool {
        self.group_count == 0 && self.code.len() == self.slot_count as usize
    }

    pub fn text_length(&self) -> usize {
        self.bytes.len()
    }

    pub fn can_name(group_number: usize) -> bool {
        group_number <= NAMED_GROUPS
    }

    /// Says whether there is a closed group of this number, counted from 1.
    pub fn push_backreference(&mut self, number: usize) -> bool {
        let Some(Group { capture, code, llvm_size, is_closed: true }) = self.groups.get(number - 1) else {
            return false;
        };
        self.code.push(Instruction::Backreference { group: *capture, copy_length: code.len() as u32 });
        self.code.extend_from_within(code.clone());
        self.anchors.llvm_size += 2 + llvm_size;
        (self.has_backreference, self.ends_with_brace) = (true, false);
        true
    }

    pub(super) fn add_set(&mut self, set: ByteSet) -> u32 {
        self.sets.push(set);
        self.sets.len() as u32 - 1
    }

    pub(super) fn insert(&mut self, at: usize, instructions: [Instruction; 2]) {
        for instruction in instructions.into_iter().rev() {
            self.code.insert(at, instruction);
        }
        for code in self.groups.iter_mut().map(|group| &mut group.code).filter(|code| code.start > at) {
            *code = code.start + instructions.len()..code.end + instructions.len();
        }
    }

    /// Takes away the code from `start` on. A group within it can still be named, but never matches.
    pub(super) fn drop_from(&mut self, start: usize) {
        self.dropped += self.code.len() - start;
        self.code.truncate(start);
        for code in self.groups.iter_mut().map(|group| &mut group.code).filter(|code| code.start > start) {
            *code = 0..0;
        }
    }

    pub(super) fn text(&self, start: u32, end: u32) -> &[u8] {
        &self.bytes[start as usize..end as usize]
    }

    /// The byte that must come next at `pc`, where the code plainly says.
    pub(super) fn byte_required_at(&self, pc: usize) -> Option<u8> {
        match self.code[pc..].iter().take(4).find(|instruction| !matches!(instruction, Instruction::Save(_)))? {
            Instruction::Text { start, .. } => Some(self.bytes[*start as usize]),
            _ => None,
        }
    }
}
