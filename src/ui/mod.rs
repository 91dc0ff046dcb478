//! The Leptos components. Each draws one thing from what the viewer reported, and turns events into
//! actions. None reads IR or matches anything.

mod app;
mod connection;
mod editors;
mod examples;
mod graph;
mod header;
mod host;
mod keys;
mod layout;
mod listing;
mod notices;
mod page;
mod problems;
mod sharing;
mod widgets;

pub use app::app;
pub use host::{Host, Saved, to_js};
pub use layout::Region;
pub use notices::Notice;
pub use page::Page;
