//! What the viewer tells the page. Offsets count UTF-16 units. In messages, `backticks` mark code.

use serde::{Deserialize, Serialize};

use super::action::Export;
use super::panes::{Anchors, Content, Preview};
pub use super::work::Guess;
use crate::storage::{FileId, Settings, Work};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    Opened(Box<Opened>),
    Settings(Box<Settings>),
    /// The verdict that was last shown is this batch's, though the rest of its answer is still to come.
    Checked,
    Report(Report),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub work: Work,
    /// The files that are as they were, so that edits made meanwhile still apply to them.
    pub unchanged: Vec<FileId>,
    /// Whether it takes the place of what was open, rather than adding to it or revising it.
    pub is_other_test: bool,
    pub is_example: bool,
    /// Whether the collection's files are as they were. They are large, and are then left out of `work`.
    pub keeps_collection: bool,
    pub guess: Option<Guess>,
}

/// What is for the user to see, and changes nothing in the page's copy of the work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    Show(Content),
    /// Bring the selection into view, in each pane that this names.
    Reveal(Anchors),
    /// What was brought and could not be opened with the rest. It goes under Recent.
    SetAside(Box<Work>),
    Preview(Preview),
    Exported {
        export: Export,
        name: String,
        text: String,
    },
    /// What came of something that was asked for.
    Done(String),
    /// Why something that was asked for was not done, or not all of it.
    Refused(String),
}
