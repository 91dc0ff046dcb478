//! What a user has open and has chosen: all that a link, a reload or a new worker has to bring back.
//!
//! These types are format version 1, field for field and in this order, since postcard writes no
//! names. To change one, copy them all into a module for the old version, convert from there, and
//! give [`stored`] a new version number. Knows nothing of what the texts mean.

mod link;
mod stored;
#[cfg(test)]
pub mod tests;

use serde::{Deserialize, Serialize};

pub use link::{from_fragment, to_fragment};
pub use stored::{Unreadable, from_bytes, to_bytes};

/// An index into [`Work::files`].
pub type FileId = usize;

/// The test is the first file; the others are outputs.
pub const TEST: FileId = 0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// A file that is past the end of this list is empty.
    #[serde(deserialize_with = "stored::bounded_list")]
    pub files: Vec<File>,
    pub log: Option<Log>,
    pub settings: Settings,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
    /// The file as it was given, where that differs from `text` and it has not been edited since.
    #[serde(with = "serde_bytes")]
    pub bytes: Option<Vec<u8>>,
}

impl File {
    /// Gives `text` the line ends that an editor gives it, and keeps `bytes` only if they then differ.
    pub fn new(name: &str, text: String, bytes: Option<Vec<u8>>) -> File {
        let (text, bytes) = if text.contains('\r') {
            (text.replace("\r\n", "\n").replace('\r', "\n"), bytes.or(Some(text.into_bytes())))
        } else {
            (text, bytes)
        };
        let bytes = bytes.filter(|bytes| bytes != text.as_bytes());
        File { name: name.to_owned(), text, bytes }
    }
}

/// A failure log, whose own verdicts are shown in place of the matcher's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    pub text: String,
    /// Which of its failed tests is open.
    pub chosen: usize,
    /// The test files that came with it.
    #[serde(deserialize_with = "stored::bounded_list")]
    pub tests: Vec<File>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub query: String,
    pub searched: Pane,
    /// The chosen FileCheck call, as an index into `runs`.
    pub run: usize,
    /// One for each FileCheck call, in order, then those whose call has been deleted.
    #[serde(deserialize_with = "stored::bounded_list")]
    pub runs: Vec<Run>,
    pub graph: Option<GraphKey>,
    /// The version that is shown beside `graph`.
    pub beside: Option<Version>,
    /// The names of the headers of collapsed loops.
    #[serde(deserialize_with = "stored::bounded_list")]
    pub folded: Vec<String>,
    /// The name of the block whose neighbourhood alone is shown.
    pub around: Option<String>,
    /// What is pinned, spelled as the element's `select` attribute spells it.
    pub selection: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pane {
    #[default]
    Test,
    Output,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub output: FileId,
    /// What the user typed in place of the RUN line's flags.
    pub flags: Option<String>,
}

/// Names a graph in a way that survives edits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GraphKey {
    pub name: String,
    /// Which of the functions of this name it is. The versions of one function have the same number.
    pub occurrence: u32,
    /// 0 for the function's body, then its nested regions in the text's order.
    pub region: u32,
    pub version: Version,
}

/// A function exists up to three times.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Version {
    /// The test's own IR.
    Input,
    /// What the directives of one prefix spell out.
    Expected(String),
    /// The tool's output.
    Actual,
}
