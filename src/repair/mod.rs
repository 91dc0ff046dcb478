//! Checked edits to a test: repairs, drafted checks, and what the test would let through.

pub mod draft;
pub mod fix;
mod output;
pub mod refusal;
pub mod strength;
pub mod style;
pub mod tighten;
