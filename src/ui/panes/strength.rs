//! The Strength pane: what the test would let through, with the buttons that add checks.

use leptos::prelude::*;

use super::problems::{asking, place};
use super::{Description, Region};
use crate::analysis::{Pane, Version};
use crate::ui::app::{results_title, shows};
use crate::ui::notices::Notice;
use crate::ui::page::Page;
use crate::ui::widgets::{all, button, group, live, prose, span};
use crate::viewer::action::{Action, GraphAction};
use crate::viewer::client::Currency;
use crate::viewer::panes::{PaneAction, Strength, StrengthAction};

pub const STRENGTH: Description = Description {
    name: "strength",
    title: "Strength",
    view: strength,
    count: |page| page.strength.read().as_ref().map(|it| it.count).filter(|&count| count > 0),
    is_of_use: |page| page.calls.with(|calls| calls.has_output && calls.flags.is_some()),
};

fn strength(page: Page) -> AnyView {
    let (is_in_front, ask) =
        (Memo::new(move |_| shows(page, Region::Strength)), |it| Action::Pane(PaneAction::Strength(it)));
    Effect::new(move |was_in_front: Option<bool>| {
        let is_due = page.strength.read().is_none() && page.currency.get() == Currency::Current;
        match (was_in_front == Some(true), is_in_front.get()) {
            (false, true) => {
                page.send_all([Action::Graph(GraphAction::Version(Version::Actual)), ask(StrengthAction::Measure)])
            }
            (true, true) if is_due => page.send(ask(StrengthAction::Measure)),
            (true, false) => page.send(ask(StrengthAction::Hide)),
            _ => {}
        }
        is_in_front.get()
    });
    let list = live(move || {
        page.strength.get().map_or_else(|| group("empty", vec![prose("Not measured yet.")]), |it| list(page, it))
    });
    all(vec![results_title(page, Region::Strength, vec![span("file-name", "")]), group("problems", vec![list])])
}

fn list(page: Page, Strength { summary, count, rows, is_editable }: Strength) -> AnyView {
    let ask = move |name, action| asking(page, name, PaneAction::Strength(action));
    let draft_selection = move || match page.editor(Pane::Output).selected_lines()[..] {
        [first, last] => {
            page.send_if_current(Action::Pane(PaneAction::Strength(StrengthAction::Draft(Some((first, last))))))
        }
        _ => page.notify(Notice::remark("First select some lines in the output.")),
    };
    let mut views: Vec<AnyView> =
        summary.iter().map(|sentence| group("offers", vec![group("message", vec![prose(sentence)])])).collect();
    views.extend(is_editable.then(|| {
        let selected = button("Check the selected lines…").class("chip accept").does(draft_selection);
        let (functions, targets) = (StrengthAction::Draft(None), StrengthAction::Tighten(None));
        group(
            "offers",
            vec![ask("Check unchecked functions…", functions), selected, ask("Tie branch targets…", targets)],
        )
    }));
    let row = |(it, lines): &(_, _)| {
        group("site", vec![place(page, it), ask("Tighten…", StrengthAction::Tighten(Some(*lines)))])
    };
    views.extend(rows.iter().map(row));
    views.extend(
        (count > rows.len()).then(|| group("empty", vec![prose(&format!("And {} more.", count - rows.len()))])),
    );
    all(views)
}
