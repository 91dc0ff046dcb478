//! What the TypeScript glue does for the components: see `www/host.ts` and `www/editor.ts`.

use wasm_bindgen::prelude::*;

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
    pub fn open_files(this: &Host, files: Option<web_sys::FileList>, as_output: bool);
    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, format: &str, text: &str);
    #[wasm_bindgen(method, js_name = downloadPage)]
    pub fn download_page(this: &Host, name: &str, fragment: &str);
    /// Copies `text`, then says `done`, or that the browser would not allow it.
    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str, done: &str);

    /// Saves soon. Work that is not `listed` comes back on a reload, but is not kept under Recent.
    #[wasm_bindgen(method)]
    pub fn save(this: &Host, title: &str, listed: bool);
    /// Saves now, and takes what is saved next for other work.
    #[wasm_bindgen(method, js_name = putAway)]
    pub fn put_away(this: &Host);
    #[wasm_bindgen(method, js_name = listSaved)]
    pub fn list_saved(this: &Host);
    #[wasm_bindgen(method)]
    pub fn recall(this: &Host, id: &str);
    #[wasm_bindgen(method)]
    pub fn forget(this: &Host, id: &str);

    pub type Editor;

    #[wasm_bindgen(method, getter)]
    pub fn dom(this: &Editor) -> web_sys::HtmlElement;
    /// With `undoable`, the old text stays in the editor's history.
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str, undoable: bool);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, marks: JsValue);
    #[wasm_bindgen(method, js_name = setLights)]
    pub fn set_lights(this: &Editor, marks: JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, offset: u32);
    /// Makes edits as the user would.
    #[wasm_bindgen(method)]
    pub fn change(this: &Editor, edits: JsValue);
}

/// Work that the browser has saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    pub id: String,
    pub title: String,
    pub when: String,
}

pub fn to_js(value: &impl serde::Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("plain data always serialises")
}
