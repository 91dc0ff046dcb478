//! What the components share: the latest of each update as a signal, and the page's own copy of the
//! work, which outlives any worker.

use std::time::Duration;

use leptos::prelude::{Update as _, *};

use super::connection::Connection;
use super::host::{Editor, Host, Saved, to_js};
use super::layout::{Layout, Region};
use super::notices::Notice;
use crate::layout::Rect;
use crate::viewer::action::{Action, Edit};
use crate::viewer::update::{Anchors, GraphMenu, Lights, Listing, Opened, Problems, Scene, Severity, Summary, Update};
use crate::work::{File, FileId, Pane, TEST, Work};

/// How long the pointer rests on a thing before the other panes scroll to it.
const LINGER: Duration = Duration::from_millis(350);

#[derive(Clone, Copy)]
pub struct Page {
    host: StoredValue<Host, LocalStorage>,
    connection: StoredValue<Connection>,
    pub work: StoredValue<Work>,
    /// The file that the output editor holds.
    output: StoredValue<FileId>,
    /// Whether the work is an example that the user has not changed, and so has nothing to lose.
    pub is_example: StoredValue<bool>,
    /// Whether the work has yet to be drawn for the first time.
    is_fresh: StoredValue<bool>,
    pub is_page: bool,
    pub layout: Layout,
    pub names: RwSignal<[String; 2]>,
    pub query: RwSignal<String>,
    pub summary: RwSignal<Summary>,
    pub listing: RwSignal<Listing>,
    pub problems: RwSignal<Problems>,
    pub menu: RwSignal<GraphMenu>,
    pub scenes: [RwSignal<Option<Scene>>; 2],
    pub items: [RwSignal<Vec<String>>; 2],
    pub lights: RwSignal<Lights>,
    /// What each picture, and the listing, is to bring into view.
    pub wanted_areas: [RwSignal<Option<Rect>>; 2],
    pub wanted_hit: RwSignal<Option<usize>>,
    pub busy: RwSignal<bool>,
    pub notices: RwSignal<Vec<Notice>>,
    pub has_just_refused: StoredValue<bool>,
    /// `None` while the list is being read.
    pub saved: RwSignal<Option<Vec<Saved>>>,
}

impl Page {
    pub fn new(host: Host) -> Page {
        Page {
            is_page: host.is_page(),
            layout: Layout::new(host.is_page()),
            host: StoredValue::new_local(host),
            connection: Default::default(),
            work: Default::default(),
            output: StoredValue::new(TEST + 1),
            is_example: StoredValue::new(true),
            is_fresh: Default::default(),
            names: Default::default(),
            query: Default::default(),
            summary: Default::default(),
            listing: Default::default(),
            problems: Default::default(),
            menu: Default::default(),
            scenes: Default::default(),
            items: Default::default(),
            lights: Default::default(),
            wanted_areas: Default::default(),
            wanted_hit: Default::default(),
            busy: Default::default(),
            notices: Default::default(),
            has_just_refused: Default::default(),
            saved: Default::default(),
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
                self.dismiss_refusals();
            }
            self.connection.write_value().push(action);
        }
        self.flush();
    }

    fn flush(self) {
        let batch = self.connection.write_value().take(&self.work.read_value());
        if let Some(batch) = batch {
            if matches!(batch.first(), Some(Action::Load(_))) {
                self.notices.update(|notices| notices.retain(|notice| !notice.offers_retry));
            }
            self.busy.set(true);
            self.host().post(&postcard::to_allocvec(&batch).expect("plain data always serialises"));
        }
    }

    pub fn edit(self, pane: Pane, edit: Edit, caret: u32) {
        let id = if pane == Pane::Test { TEST } else { self.output.get_value() };
        self.work.update_value(|work| {
            work.files.resize_with(work.files.len().max(id + 1), File::default);
            work.files[id] = edit.applied(&work.files[id].name, &work.files[id].text);
        });
        self.is_example.set_value(false);
        self.save();
        self.send_all([Action::Edit(id, edit), Action::Caret { pane, offset: caret }]);
    }

    /// Shows work that was saved or shared.
    pub fn load(self, work: Work, is_example: bool) {
        self.dismiss_refusals();
        self.adopt(work, false);
        self.is_example.set_value(is_example);
        self.retry();
    }

    pub fn retry(self) {
        self.connection.write_value().reload();
        self.flush();
    }

    pub fn worker_stopped(self, reason: &str) {
        self.busy.set(false);
        if self.connection.write_value().stopped() {
            self.notify(Notice { offers_retry: true, ..Notice::error(format!("{reason} Your text is kept.")) });
        }
    }

    /// `is_last` ends the answer to a batch.
    pub fn receive(self, updates: Vec<Update>, is_last: bool) {
        // An answer about the work that has just been replaced would overwrite the new one's settings.
        let is_current = !self.connection.read_value().is_lost();
        updates.into_iter().filter(|_| is_current).for_each(|update| self.update(update));
        if is_last {
            self.connection.write_value().answered();
            self.busy.set(false);
            if is_current && self.is_fresh.try_update_value(std::mem::take) == Some(true) {
                self.choose_results();
            }
            self.flush();
        }
    }

    /// Puts the problems in front, unless there is a search and nothing is wrong.
    fn choose_results(self) {
        let is_wrong = self.problems.read_untracked().shown.iter().any(|problem| problem.severity != Severity::Note);
        let is_searched = !self.query.read_untracked().is_empty();
        self.layout.results.set(if is_searched && !is_wrong { Region::Listing } else { Region::Problems });
    }

    fn update(self, update: Update) {
        let is_stale = self.connection.read_value().holds(|action| matches!(action, Action::Edit(..)));
        match update {
            Update::Opened(Opened { work, continues, is_example }) => {
                self.connection.write_value().drop_edits();
                self.adopt(work, continues);
                self.is_example.set_value(is_example);
                self.save();
            }
            Update::Settings(settings) => {
                self.show_query(&settings.query);
                self.host().announce("select", settings.selection.clone());
                self.work.write_value().settings = settings;
                self.save();
            }
            Update::Summary(summary) => {
                if summary.run.output != self.output.get_value() {
                    self.output.set_value(summary.run.output);
                    self.fill(Pane::Output, false);
                }
                self.host().announce("verdict", summary.verdict.as_ref().map(|it| it.verdict.clone()));
                self.summary.set(summary);
            }
            Update::Editor(..) | Update::Lights(_) | Update::Reveal(_) if is_stale => {}
            Update::Editor(pane, marks) => self.editor(pane).set_marks(to_js(&marks)),
            Update::Lights(lights) => self.light(*lights),
            Update::Reveal(anchors) => self.reveal(&anchors),
            Update::Listing(listing) => self.listing.set(listing),
            Update::Problems(problems) => self.problems.set(problems),
            Update::Menu(menu) => self.menu.set(menu),
            Update::Scene(side, scene) => self.scenes[side].set(scene),
            Update::Items(side, items) => self.items[side].set(items),
            Update::Exported { export, name, text } => self.deliver(export, &name, &text),
            Update::Refused(message) => self.notify(Notice::refusal(message)),
        }
    }

    fn adopt(self, work: Work, continues: bool) {
        if !continues {
            self.host().put_away();
            if self.is_page && !self.is_example.get_value() {
                self.notify(Notice::remark("What was open before is kept under Recent."));
            }
        }
        let output = work.settings.runs.get(work.settings.run).map_or(TEST + 1, |run| run.output);
        let same_output = output == self.output.get_value();
        self.output.set_value(output);
        self.show_query(&work.settings.query);
        self.is_fresh.set_value(true);
        self.work.set_value(work);
        self.fill(Pane::Test, continues);
        self.fill(Pane::Output, continues && same_output);
    }

    /// What the user has typed since is newer than anything that the viewer reports.
    fn show_query(self, query: &str) {
        if !self.connection.read_value().holds(|action| matches!(action, Action::Query(_))) {
            self.query.set(query.to_owned());
        }
    }

    fn fill(self, pane: Pane, undoable: bool) {
        let id = if pane == Pane::Test { TEST } else { self.output.get_value() };
        let file = self.work.read_value().files.get(id).map(|file| (file.name.clone(), file.text.clone()));
        let (name, text) = file.unwrap_or_default();
        self.names.update(|names| names[pane as usize] = name);
        self.editor(pane).set_text(&text, undoable);
    }

    pub fn save(self) {
        let name = &self.names.read_untracked()[0];
        self.host().save(if name.is_empty() { "Pasted text" } else { name }, !self.is_example.get_value());
    }

    fn light(self, lights: Lights) {
        for (pane, marks) in [Pane::Test, Pane::Output].into_iter().zip(&lights.editors) {
            self.editor(pane).set_lights(to_js(marks));
        }
        let anchors = lights.anchors.clone();
        if anchors != Anchors::default() && anchors != self.lights.read_untracked().anchors {
            let still_there = move || {
                if self.lights.try_read_untracked().is_some_and(|lights| lights.anchors == anchors) {
                    self.reveal(&anchors);
                }
            };
            set_timeout(still_there, LINGER);
        }
        self.lights.set(lights);
    }

    fn reveal(self, anchors: &Anchors) {
        for (side, pane) in [Pane::Test, Pane::Output].into_iter().enumerate() {
            if let Some(offset) = anchors.editors[side] {
                self.editor(pane).reveal(offset);
            }
            self.wanted_areas[side].set(anchors.pictures[side]);
        }
        self.wanted_hit.set(anchors.hit);
    }
}
