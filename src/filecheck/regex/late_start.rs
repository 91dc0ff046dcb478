//! The one way in which LLVM's match is not the leftmost.
//!
//! LLVM runs all starts at once until one ends, and then looks for a match from the last position at
//! which it was in no states but those that it began in. The end of a choice's last branch is such a
//! state if an earlier branch can be empty, so `(a*|b)c` matches only the `c` of `bc`.

use super::program::{Instruction, Program};
use crate::filecheck::budget::{Budget, Exhausted};

/// A text instruction, and how many of its bytes have been passed.
type State = (usize, u32);

/// The instructions that `pending` lead to without taking a byte. Anchors hold only given a `place`.
fn closure(program: &Program, mut pending: Vec<usize>, place: Option<(&[u8], usize)>) -> Vec<bool> {
    let mut reached = vec![false; program.code.len() + 1];
    while let Some(pc) = pending.pop() {
        if std::mem::replace(&mut reached[pc], true) {
            continue;
        }
        match program.code.get(pc) {
            None | Some(Instruction::Text { .. } | Instruction::Byte(_) | Instruction::Run { optional: false, .. }) => {
            }
            Some(Instruction::Anchor(anchor)) if !place.is_some_and(|(range, at)| anchor.holds(range, at)) => {}
            Some(&Instruction::Jump(ahead)) => pending.push(pc + ahead as usize),
            Some(&Instruction::Fork(ahead)) => pending.extend([pc + 1, pc + ahead as usize]),
            Some(&Instruction::Again(back)) => pending.extend([pc + 1, pc - back as usize]),
            Some(_) => pending.push(pc + 1),
        }
    }
    reached
}

/// For each instruction, whether taking its last byte leaves LLVM in a state that it began in. `None`
/// where that is true of none, as in nearly every program.
pub fn unnoticed(program: &Program) -> Option<Vec<bool>> {
    let code = &program.code;
    if program.has_backreference || !code.iter().any(|instruction| matches!(instruction, Instruction::Jump(_))) {
        return None;
    }
    let fresh = closure(program, vec![0], None);
    // In LLVM `x?` has a state of its own after `x`.
    let is_optional = |pc: usize| pc > 0 && matches!(code[pc - 1], Instruction::Fork(2));
    let takes_bytes = |pc: usize| matches!(code[pc], Instruction::Text { .. } | Instruction::Byte(_));
    let unnoticed: Vec<bool> = (0..code.len()).map(|pc| takes_bytes(pc) && !is_optional(pc) && fresh[pc + 1]).collect();
    unnoticed.contains(&true).then_some(unnoticed)
}

/// Where LLVM starts to look for the match.
pub fn first_start(program: &Program, range: &[u8], budget: &mut Budget) -> Result<usize, Exhausted> {
    let Some(unnoticed) = unnoticed(program) else { return Ok(0) };
    let (mut start, mut arrived, mut within) = (0, vec![0], Vec::<State>::new());
    for (at, &byte) in range.iter().enumerate() {
        budget.spend(program.code.len() + within.len())?;
        let reached = closure(program, std::mem::replace(&mut arrived, vec![0]), Some((range, at)));
        if reached[program.code.len()] {
            break;
        }
        let entered = (0..program.code.len()).filter(|&pc| reached[pc]).map(|pc| (pc, 0));
        let mut is_under_way = false;
        for (pc, passed) in std::mem::take(&mut within).into_iter().chain(entered) {
            match program.code[pc] {
                Instruction::Text { start, end } if program.text(start, end)[passed as usize] == byte => {
                    if start + passed + 1 < end {
                        within.push((pc, passed + 1));
                        is_under_way = true;
                        continue;
                    }
                }
                Instruction::Byte(set) if program.sets[set as usize].contains(byte) => {}
                Instruction::Run { set, .. } if program.sets[set as usize].contains(byte) => arrived.push(pc),
                _ => continue,
            }
            arrived.push(pc + 1);
            is_under_way |= !unnoticed[pc];
        }
        if !is_under_way {
            start = at + 1;
        }
    }
    Ok(start)
}
