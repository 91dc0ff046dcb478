//! The ways in which text comes into the page from outside the editors: a file picker, a paste and a drop.
//! The pane that the event passed through is what the user aimed at.

use leptos::ev;
use leptos::prelude::*;
use web_sys::{DataTransfer, DragEvent, Event, HtmlInputElement};

use super::keys::TEXT_FIELDS;
use super::page::{Page, change};
use super::panes::Region;
use super::widgets::{group, live, nearest, nothing, span};
use crate::analysis::File;
use crate::viewer::action::{Action, Aim};

impl Page {
    /// Pasted text is a link to open, or else a file with no name.
    pub fn open_text(self, text: String, aim: Aim) {
        if self.open_link(&text).is_none() {
            self.send(Action::Open(vec![File::new("", text, None)], aim));
        }
    }
}

pub fn file_button(page: Page, text: &'static str, aim: Aim) -> AnyView {
    let picked = move |event| {
        let input: HtmlInputElement = event_target(&event);
        page.host().open_files(input.files(), aim.name());
        // The same file can then be picked again, after it has changed on disk.
        input.set_value("");
    };
    view! { <label class="file">{text}<input type="file" multiple on:change=picked /></label> }.into_any()
}

fn aim_of(event: &Event) -> Aim {
    match nearest(event, "[data-pane]").and_then(|pane| Region::named(&pane.get_attribute("data-pane")?)) {
        Some(Region::Test) => Aim::Test,
        Some(Region::Output) => Aim::Output,
        _ => Aim::Nothing,
    }
}

/// Has the page take pasted text and dropped files wherever they land. Gives what a drag is over.
pub fn listen(page: Page) -> RwSignal<Option<Aim>> {
    let dragged_over = RwSignal::new(None);
    let bring = move |event: &Event, data: Option<DataTransfer>| {
        let Some(data) = data else { return };
        let text = data.get_data("text/plain").unwrap_or_default();
        if event.type_() == "drop" && page.host().open_dropped_folder(&data) {
            return event.prevent_default();
        }
        if data.files().is_some_and(|files| files.length() > 0) && (text.is_empty() || event.type_() == "drop") {
            page.host().open_files(data.files(), aim_of(event).name());
        } else if event.default_prevented() || nearest(event, TEXT_FIELDS).is_some() || text.trim().is_empty() {
            return;
        } else {
            page.open_text(text, aim_of(event));
        }
        event.prevent_default();
    };
    let has_files = |event: &DragEvent| event.data_transfer().is_some_and(|it| it.types().includes(&"Files".into(), 0));
    // Text that is dragged out of an editor and let go beside it is no new file.
    let is_own_drag = StoredValue::new(false);
    let listeners = [
        window_event_listener(ev::paste, move |event| bring(&event, event.clipboard_data())),
        window_event_listener(ev::dragstart, move |_| is_own_drag.set_value(true)),
        window_event_listener(ev::dragend, move |_| is_own_drag.set_value(false)),
        window_event_listener(ev::dragover, move |event| {
            event.prevent_default();
            change(dragged_over, has_files(&event).then(|| aim_of(&event)));
        }),
        window_event_listener(ev::dragleave, move |event| {
            dragged_over.update(|aim| *aim = aim.filter(|_| event.related_target().is_some()))
        }),
        window_event_listener(ev::drop, move |event| {
            dragged_over.set(None);
            if is_own_drag.try_update_value(std::mem::take) == Some(false) || has_files(&event) {
                bring(&event, event.data_transfer());
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    dragged_over
}

/// Says what a drop here would be taken for, while a drag is over it.
pub fn drop_hint(dragged_over: RwSignal<Option<Aim>>, aim: Aim) -> AnyView {
    let words = match aim {
        Aim::Test => "Drop a test or a failure log",
        Aim::Output => "Drop this call's output",
        _ => "Drop a test, its output, a log, a diff, a dump of passes, a recording or a folder",
    };
    live(move || if dragged_over.get() == Some(aim) { group("drop", vec![span("", words)]) } else { nothing() })
}
