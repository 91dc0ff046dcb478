//! The bar across the top: opening, searching, the chosen call and its verdict.

use leptos::prelude::*;
use web_sys::{HtmlInputElement, KeyboardEvent};

use super::examples::EXAMPLES;
use super::keys;
use super::layout::Region;
use super::page::Page;
use super::widgets::{Icon, all, button, group, icon, live, menu, nearest, nothing, picker, span, when};
use crate::viewer::action::{Action, Role, Step};
use crate::work::File;

pub fn header(page: Page) -> AnyView {
    let example = |index: usize| button(EXAMPLES[index].title).does(move || page.open_example(index));
    let opening = vec![
        file_button(page, "Open", false),
        menu("Examples", None, all((0..EXAMPLES.len()).map(example).collect())),
        view! { <div on:click=move |event| list_saved(page, &event)>{menu("Recent", None, recent(page))}</div> }
            .into_any(),
    ];
    let blank = move || page.send(Action::Open(vec![File::default()], Role::Whole));
    let manual = page.host().page_url();
    let more = vec![
        button("New test").does(blank),
        button("Save as HTML").does(move || page.save_as_html()),
        button("Switch between light and dark").does(move || page.host().switch_theme()),
        keys::help_button(),
        view! { <a href=format!("{manual}manual/") target="_blank" hidden=manual.is_empty()>"Manual"</a> }.into_any(),
    ];
    view! {
        <header>
            <h1><span class="logo">{icon(Icon::PHI)}</span><span class="name">"Phiscope"</span></h1>
            {group("opening", opening)}
            {search_box(page)}
            {group("judging", vec![calls(page), verdict(page)])}
            {group("sharing", vec![button("Share").does(move || page.share()), menu("More", Some(Icon::MORE), all(more))])}
        </header>
    }
    .into_any()
}

pub fn embedded_controls(page: Page) -> AnyView {
    all(vec![verdict(page), page.full_page_link()])
}

pub fn file_button(page: Page, text: &'static str, as_output: bool) -> AnyView {
    let picked = move |event| {
        let input: HtmlInputElement = event_target(&event);
        page.host().open_files(input.files(), as_output);
        // The same file can then be picked again, after it has changed on disk.
        input.set_value("");
    };
    view! { <label class="file">{text}<input type="file" multiple=!as_output on:change=picked /></label> }.into_any()
}

/// The last list would change its order under the pointer, so an opening menu shows none until the new one comes.
fn list_saved(page: Page, click: &web_sys::Event) {
    if nearest(click, "summary").is_some() {
        page.saved.set(None);
    }
    page.host().list_saved();
}

fn recent(page: Page) -> AnyView {
    live(move || {
        let Some(saved) = page.saved.get() else { return nothing() };
        let rows = saved.into_iter().map(|saved| {
            let (recalled, forgotten) = (saved.id.clone(), saved.id);
            let remove = button(format!("Delete {}", saved.title)).icon(Icon::CLOSE).class("square stays");
            let open = button(saved.title).does(move || page.host().recall(&recalled));
            group("saved", vec![open, span("hint", saved.when), remove.does(move || page.host().forget(&forgotten))])
        });
        let rows: Vec<AnyView> = rows.collect();
        if rows.is_empty() { span("hint", "What you open or edit is kept here, in this browser.") } else { all(rows) }
    })
}

fn search_box(page: Page) -> AnyView {
    let typed = move |event| {
        let query = event_target_value(&event);
        page.layout.results.set(Region::Listing);
        page.query.set(query.clone());
        page.send(Action::Query(query));
    };
    let key = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            page.send(Action::StepHit(if event.shift_key() { Step::Previous } else { Step::Next }));
        }
    };
    let place = move || {
        let count = page.listing.read().count;
        page.lights
            .read()
            .current_hit
            .filter(|&hit| hit < count)
            .map_or(count.to_string(), |hit| format!("{}/{count}", hit + 1))
    };
    let stepper = move || {
        let step = |name, icon, step| button(name).icon(icon).does(move || page.send(Action::StepHit(step)));
        let steps = [
            step("Previous hit (Shift+Enter)", Icon::UP, Step::Previous),
            step("Next hit (Enter)", Icon::DOWN, Step::Next),
        ];
        all([live(move || span("hint", place()))].into_iter().chain(steps).collect())
    };
    view! {
        <div class="search" role="search">
            {icon(Icon::SEARCH)}
            <input
                type="search"
                aria-label="Search"
                aria-invalid=move || page.listing.read().error.is_some().to_string()
                placeholder="Search: word, refs:NAME, defs:NAME, \"a phrase\""
                spellcheck="false"
                autocapitalize="off"
                prop:value=page.query
                on:input=typed
                on:keydown=key
            />
            {when(move || !page.query.read().is_empty(), stepper)}
        </div>
    }
    .into_any()
}

fn calls(page: Page) -> AnyView {
    live(move || {
        let summary = page.summary.read();
        if !summary.logged.is_empty() {
            picker("Failed test", summary.logged.clone(), summary.chosen_logged, move |it| {
                page.send(Action::OpenLogged(it))
            })
        } else if summary.runs.is_empty() {
            nothing()
        } else {
            picker("FileCheck call", summary.runs.clone(), summary.run.index, move |it| {
                page.send(Action::ChooseRun(it))
            })
        }
    })
}

fn verdict(page: Page) -> AnyView {
    let step = move |_| {
        page.layout.show(Region::Problems);
        page.send(Action::StepFailure(Step::Next));
    };
    let badge = live(move || {
        let Some(judgement) = page.summary.read().verdict.clone() else { return nothing() };
        view! {
            <button type="button" class="verdict" class:wanted=judgement.wanted data-verdict=judgement.verdict title="Go to the next problem (F8)" on:click=step>
                <span aria-hidden="true">{if judgement.wanted { "✓" } else { "✗" }}</span>
                {judgement.label}
            </button>
        }
        .into_any()
    });
    view! { <div role="status">{badge}</div> }.into_any()
}
