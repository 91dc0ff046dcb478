//! Reads a regex straight into a [`Program`], and refuses what LLVM refuses.
//!
//! Counted repeats are written out in the order in which LLVM writes them, because that order decides
//! how a match is shared among captures.

use super::anchors::Anchor;
use super::bracket::{ByteSet, read_bracket};
use super::program::{Instruction, Program};
use crate::filecheck::cursor::Cursor;
use crate::filecheck::malformed::Malformed;
use crate::text::Span;

/// How deep parentheses may nest. Reading recurses on this depth.
const MAX_NESTING: usize = 200;

/// How many instructions a pattern may become.
pub const MAX_SIZE: usize = 1_000_000;

/// LLVM's own limit on the numbers in `{m,n}`.
const MAX_COUNT: u32 = 255;

impl Program {
    /// Appends a regex. The span of a fault is within `regex`.
    pub fn push_regex(&mut self, regex: &[u8]) -> Result<(), Malformed> {
        if let Some(&first) = regex.first() {
            self.follow_brace_with(first);
        }
        let mut reader = Reader { program: self, cursor: Cursor::new(regex, Span::new(0, regex.len())) };
        reader.read_choice(0)?;
        if reader.cursor.is_done() { Ok(()) } else { Err(reader.fault(reader.cursor.at, "this `)` closes nothing")) }
    }

    pub fn is_too_large(&self) -> bool {
        self.size() > MAX_SIZE
    }

    /// Makes the code from `start` on optional.
    fn make_optional(&mut self, start: usize) {
        let length = (self.code.len() - start) as u32;
        self.insert(start, [Instruction::Element(length + 1), Instruction::Fork(length + 1)]);
    }

    /// Makes the code from `start` on repeat without end.
    fn make_loop(&mut self, start: usize, optional: bool) {
        let set = match self.code[start..] {
            [Instruction::Byte(set)] => Some(set),
            [Instruction::Text { start, .. }] => Some(self.add_set(ByteSet::of(self.bytes[start as usize]))),
            _ => None,
        };
        if let Some(set) = set {
            self.code[start] = Instruction::Run { set, optional };
            return;
        }
        let length = (self.code.len() - start) as u32;
        self.insert(start, [Instruction::Element(length + 2), Instruction::EnterLoop]);
        self.code.push(Instruction::Again(length));
        if optional {
            self.make_optional(start);
        }
    }

    /// Repeats the code from `start` on: `x{2,4}` becomes `xx?x?x`, and `x{2,}` becomes `xx+`.
    fn repeat(&mut self, start: usize, least: u32, most: Option<u32>) {
        let length = self.code.len() - start;
        let copies = most.unwrap_or(least.max(1));
        let mut last = start;
        for copy in 1..copies {
            if self.is_too_large() {
                return;
            }
            self.code.extend_from_within(last..);
            if copy >= least.max(1) {
                self.insert(last, [Instruction::Element(length as u32 + 1), Instruction::Fork(length as u32 + 1)]);
            }
            last = self.code.len() - length;
        }
        match most {
            None => self.make_loop(last, least == 0),
            Some(0) => self.drop_from(start),
            Some(_) if least == 0 => self.make_optional(start),
            Some(_) => {}
        }
    }
}

/// LLVM spends two operators on a loop, and four on making something optional; but only two in `x*`.
fn llvm_size_of_repeat(size: usize, least: u32, most: Option<u32>, is_one_character: bool) -> usize {
    let (needed, optional) = (least.max(1) as usize, if least == 0 { 4 } else { 0 });
    match most.map(|most| most as usize) {
        None if is_one_character => size + 2 + optional / 2,
        None => needed * size + 2 + optional,
        Some(0) => 0,
        Some(most) => most * size + 4 * (most - needed) + optional,
    }
    .min(MAX_SIZE)
}

struct Reader<'a> {
    program: &'a mut Program,
    cursor: Cursor<'a>,
}

impl Reader<'_> {
    fn fault(&self, at: usize, message: &str) -> Malformed {
        let end = self.cursor.rest_span().end as usize;
        Malformed::new(Span::new(at, end.min(at + 1)), format!("invalid regex: {message}"))
    }

    fn read_choice(&mut self, depth: usize) -> Result<(), Malformed> {
        if depth > MAX_NESTING {
            return Err(self.cursor.past_limit("the regex nests deeper", MAX_NESTING));
        }
        // Each branch but the last becomes an element that forks to the next branch, or jumps to the end.
        let mut branches = Vec::new();
        loop {
            let start = self.program.code.len();
            while !matches!(self.cursor.peek(), None | Some(b'|' | b')')) {
                let before = self.cursor;
                self.read_repeated_atom(depth)?;
                if self.program.is_too_large() {
                    return Err(before.past_limit("with its repeats written out, the regex has more parts", MAX_SIZE));
                }
            }
            let length = self.program.code.len() - start;
            if length == 0 {
                return Err(self.fault(self.cursor.at, "it is empty, or has an empty alternative"));
            }
            if !self.cursor.eat("|") {
                break;
            }
            self.program.insert(start, [Instruction::Element(0), Instruction::Fork(length as u32 + 2)]);
            self.program.anchors.llvm_size += if branches.is_empty() { 4 } else { 2 };
            branches.push((start, self.program.code.len()));
            self.program.code.push(Instruction::Jump(0));
        }
        let code = &mut self.program.code;
        for (start, jump) in branches {
            code[start] = Instruction::Element((code.len() - start - 1) as u32);
            code[jump] = Instruction::Jump((code.len() - jump) as u32);
        }
        Ok(())
    }

    fn sees_repeat(&self) -> bool {
        matches!(self.cursor.rest(), [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..])
    }

    fn read_repeated_atom(&mut self, depth: usize) -> Result<(), Malformed> {
        let (start, is_caret) = (self.program.code.len(), self.cursor.sees("^"));
        if self.sees_repeat() {
            return Err(self.fault(self.cursor.at, "there is nothing here to repeat"));
        }
        let size_before = self.program.anchors.llvm_size;
        self.read_atom(depth)?;
        if is_caret || !self.sees_repeat() {
            return Ok(());
        }
        let at = self.cursor.at;
        let (least, most) = match self.cursor.take() {
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'?') => (0, Some(1)),
            _ => self.read_counts().ok_or_else(|| self.fault(at, "expected `{m}`, `{m,}` or `{m,n}`, up to 255"))?,
        };
        let size = &mut self.program.anchors.llvm_size;
        *size = size_before + llvm_size_of_repeat(*size - size_before, least, most, self.cursor.at == at + 1);
        self.program.repeat(start, least, most);
        Ok(())
    }

    fn read_counts(&mut self) -> Option<(u32, Option<u32>)> {
        let cursor = &mut self.cursor;
        let least = cursor.decimal().filter(|&least| least <= MAX_COUNT)?;
        if cursor.eat(",}") {
            return Some((least, None));
        }
        let most = if cursor.eat(",") { cursor.decimal()? } else { least };
        ((least..=MAX_COUNT).contains(&most) && cursor.eat("}")).then_some((least, Some(most)))
    }

    fn read_atom(&mut self, depth: usize) -> Result<(), Malformed> {
        let at = self.cursor.at;
        let Some(byte) = self.cursor.take() else { return Ok(()) };
        let instruction = match byte {
            b'(' => return self.read_group(at, depth),
            b'\\' => return self.read_escape(at),
            b'^' => Instruction::Anchor(Anchor::LineStart),
            b'$' => Instruction::Anchor(Anchor::LineEnd),
            b'.' => Instruction::Byte(self.program.add_set(ByteSet::ANY_IN_LINE)),
            b'[' if self.cursor.eat("[:<:]]") => Instruction::Anchor(Anchor::WordStart),
            b'[' if self.cursor.eat("[:>:]]") => Instruction::Anchor(Anchor::WordEnd),
            b'[' => {
                let set = read_bracket(&mut self.cursor, self.program.ignores_case);
                let set = set.map_err(|message| self.fault(at, message))?;
                Instruction::Byte(self.program.add_set(set))
            }
            _ => {
                self.program.push_text(&[byte]);
                self.program.ends_with_brace = byte == b'{' && self.cursor.is_done();
                return Ok(());
            }
        };
        if let Instruction::Anchor(anchor) = instruction {
            self.program.anchors.add(anchor);
        }
        self.program.anchors.llvm_size += 1;
        self.program.code.push(instruction);
        Ok(())
    }

    fn read_group(&mut self, at: usize, depth: usize) -> Result<(), Malformed> {
        let capture = self.program.open(true);
        if !matches!(self.cursor.peek(), None | Some(b')')) {
            self.read_choice(depth + 1)?;
        }
        self.program.close(capture);
        if self.cursor.eat(")") { Ok(()) } else { Err(self.fault(at, "this `(` has no `)`")) }
    }

    fn read_escape(&mut self, at: usize) -> Result<(), Malformed> {
        match self.cursor.take() {
            None => return Err(self.fault(at, "it ends with a backslash")),
            Some(digit @ b'1'..=b'9') if self.program.push_backreference(usize::from(digit - b'0')) => {}
            Some(b'1'..=b'9') => return Err(self.fault(at, "no group of this number comes before")),
            Some(byte) => self.program.push_text(&[byte]),
        }
        Ok(())
    }
}
