//! Keeps each output with its call while the RUN lines change.
//!
//! An output follows the command that made it. Where that command is gone, it stays with the call that was
//! edited, and is stale. Where the call is gone too, its slot waits at the end of the list.

use std::collections::VecDeque;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::OpenWork;
use crate::storage::{Command, FIRST_OUTPUT, FileId, Making, Slot, SlotId};

/// A producer and flags, of which a key may leave either out.
type Key<'a> = (Option<&'a str>, Option<&'a [String]>);

/// Pairs calls with slots, by ever weaker signs.
struct Pairing<'a> {
    slots: &'a IndexVec<SlotId, Slot>,
    commands: &'a [Option<Command>],
    /// For each call.
    paired: Vec<Option<SlotId>>,
    is_taken: IndexVec<SlotId, bool>,
}

impl<'a> Pairing<'a> {
    fn pair(&mut self, call: usize, slot: SlotId) {
        if self.paired[call].is_none() && !std::mem::replace(&mut self.is_taken[slot], true) {
            self.paired[call] = Some(slot);
        }
    }

    /// Those with the same key are paired in order.
    fn by(&mut self, of_slot: impl Fn(&'a Slot) -> Option<Key<'a>>, of_call: impl Fn(&'a Command) -> Key<'a>) {
        let mut waiting: FxHashMap<Key, VecDeque<SlotId>> = FxHashMap::default();
        for (id, slot) in self.slots.iter_enumerated().filter(|&(id, _)| !self.is_taken[id]) {
            of_slot(slot).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(id));
        }
        for (call, command) in self.commands.iter().enumerate() {
            let command = command.as_ref().filter(|_| self.paired[call].is_none());
            if let Some(slot) = command.and_then(|it| waiting.get_mut(&of_call(it))?.pop_front()) {
                self.pair(call, slot);
            }
        }
    }

    /// `count` slots had a call before.
    fn run(mut self, count: usize) -> Vec<Option<SlotId>> {
        let whole = |it: &'a Command| -> Key { (Some(&it.producer), Some(&it.flags)) };
        let producer = |it: &'a Command| -> Key { (Some(&it.producer), None) };
        let flags = |it: &'a Command| -> Key { (None, Some(&it.flags)) };
        self.by(|slot| Some((Some(&slot.made_by.as_ref()?.producer), Some(&slot.command.as_ref()?.flags))), whole);
        self.by(|slot| slot.command.as_ref().map(whole), whole);
        self.by(|slot| Some((Some(&slot.made_by.as_ref()?.producer), None)), producer);
        self.by(|slot| slot.command.as_ref().map(producer), producer);
        self.by(|slot| slot.command.as_ref().map(flags), flags);
        for (id, slot) in self.slots.iter_enumerated().take(count.min(self.commands.len())) {
            if count == self.commands.len() || slot.command.is_none() {
                self.pair(id.index(), id);
            }
        }
        self.paired
    }
}

impl OpenWork {
    /// A test with no call is treated as having one.
    pub fn has_call(&self, slot: SlotId) -> bool {
        slot.index() < self.calls.count
    }

    pub fn has_output(&self, slot: SlotId) -> bool {
        self.document(self.calls.slots[slot].output).exists()
    }

    /// Whether the call's command, or the test's code, has changed since its output came.
    pub fn is_stale(&self, slot: SlotId) -> bool {
        self.call(slot).zip(self.calls.slots[slot].made_by.as_ref()).is_some_and(|(call, Making { producer, code })| {
            call.producer != *producer || code.is_some_and(|code| code != self.test().code_digest())
        })
    }

    /// Before the test changes, takes note of the code that the outputs were made from.
    pub(super) fn note_code(&mut self) {
        let test = std::rc::Rc::clone(self.test());
        for making in self.calls.slots.iter_mut().filter_map(|slot| slot.made_by.as_mut()) {
            making.code.get_or_insert_with(|| test.code_digest());
        }
    }

    /// Those with a call, then those without one that hold an output or are chosen.
    pub fn listed_slots(&self) -> impl Iterator<Item = SlotId> {
        self.calls.slots.indices().filter(|&id| self.has_call(id) || self.has_output(id) || id == self.calls.chosen)
    }

    pub fn choose(&mut self, slot: SlotId) {
        if slot < self.calls.slots.len_idx() {
            self.calls.chosen = slot;
        }
    }

    pub fn call_slots(&self) -> impl Iterator<Item = SlotId> + use<> {
        (0..self.calls.count).map(SlotId::new)
    }

    /// An empty slot that has no call.
    pub(super) fn spare_slot(&mut self) -> SlotId {
        let is_spare = |&id: &SlotId| !self.has_output(id) && self.calls.slots[id].command.is_none();
        let spare = self.calls.slots.indices().skip(self.calls.count).find(is_spare);
        spare.unwrap_or_else(|| self.calls.slots.push(Slot::new(self.unused_file())))
    }

    fn unused_file(&self) -> FileId {
        self.calls.slots.iter().map(|slot| slot.output + 1).fold(self.documents.len_idx().max(FIRST_OUTPUT), Ord::max)
    }

    /// Gives every call a slot, after any change to the texts.
    pub(super) fn align_slots(&mut self) {
        let count = if self.log.is_some() || self.is_pair() { 1 } else { self.test().script().calls.len().max(1) };
        let command = |id| self.call(id).map(|it| Command { producer: it.producer.clone(), flags: it.flags.clone() });
        let commands: Vec<Option<Command>> = (0..count).map(SlotId::new).map(command).collect();
        let old = self.calls.slots.iter().take(self.calls.count).map(|slot| &slot.command);
        if !old.eq(&commands) {
            self.reorder_slots(commands);
        }
        self.calls.count = count;
        self.calls.chosen = self.calls.chosen.min(self.calls.slots.last_idx());
        for id in self.calls.slots.indices() {
            let (has_output, producer) = (self.has_output(id), self.call(id).map(|call| call.producer.clone()));
            let slot = &mut self.calls.slots[id];
            slot.made_by =
                slot.made_by.take().or(producer.map(|producer| Making { producer, code: None })).filter(|_| has_output);
            slot.is_guess &= has_output;
        }
    }

    fn reorder_slots(&mut self, commands: Vec<Option<Command>>) {
        let (slots, chosen, place) = (&self.calls.slots, self.calls.output(), self.calls.chosen.index());
        let is_taken = slots.iter().map(|_| false).collect();
        let pairing = Pairing { slots, commands: &commands, paired: vec![None; commands.len()], is_taken };
        let paired = pairing.run(self.calls.count);
        let mut unused = (self.unused_file().index()..).map(FileId::new);

        let mut old: IndexVec<SlotId, Option<Slot>> = self.calls.slots.drain(..).map(Some).collect();
        let kept: Vec<Option<Slot>> = paired.iter().map(|slot| old[(*slot)?].take()).collect();
        let is_blank = |slot: &Slot| slot.flags.is_none() && !self.document(slot.output).exists();
        let (mut blank, waiting): (Vec<Slot>, Vec<Slot>) = old.into_iter().flatten().partition(is_blank);
        for (slot, command) in kept.into_iter().zip(commands) {
            let slot = slot.or_else(|| blank.pop()).or_else(|| unused.next().map(Slot::new));
            self.calls.slots.extend(slot.map(|slot| Slot { command, ..slot }));
        }
        let count = self.calls.slots.len();
        self.calls.slots.extend(waiting.into_iter().chain(blank));

        // While the chosen call's RUN line is half typed, its output stays in view.
        let found = self.calls.slots.position(|slot| slot.output == chosen);
        let stays = found.filter(|&id| id.index() < count || self.has_output(id));
        self.calls.chosen = stays.unwrap_or(SlotId::new(place.min(count - 1)));
    }
}
