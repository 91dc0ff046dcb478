//! One mounted view, as the glue drives it: what the editors, the worker, the store and the element's
//! attributes have to tell it.

use std::any::Any;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::ui::{self, Host, Notice, Page, Region, Saved};
use crate::viewer::action::{Action, Edit, Role, Target};
use crate::viewer::is_log;
use crate::work::{self, File, Pane};

/// Freeing it takes the view out of the page.
#[wasm_bindgen]
pub struct View {
    page: Page,
    _mounted: Box<dyn Any>,
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ name: string; text: string; bytes?: Uint8Array }")]
    pub type GivenFile;

    #[wasm_bindgen(method, getter)]
    fn name(this: &GivenFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn text(this: &GivenFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &GivenFile) -> Option<Vec<u8>>;

    #[wasm_bindgen(typescript_type = "{ id: string; title: string; when: string }")]
    pub type SavedWork;

    #[wasm_bindgen(method, getter)]
    fn id(this: &SavedWork) -> String;
    #[wasm_bindgen(method, getter)]
    fn title(this: &SavedWork) -> String;
    #[wasm_bindgen(method, getter)]
    fn when(this: &SavedWork) -> String;
}

fn pane(index: usize) -> Pane {
    [Pane::Test, Pane::Output][index]
}

#[wasm_bindgen]
impl View {
    #[wasm_bindgen(constructor)]
    pub fn new(parent: web_sys::HtmlElement, host: Host) -> View {
        let made = std::rc::Rc::new(std::cell::Cell::new(None));
        let slot = std::rc::Rc::clone(&made);
        let mounted = leptos::mount::mount_to(parent, move || {
            let page = Page::new(host);
            slot.set(Some(page));
            ui::app(page)
        });
        View { page: made.get().expect("mounting is synchronous"), _mounted: Box::new(mounted) }
    }

    /// `role` is `output`, `whole` for a test and then its output, or `unknown`.
    pub fn open(&self, files: Vec<GivenFile>, role: &str) {
        let role = match role {
            "output" => Role::Output,
            "whole" => Role::Whole,
            _ => Role::Unknown,
        };
        self.page.send(Action::Open(
            files.into_iter().map(|it| File::new(&it.name(), it.text(), it.bytes())).collect(),
            role,
        ));
    }

    #[wasm_bindgen(js_name = openExample)]
    pub fn open_example(&self) {
        self.page.open_example(0);
    }

    /// Tells whether it could.
    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, link: &str) -> bool {
        self.page.open_link(link)
    }

    /// Opens what [`View::snapshot`] gave, and tells whether it could.
    pub fn restore(&self, bytes: &[u8], is_example: bool) -> bool {
        let opened = work::from_bytes(bytes).map(|work| self.page.load(work, is_example));
        opened.map_err(|why| self.complain(format!("The saved work cannot be opened: it {why}."), None)).is_ok()
    }

    pub fn snapshot(&self) -> Vec<u8> {
        work::to_bytes(&self.page.work.read_value())
    }

    #[wasm_bindgen(js_name = showSaved)]
    pub fn show_saved(&self, saved: Vec<SavedWork>) {
        let rows = saved.iter().map(|it| Saved { id: it.id(), title: it.title(), when: it.when() });
        self.page.saved.set(Some(rows.collect()));
    }

    /// Applies one of the element's attributes. One that is absent is empty.
    pub fn configure(&self, attribute: &str, value: &str) {
        if attribute != "panes" {
            return self.page.send(Action::Configure(attribute.into(), value.into()));
        }
        let named = |name| {
            let region = Region::ALL.into_iter().find(|region| region.name() == name);
            if region.is_none() {
                let known = Region::ALL.map(Region::name).join("`, `");
                self.complain(format!("`{name}` is not one of the panes `{known}`."), None);
            }
            region
        };
        self.page.layout.offer(value.split_ascii_whitespace().filter_map(named).collect());
    }

    #[wasm_bindgen(js_name = dismissErrors)]
    pub fn dismiss_errors(&self) {
        self.page.notices.update(|notices| notices.retain(|notice| notice.offers_retry));
    }

    pub fn remark(&self, message: String) {
        self.page.notify(Notice::remark(message));
    }

    /// `text` is shown for copying by hand.
    pub fn complain(&self, message: String, text: Option<String>) {
        self.page.notify(Notice { text, ..Notice::error(message) });
    }

    pub fn receive(&self, updates: &[u8], is_last: bool) {
        self.page.receive(postcard::from_bytes(updates).expect("the worker runs this same module"), is_last);
    }

    pub fn stopped(&self, reason: &str) {
        self.page.worker_stopped(reason);
    }

    pub fn edited(&self, index: usize, from: u32, to: u32, insert: String, caret: u32) {
        self.page.edit(pane(index), Edit { from, to, insert }, caret);
    }

    pub fn caret(&self, index: usize, offset: u32) {
        self.page.send(Action::Caret { pane: pane(index), offset });
    }

    pub fn point(&self, index: usize, offset: Option<u32>) {
        self.page.send(Action::Point(offset.map(|offset| Target::Text(pane(index), offset))));
    }

    pub fn click(&self, index: usize, offset: Option<u32>) {
        self.page.send(Action::Click(offset.map(|offset| Target::Text(pane(index), offset))));
    }

    pub fn scrolled(&self, index: usize, from: u32, to: u32) {
        self.page.send(Action::EditorWindow(pane(index), from, to));
    }

    /// Opens pasted text that is a log, or that replaces the whole test. Tells whether it did.
    pub fn pasted(&self, index: usize, text: String, replaces_all: bool) -> bool {
        let opens = self.page.is_page && ((replaces_all && pane(index) == Pane::Test) || is_log(&text));
        if opens && !self.page.open_link(&text) {
            self.page.send(Action::Open(vec![File::new("", text, None)], Role::Test));
        }
        opens
    }
}
