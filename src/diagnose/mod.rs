//! Explanations of failures, and warnings about tests.

mod explain;

pub use explain::{Explanation, Group, Mismatch, MismatchKind, explain, explain_recorded};
