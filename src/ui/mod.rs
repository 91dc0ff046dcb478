//! The Leptos components. Each draws one thing from what the viewer reported, and turns events into
//! actions. None reads IR or matches anything.

mod app;
mod bringing;
mod effects;
mod examples;
mod header;
mod host;
mod keys;
mod layout;
mod notices;
mod page;
mod panes;
mod preview;
mod recent;
mod sharing;
mod status;
mod tree;
mod widgets;

pub use app::app;
pub use host::{Host, snapshot, to_js};
pub use notices::Notice;
pub use page::Page;
pub use panes::Region;
pub use recent::Recent;
