//! The page's side of the viewer: its own copy of the work, which has every keystroke and outlives any worker.
//!
//! Every batch of actions is stamped with the [`Revision`] that it brings the work to, and so is its answer.
//! An answer is current only while that is the latest. Whatever replaces a text first hands the old work over,
//! in [`Effect::Replaced`].

mod pasting;
mod queue;

use std::collections::VecDeque;
use std::mem::{replace, take};

use super::action::{Action, Aim, Edit};
use super::panes::Content;
use super::update::{Guess, Opened, Report, Update};
use crate::analysis::Pane;
use crate::storage::{Settings, Work};
use crate::text::Units;
pub use pasting::Replacing;
use queue::{Queue, Revision};

/// What the page is to do, in order.
#[derive(Debug)]
pub enum Effect {
    Replaced(Box<Replaced>),
    /// The texts have changed other than by an edit. With `true` they are other work's, with other histories.
    ShowTexts(bool),
    /// The work has changed.
    Save,
    Guessed(Guess),
    Report(Report),
}

/// What was open until now.
#[derive(Debug)]
pub struct Replaced {
    pub work: Work,
    pub is_example: bool,
    /// Whether it is to stay under Recent, apart from what is saved from now on.
    pub is_put_away: bool,
    /// Whether the user did it by editing, and so needs no telling.
    pub is_edit: bool,
}

/// How far what is on screen is about the work as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Currency {
    Outdated,
    /// Only the verdict is.
    Checked,
    Current,
}

#[derive(Default)]
pub struct Client {
    work: Work,
    /// Whether the user has brought or typed anything. An example has nothing to lose.
    is_users: bool,
    queue: Queue,
    in_flight: Option<Revision>,
    /// The opening in flight, until its texts are here; or those that a stopped worker left, for another try.
    unopened: Vec<Action>,
    /// The revisions that the verdict, and all the rest, were made from.
    checked: Revision,
    answered: Revision,
    /// The worker does not have the work, and must be given it first.
    is_lost: bool,
    /// The work itself stopped the worker, so nothing is sent until the user changes something.
    is_halted: bool,
    effects: VecDeque<Effect>,
}

impl Client {
    pub fn work(&self) -> &Work {
        &self.work
    }

    pub fn is_example(&self) -> bool {
        !self.is_users
    }

    pub fn is_busy(&self) -> bool {
        self.in_flight.is_some()
    }

    pub fn is_halted(&self) -> bool {
        self.is_halted
    }

    pub fn currency(&self) -> Currency {
        match self.queue.latest() {
            latest if latest == self.answered => Currency::Current,
            latest if latest == self.checked => Currency::Checked,
            _ => Currency::Outdated,
        }
    }

    pub fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    pub fn send(&mut self, action: Action) {
        let is_typed = note_typing(&mut self.work.settings, &action);
        if self.is_halted && (is_typed || action.changes_work()) {
            (self.is_halted, self.unopened) = (false, Vec::new());
        }
        if is_typed {
            self.is_users |= action.changes_work();
            self.effects.push_back(Effect::Save);
        }
        self.queue.push(action);
    }

    pub fn edit(&mut self, pane: Pane, edit: Edit, caret: u32) {
        let id = self.work.id_in(pane);
        let old = self.work.file(id);
        let new = edit.applied(&old.name, &old.text);
        // The editor's history goes when other work is opened, and a text that is emptied often makes way for that.
        if new.text.len() == edit.insert.len() && old.text.trim().contains('\n') && !old.is_excerpt {
            self.hand_over(self.work.clone(), true, true);
        }
        let before = new.text.floor_char_boundary(Units::new(&new.text).to_utf8(edit.from) as usize);
        let line = memchr::memchr_iter(b'\n', &new.text.as_bytes()[..before]).count();
        self.work.set_file(id, new);
        (self.work.last_edit, self.work.settings.pinned, self.is_users) = (Some((id, line as u32 + 1)), None, true);
        self.effects.push_back(Effect::Save);
        self.send(Action::Edit(id, edit));
        self.send(Action::Caret(pane, caret));
    }

    /// Shows work that was saved or shared.
    pub fn load(&mut self, work: Work, is_example: bool) {
        self.set_openings_aside();
        let old = replace(&mut self.work, work);
        self.hand_over(old, true, false);
        self.effects.push_back(Effect::ShowTexts(true));
        self.queue.restart();
        (self.is_users, self.is_lost, self.is_halted, self.unopened) = (!is_example, true, false, Vec::new());
    }

    /// Takes note that the worker is gone, and tells whether it was working for this page.
    pub fn stopped(&mut self) -> bool {
        let was_busy = self.in_flight.take().is_some();
        if was_busy {
            self.set_openings_aside();
            self.queue.retain(|_| false);
        }
        (self.is_lost, self.is_halted) = (true, self.is_halted || was_busy);
        was_busy
    }

    /// Goes on after [`Client::stopped`].
    pub fn retry(&mut self) {
        self.is_halted = false;
        self.queue.restart();
        take(&mut self.unopened).into_iter().for_each(|action| self.queue.push(action));
    }

    /// The next batch for the worker, if one is due.
    pub fn next_batch(&mut self) -> Option<Vec<Action>> {
        let is_due = self.queue.waiting().next().is_some() || self.currency() != Currency::Current;
        if self.is_busy() || self.is_halted || !is_due {
            return None;
        }
        let mut batch = Vec::new();
        if take(&mut self.is_lost) {
            // The work holds every edit. A link's layout is for the first look only.
            self.queue.retain(|action| !matches!(action, Action::Edit(..)));
            let layout = self.work.layout.take();
            batch.push(Action::Load(Work { layout, ..self.work.clone() }.into(), !self.is_users));
            batch.extend_from_slice(self.queue.windows());
        }
        let (actions, revision) = self.queue.take();
        self.unopened = actions.iter().filter(|action| matches!(action, Action::Open(..))).cloned().collect();
        self.in_flight = Some(revision);
        batch.extend(actions);
        Some(batch)
    }

    /// `is_last` ends the answer to a batch.
    pub fn receive(&mut self, updates: Vec<Update>, is_last: bool) {
        let Some(revision) = self.in_flight else { return };
        self.in_flight.take_if(|_| is_last);
        // Other work has been loaded meanwhile.
        if self.is_lost {
            return;
        }
        for update in updates {
            match update {
                Update::Opened(opened) => self.adopt(*opened),
                Update::Settings(settings) => self.adopt_settings(*settings),
                Update::Checked => self.checked = revision,
                Update::Report(report) if is_about_offsets(&report) && revision != self.queue.latest() => {
                    self.queue.push(Action::ResendMarks)
                }
                Update::Report(report) => self.effects.push_back(Effect::Report(report)),
            }
        }
        if is_last {
            (self.checked, self.answered, self.unopened) = (revision, revision, Vec::new());
        }
    }

    fn adopt(&mut self, Opened { mut work, unchanged, is_other_test, is_example, keeps_collection, guess }: Opened) {
        // What was typed meanwhile stays where its file does. The rest goes with the old work.
        let is_outdated = |action: &Action| action.file().is_some_and(|id| !unchanged.contains(&id));
        if self.queue.waiting().any(is_outdated) {
            self.queue.retain(|action| !is_outdated(action) && !matches!(action, Action::Caret(..)));
            self.queue.push(Action::ResendMarks);
        }
        unchanged.iter().for_each(|&id| work.set_file(id, self.work.file(id).clone()));
        if let Some((new, old)) =
            work.collection.as_mut().zip(self.work.collection.as_ref()).filter(|_| keeps_collection)
        {
            new.files.clone_from(&old.files);
        }
        work.last_edit = self.work.last_edit.filter(|(id, _)| unchanged.contains(id));
        self.queue.waiting().for_each(|action| _ = note_typing(&mut work.settings, action));
        let old = replace(&mut self.work, work);
        let is_put_away = is_example || !self.work.holds_all_of(&old);
        self.hand_over(old, is_put_away, false);
        self.effects.extend([Effect::ShowTexts(is_other_test), Effect::Save]);
        self.effects.extend(guess.map(Effect::Guessed));
        (self.is_users, self.unopened) = (!is_example, Vec::new());
    }

    fn adopt_settings(&mut self, mut settings: Settings) {
        self.queue.waiting().for_each(|action| _ = note_typing(&mut settings, action));
        settings.pinned.take_if(|_| self.queue.waiting().any(|action| matches!(action, Action::Edit(..))));
        let is_other_output = settings.calls.output() != self.work.settings.calls.output();
        self.work.settings = settings;
        self.effects.extend(is_other_output.then_some(Effect::ShowTexts(false)).into_iter().chain([Effect::Save]));
    }

    fn hand_over(&mut self, work: Work, is_put_away: bool, is_edit: bool) {
        self.effects
            .push_back(Effect::Replaced(Replaced { work, is_example: !self.is_users, is_put_away, is_edit }.into()));
    }

    /// Files that were brought, and that the worker has not got to, go under Recent as they are.
    fn set_openings_aside(&mut self) {
        if self.is_halted {
            return;
        }
        self.unopened.extend(self.queue.waiting().filter(|action| matches!(action, Action::Open(..))).cloned());
        for action in &self.unopened {
            if let Action::Open(files, aim) = action
                && *aim != Aim::Example
            {
                self.effects.push_back(Effect::Report(Report::SetAside(Work::unsorted(files.clone()).into())));
            }
        }
    }
}

/// What the user types is in the page's copy at once. Tells whether the action is of that kind.
fn note_typing(settings: &mut Settings, action: &Action) -> bool {
    match action {
        Action::Query(query) => settings.query.clone_from(query),
        Action::Flags(id, flags) => settings.calls.slot_of(*id).into_iter().for_each(|it| it.flags.clone_from(flags)),
        _ => return false,
    }
    true
}

/// Whether it would land in the wrong place in a text that has changed.
fn is_about_offsets(report: &Report) -> bool {
    matches!(report, Report::Reveal(_) | Report::Preview(_) | Report::Show(Content::Marks(..) | Content::Highlights(_)))
}
