//! The actions that leave the texts and the call as they are: searching, choosing graphs, selecting, exporting.

use super::Viewer;
use super::action::{Action, Export, GraphAction, Step, Target, Window};
use super::panes;
use super::selection::{Location, Origin};
use super::update::Report;
use super::work::collection::Content;
use crate::analysis::Pane;
use crate::layout::Part;
use crate::text::counted;
use crate::triage::Patch;

impl Viewer {
    /// While the user `is_typing`, the caret scrolls nothing.
    pub(super) fn choose(&mut self, action: Action, is_typing: bool) {
        let analysis = self.work.analysis();
        match action {
            Action::Configure(attribute, value) => self.configure(&attribute, &value),
            Action::Query(query) => self.search.type_query(query),
            Action::Suggest(query) => self.search.suggest(query),
            Action::Search(pane) => self.search.search_in(pane),
            Action::StepHit(step) => {
                let next = step.ring(self.search.current, self.search.hits(&analysis).lines.len());
                next.into_iter().for_each(|hit| self.go_to(&Target::Hit(hit)));
            }
            Action::StepChange(step) => self.step_change(step),
            Action::Unfold(key, count) => _ = self.folding.0.insert(key, count),
            Action::Accept(causes, is_accepted) => self.work.accept_causes(&causes, is_accepted),
            Action::StepFailure(step) if analysis.is_pair() => self.step_change(step),
            Action::StepFailure(step) => self.step_failure(step),
            Action::Graph(action) => self.choose_graph(action),
            Action::Point(target) => self.selection.pointed = target.and_then(|target| self.locate(&target)),
            Action::Click(target) => self.click(target),
            Action::GoTo(target) => self.go_to(&target),
            Action::Caret(pane, unit) => self.selection.move_caret(pane, unit, is_typing, &analysis, &mut self.graphs),
            Action::Select(spelled) => self.selection.select(&spelled, &analysis, &mut self.graphs),
            Action::Walk(direction) => self.selection.walk(direction, &analysis, &mut self.graphs),
            Action::Window(Window::Editor(pane, from, to)) => self.panes.set_window(pane, Some((from, to))),
            Action::Window(Window::Listing(first, count)) => self.search.window = Some(first..first + count),
            Action::Window(Window::Graph(side, window)) => self.graphs.windows[side] = Some(window),
            Action::Pane(action) => {
                let preview = self.panes.apply(action, &self.work);
                preview.into_iter().for_each(|it| self.report(it.map_or_else(Report::Refused, Report::Preview)));
            }
            Action::ResendMarks => self.panes.forget_marks(),
            Action::Export(export) => self.export(export),
            _ => {}
        }
    }

    pub(super) fn choose_graph(&mut self, action: GraphAction) {
        let (analysis, graphs) = (&self.work.analysis(), &mut self.graphs);
        match action {
            GraphAction::Function(row) => {
                let starts = graphs.choose_function(analysis, row);
                self.report(Report::Reveal(panes::Anchors { editors: starts, ..Default::default() }));
            }
            GraphAction::Version(version) => _ = graphs.choose_version(analysis, version),
            GraphAction::Compare(version) => graphs.compare_with(analysis, version),
            GraphAction::LeaveRegion => graphs.leave_region(analysis),
            GraphAction::ToggleNeighbourhood => {
                graphs.toggle_neighbourhood(analysis, self.selection.block(&graphs.shown(analysis)));
                self.selection.ask_to_reveal();
            }
            GraphAction::ToggleLoops => {
                graphs.toggle_loops(analysis, self.selection.block(&graphs.shown(analysis)));
            }
            GraphAction::ToggleVerbatim => graphs.toggle_verbatim(analysis),
        }
    }

    fn locate(&self, target: &Target) -> Option<(Location, Origin)> {
        let analysis = self.work.analysis();
        let in_text = |pane, unit| Location::Text(pane, analysis.document(pane).offset(unit));
        Some(match target {
            Target::Text(pane, unit) => (in_text(*pane, *unit), Origin::Editor(*pane)),
            Target::Quoted(pane, unit) => (in_text(*pane, *unit), Origin::Elsewhere),
            Target::Hit(index) => {
                (Location::Text(self.search.searched(), self.search.offset_of(&analysis, *index)?), Origin::Elsewhere)
            }
            Target::Lines(numbers) => {
                let (pane, offset) = [Pane::Output, Pane::Test]
                    .into_iter()
                    .find_map(|pane| Some((pane, analysis.start_of_line(pane, numbers[pane as usize]?)?)))?;
                (Location::Text(pane, offset), Origin::Elsewhere)
            }
            Target::Part(side, part) => {
                (Location::of_part(&self.graphs.shown(&analysis), *side, part.parse().ok()?)?, Origin::Picture(*side))
            }
        })
    }

    fn click(&mut self, target: Option<Target>) {
        let (analysis, place) = (&self.work.analysis(), target.as_ref().and_then(|target| self.locate(target)));
        let part = if let Some(Target::Part(side, part)) = target { Some((side, part.parse())) } else { None };
        match (part, place) {
            (Some((side, Ok(Part::Fold(header)))), Some(_)) => self.graphs.toggle_loop(analysis, side, header),
            (Some((side, Ok(Part::Region(function)))), _) => {
                let pane = self.graphs.shown(analysis).graphs.get(side).map_or(Pane::Test, |graph| graph.address.0);
                self.selection.clear();
                self.graphs.show_function(analysis, (pane, function));
            }
            (_, Some((location, origin))) if Some(location) != self.selection.pinned() => {
                self.selection.pin(location, origin, analysis, &mut self.graphs);
            }
            _ => self.selection.clear(),
        }
    }

    fn go_to(&mut self, target: &Target) {
        let Some((location, _)) = self.locate(target) else { return self.selection.clear() };
        self.selection.pin(location, Origin::Elsewhere, &self.work.analysis(), &mut self.graphs);
        if let Target::Hit(index) = *target {
            self.search.current = Some(index);
        }
        if let Target::Lines(numbers) = *target {
            let analysis = self.work.analysis();
            let start =
                |pane: Pane| Some(analysis.document(pane).unit(analysis.start_of_line(pane, numbers[pane as usize]?)?));
            self.report(Report::Reveal(panes::Anchors { editors: Pane::BOTH.map(start), ..Default::default() }));
        }
    }

    pub(super) fn step_change(&mut self, step: Step) {
        let analysis = self.work.analysis();
        let changes = &analysis.review().files[0].differences.changes;
        let numbers = |at: usize| changes[at].lines.map(|line| line.map(|line| line.number));
        let here = self.selection.line(&analysis).and_then(|(pane, number)| {
            let own = (0..changes.len()).filter(|&at| numbers(at)[pane as usize] == Some(number));
            if step == Step::Next { own.max() } else { own.min() }
        });
        step.ring(here, changes.len()).into_iter().for_each(|at| self.go_to(&Target::Lines(numbers(at))));
    }

    pub(super) fn export_patch(&mut self, progress: &mut dyn FnMut()) {
        let Some(Patch { diff, tests, substantive, left }) = self.work.patch(progress) else { return };
        let left = if left > 0 { format!(" {} may still fail.", counted(left, "test")) } else { String::new() };
        if tests == 0 {
            return self.report(Report::Refused(format!("No repair was found for what is accepted.{left}")));
        }
        self.report(Report::Exported {
            export: Export::Patch,
            name: "repairs".into(),
            text: String::from_utf8_lossy(&diff).into_owned(),
        });
        let grave = if substantive > 0 {
            format!(" In {substantive}, the repairs change what is tested: see that none hides a bug.")
        } else {
            String::new()
        };
        self.report(Report::Done(format!(
            "The patch changes {}. `git apply` takes it where lit was run.{grave}{left}",
            counted(tests, "test")
        )));
    }

    /// Goes to the next directive at fault or, where there is none, to the next problem.
    pub(super) fn step_failure(&mut self, step: Step) {
        let analysis = self.work.analysis();
        let row = |(pane, offset)| (pane, analysis.document(pane).row(offset).start);
        let (places, here) =
            (analysis.problem_places(), self.selection.settled().map(|it| row(it.position(&analysis))));
        let next = match step {
            Step::Next => places.iter().find(|&&place| Some(row(place)) > here).or(places.first()),
            Step::Previous => places.iter().rfind(|&&place| Some(row(place)) < here).or(places.last()),
        };
        if let Some(&(pane, offset)) = next {
            self.selection.pin(Location::Text(pane, offset), Origin::Elsewhere, &analysis, &mut self.graphs);
        }
    }

    /// Says where to scroll, once after each change of what is pinned.
    pub(super) fn reveal(&mut self) {
        let Some((location, origin)) = self.selection.take_unrevealed() else { return };
        let analysis = self.work.analysis();
        let anchors = panes::anchors_of(location, origin, &self.graphs.shown(&analysis), &self.search);
        self.report(Report::Reveal(anchors));
    }

    fn export(&mut self, export: Export) {
        let analysis = self.work.analysis();
        let drawing = |side, dark| {
            panes::drawing(&self.graphs.shown(&analysis), self.panes.overlay(&analysis, &self.search), side, dark)
        };
        let exported = match export {
            Export::Listing => Ok(("listing".to_owned(), self.search.listing_text(&analysis))),
            Export::Summary => match self.work.collection().map(|open| &*open.content) {
                Some(Content::Diff(review)) => Ok(("review".to_owned(), review.markdown())),
                _ => Ok(("review".to_owned(), analysis.review().markdown())),
            },
            Export::Patch => return,
            Export::Svg { side, dark } | Export::Png { side, dark } => drawing(side, Some(dark)),
            Export::Dot { side } => drawing(side, None),
        };
        self.report(exported.map_or_else(Report::Refused, |(name, text)| Report::Exported { export, name, text }));
    }
}
