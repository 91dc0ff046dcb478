//! The bar across the top: opening, searching, the chosen call and its verdict.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::bringing::file_button;
use super::examples::examples;
use super::page::Page;
use super::panes::Region;
use super::widgets::{Icon, all, button, group, icon, live, menu, nothing, picker, span, when};
use super::{keys, recent, status};
use crate::analysis::File;
use crate::search;
use crate::viewer::action::{Action, Aim, Step};

pub fn header(page: Page) -> AnyView {
    let opening =
        vec![file_button(page, "Open", Aim::Nothing), menu("Examples", None, examples(page)), recent::recent(page)];
    let blank = move || page.send(Action::Open(vec![File::default()], Aim::Whole));
    let manual = page.host().page_url();
    let more = vec![
        button("New test").does(blank),
        file_button(page, "Open a later version", Aim::Version),
        button("Search a folder").does(move || page.host().open_folder(false)),
        live(move || {
            page.last_folder.get().map_or_else(nothing, |name| {
                button(format!("Search {name} again")).does(move || page.host().open_folder(true))
            })
        }),
        button("Save the test").does(move || page.save_test()),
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
            {group("judging", vec![calls(page), status::verdict(page)])}
            {group("sharing", vec![button("Share").does(move || page.share()), menu("More", Some(Icon::MORE), all(more))])}
        </header>
    }
    .into_any()
}

/// Puts a query that was not typed into the box. If the next key would have replaced all that was there, it still does.
fn show_query(field: &web_sys::HtmlInputElement, query: &str) {
    let old = field.value();
    if old != query {
        let selection = (field.selection_start().ok().flatten(), field.selection_end().ok().flatten());
        let is_selected = selection == (Some(0), Some(old.encode_utf16().count() as u32));
        field.set_value(query);
        let is_taken = search::suggestions(&old).iter().any(|suggestion| suggestion.0 == query);
        if is_selected && !is_taken && field.matches(":focus").unwrap_or_default() {
            field.select();
        }
    }
}

fn search_box(page: Page) -> AnyView {
    let field = NodeRef::<leptos::html::Input>::new();
    Effect::new(move || field.get().iter().for_each(|field| show_query(field, &page.query.read())));
    let typed = move |event| {
        let query = event_target_value(&event);
        page.layout.results.set(Region::Listing);
        page.send(Action::Query(query));
    };
    let key = move |event: KeyboardEvent| {
        let first = || search::suggestions(&page.query.get_untracked()).into_iter().next();
        if let Some((query, _)) =
            (event.key() == "Tab" && !event.shift_key() && !page.query.read_untracked().is_empty())
                .then(first)
                .flatten()
        {
            event.prevent_default();
            page.send(Action::Query(query));
        } else if event.key() == "Enter" {
            page.send(Action::StepHit(if event.shift_key() { Step::Previous } else { Step::Next }));
        }
    };
    let place = move || {
        let count = page.listing.read().count;
        page.highlights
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
                autocomplete="off"
                node_ref=field
                on:input=typed
                on:keydown=key
            />
            {when(move || !page.query.read().is_empty(), stepper)}
            {live(move || suggestions(page))}
        </div>
    }
    .into_any()
}

/// The style sheet shows them only while the search box has the focus. Tab takes the first.
fn suggestions(page: Page) -> AnyView {
    let row = move |(query, meaning): (String, &'static str)| {
        let word = query.rsplit([' ', '(']).next().unwrap_or_default().to_owned();
        let take = move |event: web_sys::MouseEvent| {
            event.prevent_default();
            page.layout.results.set(Region::Listing);
            page.send(Action::Query(query.clone()));
        };
        view! { <div class="suggestion" on:mousedown=take>{span("code", word)}{span("hint", meaning)}</div> }.into_any()
    };
    let rows: Vec<_> = search::suggestions(&page.query.read()).into_iter().map(row).collect();
    if rows.is_empty() { nothing() } else { group("suggestions", rows) }
}

fn calls(page: Page) -> AnyView {
    live(move || {
        let calls = page.calls.get();
        let (slots, labels): (Vec<_>, _) = calls.listed.into_iter().unzip();
        match slots.iter().position(|&slot| slot == calls.chosen) {
            _ if !calls.failures.is_empty() => picker("Failed test", calls.failures, calls.chosen_failure, move |at| {
                page.send(Action::ChooseFailure(at))
            }),
            Some(at) => picker("FileCheck call", labels, at, move |at| page.send(Action::ChooseCall(slots[at]))),
            None => nothing(),
        }
    })
}
