//! One mounted view, as the glue drives it: what the editors, the worker, the store and the element's
//! attributes have to tell it.

use std::any::Any;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::analysis::{File, Pane};
use crate::storage;
use crate::ui::{self, Host, Notice, Page, Region};
use crate::viewer::action::{Action, Aim, Edit, Target, Window};
use crate::viewer::client::Replacing;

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
}

fn pane(index: usize) -> Pane {
    Pane::BOTH[index]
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

    /// `aim` is `test`, `output`, `whole` for a test and then its output, or `nothing`.
    pub fn open(&self, files: Vec<GivenFile>, aim: &str) {
        let files = files.into_iter().map(|it| File::new(&it.name(), it.text(), it.bytes())).collect();
        self.page.send(Action::Open(files, Aim::named(aim)));
    }

    /// A file of the folder, with its suite's settings.
    #[wasm_bindgen(js_name = openFound)]
    pub fn open_found(&self, files: Vec<GivenFile>, line: u32) {
        let (page, files): (_, Vec<File>) =
            (self.page, files.into_iter().map(|it| File::new(&it.name(), it.text(), it.bytes())).collect());
        let is_open = page
            .client
            .with_value(|client| files.first().is_some_and(|it| it.name == client.work().file(storage::TEST).name));
        let opening = (!is_open).then_some(Action::Open(files, Aim::Example));
        // An example's query would go with the file that is left.
        let query = Action::Suggest(page.query.get_untracked());
        page.send_all(opening.into_iter().chain([query, Action::GoTo(Target::Lines([Some(line), None]))]));
        page.layout.show(Region::Test);
    }

    #[wasm_bindgen(js_name = treeOpened)]
    pub fn tree_opened(&self, name: String) {
        self.page.open_tree(name);
    }

    /// Draws nothing: [`View::tree_progress`] does.
    #[wasm_bindgen(js_name = treeReceive)]
    pub fn tree_receive(&self, serial: u32, done: usize, results: &[u8]) {
        let results = postcard::from_bytes(results).expect("the worker runs this same module");
        if let Some(tree) = self.page.tree.write_value().as_mut() {
            tree.receive(serial, done, results);
        }
    }

    #[wasm_bindgen(js_name = treeProgress)]
    pub fn tree_progress(&self, files: usize, is_listed: bool) {
        self.page.with_tree(|tree| (tree.files, tree.is_listed) = (files, is_listed));
    }

    #[wasm_bindgen(js_name = treeStopped)]
    pub fn tree_stopped(&self, reason: &str) {
        self.page.with_tree(|tree| tree.is_stopped = true);
        self.complain(format!("Reading the folder failed or ran out of memory ({reason})."), None);
    }

    #[wasm_bindgen(js_name = showList)]
    pub fn show_list(&self) {
        self.page.layout.show(Region::List);
    }

    #[wasm_bindgen(js_name = offerFolder)]
    pub fn offer_folder(&self, name: Option<String>) {
        self.page.last_folder.set(name);
    }

    #[wasm_bindgen(js_name = openExample)]
    pub fn open_example(&self) {
        self.page.open_example(0);
    }

    /// Tells whether it could.
    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&self, link: &str) -> bool {
        self.page.open_link(link) == Some(true)
    }

    /// Only complains, if it is a link that cannot be opened.
    #[wasm_bindgen(js_name = checkLink)]
    pub fn check_link(&self, link: &str) {
        self.page.read_link(link);
    }

    /// Opens what [`View::snapshot`] gave, and tells whether it could.
    pub fn restore(&self, bytes: &[u8], is_example: bool) -> bool {
        let opened = storage::from_bytes(bytes).map(|work| self.page.load(work, is_example));
        opened.map_err(|why| self.complain(format!("The saved work cannot be opened: it {why}."), None)).is_ok()
    }

    #[wasm_bindgen(unchecked_return_type = "Snapshot")]
    pub fn snapshot(&self) -> JsValue {
        self.page.client.with_value(|client| ui::snapshot(client.work(), client.is_example()))
    }

    /// `recent` is a `ui::Recent`.
    #[wasm_bindgen(js_name = showRecent)]
    pub fn show_recent(&self, recent: JsValue) {
        self.page.recent.set(serde_wasm_bindgen::from_value::<ui::Recent>(recent).ok());
    }

    /// Applies one of the element's attributes. One that is absent is empty.
    pub fn configure(&self, attribute: &str, value: &str) {
        if attribute != "panes" {
            return self.page.send(Action::Configure(attribute.into(), value.into()));
        }
        let named = |name| {
            let region = Region::named(name);
            if region.is_none() {
                let known = Region::ALL.iter().map(|region| region.described().name).collect::<Vec<_>>().join("`, `");
                self.complain(format!("`{name}` is not one of the panes `{known}`."), None);
            }
            region
        };
        self.page.layout.offer(value.split_ascii_whitespace().filter_map(named).collect());
    }

    #[wasm_bindgen(js_name = dismissErrors)]
    pub fn dismiss_errors(&self) {
        self.page.dismiss_errors();
    }

    pub fn remark(&self, message: String) {
        self.page.notify(Notice::remark(message));
    }

    /// `text` is shown for copying by hand.
    pub fn complain(&self, message: String, text: Option<String>) {
        self.page.notify(Notice { text, ..Notice::error(message) });
    }

    pub fn receive(&self, updates: &[u8], is_last: bool) {
        let updates = postcard::from_bytes(updates).expect("the worker runs this same module");
        self.page.tell(|client| client.receive(updates, is_last));
    }

    pub fn stopped(&self, reason: &str) {
        self.page.worker_stopped(reason);
    }

    pub fn edited(&self, index: usize, from: u32, to: u32, insert: String, caret: u32) {
        self.page.tell(|client| client.edit(pane(index), Edit { from, to, insert }, caret));
    }

    pub fn caret(&self, index: usize, offset: u32) {
        self.page.send(Action::Caret(pane(index), offset));
    }

    pub fn point(&self, index: usize, offset: Option<u32>) {
        self.page.send(Action::Point(offset.map(|offset| Target::Text(pane(index), offset))));
    }

    pub fn click(&self, index: usize, offset: Option<u32>) {
        self.page.send(Action::Click(offset.map(|offset| Target::Text(pane(index), offset))));
    }

    pub fn scrolled(&self, index: usize, from: u32, to: u32) {
        self.page.send(Action::Window(Window::Editor(pane(index), from, to)));
    }

    /// Opens pasted text that is a file of its own, and tells whether it is. `selected` of `length` units would go.
    pub fn pasted(&self, index: usize, text: String, selected: u32, length: u32) -> bool {
        let replacing = match selected {
            0 => Replacing::Nothing,
            _ if selected == length => Replacing::All,
            _ => Replacing::Part,
        };
        let aim = self.page.client.read_value().aim_of_paste(pane(index), &text, replacing);
        aim.filter(|_| self.page.is_page).map(|aim| self.page.open_text(text, aim)).is_some()
    }
}
