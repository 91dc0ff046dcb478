//! Failure logs: FileCheck's messages and input dump, bare or inside a test harness's output.
//!
//! A log shows only parts of the test and of the input, and matching those again would give errors
//! that never happened. So nothing here matches: every verdict is one that the log states.
//!
//! [`plain`] and [`margins`] undo what terminals and CI services did to the lines. [`reader`] then hands
//! each line to the part that knows its writer: [`harness`] for the results of lit and compiletest,
//! [`trace`] for a shell's commands, and [`messages`], [`dump`] and [`python`] for FileCheck.

mod annotation;
mod call;
mod dump;
mod excerpt;
mod exit;
mod failure;
mod given;
mod harness;
mod list;
mod margins;
mod messages;
mod outcome;
mod plain;
mod printed;
mod python;
mod reader;
mod reason;
mod report;
mod results;
mod tie;
mod trace;
mod values;
mod wording;
mod xunit;

pub use failure::Failure;
pub use given::GivenTest;
pub use harness::failed_result;
pub use reader::{read_log, read_output};
pub use reason::FailureKind;
pub use tie::{Tie, join_tests};
pub use wording::{is_pattern_error, undefined_variable};

#[cfg(test)]
mod format_tests;
#[cfg(test)]
mod tests;
