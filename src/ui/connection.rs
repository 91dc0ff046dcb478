//! The queue of actions for the worker. One batch is in flight at a time, so whatever piles up
//! behind slow work is applied together and drawn once, and what a later action makes stale is dropped.

use crate::viewer::action::Action;
use crate::work::Work;

#[derive(Default)]
pub struct Connection {
    queue: Vec<Action>,
    /// What each pane last said that it has in view, for a worker that starts afresh.
    windows: Vec<Action>,
    in_flight: bool,
    /// The worker does not have the work, and must be given it first.
    lost: bool,
    /// The work itself stopped the worker, so nothing is sent until the user changes something.
    halted: bool,
}

fn supersede(actions: &mut Vec<Action>, action: Action) {
    actions.retain(|earlier| !action.supersedes(earlier));
    actions.push(action);
}

impl Connection {
    pub fn push(&mut self, action: Action) {
        if action.is_window() {
            supersede(&mut self.windows, action.clone());
        }
        self.halted &= !action.changes_work();
        if !self.halted {
            supersede(&mut self.queue, action);
        }
    }

    /// Has the next batch start from the page's own copy of the work.
    pub fn reload(&mut self) {
        self.queue.clear();
        (self.lost, self.halted) = (true, false);
    }

    /// The next batch, if one is due. `work` must include every edit that is queued.
    pub fn take(&mut self, work: &Work) -> Option<Vec<Action>> {
        if self.in_flight || self.halted || (self.queue.is_empty() && !self.lost) {
            return None;
        }
        self.in_flight = true;
        let mut batch = Vec::new();
        if std::mem::take(&mut self.lost) {
            self.drop_edits();
            batch.push(Action::Load(work.clone().into()));
            batch.extend(self.windows.iter().cloned());
        }
        // An edit behind an opening was made to the old text. It waits to see whether that is replaced.
        let opening = self.queue.iter().position(Action::opens).unwrap_or(self.queue.len());
        let waiting = self.queue[opening..].iter().position(|action| matches!(action, Action::Edit(..)));
        batch.extend(self.queue.drain(..waiting.map_or(self.queue.len(), |at| opening + at)));
        Some(batch)
    }

    pub fn is_lost(&self) -> bool {
        self.lost
    }

    pub fn answered(&mut self) {
        self.in_flight = false;
    }

    /// Takes note that the worker is gone, and tells whether it was working for this page.
    pub fn stopped(&mut self) -> bool {
        self.queue.clear();
        (self.lost, self.halted) = (true, self.halted || self.in_flight);
        std::mem::take(&mut self.in_flight)
    }

    pub fn drop_edits(&mut self) {
        self.queue.retain(|action| !matches!(action, Action::Edit(..)));
    }

    pub fn holds(&self, is_wanted: fn(&Action) -> bool) -> bool {
        self.queue.iter().any(is_wanted)
    }
}
