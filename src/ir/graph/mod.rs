//! Turns what a reader saw into the model. Knows no language's syntax.
//!
//! A reader fills [`Draft`]s through a [`Builder`], with every name left as a span. When a function
//! ends, `excerpt` and `fragments` put a listing in order, `labels` and `values` look the names up,
//! and `link` makes the edges and ties the phis to them.

mod builder;
mod draft;
mod excerpt;
mod fragments;
mod guesses;
mod labels;
mod limits;
mod link;
mod numbering;
mod unit;
mod values;

pub use builder::Builder;
pub use draft::{Draft, DraftBlock, Reference, Successor};
pub use limits::Limit;
pub use unit::{MAX_PROBLEMS, Output};
pub use values::Role;
