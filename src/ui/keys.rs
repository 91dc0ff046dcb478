//! The keys that work everywhere, and the list that `?` shows. The graph's own are in `panes/graph/keys.rs`.

use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, KeyboardEvent};

use super::page::Page;
use super::panes::Region;
use super::widgets::{self, close_menus, elements, nearest, prose};
use crate::viewer::action::{Action, Step};

pub const TEXT_FIELDS: &str = "input:not([type=file]), textarea, [contenteditable=true]";

const KEYS: &[(&str, &str)] = &[
    ("`/`", "Search"),
    ("`Enter` `Shift+Enter`", "In the search box: next and previous hit"),
    ("`↓` `↑` `Enter`", "In the listing: next and previous hit"),
    ("`F8` `Shift+F8`", "Next and previous failure, or change"),
    ("`Alt+1` to `Alt+8`", "Go to the test, output, graph, listing, problems, strength, changes or list"),
    ("`Ctrl+Z`", "Undo the last edit, fix or opening"),
    ("`Esc`", "Unpin the selection"),
    ("`↓` `↑`", "In the graph: along an edge, and against it"),
    ("`←` `→`", "In the graph: another edge of the block, or the next block"),
    ("`Enter` `Backspace`", "In the graph: into a nested region, and out"),
    ("`r` `Shift+R`", "In the graph: the function's next and previous region"),
    ("`Shift` and arrows", "In the graph: pan"),
    ("`+` `-` `0`", "In the graph: zoom in, zoom out, fit"),
    ("`c` `n` `l` `v`", "In the graph: centre, neighbourhood, collapse loops, verbatim text"),
    ("`?`", "This list"),
];

pub fn press(page: Page, root: &Element, event: &KeyboardEvent) {
    if nearest(event, "dialog").is_some() {
        return;
    }
    let is_typing = nearest(event, TEXT_FIELDS).is_some();
    if event.ctrl_key() || event.meta_key() {
        // Left to the browser, it would undo whatever was last typed in any field.
        if let (key @ ("z" | "y"), false) = (event.key().to_ascii_lowercase().as_str(), is_typing) {
            event.prevent_default();
            page.host().undo(key == "y" || event.shift_key());
        }
        return;
    }
    let digit = event.code().strip_prefix("Digit").and_then(|digit| digit.parse::<usize>().ok()?.checked_sub(1));
    match (event.key().as_str(), digit.and_then(|at| Region::ALL.get(at)).filter(|_| event.alt_key())) {
        ("F8", _) => {
            page.layout.results.set(Region::Problems);
            page.send(Action::StepFailure(if event.shift_key() { Step::Previous } else { Step::Next }));
        }
        ("Escape", _) if close_menus(root, None) => {}
        ("Escape", _) => page.send(Action::Click(None)),
        ("/", _) if !is_typing => focus(root, "[type=search]"),
        ("?", _) if !is_typing => show_help(root),
        // On some keyboards Alt and a digit types a character, such as `#`.
        (key, Some(&region)) if !is_typing || key.parse::<u8>().is_ok() => {
            page.layout.show(region);
            let (root, pane) = (root.clone(), format!("[data-pane={}]", region.described().name));
            request_animation_frame(move || {
                focus(&root, &format!("{pane} :is(.cm-content, .viewport, .hits, .place, .entry)"))
            });
        }
        _ => return,
    }
    event.prevent_default();
}

fn focus(root: &Element, selector: &str) {
    elements(root, selector).next().iter().for_each(widgets::focus);
}

fn show_help(root: &Element) {
    close_menus(root, None);
    elements(root, "dialog").next().map(|dialog| dialog.unchecked_into::<HtmlDialogElement>().show_modal());
}

pub fn help_button() -> AnyView {
    let show = |event: web_sys::MouseEvent| nearest(&event, ".app").iter().for_each(show_help);
    view! { <button type="button" on:click=show>"Keys"</button> }.into_any()
}

pub fn help() -> AnyView {
    let row = |&(keys, meaning): &(&str, &'static str)| view! { <dt>{prose(keys)}</dt><dd>{meaning}</dd> };
    view! {
        <dialog aria-label="Keys">
            <form method="dialog"><h2>"Keys"</h2><button class="chip">"Close"</button></form>
            <dl>{KEYS.iter().map(row).collect_view()}</dl>
        </dialog>
    }
    .into_any()
}
