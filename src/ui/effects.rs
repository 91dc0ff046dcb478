//! Carries out what the viewer's client asks of the page.

use std::time::Duration;

use leptos::prelude::*;

use super::host::{snapshot, to_js};
use super::notices::{Notice, Offer};
use super::page::{Page, change};
use super::panes::Region;
use crate::analysis::Pane;
use crate::text::Severity;
use crate::viewer::client::{Currency, Effect, Replaced};
use crate::viewer::panes::{Anchors, Content, Highlights};
use crate::viewer::update::{Guess, Report};

/// How long the pointer rests on a thing before the other panes scroll to it.
const LINGER: Duration = Duration::from_millis(350);

impl Page {
    pub(super) fn perform(self, effect: Effect) {
        match effect {
            Effect::Replaced(replaced) => self.put_away(*replaced),
            Effect::ShowTexts(is_other_work) => self.show_texts(is_other_work),
            Effect::Save => self.host().save(),
            Effect::Guessed(Guess { name, is_output }) => {
                let subject = if name.is_empty() { "The text".to_owned() } else { format!("`{name}`") };
                let taken = if is_output { "an output" } else { "a test" };
                self.notify(
                    Notice::remark(format!("{subject} was taken for {taken}.")).offering(Offer::Reopen(is_output)),
                );
            }
            Effect::Report(Report::Show(content)) => self.show(content),
            Effect::Report(Report::Reveal(anchors)) => self.reveal(&anchors),
            Effect::Report(Report::SetAside(work)) => self.host().keep(snapshot(&work, false)),
            Effect::Report(Report::Exported { export, name, text }) => self.deliver(export, &name, &text),
            Effect::Report(Report::Preview(preview)) => self.preview.set(Some(preview)),
            Effect::Report(Report::Done(message)) => self.notify(Notice::result(message)),
            Effect::Report(Report::Refused(message)) => self.notify(Notice::refusal(message)),
        }
    }

    fn put_away(self, Replaced { work, is_example, is_put_away, is_edit }: Replaced) {
        self.is_fresh.set_value(!is_edit);
        self.dismiss_all(|notice| notice.offer == Some(Offer::Back));
        if self.is_page {
            self.host().replaced(snapshot(&work, is_example), is_put_away);
            if is_put_away && !is_example && !is_edit && work.texts().next().is_some() {
                self.notify(Notice::remark("What was open before is kept under Recent.").offering(Offer::Back));
            }
        }
    }

    fn show_texts(self, is_other_work: bool) {
        if is_other_work {
            self.host().forget_histories();
        }
        let files = Pane::BOTH.map(|pane| {
            let client = self.client.read_value();
            let id = client.work().id_in(pane);
            (pane, id, client.work().file(id).name.clone(), client.work().file(id).text.clone())
        });
        change(self.names, files.each_ref().map(|file| file.2.clone()));
        files.into_iter().for_each(|(pane, id, _, text)| self.editor(pane).show(id.raw(), &text));
    }

    fn show(self, content: Content) {
        match content {
            Content::Marks(pane, change) => self.editor(pane).change_marks(to_js(&change)),
            Content::Highlights(highlights) => self.highlight(*highlights),
            Content::Selected(spelled) => self.host().announce("select", spelled),
            content => {
                // A list that has just come, and the changes of a comparison, are what the user is after.
                match &content {
                    Content::List(Some(_)) if self.list.read_untracked().is_none() && self.is_fresh.get_value() => {
                        self.layout.show(Region::List)
                    }
                    Content::Changes(Some(_))
                        if self.changes.read_untracked().is_none()
                            && !self.is_fresh.get_value()
                            && self.layout.results.get_untracked() == Region::Problems
                            && self.problems.read_untracked().count == 0 =>
                    {
                        self.layout.results.set(Region::Changes)
                    }
                    _ => {}
                }
                self.store(content)
            }
        }
    }

    /// Once the worker is stopped, nothing is coming to replace what was made from an earlier text.
    pub(super) fn clear_outdated(self) {
        let currency = self.client.read_value().currency();
        if currency < Currency::Current {
            self.clear();
            Pane::BOTH.into_iter().for_each(|pane| self.editor(pane).clear_marks());
        }
        if currency < Currency::Checked {
            self.verdict.set(None);
            self.host().announce("verdict", None);
        }
    }

    /// Puts the problems in front, unless there is a search and nothing is wrong.
    pub(super) fn choose_results(self) {
        let is_wrong = self.problems.read_untracked().shown.iter().any(|problem| problem.severity != Severity::Note);
        let is_searched = !self.query.read_untracked().is_empty();
        self.layout.results.set(match (is_wrong, is_searched) {
            (false, _) if self.changes.read_untracked().is_some() => Region::Changes,
            (false, true) => Region::Listing,
            _ => Region::Problems,
        });
    }

    fn highlight(self, highlights: Highlights) {
        for (pane, marks) in Pane::BOTH.into_iter().zip(&highlights.editors) {
            self.editor(pane).set_highlights(to_js(marks));
        }
        let anchors = highlights.anchors.clone();
        if anchors != Anchors::default() && anchors != self.highlights.read_untracked().anchors {
            let still_there = move || {
                if self.highlights.try_read_untracked().is_some_and(|now| now.anchors == anchors) {
                    self.reveal(&anchors);
                }
            };
            set_timeout(still_there, LINGER);
        }
        self.highlights.set(highlights);
    }

    fn reveal(self, anchors: &Anchors) {
        for (side, pane) in Pane::BOTH.into_iter().enumerate() {
            if let Some(offset) = anchors.editors[side] {
                self.editor(pane).reveal(offset, anchors.caret == Some(pane));
            }
            self.wanted_areas[side].set(anchors.pictures[side]);
        }
        self.wanted_hit.set(anchors.hit);
    }
}
