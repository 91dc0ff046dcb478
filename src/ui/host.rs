//! What the TypeScript glue does for the components: see `www/host.ts` and `www/editor.ts`.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::storage::{self, Work};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "object")]
    pub type Host;

    /// Whether this is the whole page rather than an embedded view.
    #[wasm_bindgen(method, getter, js_name = isPage)]
    pub fn is_page(this: &Host) -> bool;
    /// Where the hosted page is; empty if that is not known.
    #[wasm_bindgen(method, getter, js_name = pageUrl)]
    pub fn page_url(this: &Host) -> String;
    #[wasm_bindgen(method, getter, js_name = isDark)]
    pub fn is_dark(this: &Host) -> bool;
    #[wasm_bindgen(method, js_name = switchTheme)]
    pub fn switch_theme(this: &Host);
    #[wasm_bindgen(method)]
    pub fn editor(this: &Host, pane: usize) -> Editor;
    /// Sends an event from the element.
    #[wasm_bindgen(method)]
    pub fn announce(this: &Host, event: &str, value: Option<String>);

    #[wasm_bindgen(method)]
    pub fn post(this: &Host, actions: &[u8]);
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Host);

    #[wasm_bindgen(method, js_name = openFiles)]
    pub fn open_files(this: &Host, files: Option<web_sys::FileList>, aim: &str);
    /// With `again`, the one that was open last.
    #[wasm_bindgen(method, js_name = openFolder)]
    pub fn open_folder(this: &Host, again: bool);
    #[wasm_bindgen(method, js_name = openExampleFolder)]
    pub fn open_example_folder(this: &Host, name: &str, names: Vec<String>, texts: Vec<String>);
    /// Tells whether the drop has a folder.
    #[wasm_bindgen(method, js_name = openDroppedFolder)]
    pub fn open_dropped_folder(this: &Host, data: &web_sys::DataTransfer) -> bool;
    #[wasm_bindgen(method, js_name = askTree)]
    pub fn ask_tree(this: &Host, serial: u32, question: &[u8], lints: bool);
    #[wasm_bindgen(method, js_name = stopTree)]
    pub fn stop_tree(this: &Host, closes: bool);
    #[wasm_bindgen(method, js_name = openFromTree)]
    pub fn open_from_tree(this: &Host, file: u32, line: u32);
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, format: &str, text: &str);
    #[wasm_bindgen(method, js_name = downloadFile)]
    pub fn download_file(this: &Host, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = downloadPage)]
    pub fn download_page(this: &Host, name: &str, fragment: &str);
    /// Copies `text`, then says `done`, or that the browser would not allow it.
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str, done: &str);

    /// Saves soon.
    #[wasm_bindgen(method)]
    pub fn save(this: &Host);
    /// `old` was open until now. With `put_away` it stays under Recent, and what is saved next is other work.
    #[wasm_bindgen(method)]
    pub fn replaced(this: &Host, old: JsValue, put_away: bool);
    /// Puts work under Recent without opening it.
    #[wasm_bindgen(method)]
    pub fn keep(this: &Host, work: JsValue);
    #[wasm_bindgen(method, js_name = forgetHistories)]
    pub fn forget_histories(this: &Host);
    /// Of the last change, in whichever editor.
    #[wasm_bindgen(method)]
    pub fn undo(this: &Host, is_redo: bool);
    /// To what the last opening replaced.
    #[wasm_bindgen(method)]
    pub fn back(this: &Host);
    #[wasm_bindgen(method, js_name = listRecent)]
    pub fn list_recent(this: &Host);
    #[wasm_bindgen(method)]
    pub fn recall(this: &Host, id: &str);
    #[wasm_bindgen(method)]
    pub fn delete(this: &Host, id: &str);
    #[wasm_bindgen(method)]
    pub fn undelete(this: &Host);

    pub type Editor;

    #[wasm_bindgen(method, getter)]
    pub fn dom(this: &Editor) -> web_sys::HtmlElement;
    /// A file that was shown before keeps its history.
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, file: u32, text: &str);
    #[wasm_bindgen(method, js_name = changeMarks)]
    pub fn change_marks(this: &Editor, change: JsValue);
    #[wasm_bindgen(method, js_name = setHighlights)]
    pub fn set_highlights(this: &Editor, marks: JsValue);
    #[wasm_bindgen(method, js_name = clearMarks)]
    pub fn clear_marks(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, offset: u32, takes_caret: bool);
    #[wasm_bindgen(method, getter)]
    pub fn scrolled(this: &Editor) -> u32;
    /// The first and the last, or nothing.
    #[wasm_bindgen(method, getter, js_name = selectedLines)]
    pub fn selected_lines(this: &Editor) -> Vec<u32>;
    #[wasm_bindgen(method, js_name = scrollTo)]
    pub fn scroll_to(this: &Editor, offset: u32);
    /// Makes edits as the user would.
    #[wasm_bindgen(method)]
    pub fn change(this: &Editor, edits: JsValue);
}

#[wasm_bindgen(typescript_custom_section)]
const SNAPSHOT: &str = "export interface Snapshot { bytes: Uint8Array; title: string; details: string; digest: string; isListed: boolean }";

/// Work as the browser stores it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Snapshot {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    title: String,
    details: String,
    digest: String,
    /// Whether it belongs under Recent.
    is_listed: bool,
}

pub fn snapshot(work: &Work, is_example: bool) -> JsValue {
    let without_collection =
        work.collection.as_ref().filter(|it| !it.is_saved()).map(|_| Work { collection: None, ..work.clone() });
    let work = without_collection.as_ref().unwrap_or(work);
    let (bytes, is_listed) = (storage::to_bytes(work), !is_example && work.texts().next().is_some());
    to_js(&Snapshot { bytes, title: work.title(), details: work.details(), digest: work.digest(), is_listed })
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("plain data always serialises")
}
