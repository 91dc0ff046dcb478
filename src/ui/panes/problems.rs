//! The Problems pane: each problem with its places, and a mismatch as its two lines.

use leptos::prelude::*;

use super::{Description, Region};
use crate::analysis::Pane;
use crate::ui::app::results_title;
use crate::ui::page::Page;
use crate::ui::widgets::{Icon, all, button, code_line, group, live, nothing, prose, span, when};
use crate::viewer::action::{Action, Step, Target};
use crate::viewer::panes::{PaneAction, Place, Problem, RepairOffer, RepairSummary, TextRun};

pub const PROBLEMS: Description = Description {
    name: "problems",
    title: "Problems",
    view: problems,
    count: |page| Some(page.problems.read().count).filter(|&count| count > 0),
    is_of_use: |page| !page.calls.read().is_pair,
};

fn problems(page: Page) -> AnyView {
    let steps = move || {
        let step = |name, icon, step| button(name).icon(icon).does(move || page.send(Action::StepFailure(step)));
        all(vec![
            step("Previous problem (Shift+F8)", Icon::UP, Step::Previous),
            step("Next problem (F8)", Icon::DOWN, Step::Next),
        ])
    };
    let tools = vec![span("file-name", ""), when(move || page.problems.read().count > 0, steps)];
    let list = live(move || {
        let problems = page.problems.read();
        if problems.count == 0 {
            let words = match page.verdict.read().as_ref() {
                _ if page.halted.get() => "Not checked.",
                Some(verdict) if verdict.name == "pass" => "Every directive holds, and nothing looks suspect.",
                _ => "Nothing looks suspect.",
            };
            return group("empty", vec![prose(words)]);
        }
        let shown = problems.shown.iter().enumerate().map(|(index, it)| problem(page, index, it));
        all([repairs(page, &problems.repairs)]
            .into_iter()
            .chain(shown)
            .chain([more(page, None, problems.count - problems.shown.len())])
            .collect())
    });
    all(vec![results_title(page, Region::Problems, tools), group("problems", vec![list])])
}

/// A button that asks the worker for something about what is on screen.
pub(super) fn asking(page: Page, name: impl Into<String>, action: PaneAction) -> AnyView {
    button(name).class("chip accept").once(move || page.send_if_current(Action::Pane(action.clone())))
}

fn accept(page: Page, name: &str, offer: &Option<RepairOffer>) -> AnyView {
    offer.as_ref().map_or_else(nothing, |offer| asking(page, name, PaneAction::Repair(offer.repairs.clone())))
}

fn repairs(page: Page, summary: &RepairSummary) -> AnyView {
    if *summary == RepairSummary::default() {
        return nothing();
    }
    let find = if summary.is_on_request { asking(page, "Find repairs", PaneAction::FindRepairs) } else { nothing() };
    let offers =
        [find, accept(page, "Accept all…", &summary.all), accept(page, "Accept the cosmetic ones…", &summary.cosmetic)];
    group("offers", offers.into_iter().chain(summary.notes.iter().map(|it| group("cause", vec![prose(it)]))).collect())
}

fn more(page: Page, problem: Option<usize>, count: usize) -> AnyView {
    match count {
        0 => nothing(),
        _ => button(format!("{count} more"))
            .class("chip")
            .once(move || page.send(Action::Pane(PaneAction::ShowMore(problem)))),
    }
}

fn problem(page: Page, index: usize, problem: &Problem) -> AnyView {
    let severity = ["error", "warning", "note"][problem.severity as usize];
    let fix = problem.fix.clone().map_or_else(nothing, |(title, edits)| {
        button(title.replace('`', "")).class("chip fix").once(move || page.change_test(&edits))
    });
    let heading = vec![
        span(format!("severity {severity}"), severity),
        group("message", vec![prose(&problem.title), span("rule", problem.rule.clone().unwrap_or_default())]),
        problem.repair.as_ref().map_or_else(nothing, |offer| match offer.is_cosmetic {
            true => span("severity", "cosmetic"),
            false => span("severity warning", "changes what is tested"),
        }),
        fix,
        accept(page, "Accept…", &problem.repair),
        more(page, Some(index), problem.more),
    ];
    group(
        "problem",
        vec![
            group("summary", heading),
            all(problem
                .places
                .iter()
                .map(|it| group("site", vec![place(page, it), accept(page, "Accept…", &it.repair)]))
                .collect()),
        ],
    )
}

pub(super) fn place(page: Page, place: &Place) -> AnyView {
    let line = |class, name: &str, runs: &[TextRun]| {
        let text = if runs.is_empty() { span("hint", "nothing") } else { code_line(runs, &[]) };
        group(class, vec![span("side", name), text])
    };
    let mut lines = match place.is_mismatch {
        true if place.is_excluded => {
            let pattern = (!place.expected.is_empty()).then(|| line("quote", "excluded", &place.expected));
            pattern.into_iter().chain([line("quote excluded", "found", &place.found)]).collect()
        }
        true => vec![line("quote expected", "expected", &place.expected), line("quote found", "found", &place.found)],
        false => vec![group("quote", vec![code_line(&place.expected, &[])])],
    };
    lines.extend(place.notes.iter().map(|note| group("cause", vec![prose(note)])));
    let (pane, offset, row) = (place.pane, place.offset, place.row);
    let go = move |_| {
        page.send(Action::GoTo(Target::Quoted(pane, offset)));
        page.layout.show(pane.into());
    };
    view! {
        <button
            type="button"
            class="place"
            data-lit=move || page.highlights.read().rows.contains(&(pane, row)).then_some("focus")
            on:pointerenter=move |_| page.send(Action::Point(Some(Target::Quoted(pane, offset))))
            on:pointerleave=move |_| page.send(Action::Point(None))
            on:click=go
        >
            {span("number", if pane == Pane::Test { place.line.to_string() } else { format!("out {}", place.line) })}
            {group("quotes", lines)}
        </button>
    }
    .into_any()
}
