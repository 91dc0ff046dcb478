//! The whole view: the header, the panes and the status line.

use leptos::ev;
use leptos::prelude::*;
use web_sys::{ClipboardEvent, DragEvent, Event};

use super::layout::{Region, divider, growth};
use super::page::Page;
use super::widgets::{Icon, all, button, close_menus, group, live, nearest, nothing, prose, span, when};
use super::{editors, graph, header, keys, listing, notices, problems};
use crate::viewer::action::{Action, Role};
use crate::work::File;

pub fn app(page: Page) -> AnyView {
    let (root, layout, dropping) = (NodeRef::<leptos::html::Div>::new(), page.layout, RwSignal::new(false));
    if page.is_page {
        take_window_events(page, root, dropping);
    }
    let key = move |event| {
        if let Some(root) = root.get_untracked().filter(|_| !page.is_page) {
            keys::press(page, &root, &event);
        }
    };
    let dismiss_menus = move |event: web_sys::MouseEvent| {
        let kept = nearest(&event, ".menu summary, .menu .stays");
        root.get_untracked().map(|root| close_menus(&root, kept.as_ref()));
    };
    let has = move |regions: &[Region]| regions.iter().any(|&region| shows(page, region));
    let (editing, results) = ([Region::Test, Region::Output], [Region::Listing, Region::Problems]);
    let editors = view! {
        <div class="editors" hidden=move || !has(&editing) style:flex-grow=move || growth(layout.editors_share.get())>
            {pane(page, Region::Test, layout.test_share.into(), editors::test(page))}
            {when(move || has(&editing[..1]) && has(&editing[1..]), move || divider("Width of the test", layout.test_share, false))}
            {pane(page, Region::Output, rest(layout.test_share), editors::output(page))}
        </div>
    };
    let texts = view! {
        <div class="texts" hidden=move || !has(&editing) && !has(&results) style:flex-grow=move || growth(layout.texts_share.get())>
            {editors}
            {when(move || has(&editing) && has(&results), move || divider("Height of the editors", layout.editors_share, true))}
            {pane(page, Region::Listing, rest(layout.editors_share), listing::listing(page, result_tabs(page)))}
            {pane(page, Region::Problems, rest(layout.editors_share), problems::problems(page, result_tabs(page)))}
        </div>
    };
    let has_both = move || has(&[Region::Graph]) && (has(&editing) || has(&results));
    view! {
        <div
            node_ref=root
            class="app"
            class:page=page.is_page
            class:alone=layout.alone
            class:busy=page.busy
            on:keydown=key
            on:click=dismiss_menus
        >
            {page.is_page.then(|| header::header(page))}
            {tabs(page)}
            <div class="panes" role=page.is_page.then_some("main")>
                {texts}
                {when(has_both, move || divider("Width of the texts", layout.texts_share, false))}
                {pane(page, Region::Graph, rest(layout.texts_share), graph::graph(page))}
                {notices::notices(page)}
            </div>
            {status(page)}
            {keys::help()}
            {when(move || dropping.get(), || group("drop", vec![span("", "Drop a test, its output or a failure log")]))}
        </div>
    }
    .into_any()
}

fn rest(share: RwSignal<f64>) -> Signal<f64> {
    Signal::derive(move || 1.0 - share.get())
}

/// On the page, a text with no directives has no use for an output.
fn is_of_use(page: Page, region: Region) -> bool {
    let is_matched = || page.summary.with(|it| it.has_directives || it.run.has_output || !it.runs.is_empty());
    page.layout.offers(region) && (region != Region::Output || !page.is_page || is_matched())
}

fn shows(page: Page, region: Region) -> bool {
    let is_behind = matches!(region, Region::Listing | Region::Problems) && page.layout.front_results() != region;
    is_of_use(page, region) && !is_behind
}

fn current(page: Page) -> Region {
    match page.layout.current.get() {
        Region::Listing | Region::Problems => page.layout.front_results(),
        region if is_of_use(page, region) => region,
        _ => Region::Test,
    }
}

fn pane(page: Page, region: Region, share: Signal<f64>, content: AnyView) -> AnyView {
    view! {
        <div
            class="pane"
            class:current=move || current(page) == region
            role=if page.is_page { "region" } else { "group" }
            aria-label=region.title()
            data-pane=region.name()
            hidden=move || !shows(page, region)
            style:flex-grow=move || growth(share.get())
        >
            {content}
        </div>
    }
    .into_any()
}

fn tab(page: Page, region: Region, is_pressed: fn(Page) -> Region) -> AnyView {
    let count = move || match region {
        Region::Listing => page.listing.with(|listing| (!listing.query.is_empty()).then_some(listing.count)),
        Region::Problems => Some(page.problems.read().count).filter(|&count| count > 0),
        _ => None,
    };
    view! {
        <button
            type="button"
            hidden=move || !is_of_use(page, region)
            aria-pressed=move || (is_pressed(page) == region).to_string()
            on:click=move |_| page.layout.show(region)
        >
            {region.title()}
            {live(move || count().map_or_else(nothing, |count| span("count", count.to_string())))}
        </button>
    }
    .into_any()
}

/// Shown where there is room for one pane only.
fn tabs(page: Page) -> AnyView {
    let tabs = all(Region::ALL.map(|region| tab(page, region, current)).into());
    view! { <div class="tabs regions" role=if page.is_page { "navigation" } else { "group" } aria-label="Panes">{tabs}</div> }.into_any()
}

fn result_tabs(page: Page) -> AnyView {
    let tab = |region| tab(page, region, |page| page.layout.front_results());
    group("tabs", vec![tab(Region::Problems), tab(Region::Listing)])
}

/// Gives one pane all the room, or gives it back.
pub fn enlarger(page: Page, region: Region) -> AnyView {
    let toggle = move || {
        page.layout.show(region);
        page.layout.alone.update(|alone| *alone = !*alone);
    };
    let name = format!("{} alone", region.title());
    button(name).icon(Icon::ENLARGE).class("square enlarger").pressed(move || page.layout.alone.get()).does(toggle)
}

fn status(page: Page) -> AnyView {
    let caption = Memo::new(move |_| page.lights.read().caption.clone());
    let hint = || span("hint", "Point at a phi operand, a branch or a directive. Click to pin it.");
    let unpin = move || button("Unpin").class("chip").does(move || page.send(Action::Click(None)));
    view! {
        <div class="status" role=page.is_page.then_some("contentinfo")>
            <div class="caption" role="status">
                {live(move || caption.with(|caption| if caption.is_empty() { hint() } else { prose(caption) }))}
            </div>
            {when(move || page.lights.read().pinned, unpin)}
            <div class="working">
                <progress aria-label="Working" />
                {button("Cancel").class("chip").does(move || page.host().cancel())}
            </div>
            {(!page.is_page).then(|| header::embedded_controls(page))}
        </div>
    }
    .into_any()
}

/// The page takes keys, pasted text and dropped files wherever they land.
fn take_window_events(page: Page, root: NodeRef<leptos::html::Div>, dropping: RwSignal<bool>) {
    let has_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    let open_text = move |event: &Event, data: Option<web_sys::DataTransfer>| {
        let Some(data) = data else { return };
        let text = data.get_data("text/plain").unwrap_or_default();
        if data.files().is_some_and(|files| files.length() > 0) && (text.is_empty() || event.type_() == "drop") {
            page.host().open_files(data.files(), false);
        } else if nearest(event, keys::TEXT_FIELDS).is_some() || text.trim().is_empty() {
            return;
        } else if !page.open_link(&text) {
            page.send(Action::Open(vec![File::new("", text, None)], Role::Unknown));
        }
        event.prevent_default();
    };
    let listeners = [
        window_event_listener(ev::keydown, move |event| {
            if let Some(root) = root.get_untracked() {
                keys::press(page, &root, &event);
            }
        }),
        window_event_listener(ev::paste, move |event: ClipboardEvent| open_text(&event, event.clipboard_data())),
        window_event_listener(ev::dragover, move |event| {
            event.prevent_default();
            dropping.set(has_files(&event));
        }),
        window_event_listener(ev::dragleave, move |event| {
            dropping.update(|it| *it &= event.related_target().is_some())
        }),
        window_event_listener(ev::drop, move |event| {
            dropping.set(false);
            open_text(&event, event.data_transfer());
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
}
