//! What a comparison finds.

use serde::{Deserialize, Serialize};

use super::Cause;
use crate::text::{Line, Span};

/// What a changed line is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Subject {
    /// A RUN line, or a condition such as `REQUIRES`.
    Commands,
    /// The IR or other code that the file holds. In a test, that is the input.
    Code,
    /// The directives: what the test expects.
    Checks,
}

/// What became of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LineChange"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It says something else.
    Changed,
    /// Only the new version has it.
    Added,
    /// Only the old version has it.
    Removed,
    /// It says the same, in another place.
    Moved,
}

/// Why a line that is not the same is no change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HiddenKind {
    /// Its values, blocks or variables have other names or numbers.
    Renamed,
    /// It is another spelling of the same, or has another prefix or another comment.
    Reprinted,
    /// It is a comment.
    Comment,
}

/// Of each array, the first is the old version's and the second the new one's.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub subject: Subject,
    pub function: Option<String>,
    pub kind: ChangeKind,
    pub lines: [Option<Line>; 2],
    /// The words that differ, in a line that has changed.
    pub marks: [Vec<Span>; 2],
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hidden {
    pub kind: HiddenKind,
    pub lines: [Option<Line>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weakening {
    pub function: Option<String>,
    /// Which version `line` is of.
    pub side: usize,
    pub line: Line,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Differences {
    /// Those of one function stand together.
    pub changes: Vec<Change>,
    pub hidden: Vec<Hidden>,
    pub weakenings: Vec<Weakening>,
}

impl ChangeKind {
    pub(super) const ONLY_IN: [ChangeKind; 2] = [ChangeKind::Removed, ChangeKind::Added];

    pub(crate) fn word(self) -> &'static str {
        ["changed", "added", "removed", "moved"][self as usize]
    }
}
