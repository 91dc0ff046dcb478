//! The actions that wait for the worker. One batch is in flight at a time, so whatever piles up behind slow work
//! is applied together and drawn once, and what a later action makes needless is dropped.

use crate::viewer::action::Action;

/// Counts the changes that the page has made or asked for: to the texts, the call or the flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u64);

#[derive(Default)]
pub struct Queue {
    /// Each with the revision that it brings the work to.
    waiting: Vec<(Action, Revision)>,
    /// What each pane last said that it has in view, for a worker that starts afresh.
    windows: Vec<Action>,
    latest: Revision,
}

impl Queue {
    pub fn latest(&self) -> Revision {
        self.latest
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Action> {
        self.waiting.iter().map(|(action, _)| action)
    }

    pub fn windows(&self) -> &[Action] {
        &self.windows
    }

    pub fn push(&mut self, action: Action) {
        if matches!(action, Action::Window(_)) {
            self.windows.retain(|earlier| !action.supersedes(earlier));
            self.windows.push(action.clone());
        }
        self.latest.0 += u64::from(action.changes_work());
        self.retain(|earlier| !action.supersedes(earlier));
        self.waiting.push((action, self.latest));
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&Action) -> bool) {
        self.waiting.retain(|(action, _)| is_kept(action));
    }

    /// For other work altogether.
    pub fn restart(&mut self) {
        self.waiting.clear();
        self.latest.0 += 1;
    }

    /// The next batch, and the revision that its answer is about. It holds one opening at most. What is done to
    /// a text behind an opening was meant for the old one, and waits to see whether that is replaced.
    pub fn take(&mut self) -> (Vec<Action>, Revision) {
        let behind = self.waiting().position(Action::opens).map_or(self.waiting.len(), |opening| opening + 1);
        let held = self.waiting().skip(behind).position(|it| it.opens() || it.file().is_some());
        let batch: Vec<_> = self.waiting.drain(..held.map_or(self.waiting.len(), |at| behind + at)).collect();
        let revision = batch.last().filter(|_| held.is_some()).map_or(self.latest, |&(_, revision)| revision);
        (batch.into_iter().map(|(action, _)| action).collect(), revision)
    }
}
