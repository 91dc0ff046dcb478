//! Keeps the sweep from walking, in every layer, the lanes and walls that only pass through it.
//!
//! For some layers at a time, each run of slots that nothing will touch is stood for by its two ends.

use super::slot::Slot;

/// A shorter row is swept whole.
const LONG_ROW: usize = 192;

#[derive(Default)]
pub struct Idle {
    /// From the left, each after the slot that it follows.
    runs: Vec<(Slot, Vec<Slot>)>,
    /// The layer for which they must be back.
    until: usize,
    /// How many slots are set aside.
    pub count: usize,
}

impl Idle {
    /// Makes the row above `layer` ready for it. `end` gives the first layer in which a slot is no longer as it is.
    pub fn renew(&mut self, row: &mut Vec<Slot>, layer: usize, end: impl Fn(Slot) -> usize) {
        if layer < self.until {
            return;
        }
        let mut runs = std::mem::take(&mut self.runs).into_iter().peekable();
        let mut whole = Vec::with_capacity(row.len() + std::mem::take(&mut self.count));
        for slot in row.drain(..) {
            whole.push(slot);
            whole.extend(runs.next_if(|run| run.0 == slot).map_or_else(Vec::new, |run| run.1));
        }
        if whole.len() < LONG_ROW {
            return *row = whole;
        }
        let until = layer + whole.len().isqrt() / 2;
        for run in whole.chunk_by(|&left, &right| end(left).min(end(right)) >= until) {
            match run {
                [first, middle @ .., last] => {
                    row.extend([first, last]);
                    self.runs.push((*first, middle.to_vec()));
                    self.count += middle.len();
                }
                _ => row.extend(run),
            }
        }
        self.until = until;
    }
}
