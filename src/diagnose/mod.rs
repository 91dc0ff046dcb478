//! Explanations of failures, and warnings about tests.

mod explain;
mod lint;

pub use explain::{Explanation, Group, Mismatch, MismatchKind, explain, explain_recorded};
pub use lint::{Finding, Fix, lint};
