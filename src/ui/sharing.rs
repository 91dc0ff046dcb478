//! The ways in which work leaves the page and comes back: links, files and the clipboard.

use leptos::prelude::*;

use super::notices::Notice;
use super::page::Page;
use crate::analysis::Pane;
use crate::storage::{self, TEST, Work};
use crate::viewer::action::Export;

/// Chat tools and issue trackers cut or refuse links from about this length.
const LONG_LINK: usize = 2000;

impl Page {
    fn fragment(self) -> Option<String> {
        let layout = self.is_page.then(|| self.layout.stored(Pane::BOTH.map(|pane| self.editor(pane).scrolled())));
        let fragment =
            storage::to_fragment(&Work { layout, last_edit: None, ..self.client.read_value().work().clone() });
        fragment.map_err(|why| self.notify(Notice::error(format!("This cannot be shared: it {why}.")))).ok()
    }

    fn link(self) -> Option<String> {
        Some(format!("{}#{}", self.host().page_url(), self.fragment()?))
    }

    pub fn share(self) {
        if self.host().page_url().is_empty() {
            return self.notify(Notice::error("A saved file has no address to link to. Use Save as HTML instead."));
        }
        let Some(link) = self.link() else { return };
        self.host().copy(&link, "The link is copied. It holds your text itself, so nothing reaches a server.");
        if link.len() > LONG_LINK {
            let advice = "too long for many chat tools and issue trackers. Attach a file from Save as HTML instead.";
            self.notify(Notice::error(format!("This link has {} characters: {advice}", link.len())));
        }
    }

    pub fn save_test(self) {
        let test = self.client.read_value().work().file(TEST).clone();
        let name = if test.name.is_empty() { "test.txt" } else { &test.name };
        self.host().download_file(name, test.bytes.as_deref().unwrap_or(test.text.as_bytes()));
    }

    pub fn save_as_html(self) {
        let name = self.names.read_untracked()[0].clone();
        if let Some(fragment) = self.fragment() {
            self.host().download_page(if name.is_empty() { "test" } else { &name }, &fragment);
        }
    }

    /// Opens the work in a link, and tells whether it could. `None` for a text that is no link.
    pub fn open_link(self, link: &str) -> Option<bool> {
        let Some(work) = self.read_link(link)? else { return Some(false) };
        self.load(work, false);
        self.host().save();
        Some(true)
    }

    /// Complains of a link that cannot be read. `None` for a text that is no link.
    pub fn read_link(self, link: &str) -> Option<Option<Work>> {
        let refuse = |why| self.notify(Notice::refusal(format!("This link cannot be opened: it {why}.")));
        Some(storage::from_link(link)?.map_err(refuse).ok())
    }

    /// The address is made only when the reader is about to follow it.
    pub fn full_page_link(self) -> AnyView {
        let address = RwSignal::new(self.host().page_url());
        let prepare = move || address.set(self.link().unwrap_or_default());
        view! {
            <a
                class="full-page"
                href=address
                target="_blank"
                hidden=move || address.read().is_empty()
                on:pointerenter=move |_| prepare()
                on:focus=move |_| prepare()
                on:click=move |_| prepare()
            >
                "Open in Phiscope"
            </a>
        }
        .into_any()
    }

    pub fn deliver(self, export: Export, name: &str, text: &str) {
        match export {
            Export::Listing => self.host().copy(text, "The listing is copied."),
            Export::Summary => self.host().copy(text, "The summary is copied, as Markdown."),
            Export::Patch => self.host().download_file(&format!("{name}.patch"), text.as_bytes()),
            Export::Svg { .. } => self.host().download(name, "svg", text),
            Export::Png { .. } => self.host().download(name, "png", text),
            Export::Dot { .. } => self.host().download(name, "dot", text),
        }
    }
}
