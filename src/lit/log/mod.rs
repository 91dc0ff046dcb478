//! Failure logs: FileCheck's messages and input dump, bare or inside lit's output.
//!
//! A log shows only parts of the test and of the input, and matching those again would give errors
//! that never happened. So nothing here matches: every verdict is one that the log states.

mod complaint;
mod context;
mod dump;
mod excerpt;
mod failure;
mod margins;
mod messages;
mod outcome;
mod reader;
mod report;

pub use failure::{Failure, Tie};
pub use reader::read_log;

#[cfg(test)]
mod tests;
