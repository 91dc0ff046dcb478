//! The whole view: the header, the panes with their tabs, and the status line.

use leptos::ev;
use leptos::prelude::*;

use super::bringing::{self, drop_hint};
use super::layout::{divider, growth};
use super::page::Page;
use super::panes::Region;
use super::widgets::{Icon, all, button, close_menus, elements, group, live, nearest, nothing, span, when};
use super::{examples, header, keys, notices, preview, status};
use crate::viewer::action::Aim;
use crate::viewer::client::Currency;

const EDITORS: &[Region] = &[Region::Test, Region::Output];

pub fn app(page: Page) -> AnyView {
    let (root, layout) = (NodeRef::<leptos::html::Div>::new(), page.layout);
    let press = move |event| root.get_untracked().into_iter().for_each(|root| keys::press(page, &root, &event));
    let dragged_over = if page.is_page { bringing::listen(page) } else { RwSignal::new(None) };
    if page.is_page {
        super::tree::follow_query(page);
        let listener = window_event_listener(ev::keydown, press);
        on_cleanup(move || listener.remove());
    }
    let dismiss_menus = move |event: web_sys::MouseEvent| {
        let kept = nearest(&event, ".menu summary, .menu .stays");
        root.get_untracked().map(|root| close_menus(&root, kept.as_ref()));
    };
    let has = move |regions: &[Region]| regions.iter().any(|&region| shows(page, region));
    let editor = |region, share, aim| pane(page, region, share, drop_hint(dragged_over, aim));
    let editors = view! {
        <div
            class="editors"
            class:beside-two=move || page.scenes[1].read().is_some()
            class:beside-list=move || has(&[Region::List])
            hidden=move || !has(EDITORS)
            style:flex-grow=move || growth(layout.editors_share.get())
        >
            {editor(Region::Test, layout.test_share.into(), Aim::Test)}
            {when(move || has(&EDITORS[..1]) && has(&EDITORS[1..]), move || divider("Width of the test", layout.test_share, false))}
            {editor(Region::Output, rest(layout.test_share), Aim::Output)}
        </div>
    };
    let has_texts = move || has(EDITORS) || has(Region::RESULTS);
    let texts = view! {
        <div class="texts" hidden=move || !has_texts() style:flex-grow=move || growth(layout.texts_share.get())>
            {editors}
            {when(move || has(EDITORS) && has(Region::RESULTS), move || divider("Height of the editors", layout.editors_share, true))}
            {all(Region::RESULTS.iter().map(|&region| pane(page, region, rest(layout.editors_share), nothing())).collect())}
        </div>
    };
    view! {
        <div
            node_ref=root
            class="app"
            class:page=page.is_page
            class:alone=layout.alone
            class:busy=page.busy
            class:slow=page.slow
            class:outdated=move || page.slow.get() && page.currency.get() < Currency::Current
            on:keydown=move |event| if !page.is_page { press(event) }
            on:click=dismiss_menus
        >
            {page.is_page.then(|| header::header(page))}
            {examples::jobs(page)}
            {tabs(page)}
            <div class="panes" role=page.is_page.then_some("main")>
                {pane(page, Region::List, Signal::derive(move || layout.list_share.with(|it| it / (1.0 - it))), nothing())}
                {when(move || has(&[Region::List]), move || divider("Width of the list", layout.list_share, false))}
                {texts}
                {when(move || has(&[Region::Graph]) && has_texts(), move || divider("Width of the texts", layout.texts_share, false))}
                {pane(page, Region::Graph, rest(layout.texts_share), nothing())}
                {notices::notices(page)}
            </div>
            {status::status(page)}
            {keys::help()}
            {preview::preview(page)}
            {drop_hint(dragged_over, Aim::Nothing)}
        </div>
    }
    .into_any()
}

fn rest(share: RwSignal<f64>) -> Signal<f64> {
    Signal::derive(move || 1.0 - share.get())
}

fn is_of_use(page: Page, region: Region) -> bool {
    // An embedded view of two versions has both, unless its author has chosen the panes.
    let is_second = region == Region::Output && page.calls.read().is_pair && page.layout.is_default();
    (is_second || page.layout.offers(region)) && (region.described().is_of_use)(page)
}

fn front_results(page: Page) -> Region {
    let mut candidates = [page.layout.results.get()].into_iter().chain(Region::RESULTS.iter().copied());
    candidates.find(|&region| is_of_use(page, region)).unwrap_or(Region::Problems)
}

pub fn shows(page: Page, region: Region) -> bool {
    is_of_use(page, region) && (!Region::RESULTS.contains(&region) || front_results(page) == region)
}

fn current(page: Page) -> Region {
    match page.layout.current.get() {
        region if Region::RESULTS.contains(&region) => front_results(page),
        region if is_of_use(page, region) => region,
        _ => Region::Test,
    }
}

/// It can take the focus, so that a paste after a click on its title is aimed at it.
fn pane(page: Page, region: Region, share: Signal<f64>, overlay: AnyView) -> AnyView {
    let described = region.described();
    view! {
        <div
            class="pane"
            class:current=move || current(page) == region
            role=if page.is_page { "region" } else { "group" }
            tabindex="-1"
            aria-label=move || region.title(page)
            data-pane=described.name
            hidden=move || !shows(page, region)
            style:flex-grow=move || growth(share.get())
        >
            {(described.view)(page)}
            {overlay}
        </div>
    }
    .into_any()
}

fn tab(page: Page, region: Region, is_pressed: fn(Page) -> Region) -> AnyView {
    let described = region.described();
    view! {
        <button
            type="button"
            hidden=move || !is_of_use(page, region)
            aria-pressed=move || (is_pressed(page) == region).to_string()
            on:click=move |_| page.layout.show(region)
        >
            {move || region.title(page)}
            {live(move || (described.count)(page).map_or_else(nothing, |count| span("count", count.to_string())))}
        </button>
    }
    .into_any()
}

/// Shown where there is room for one pane only. The row scrolls where it is too narrow for them all.
fn tabs(page: Page) -> AnyView {
    // The list stands first, as it does beside the panes.
    let order = || [Region::List].into_iter().chain(Region::ALL.iter().copied().filter(|&it| it != Region::List));
    let place = Memo::new(move |_| order().position(|region| region == current(page)).unwrap_or_default());
    let row = NodeRef::<leptos::html::Div>::new();
    Effect::new(move |_| {
        let (row, place) = (row.get()?, place.get());
        let (tab, room) =
            (elements(&row, "button").nth(place)?.get_bounding_client_rect(), row.get_bounding_client_rect());
        row.scroll_by_with_x_and_y((tab.left() + tab.right() - room.left() - room.right()) / 2.0, 0.0);
        Some(())
    });
    let tabs = all(order().map(|region| tab(page, region, current)).collect());
    view! { <div class="tabs regions" node_ref=row role=if page.is_page { "navigation" } else { "group" } aria-label="Panes">{tabs}</div> }.into_any()
}

/// The title of one of the panes below the editors.
pub fn results_title(page: Page, region: Region, tools: Vec<AnyView>) -> AnyView {
    let tabs = group("tabs", Region::RESULTS.iter().map(|&region| tab(page, region, front_results)).collect());
    group("title", vec![tabs, all(tools), enlarger(page, region)])
}

/// Gives one pane all the room, or gives it back.
pub fn enlarger(page: Page, region: Region) -> AnyView {
    let toggle = move || {
        page.layout.show(region);
        page.layout.alone.update(|alone| *alone = !*alone);
    };
    let name = format!("{} alone", region.described().title);
    button(name).icon(Icon::ENLARGE).class("square enlarger").pressed(move || page.layout.alone.get()).does(toggle)
}
