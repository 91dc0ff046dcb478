//! Whether text that is pasted into an editor is an edit of what is there, or a file of its own.

use super::Client;
use crate::analysis::{Pane, is_log};
use crate::viewer::action::Aim;
use crate::viewer::work::collection::is_collection;

/// How much of the editor's text the paste takes the place of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Replacing {
    Nothing,
    Part,
    All,
}

impl Client {
    /// `None` for an edit.
    pub fn aim_of_paste(&self, pane: Pane, text: &str, replacing: Replacing) -> Option<Aim> {
        let held = self.work.file(self.work.id_in(pane));
        // A log's excerpt is only a stand-in for the file that is now brought.
        let is_whole = held.text.trim().is_empty()
            || (held.is_excerpt
                && self.work.log.is_some()
                && self.work.collection.is_none()
                && text.trim().contains('\n'));
        if is_whole || replacing == Replacing::All {
            return Some(pane.into());
        }
        let may_be_log = replacing == Replacing::Nothing && (pane == Pane::Test || self.is_example());
        (may_be_log && (is_log(text) || is_collection(text))).then_some(Aim::Test)
    }
}
