//! The dialog that shows a change to the test before it is made.

use leptos::prelude::*;

use super::page::Page;
use super::widgets::{all, button, code_line, group, live, nothing, prose, span};
use crate::viewer::client::Currency;
use crate::viewer::panes::{DiffLine, Preview, Side};

pub fn preview(page: Page) -> AnyView {
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    Effect::new(move |_| {
        let (dialog, is_wanted) =
            (dialog.get()?, page.preview.read().is_some() && page.currency.get() == Currency::Current);
        if is_wanted {
            dialog.show_modal().ok()?
        } else {
            dialog.close()
        }
        Some(())
    });
    let content = live(move || page.preview.get().map_or_else(nothing, |preview| content(page, preview)));
    view! {
        <dialog class="preview" aria-label="The change" node_ref=dialog on:close=move |_| page.preview.set(None)>
            {content}
        </dialog>
    }
    .into_any()
}

fn content(page: Page, Preview { title, notes, lines, more, edits }: Preview) -> AnyView {
    let note =
        |(text, is_grave): &(String, bool)| group(if *is_grave { "note grave" } else { "note" }, vec![prose(text)]);
    let accept = button("Accept").class("chip accept").once(move || {
        page.preview.set(None);
        page.change_test(&edits);
    });
    let cancel = button("Cancel").class("chip").does(move || page.preview.set(None));
    let mut rows: Vec<AnyView> = lines.iter().map(diff_line).collect();
    rows.extend((more > 0).then(|| span("hint", format!("And {more} more lines"))));
    view! {
        <div class="choices"><h2>{title}</h2>{accept}{cancel}</div>
        {all(notes.iter().map(note).collect())}
        <div class="diff" tabindex="0" role="group" aria-label="Changed lines">{rows}</div>
    }
    .into_any()
}

pub fn diff_line(DiffLine { side, number, runs }: &DiffLine) -> AnyView {
    let (class, sign) = match side {
        Side::Kept => ("quote", ""),
        Side::Removed => ("quote expected", "−"),
        Side::Added => ("quote found", "+"),
    };
    group(class, vec![span("number", number.to_string()), span("sign", sign), code_line(runs, &[])])
}
