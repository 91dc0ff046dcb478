//! What the page asks of the viewer. Offsets here count UTF-16 units, as the editor does.

use serde::{Deserialize, Serialize};

use crate::layout::Rect;
use crate::text::Units;
use crate::work::{File, FileId, Pane, Version, Work};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Forgets everything and starts from this work.
    Load(Box<Work>),
    /// Works out what these files are, and makes new work of them.
    Open(Vec<File>, Role),
    /// Shows another failed test of the log.
    OpenLogged(usize),
    /// Puts the log away, so that the test is matched again.
    LeaveLog,
    Edit(FileId, Edit),
    /// One of the element's attributes, and its value.
    Configure(String, String),

    Query(String),
    /// Sets the query, unless the user has typed one.
    Suggest(String),
    Search(Pane),
    StepHit(Step),
    StepFailure(Step),
    /// An index into the test's FileCheck calls.
    ChooseRun(usize),
    /// Replaces the chosen call's flags, or goes back to those of its RUN line.
    Flags(Option<String>),

    /// An index into the function picker.
    ChooseGraph(usize),
    ChooseVersion(Version),
    Compare(Option<Version>),
    LeaveRegion,
    ToggleNeighbourhood,
    /// Collapses the selected block's loop or else every loop; or expands what is collapsed.
    ToggleLoops,

    Point(Option<Target>),
    /// A click. It pins a thing, unpins what was pinned, or presses a button in a graph.
    Click(Option<Target>),
    /// Pins a thing and brings it into view everywhere.
    GoTo(Target),
    /// The caret moved, by a key or by typing.
    Caret {
        pane: Pane,
        offset: u32,
    },
    /// Pins what the element's `select` attribute spells.
    Select(String),
    Walk(Direction),

    /// The part of an editor's text that is in view.
    EditorWindow(Pane, u32, u32),
    /// The first row of the listing that is in view, and how many are.
    ListingWindow(usize, usize),
    GraphWindow(usize, GraphWindow),
    /// Shows more of one problem's places or, with `None`, more problems.
    ShowMore(Option<usize>),

    Export(Export),
}

impl Action {
    /// Whether it may put other texts in the editors.
    pub fn opens(&self) -> bool {
        matches!(self, Action::Open(..) | Action::OpenLogged(_) | Action::LeaveLog)
    }

    /// Whether it changes what there is to read, search or match.
    pub fn changes_work(&self) -> bool {
        self.opens() || matches!(self, Action::Edit(..) | Action::Query(_) | Action::Flags(_) | Action::ChooseRun(_))
    }

    pub fn is_window(&self) -> bool {
        matches!(self, Action::EditorWindow(..) | Action::ListingWindow(..) | Action::GraphWindow(..))
    }

    /// Whether doing this makes it needless to do `earlier` first.
    pub fn supersedes(&self, earlier: &Action) -> bool {
        match (self, earlier) {
            (Action::EditorWindow(pane, ..), Action::EditorWindow(other, ..)) => pane == other,
            (Action::GraphWindow(side, _), Action::GraphWindow(other, _)) => side == other,
            (Action::Query(_), Action::Query(_))
            | (Action::Flags(_), Action::Flags(_))
            | (Action::Point(_), Action::Point(_))
            | (Action::Caret { .. }, Action::Caret { .. })
            | (Action::ListingWindow(..), Action::ListingWindow(..)) => true,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub from: u32,
    pub to: u32,
    pub insert: String,
}

impl Edit {
    /// The file after this edit. From here on its text is what is matched.
    pub fn applied(&self, name: &str, text: &str) -> File {
        let units = Units::new(text);
        let [from, to] = [self.from, self.to].map(|unit| text.floor_char_boundary(units.to_utf8(unit) as usize));
        File { name: name.to_owned(), text: [&text[..from], &self.insert, &text[to..]].concat(), bytes: None }
    }
}

/// What the user said that opened files are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Unknown,
    /// The first is a test, which may be a revision of the one that is open.
    Test,
    /// The first is a test, and the others are its outputs. Nothing that is open is kept.
    Whole,
    /// The same, from the Examples menu.
    Example,
    Output,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// An offset in an editor.
    Text(Pane, u32),
    /// The same, where the listing or a problem quotes it.
    Quoted(Pane, u32),
    /// A `data-part` in the first or the second picture.
    Part(usize, String),
    /// A row of the listing.
    Hit(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Next,
    Previous,
}

impl Step {
    /// The neighbour of `from` among `count` things in a ring; with no `from`, the first or the last.
    pub fn ring(self, from: Option<usize>, count: usize) -> Option<usize> {
        let last = count.checked_sub(1)?;
        Some(match self {
            Step::Next => from.filter(|&at| at < last).map_or(0, |at| at + 1),
            Step::Previous => from.and_then(|at| at.checked_sub(1)).map_or(last, |at| at.min(last)),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Direction {
    /// From a block to an edge that leaves it, and from there to its target.
    Down,
    Up,
    /// Among the edges last chosen from, or among blocks in the text's order.
    Sideways(Step),
    /// Into the first nested region at or after the selection, in its block.
    Inward,
    /// Among all the function's regions, in the text's order.
    Region(Step),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphWindow {
    pub area: Rect,
    pub labels_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Listing,
    Svg { side: usize, dark: bool },
    Png { side: usize, dark: bool },
    Dot { side: usize },
}
