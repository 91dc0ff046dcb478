//! The Recent menu: the work that the browser has saved.

use leptos::prelude::*;
use serde::Deserialize;

use super::page::Page;
use super::widgets::{Icon, all, button, group, live, menu, nearest, nothing, span};

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Recent {
    rows: Vec<Row>,
    /// The title of what the user deleted last.
    deleted: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Row {
    id: String,
    title: String,
    details: String,
}

pub fn recent(page: Page) -> AnyView {
    // The last list would change its order under the pointer, so an opening menu shows none until the new one comes.
    let list = move |click: web_sys::MouseEvent| {
        if nearest(&click, "summary").is_some() {
            page.recent.set(None);
            page.host().list_recent();
        }
    };
    let items = live(move || page.recent.get().map_or_else(nothing, |recent| items(page, recent)));
    view! { <div on:click=list>{menu("Recent", None, items)}</div> }.into_any()
}

fn items(page: Page, Recent { rows, deleted }: Recent) -> AnyView {
    let row = |Row { id, title, details }| {
        let (recalled, delete) =
            (id.clone(), button(format!("Delete {title}")).icon(Icon::CLOSE).class("square stays"));
        let open = button(title).does(move || page.host().recall(&recalled));
        group("saved", vec![open, span("hint", details), delete.once(move || page.host().delete(&id))])
    };
    let mut items: Vec<AnyView> = rows.into_iter().map(row).collect();
    if items.is_empty() {
        items.push(span("hint", "What you open or edit is kept here, in this browser."));
    }
    let undelete =
        |title| button(format!("Bring back {title}")).class("stays undelete").once(move || page.host().undelete());
    items.extend(deleted.map(undelete));
    all(items)
}
