//! What a repair leaves to a person, and why.

use std::fmt;

use serde::Serialize;

use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Left {
    /// An index into the readers.
    pub call: usize,
    /// Indexes into the mismatches of the call in view. Empty for any other call.
    pub mismatches: Vec<usize>,
    /// Of the test: the first directive that it is about, if it is about one.
    pub directive: Option<Span>,
    pub reason: LeftReason,
}

/// Why something is not repaired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LeftReason {
    /// The output has what a `-NOT` or an `--implicit-check-not` excludes.
    Excluded,
    /// The tool printed nothing.
    EmptyOutput,
    /// The tool printed an error, or crashed.
    ToolError,
    /// FileCheck refuses a directive or a flag.
    Refused,
    /// A `-LABEL` is not found, or not in its order.
    Label,
    /// No check of this part of the test would be left.
    NothingLeft,
    /// No edit was found with which this part passes.
    NoEdit,
    /// The log does not show enough of the output.
    Unseen,
    /// The log is of another version of the test.
    OtherVersion,
    /// The outputs of two calls disagree, and their prefix cannot be split.
    Disagreement,
    /// The limit on the work was reached.
    Limit,
}

impl fmt::Display for LeftReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            LeftReason::Excluded => "the output has what the test excludes, and a `-NOT` is never changed",
            LeftReason::EmptyOutput => "the output is empty, so the tool has most likely failed",
            LeftReason::ToolError => "the tool reported an error, so its output is nothing to repair against",
            LeftReason::Refused => "FileCheck cannot use a directive or a flag",
            LeftReason::Label => "this label is missing or out of order, so its checks have nothing to be held against",
            LeftReason::NothingLeft => {
                "nothing that is checked here is in the output, and a repair would only delete it"
            }
            LeftReason::NoEdit => "no edit was found that makes this part of the test pass",
            LeftReason::Unseen => {
                "the log does not show enough of the output; run FileCheck with `--dump-input=always`"
            }
            LeftReason::OtherVersion => "the log is of another version of this test",
            LeftReason::Disagreement => "the outputs of two RUN lines disagree here, and their prefix cannot be split",
            LeftReason::Limit => "the limit on the work of one repair was reached",
        })
    }
}
