//! What lit reads and writes: a test's RUN lines, and the log of a failed run.
//!
//! Nothing is run and no file is opened. What only a suite's configuration knows is named, never
//! guessed. Knows no IR.

mod budget;
mod calls;
mod command_line;
mod conditional;
mod directives;
mod log;
mod parts;
mod paths;
mod pipeline;
mod producer;
mod substitutions;
mod words;

pub use calls::{Call, CallId, CheckFile, Script, prefixes, without_repeats};
pub use log::{Failure, Tie, read_log};
pub use words::{join_words, split_words};

#[cfg(test)]
mod tests;

mod invocation {
    pub use super::command_line::{CommandLine as Invocation, prefixes_of};
}
