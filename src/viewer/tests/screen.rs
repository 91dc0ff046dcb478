//! A page without a DOM: the client, a worker whose replies can be held back, and the latest of all that it shows.

use std::collections::VecDeque;

use super::*;
use crate::storage::Work;
use crate::viewer::client::{Client, Effect};
use crate::viewer::panes::list::List;
use crate::viewer::panes::*;
use crate::viewer::update::{Guess, Report, Update};

#[derive(Default)]
pub struct Screen {
    pub client: Client,
    viewer: Viewer,
    replies: VecDeque<(Vec<Update>, bool)>,
    editors: [String; 2],
    /// The work that has been put away.
    pub recent: Vec<Work>,
    /// What the last opening replaced.
    pub previous: Option<Work>,
    pub preview: Option<Preview>,
    pub guess: Option<Guess>,
    pub refusals: Vec<String>,
    pub calls: Calls,
    pub verdict: Option<Verdict>,
    pub remarks: Vec<Remark>,
    pub kind: TestKind,
    pub marks: [Marks; 2],
    /// How many have arrived.
    pub sent_marks: usize,
    pub listing: Listing,
    pub problems: Problems,
    pub strength: Option<Strength>,
    pub list: Option<List>,
    pub changes: Option<List>,
    /// The name and the text of the last download.
    pub exported: Option<(String, String)>,
    pub menu: GraphMenu,
    pub scenes: [Option<Scene>; 2],
    pub items: [Vec<String>; 2],
    pub highlights: Highlights,
    pub selected: Option<String>,
}

impl Screen {
    pub fn work(&self) -> &Work {
        self.client.work()
    }

    /// What an editor holds.
    pub fn text(&self, pane: Pane) -> &str {
        &self.editors[pane as usize]
    }

    /// Whether a text is open, or under Recent.
    pub fn keeps(&self, text: &str) -> bool {
        self.recent.iter().chain([self.work()]).flat_map(Work::texts).any(|kept| kept == text)
    }

    pub fn edit(&mut self, pane: Pane, edit: Edit) -> &mut Screen {
        self.editors[pane as usize] = edit.applied("", self.text(pane)).text;
        // An editor may move an offset that an edit touches to either end of it.
        let carry =
            |at: &mut u32| *at = if *at > edit.to { *at - edit.to + edit.new_end() } else { edit.from.min(*at) };
        let Marks { ranges, lines, .. } = &mut self.marks[pane as usize];
        ranges.iter_mut().flat_map(|range| [&mut range.from, &mut range.to]).for_each(carry);
        lines.iter_mut().for_each(|line| carry(&mut line.at));
        let caret = edit.from;
        self.client.edit(pane, edit, caret);
        self
    }

    /// A part is the text's first character.
    pub fn paste(&mut self, pane: Pane, text: &str, replacing: Replacing) -> &mut Screen {
        let Some(aim) = self.client.aim_of_paste(pane, text, replacing) else {
            return self.edit(pane, Edit { from: 0, to: u32::from(replacing == Replacing::Part), insert: text.into() });
        };
        self.client.send(Action::Open(vec![file("", text)], aim));
        self
    }

    pub fn cancel(&mut self) -> &mut Screen {
        (self.viewer, self.replies) = Default::default();
        self.client.stopped();
        self.deliver(0)
    }

    /// What someone sees who follows the link.
    pub fn shared(&self) -> Screen {
        let link = format!("#{}", storage::to_fragment(self.work()).unwrap());
        let mut screen = Screen::default();
        screen.client.load(storage::from_link(&link).unwrap().unwrap(), self.client.is_example());
        screen.settle();
        screen
    }

    pub fn assert_same_as(&self, other: &Screen) {
        assert_eq!((&self.editors, &self.calls, &self.verdict), (&other.editors, &other.calls, &other.verdict));
        assert_eq!((&self.remarks, &self.problems, &self.listing), (&other.remarks, &other.problems, &other.listing));
        assert_eq!((&self.marks, &self.menu, &self.items), (&other.marks, &other.menu, &other.items));
        assert_eq!(self.selected, other.selected);
        if self.selected.is_some() {
            assert_eq!(self.highlights.editors, other.highlights.editors);
        }
    }

    pub fn settle(&mut self) -> &mut Screen {
        self.deliver(usize::MAX)
    }

    /// Lets at most so many of the worker's replies through.
    pub fn deliver(&mut self, mut count: usize) -> &mut Screen {
        loop {
            while let Some(effect) = self.client.next_effect() {
                self.perform(effect);
            }
            if let Some(batch) = self.client.next_batch() {
                self.viewer.serve(batch, &mut |updates, is_last| self.replies.push_back((updates, is_last)));
            }
            let Some((updates, is_last)) = self.replies.pop_front_if(|_| count > 0) else { return self };
            self.client.receive(updates, is_last);
            count -= 1;
        }
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::Replaced(old) => {
                let is_listed = old.is_put_away && !old.is_example && old.work.texts().next().is_some();
                self.recent.extend(is_listed.then(|| old.work.clone()));
                self.previous = Some(old.work);
            }
            Effect::ShowTexts(_) => {
                let texts = Pane::BOTH.map(|it| self.work().file(self.work().id_in(it)).text.clone());
                (0..2).filter(|&at| texts[at] != self.editors[at]).for_each(|at| self.marks[at] = Marks::default());
                self.editors = texts;
            }
            Effect::Guessed(guess) => self.guess = Some(guess),
            Effect::Report(Report::SetAside(work)) => self.recent.push(*work),
            Effect::Report(Report::Refused(message)) => self.refusals.push(message),
            Effect::Report(Report::Show(content)) => self.show(content),
            Effect::Report(Report::Preview(preview)) => self.preview = Some(preview),
            Effect::Report(Report::Exported { name, text, .. }) => self.exported = Some((name, text)),
            Effect::Save | Effect::Report(_) => {}
        }
    }

    fn change_marks(&mut self, pane: Pane, MarkChange { from, to, marks: new }: MarkChange) {
        self.sent_marks += new.ranges.len() + new.lines.len();
        let Marks { ranges, lines, unknown } = &mut self.marks[pane as usize];
        ranges.splice(
            ranges.partition_point(|it| it.from < from)..ranges.partition_point(|it| it.from <= to),
            new.ranges,
        );
        lines.splice(lines.partition_point(|it| it.at < from)..lines.partition_point(|it| it.at <= to), new.lines);
        *unknown = new.unknown;
    }

    fn show(&mut self, content: Content) {
        match content {
            Content::Calls(calls) => self.calls = calls,
            Content::Verdict(verdict) => self.verdict = verdict,
            Content::Remarks(remarks) => self.remarks = remarks,
            Content::Kind(kind) => self.kind = kind,
            Content::Marks(pane, change) => self.change_marks(pane, change),
            Content::Listing(listing) => self.listing = listing,
            Content::Problems(problems) => self.problems = problems,
            Content::Strength(strength) => self.strength = strength,
            Content::List(list) => self.list = list,
            Content::Changes(changes) => self.changes = changes,
            Content::Menu(menu) => self.menu = menu,
            Content::Scene(side, scene) => self.scenes[side] = scene,
            Content::Items(side, items) => self.items[side] = items,
            Content::Highlights(highlights) => self.highlights = *highlights,
            Content::Selected(selected) => self.selected = selected,
        }
    }
}
