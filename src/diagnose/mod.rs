//! Explanations of failures, and warnings about tests.

mod escapes;
mod explain;
mod lint;

pub use explain::engine;
#[cfg(any(fuzzing, test))]
pub use explain::explain_recorded;
pub use explain::{
    Cause, Change, Explanation, Fate, Group, Mismatch, MismatchKind, Topic, explain, explain_logged,
    explain_logged_errors,
};
pub use lint::{generator, lint, may_fail_test, rule_names};
