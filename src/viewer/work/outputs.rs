//! Puts outputs with their calls: where the user aimed, or else where the evidence points, marked as a guess.

use std::rc::Rc;

use super::OpenWork;
use crate::analysis::placement::Fits;
use crate::analysis::{Check, Document};
use crate::lit::CheckFile;
use crate::storage::{FileId, SlotId};
use crate::text::SharedSort;

/// What becomes of an output whose call is in doubt.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// It waits without a verdict until the user names its call.
    Ask,
    Guess,
}

impl OpenWork {
    /// Gives the chosen output to `slot`, whose own output takes its place, as a guess.
    pub fn move_output(&mut self, slot: SlotId) {
        let chosen = self.calls.chosen;
        if self.has_call(slot) && self.log.is_none() {
            self.swap_outputs(chosen, slot);
            self.calls.slots[chosen].is_guess = self.has_call(chosen);
            self.vouch_for(slot, false);
            self.align_slots();
        }
    }

    pub(super) fn put_output(&mut self, slot: SlotId, output: Rc<Document>) {
        self.put(self.calls.slots[slot].output, output);
        self.vouch_for(slot, false);
    }

    /// The call that the chosen output suits best.
    pub fn best_call(&self) -> SlotId {
        let (slots, checks) = self.candidates();
        slots[Fits::new(self.test(), &checks, &[self.document(self.calls.output())]).best_call(0)]
    }

    /// Whether an output bears out more of some call than it contradicts.
    pub(super) fn suits_a_call(&self, output: &Document) -> bool {
        let fits = Fits::new(self.test(), &self.candidates().1, &[output]);
        fits.score(0, fits.best_call(0)) > 0
    }

    /// Chooses the first of `outputs`, or the first whose call is in doubt.
    pub(super) fn place_outputs(&mut self, outputs: Vec<Rc<Document>>, doubt: Doubt) {
        let (slots, checks) = self.candidates();
        if let ([slot], [output]) = (&slots[..], &outputs[..]) {
            return self.put_output(*slot, Rc::clone(output));
        }
        let (chosen, is_single) = (self.calls.chosen, outputs.len() == 1);
        // Someone who has turned to an empty call is about to fill it.
        let is_awaited = is_single && chosen.index() > 0 && self.has_call(chosen) && !self.has_output(chosen);
        let brought: Vec<FileId> = outputs.into_iter().map(|output| self.receive(output, &slots, &checks)).collect();

        // Earlier guesses are made again, now that there is more to go on.
        let is_open = |slot: SlotId| !self.has_output(slot) || self.calls.slots[slot].is_guess;
        let mut open: Vec<usize> = (0..slots.len()).filter(|&call| is_open(slots[call])).collect();
        open.sort_stably_by(|&call| !(is_awaited && slots[call] == chosen));
        let guessed = self.calls.slots.iter().filter(|slot| slot.is_guess).map(|slot| slot.output);
        let unplaced = brought.iter().copied().filter(|&file| !self.has_call(self.slot_with(file)));
        let files: Vec<FileId> = guessed.chain(unplaced).collect();
        let documents: Vec<&Document> = files.iter().map(|&file| self.document(file).as_ref()).collect();
        let fits = Fits::new(self.test(), &checks, &documents);
        let assigned = fits.assign(&open);
        for (output, &file) in files.iter().enumerate() {
            let call = assigned[output].map(|call| slots[call]);
            let is_likely = doubt == Doubt::Guess || (is_awaited && call == Some(chosen));
            let from = self.slot_with(file);
            match call.filter(|_| is_likely || fits.is_clear(output, &assigned, &open)) {
                Some(to) if to != from => {
                    self.swap_outputs(from, to);
                    self.vouch_for(to, slots.len() > 1);
                }
                None if self.has_call(from) => {
                    let spare = self.spare_slot();
                    self.swap_outputs(from, spare);
                    (self.calls.slots[spare].made_by, self.calls.slots[spare].is_guess) = (None, false);
                }
                _ => {}
            }
        }
        let places = brought.iter().map(|&file| self.slot_with(file));
        self.calls.chosen = places.min_by_key(|&slot| self.has_call(slot)).unwrap_or(chosen);
    }

    /// Puts a new version of an output in the old one's place, and any other output in a slot of its own.
    fn receive(&mut self, output: Rc<Document>, slots: &[SlotId], checks: &[Check]) -> FileId {
        // One name may serve for the output of each call in turn, so of calls that it suits alike an empty one wins.
        let is_best = |slot| {
            let fits = Fits::new(self.test(), checks, &[&output]);
            let rank = |call: usize| (fits.score(0, call), !self.has_output(slots[call]), slots[call] == slot);
            (0..slots.len()).max_by_key(|&call| rank(call)).is_some_and(|call| slots[call] == slot)
        };
        let is_renewed = |&slot: &SlotId| {
            let held = self.document(self.calls.slots[slot].output);
            held.exists() && held.name == output.name && (held.text() == output.text() || is_best(slot))
        };
        let slot = self.calls.slots.indices().find(is_renewed).unwrap_or_else(|| self.spare_slot());
        self.put(self.calls.slots[slot].output, output);
        self.calls.slots[slot].made_by = None;
        self.calls.slots[slot].output
    }

    fn swap_outputs(&mut self, one: SlotId, other: SlotId) {
        let held = |slot: SlotId| self.calls.slots[slot].clone();
        for (slot, theirs) in [(one, held(other)), (other, held(one))] {
            let slot = &mut self.calls.slots[slot];
            (slot.output, slot.made_by, slot.is_guess) = (theirs.output, theirs.made_by, theirs.is_guess);
        }
    }

    /// Takes a slot's output to be what its call makes as it now stands, and chooses it.
    fn vouch_for(&mut self, slot: SlotId, is_guess: bool) {
        (self.calls.slots[slot].made_by, self.calls.slots[slot].is_guess) = (None, is_guess);
        self.calls.chosen = slot;
    }

    fn slot_with(&self, output: FileId) -> SlotId {
        self.calls.slots.position(|slot| slot.output == output).expect("every output has a slot")
    }

    /// The calls that an output may be from, with how each checks the test.
    fn candidates(&self) -> (Vec<SlotId>, Vec<Check>) {
        let all = self.call_slots().map(|slot| (slot, self.check(slot)));
        let (own, others): (Vec<_>, Vec<_>) = all.partition(|it| !matches!(it.1.check_file(), CheckFile::Other(_)));
        if own.is_empty() { others } else { own }.into_iter().unzip()
    }
}
