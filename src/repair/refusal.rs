//! Why a test's strength cannot be measured, or checks cannot be written for it.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The test, the output or the flags cannot be used, for this reason.
    Unusable(String),
    /// The test does not pass on the output.
    Fails,
    NoSuchFunction(String),
    NoSuchLine(u32),
    /// No function was recognised in the output, and no line was chosen.
    NoFunctions,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::Unusable(reason) => formatter.write_str(reason),
            Refusal::Fails => formatter.write_str("the test fails on this output; `phiscope explain` says why"),
            Refusal::NoSuchFunction(name) => write!(formatter, "the output has no function named `{name}`"),
            Refusal::NoSuchLine(number) => write!(formatter, "the output has no line {number}"),
            Refusal::NoFunctions => formatter.write_str("the output has no function; choose its lines by number"),
        }
    }
}
