//! Requests in, plain data out: all that the command, the page and the npm package call.
//!
//! Each result serialises to what the command prints with `--json`.

mod cfg;
mod check;
mod drawing;
mod error;
mod explain;
mod lint;
mod location;
mod log;
mod search;
mod span;

pub use cfg::*;
pub use check::*;
pub use drawing::{GraphChoice, dot, svg};
pub use error::Error;
pub use explain::*;
pub use lint::*;
pub use location::{Location, Note, TextRole};
pub use log::*;
pub use search::*;
pub use span::Span;

/// The size in bytes of the largest text that is read.
pub const MAX_BYTES: usize = crate::text::MAX_BYTES;
