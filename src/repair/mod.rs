//! Checked edits to a test: repairs, drafted checks, and what the test would let through.

pub mod style;
