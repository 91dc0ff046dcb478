//! What lit reads and writes: a test's RUN lines, its suite's settings, and the log of a failed run.
//!
//! Nothing is run and no file is opened. What only running lit would tell is named, never
//! guessed. Knows no IR.

mod budget;
mod calls;
mod command_line;
mod compiletest;
mod conditional;
mod conditions;
mod directives;
mod flags;
mod log;
mod parts;
mod paths;
mod pipeline;
mod producer;
mod recording;
mod run_lines;
mod script;
mod shell;
mod substitutions;
mod suite;
mod words;

pub use calls::{Call, CallId, CheckFile};
pub use command_line::is_filecheck;
pub use conditions::{Condition, ExpectedFailure};
pub use flags::{FlagGroup, FlagOrigin, MLIR_FLAGS, split_arguments};
pub use log::{Failure, FailureKind, GivenTest, Tie, is_pattern_error, join_tests, read_log, undefined_variable};
pub use recording::{RecordedCall, RecordedTest, Recording, is_recording};
pub use script::{Script, without_repeats};
pub use suite::{LOCAL_NAMES, ROOT_NAMES, Selection, Suite, is_settings};
pub use words::{join_words, split_words};

#[cfg(test)]
mod runner_tests;
#[cfg(test)]
mod tests;
