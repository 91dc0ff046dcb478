//! What the components share: the viewer's client, and the latest of all that it reported, as signals.

use std::ops::Deref;
use std::time::Duration;

use leptos::prelude::*;

use super::examples::EXAMPLE_FOLDER;
use super::host::{Editor, Host, to_js};
use super::layout::Layout;
use super::notices::{Notice, Offer};
use super::panes::Contents;
use super::recent::Recent;
use crate::analysis::Pane;
use crate::layout::Rect;
use crate::storage::Work;
use crate::viewer::action::{Action, Edit};
use crate::viewer::client::{Client, Currency};
use crate::viewer::panes::Preview;
use crate::viewer::panes::list::List;
use crate::viewer::tree::Tree;

/// How long an answer may take before the page shows that it waits.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub struct Page {
    host: StoredValue<Host, LocalStorage>,
    pub client: StoredValue<Client>,
    /// Set while the client's effects are carried out, since the editors call back meanwhile.
    is_settling: StoredValue<bool>,
    /// Whether the work has yet to be drawn for the first time.
    pub is_fresh: StoredValue<bool>,
    pub is_page: bool,
    pub layout: Layout,
    contents: Contents,
    pub names: RwSignal<[String; 2]>,
    pub query: RwSignal<String>,
    /// What each picture, and the listing, is to bring into view.
    pub wanted_areas: [RwSignal<Option<Rect>>; 2],
    pub wanted_hit: RwSignal<Option<usize>>,
    pub preview: RwSignal<Option<Preview>>,
    pub currency: RwSignal<Currency>,
    pub busy: RwSignal<bool>,
    /// Whether it has been busy for long enough to say so, and the wait for that.
    pub slow: RwSignal<bool>,
    patience: StoredValue<Option<TimeoutHandle>>,
    pub halted: RwSignal<bool>,
    /// Whether the user has brought nothing yet.
    pub offers_jobs: RwSignal<bool>,
    pub notices: RwSignal<Vec<Notice>>,
    /// `None` while the list is being read.
    pub recent: RwSignal<Option<Recent>>,
    pub tree: StoredValue<Option<Tree>>,
    pub tree_list: RwSignal<Option<List>>,
    /// The name of the folder that the browser can open again.
    pub last_folder: RwSignal<Option<String>>,
}

impl Deref for Page {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.contents
    }
}

/// Wakes no reader unless the value differs.
pub fn change<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    signal.maybe_update(|old| std::mem::replace(old, value) != *old);
}

impl Page {
    pub fn new(host: Host) -> Page {
        Page {
            is_page: host.is_page(),
            layout: Layout::new(host.is_page()),
            host: StoredValue::new_local(host),
            client: Default::default(),
            is_settling: Default::default(),
            is_fresh: Default::default(),
            contents: Default::default(),
            names: Default::default(),
            query: Default::default(),
            wanted_areas: Default::default(),
            wanted_hit: Default::default(),
            currency: RwSignal::new(Currency::Current),
            preview: Default::default(),
            busy: Default::default(),
            slow: Default::default(),
            patience: Default::default(),
            halted: Default::default(),
            offers_jobs: Default::default(),
            notices: Default::default(),
            recent: Default::default(),
            tree: Default::default(),
            tree_list: Default::default(),
            last_folder: Default::default(),
        }
    }

    pub fn host(self) -> Host {
        self.host.get_value()
    }

    pub fn editor(self, pane: Pane) -> Editor {
        self.host().editor(pane as usize)
    }

    pub fn send(self, action: Action) {
        self.send_all([action]);
    }

    pub fn send_all(self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            if matches!(action, Action::Open(..)) {
                self.dismiss_all(|notice| notice.is_refusal);
            }
            self.client.write_value().send(action);
        }
        self.settle();
    }

    /// Tells the client something, and carries out what follows.
    pub fn tell(self, tell: impl FnOnce(&mut Client)) {
        tell(&mut self.client.write_value());
        self.settle();
    }

    /// Whether what is on screen was made from the texts as they stand, so that it can be acted on.
    fn is_current(self) -> bool {
        self.client.read_value().currency() == Currency::Current
    }

    /// For an action that names something in the last answer.
    pub fn send_if_current(self, action: Action) {
        self.send_all(self.is_current().then_some(action));
    }

    /// Edits the test as the user would, in one step of its history.
    pub fn change_test(self, edits: &[Edit]) {
        if self.is_current() {
            self.editor(Pane::Test).change(to_js(&edits));
        }
    }

    /// Shows work that was saved or shared.
    pub fn load(self, work: Work, is_example: bool) {
        let layout = work.layout.clone().filter(|_| self.is_page);
        self.dismiss_all(|notice| notice.is_refusal);
        self.tell(|client| client.load(work, is_example));
        if let Some(layout) = layout {
            self.is_fresh.set_value(false);
            self.layout.restore(&layout);
            Pane::BOTH.into_iter().zip(layout.scrolled).for_each(|(pane, at)| self.editor(pane).scroll_to(at));
        }
    }

    pub fn worker_stopped(self, reason: &str) {
        let was_busy = self.client.write_value().stopped();
        self.settle();
        if was_busy {
            self.clear_outdated();
            self.notify(Notice::error(format!("{reason} Your text is kept.")).offering(Offer::Retry));
        }
    }

    fn settle(self) {
        if self.is_settling.try_update_value(|it| std::mem::replace(it, true)) != Some(false) {
            return;
        }
        let next_effect = || self.client.write_value().next_effect();
        std::iter::from_fn(next_effect).for_each(|effect| self.perform(effect));
        let batch = self.client.write_value().next_batch();
        if let Some(batch) = batch {
            if batch.iter().any(|action| action.changes_work()) {
                self.dismiss_all(|notice| matches!(notice.offer, Some(Offer::Retry | Offer::Reopen(_))));
            }
            self.host().post(&postcard::to_allocvec(&batch).expect("plain data always serialises"));
        }
        self.show_progress();
        self.is_settling.set_value(false);
    }

    /// A quick answer restyles nothing.
    fn show_busy(self, is_busy: bool) {
        if self.busy.get_untracked() != is_busy {
            let wait = || set_timeout_with_handle(move || _ = self.slow.try_set(true), PATIENCE).ok();
            let earlier = std::mem::replace(&mut *self.patience.write_value(), is_busy.then(wait).flatten());
            earlier.iter().for_each(TimeoutHandle::clear);
            self.busy.set(is_busy);
            change(self.slow, false);
        }
    }

    fn show_progress(self) {
        let client = self.client.read_value();
        change(self.currency, client.currency());
        self.show_busy(client.is_busy());
        change(self.halted, client.is_halted());
        // A folder's files open as examples do. An edit would move the text that is being typed in.
        let is_own_folder = self.tree.with_value(|tree| tree.as_ref().is_some_and(|it| it.name != EXAMPLE_FOLDER));
        if self.is_fresh.get_value() || is_own_folder {
            change(self.offers_jobs, client.is_example() && !is_own_folder);
        }
        change(self.query, client.work().settings.query.clone());
        if client.currency() >= Currency::Checked {
            self.host().announce("verdict", self.verdict.read_untracked().as_ref().map(|it| it.name.clone()));
        }
        if client.currency() == Currency::Current && !client.is_busy() && self.is_fresh.get_value() {
            self.is_fresh.set_value(false);
            self.choose_results();
        }
    }
}
