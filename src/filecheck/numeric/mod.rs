//! Numeric blocks, such as `[[#%x,END:START+8]]`: their syntax, formats and arithmetic.
//!
//! Numbers have no fixed width. Which variables exist, and their values, is for the caller to say.

mod block;
mod format;

pub use block::{Block, LINE_VARIABLE, MAX_DIGITS, Term};
pub use format::Format;
