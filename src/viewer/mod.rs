//! The page's state and all that it shows, without the page: [`Action`]s in, [`Update`]s out.
//!
//! An action changes only the state. [`Viewer::refresh`] then derives what is on screen, through
//! caches that are keyed by what each result depends on, and reports the parts that differ from last
//! time. Only what is in view is reported. Knows no DOM, so it is tested natively.

pub mod action;
mod attributes;
mod cached;
mod colouring;
mod document;
mod graphs;
mod linking;
mod listing;
mod logs;
mod marks;
mod matching;
mod opening;
mod problems;
mod runs;
mod selection;
mod summary;
#[cfg(test)]
mod tests;
pub mod update;

use std::mem::Discriminant;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::work::{FileId, Pane, Settings, TEST, Work};
use action::{Action, Edit, Export};
use document::Document;
use update::Update;

pub use logs::is_log;

const PANES: [Pane; 2] = [Pane::Test, Pane::Output];

/// Up to this size of a test and its output, the other panes follow the verdict too soon to draw it alone.
const DRAWN_AT_ONCE_BYTES: usize = 384 << 10;

#[derive(Default)]
pub struct Viewer {
    documents: FxHashMap<FileId, Rc<Document>>,
    /// Stands in for every file that is not there.
    nothing: Rc<Document>,
    log: Option<logs::OpenLog>,
    settings: Settings,
    runs: runs::Runs,
    matching: matching::Matching,
    graphs: graphs::Graphs,
    search: listing::Search,
    problems: problems::Panel,
    selection: selection::Selection,
    /// The part of each editor's text that is in view.
    windows: [Option<(u32, u32)>; 2],
    /// The last update of each kind, and for each pane or picture.
    sent: FxHashMap<(Discriminant<Update>, usize), Update>,
    /// Whether anything but the pointer has moved since the last refresh.
    changed: bool,
    /// Whether there has been an edit since the last refresh. Typing scrolls nothing.
    edited: bool,
    /// Answers that need no refresh.
    answers: Vec<Update>,
}

impl Viewer {
    /// The answers come at once, so that the page holds opened texts before any slow work starts.
    pub fn apply(&mut self, action: Action) -> Vec<Update> {
        self.changed |= !matches!(action, Action::Point(_));
        let (run, output, is_load) = (self.settings.run, self.output_id(), matches!(action, Action::Load(_)));
        let inputs = self.inputs();
        match action {
            Action::Load(work) => self.load(*work),
            Action::Open(files, role) => self.open(files, role),
            Action::OpenLogged(index) => self.open_logged(index),
            Action::LeaveLog => self.leave_log(Vec::new()),
            Action::Edit(file, edit) => self.edit(file, &edit),
            Action::Configure(attribute, value) => self.configure(&attribute, &value),
            Action::Query(query) => self.type_query(query),
            Action::Suggest(query) => self.suggest_query(query),
            Action::Search(pane) => self.search_in(pane),
            Action::StepHit(step) => self.step_hit(step),
            Action::StepFailure(step) => self.step_failure(step),
            Action::ChooseRun(index) => self.choose_run(index),
            Action::Flags(flags) => self.set_flags(flags),
            Action::ChooseGraph(index) => self.choose_graph(index),
            Action::ChooseVersion(version) => _ = self.choose_version(version),
            Action::Compare(version) => self.compare_with(version),
            Action::LeaveRegion => self.leave_region(),
            Action::ToggleNeighbourhood => self.toggle_neighbourhood(),
            Action::ToggleLoops => self.toggle_loops(),
            Action::Point(target) => self.point(target),
            Action::Click(target) => self.click(target),
            Action::GoTo(target) => self.go_to(&target),
            Action::Caret { pane, offset } => self.move_caret(pane, offset),
            Action::Select(spelled) => self.select(&spelled),
            Action::Walk(direction) => self.walk(direction),
            Action::EditorWindow(pane, from, to) => self.windows[pane as usize] = Some((from, to)),
            Action::ListingWindow(first, count) => self.search.window = Some(first..first + count),
            Action::GraphWindow(side, window) => self.graphs.windows[side] = Some(window),
            Action::ShowMore(problem) => self.problems.show_more(problem),
            Action::Export(export) => self.export(export),
        }
        if self.inputs() != inputs && !is_load {
            self.unpin_expected();
        }
        if self.output_id() != output {
            self.forget_marks();
        }
        if self.settings.run != run && !is_load {
            self.follow_call();
        }
        std::mem::take(&mut self.answers)
    }

    /// For large texts, the verdict ahead of [`Viewer::refresh`], since reading their IR takes longer than matching.
    pub fn early_verdict(&mut self) -> Vec<Update> {
        if !self.changed || self.test().text().len() + self.output().text().len() <= DRAWN_AT_ONCE_BYTES {
            return Vec::new();
        }
        let kind = self.sent.values().find_map(|it| if let Update::Summary(old) = it { Some(&old.kind) } else { None });
        let summary = self.summary(kind.cloned().unwrap_or_default());
        self.unsent(vec![(0, Update::Summary(summary))])
    }

    /// What has changed on screen since the last call.
    pub fn refresh(&mut self) -> Vec<Update> {
        let mut screen = Vec::new();
        self.edited = false;
        if std::mem::take(&mut self.changed) {
            self.settle_graph();
            screen.push((0, Update::Settings(self.settings.clone())));
            screen.push((0, Update::Summary(self.summary(self.kind().to_owned()))));
            screen.extend(PANES.map(|pane| (pane as usize, Update::Editor(pane, self.marks(pane)))));
            screen.push((0, Update::Listing(self.listing())));
            screen.push((0, Update::Problems(self.shown_problems())));
            screen.push((0, Update::Menu(self.menu())));
            for side in 0..2 {
                screen.push((side, Update::Scene(side, self.scene(side))));
                screen.push((side, Update::Items(side, self.items(side))));
            }
        }
        screen.push((0, Update::Lights(self.lights().into())));
        let mut updates = self.unsent(screen);
        updates.extend(self.revelation().map(Update::Reveal));
        updates
    }

    fn unsent(&mut self, screen: Vec<(usize, Update)>) -> Vec<Update> {
        let mut updates = Vec::new();
        for (place, update) in screen {
            let key = (std::mem::discriminant(&update), place);
            if self.sent.get(&key) != Some(&update) {
                self.sent.insert(key, update.clone());
                updates.push(update);
            }
        }
        updates
    }

    fn load(&mut self, work: Work) {
        let files = work.files.into_iter().enumerate();
        *self = Viewer {
            documents: files.map(|(id, file)| (id, Rc::new(Document::new(file)))).collect(),
            log: work.log.map(logs::OpenLog::new),
            search: self.search.for_query(&work.settings.query),
            settings: work.settings,
            graphs: self.graphs.for_other_work(),
            answers: std::mem::take(&mut self.answers),
            changed: true,
            ..Viewer::default()
        };
        self.align_runs(None);
        if let Some(spelled) = self.settings.selection.take() {
            self.select(&spelled);
        }
    }

    fn work(&self) -> Work {
        let count = self.documents.keys().max().map_or(0, |last| last + 1);
        let files = (0..count).map(|id| self.file(id).file()).collect();
        Work { files, log: self.log.as_ref().map(|open| open.log.clone()), settings: self.settings.clone() }
    }

    fn edit(&mut self, id: FileId, edit: &Edit) {
        let (script, old) = (self.script(), self.file(id));
        let file = edit.applied(&old.name, old.text());
        self.documents.insert(id, Rc::new(Document::new(file)));
        if id == TEST {
            self.align_runs(Some(&script));
        }
        self.clear_selection();
        self.edited = true;
        self.forget_marks();
    }

    /// Has the editors' marks sent again, even if they are the same. An editor loses its marks with
    /// its text, and the page drops those that arrive while it holds a later edit.
    fn forget_marks(&mut self) {
        self.sent.retain(|_, update| !matches!(update, Update::Editor(..) | Update::Lights(_)));
    }

    fn export(&mut self, export: Export) {
        let exported = match export {
            Export::Listing => Ok(("listing".to_owned(), self.listing_text())),
            Export::Svg { side, dark } | Export::Png { side, dark } => self.drawing(side, Some(dark)),
            Export::Dot { side } => self.drawing(side, None),
        };
        self.answers.push(exported.map_or_else(Update::Refused, |(name, text)| Update::Exported {
            export,
            name,
            text,
        }));
    }

    fn file(&self, id: FileId) -> &Rc<Document> {
        self.documents.get(&id).unwrap_or(&self.nothing)
    }

    fn document(&self, pane: Pane) -> &Rc<Document> {
        self.file(match pane {
            Pane::Test => TEST,
            Pane::Output => self.output_id(),
        })
    }

    fn test(&self) -> &Rc<Document> {
        self.file(TEST)
    }

    fn output(&self) -> &Rc<Document> {
        self.document(Pane::Output)
    }
}

fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 {
        ""
    } else if noun.ends_with("ch") {
        "es"
    } else {
        "s"
    };
    format!("{count} {noun}{ending}")
}
