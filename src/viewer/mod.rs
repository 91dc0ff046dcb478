//! What is open and chosen in the page, and all that it shows, without the page: [`Action`]s in, [`Update`]s out.
//!
//! An action changes only the state: the [`work`], the [`search`], the [`graphs`] and the [`selection`]. Each of
//! the [`panes`] then presents its part of that from the analysis, and those that differ from last time are sent.
//! The [`Viewer`] runs in the worker, and its [`client`] in the page. Neither knows the DOM.

pub mod action;
mod attributes;
mod cached;
mod choices;
pub mod client;
mod graphs;
mod linking;
pub mod panes;
mod search;
mod selection;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod update;
mod work;

use std::mem::take;
use std::rc::Rc;

use crate::analysis::Pane;
use crate::storage::{Pinned, Settings, TEST, Work};
use action::{Action, Export, Item, Step};
use graphs::Graphs;
pub use linking::work_of;
use panes::list::Folding;
use panes::{Panes, Stage, State};
use search::Search;
use selection::Selection;
use update::{Opened, Report, Update};
use work::{OpenWork, Opening, Reopening};

/// Up to this size of a test and its output, the other panes follow the verdict too soon to draw it alone.
const DRAWN_AT_ONCE_BYTES: usize = 384 << 10;

#[derive(Default)]
pub struct Viewer {
    work: OpenWork,
    search: Search,
    graphs: Graphs,
    selection: Selection,
    panes: Panes,
    folding: Folding,
    /// The other way to open what was opened last, until the work changes.
    reopening: Option<Reopening>,
    sent_settings: Option<Settings>,
    answers: Vec<Update>,
}

/// What is left to do after a change to the work. It reads IR, so it waits until the verdict is out.
enum Sequel {
    Nothing,
    /// With whether to scroll to it.
    Pin(Pinned, bool),
    FirstFailure,
    FirstChange,
    FollowCall,
    FollowPrefixes,
}

impl Viewer {
    /// Calls `reply` with whatever is known before slow work starts, and then, with `true`, with the rest.
    pub fn serve(&mut self, batch: Vec<Action>, reply: &mut dyn FnMut(Vec<Update>, bool)) {
        let only_points = batch.iter().all(|action| matches!(action, Action::Point(_)));
        let is_typing = batch.iter().any(|action| matches!(action, Action::Edit(..)));
        let last_change = batch.iter().rposition(Action::changes_work);
        let last_opening = batch.iter().rposition(Action::opens);
        for (at, action) in batch.into_iter().enumerate() {
            if action == Action::Export(Export::Patch) {
                // Each reply tells the page that the worker has not hung.
                self.export_patch(&mut || reply(Vec::new(), false));
                continue;
            }
            if !action.changes_work() {
                self.choose(action, is_typing);
                continue;
            }
            let sequel = self.change(action);
            let sequel = self.triage(reply).unwrap_or(sequel);
            let is_slow = Some(at) == last_change && self.work.size() > DRAWN_AT_ONCE_BYTES;
            if is_slow || Some(at) == last_opening {
                self.present(Stage::Calls);
                reply(take(&mut self.answers), false);
            }
            if is_slow {
                self.present(Stage::Verdict);
                self.answers.push(Update::Checked);
                reply(take(&mut self.answers), false);
            }
            if Some(at) >= last_opening {
                self.finish(sequel);
            }
        }
        if !only_points {
            self.graphs.settle(&self.work.analysis());
            [Stage::Calls, Stage::Verdict, Stage::Rest].into_iter().for_each(|stage| self.present(stage));
        }
        self.present(Stage::Highlights);
        self.reveal();
        reply(take(&mut self.answers), true);
    }

    fn change(&mut self, action: Action) -> Sequel {
        let (output, reopening) = (self.work.calls().output(), self.reopening.take());
        let pinned = take(&mut self.selection).pinned();
        match &action {
            Action::Edit(file, edit) if *file == TEST => self.panes.follow(Pane::Test, edit),
            Action::Edit(file, edit) if *file == output => self.panes.follow(Pane::Output, edit),
            _ => self.panes.forget_marks(),
        }
        let sequel = match action {
            Action::Load(work, is_example) => return self.load(*work, is_example),
            Action::Open(files, aim) => return self.open(|work| work.open(files, aim)),
            Action::Reopen => return self.open(|work| reopening.map(|it| work.reopen(it)).unwrap_or_default()),
            Action::ChooseFailure(failure) => return self.open(|work| work.choose_failure(failure)),
            Action::ChooseItem(item @ (Item::Step(_) | Item::Base(_))) => {
                let pinned = pinned.map(|location| location.position(&self.work.analysis()));
                let pinned = pinned.and_then(|(pane, offset)| Some((self.work.step_in(pane)?.1, offset)));
                self.open(|work| work.choose_item(item));
                let found = pinned.and_then(|(step, offset)| self.work.find_statement(step, offset));
                return found.map_or(Sequel::Nothing, |(pane, offset)| Sequel::Pin(Pinned::Text(pane, offset), true));
            }
            Action::ChooseItem(item) => return self.open(|work| work.choose_item(item)),
            Action::CloseLog => return self.open(OpenWork::close_log),
            Action::Edit(file, edit) => {
                drop(reopening);
                self.graphs.release(self.work.document(file).revision);
                self.work.edit(file, &edit);
                Sequel::Nothing
            }
            Action::Flags(output, flags) => {
                self.work.set_flags(output, flags);
                Sequel::FollowPrefixes
            }
            Action::UseSuite(is_used) => {
                self.work.use_suite(is_used);
                Sequel::FollowPrefixes
            }
            Action::ChooseCall(slot) => {
                self.work.choose(slot);
                Sequel::FollowCall
            }
            Action::MoveOutput(slot) => {
                self.work.move_output(slot);
                Sequel::FollowCall
            }
            Action::Configure(_, value) => {
                self.configure_call(&value);
                Sequel::FollowCall
            }
            _ => Sequel::Nothing,
        };
        if self.work.calls().output() != output {
            self.panes.set_window(Pane::Output, None);
            self.panes.forget_marks();
        }
        sequel
    }

    /// Finds the causes of a recording that is new, showing them as they come, and opens a test of the largest.
    fn triage(&mut self, reply: &mut dyn FnMut(Vec<Update>, bool)) -> Option<Sequel> {
        let content = Rc::clone(&self.work.collection()?.content);
        let work::collection::Content::Recording(run) = &*content else { return None };
        let causes = run.diagnose(&mut |causes, count| {
            self.report(Report::Show(panes::Content::List(Some(panes::list::of_first_failures(run, causes, count)))));
            reply(take(&mut self.answers), false);
        });
        let first = causes.first().filter(|_| !self.work.test().exists())?.tests[0];
        Some(self.open(|work| work.choose_item(Item::Test(first))))
    }

    fn finish(&mut self, sequel: Sequel) {
        let analysis = self.work.analysis();
        match sequel {
            Sequel::Nothing => {}
            Sequel::Pin(pinned, reveals) => self.selection.restore(&pinned, reveals, &self.graphs.shown(&analysis)),
            Sequel::FirstFailure => self.step_failure(Step::Next),
            Sequel::FirstChange => self.step_change(Step::Next),
            Sequel::FollowCall => self.graphs.follow_call(&analysis),
            Sequel::FollowPrefixes => self.graphs.follow_prefixes(&analysis),
        }
    }

    fn load(&mut self, mut work: Work, is_example: bool) -> Sequel {
        let (settings, reveals) = (&mut work.settings, work.layout.is_none());
        let pinned = settings.pinned.take();
        self.search.restore(take(&mut settings.query), settings.searched);
        self.graphs = self.graphs.for_other_test(take(&mut settings.graphs));
        (self.work, self.panes, self.sent_settings) = (OpenWork::new(work, is_example), Panes::default(), None);
        self.folding = Folding::default();
        let renewal = self.open(OpenWork::renew_excerpts);
        pinned.map_or(renewal, |pinned| Sequel::Pin(pinned, reveals))
    }

    fn open(&mut self, open: impl FnOnce(&mut OpenWork) -> Opening) -> Sequel {
        let before = self.work.clone();
        let Opening { is_done, is_other_test, reopening, set_aside, refusals } = open(&mut self.work);
        if is_done {
            if is_other_test {
                self.search.leave_test();
                (self.graphs, self.panes) = (self.graphs.for_other_test(Default::default()), Panes::default());
            }
            let unchanged = self.work.files_shared_with(&before);
            if let Some(query) = self.work.test().source.listing_query().filter(|_| is_other_test) {
                self.search.suggest(query.to_owned());
            }
            let mut work = Work { settings: self.settings(), ..self.work.to_work() };
            let contents = self.work.collection().zip(before.collection());
            let keeps_collection = contents.is_some_and(|(new, old)| Rc::ptr_eq(&new.content, &old.content));
            let keeps_log = self.work.log().zip(before.log()).is_some_and(|(new, old)| Rc::ptr_eq(&new.log, &old.log));
            work.collection.iter_mut().filter(|_| keeps_collection).for_each(|collection| collection.files.clear());
            if !(keeps_collection || keeps_log && work.collection.is_none()) {
                self.folding = Folding::default();
            }
            let (guess, is_example) = (reopening.as_ref().map(|it| it.guess.clone()), self.work.is_example());
            self.answers.push(Update::Opened(
                Opened { work, unchanged, is_other_test, is_example, keeps_collection, guess }.into(),
            ));
            (self.reopening, self.sent_settings) = (reopening, None);
        }
        set_aside.into_iter().for_each(|work| self.report(Report::SetAside(work.into())));
        refusals.into_iter().for_each(|message| self.report(Report::Refused(message)));
        match self.work.log() {
            _ if !is_done => Sequel::Nothing,
            _ if self.work.step_in(Pane::Output).is_some() => Sequel::Nothing,
            _ if self.work.is_pair() => Sequel::FirstChange,
            _ if self.work.collection().is_some() => Sequel::FirstFailure,
            Some(_) => Sequel::FirstFailure,
            None => Sequel::FollowCall,
        }
    }

    fn settings(&self) -> Settings {
        Settings {
            calls: self.work.calls().clone(),
            query: self.search.query().to_owned(),
            searched: self.search.searched(),
            graphs: self.graphs.choice.clone(),
            pinned: self.selection.to_pinned(&self.work.analysis()),
            listed: self.work.collection().map(|open| open.choice.clone()).unwrap_or_default(),
        }
    }

    fn present(&mut self, stage: Stage) {
        if stage == Stage::Calls {
            let settings = self.settings();
            if self.sent_settings.replace(settings.clone()).as_ref() != Some(&settings) {
                self.answers.push(Update::Settings(settings.into()));
            }
        }
        let Viewer { work, search, graphs, selection, panes, folding, answers, .. } = self;
        let contents =
            panes.present(stage, &State { analysis: &work.analysis(), work, search, graphs, selection, folding });
        answers.extend(contents.into_iter().map(|content| Update::Report(Report::Show(content))));
    }

    fn report(&mut self, report: Report) {
        self.answers.push(Update::Report(report));
    }
}
