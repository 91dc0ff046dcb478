//! What the page asks of the viewer. Offsets here count UTF-16 units, as the editor does.

use serde::{Deserialize, Serialize};

use super::panes::PaneAction;
use crate::analysis::{Document, File, Pane, Version};
use crate::layout::Rect;
use crate::storage::{FileId, SlotId, Work};
use crate::text::{self, Units};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Forgets everything and starts from this work, which may be an example that the user has not changed.
    Load(Box<Work>, bool),
    Open(Vec<File>, Aim),
    /// Takes back the last opening's guess, and opens its files the other way.
    Reopen,
    /// Shows another failure of the log.
    ChooseFailure(usize),
    /// Shows another item of the collection.
    ChooseItem(Item),
    /// Puts the log away, so that the test is matched again.
    CloseLog,

    Edit(FileId, Edit),
    ChooseCall(SlotId),
    /// Replaces the flags of the call that has this output, or goes back to those of its RUN line.
    Flags(FileId, Option<String>),
    /// Whether the chosen call takes the flags that its suite adds.
    UseSuite(bool),
    /// Gives the output in view to this call. Given to its own, it is no longer a guess or stale.
    MoveOutput(SlotId),
    /// One of the element's attributes, and its value.
    Configure(String, String),

    Query(String),
    /// Sets the query, unless the user has typed one.
    Suggest(String),
    Search(Pane),
    StepHit(Step),
    StepFailure(Step),
    StepChange(Step),
    Graph(GraphAction),
    /// Shows so many rows of a list's group.
    Unfold(String, usize),
    /// Whether these causes of a recording are repaired in the patch.
    Accept(Vec<usize>, bool),

    Point(Option<Target>),
    /// A click. It pins a thing, unpins what was pinned, or presses a button in a graph.
    Click(Option<Target>),
    /// Pins a thing and brings it into view everywhere.
    GoTo(Target),
    /// The caret moved, by a key or by typing.
    Caret(Pane, u32),
    /// Pins what the element's `select` attribute spells.
    Select(String),
    Walk(Direction),

    Window(Window),
    /// The page has dropped marks because of an edit that it then had to drop too.
    ResendMarks,
    Pane(PaneAction),
    Export(Export),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Item {
    /// Two versions the other way round.
    Swapped,
    /// Of a diff.
    File(usize),
    /// Of a dump.
    Function(usize),
    Step(usize),
    /// The step that others are compared with.
    Base(Option<usize>),
    /// Of a recording.
    Test(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GraphAction {
    /// An index into the function picker.
    Function(usize),
    Version(Version),
    Compare(Option<Version>),
    LeaveRegion,
    ToggleNeighbourhood,
    /// Collapses the selected block's loop or else every loop; or expands what is collapsed.
    ToggleLoops,
    ToggleVerbatim,
}

/// What a pane has in view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Window {
    Editor(Pane, u32, u32),
    /// The first row, and how many there are.
    Listing(usize, usize),
    Graph(usize, GraphWindow),
}

impl Action {
    /// Whether it may put other texts in the editors.
    pub fn opens(&self) -> bool {
        matches!(
            self,
            Action::Open(..) | Action::Reopen | Action::ChooseFailure(_) | Action::ChooseItem(_) | Action::CloseLog
        )
    }

    /// Whether it may change the texts, the call or the flags, so that no earlier answer is current.
    pub fn changes_work(&self) -> bool {
        match self {
            Action::Load(..) | Action::Edit(..) | Action::ChooseCall(_) | Action::MoveOutput(_) => true,
            Action::Flags(..) | Action::UseSuite(_) => true,
            Action::Configure(attribute, _) => attribute == "run",
            _ => self.opens(),
        }
    }

    /// The file that it changes, or whose call's flags it changes.
    pub fn file(&self) -> Option<FileId> {
        if let Action::Edit(id, _) | Action::Flags(id, _) = self { Some(*id) } else { None }
    }

    /// Whether doing this makes it needless to do `earlier` first.
    pub fn supersedes(&self, earlier: &Action) -> bool {
        match (self, earlier) {
            (Action::Window(Window::Editor(pane, ..)), Action::Window(Window::Editor(other, ..))) => pane == other,
            (Action::Window(Window::Graph(side, _)), Action::Window(Window::Graph(other, _))) => side == other,
            (Action::Flags(output, _), Action::Flags(other, _)) => output == other,
            (Action::Query(_), Action::Query(_))
            | (Action::ResendMarks, Action::ResendMarks)
            | (Action::Point(_), Action::Point(_))
            | (Action::Caret(..), Action::Caret(..))
            | (Action::Window(Window::Listing(..)), Action::Window(Window::Listing(..))) => true,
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
    pub fn all(document: &Document, edits: &[text::Edit]) -> Vec<Edit> {
        let of = |it: &text::Edit| Edit {
            from: document.unit(it.span.start),
            to: document.unit(it.span.end),
            insert: it.text.clone(),
        };
        edits.iter().map(of).collect()
    }

    /// Where what it inserts ends.
    pub fn new_end(&self) -> u32 {
        self.from + self.insert.encode_utf16().count() as u32
    }

    /// Carries offsets over this edit. One in what it replaces goes to the end of what it inserts.
    pub fn carrier(&self) -> impl Fn(u32) -> u32 {
        let new_end = self.new_end();
        move |offset| if offset <= self.from { offset } else { offset.saturating_sub(self.to).saturating_add(new_end) }
    }

    /// The file after this edit. From here on its text is what is matched.
    pub fn applied(&self, name: &str, text: &str) -> File {
        let units = Units::new(text);
        let [from, to] = [self.from, self.to].map(|unit| text.floor_char_boundary(units.to_utf8(unit) as usize));
        File { name: name.to_owned(), text: [&text[..from], &self.insert, &text[to..]].concat(), ..File::NOTHING }
    }
}

/// Where the user brought files or text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    /// To the page as a whole, which may guess what they are.
    Nothing,
    Test,
    Output,
    /// The first is a test or a log, and the others go with it. Nothing that is open is kept.
    Whole,
    /// The same, from the Examples menu or from a folder, so that there is nothing to lose.
    Example,
    /// A later version of the test.
    Version,
}

impl Aim {
    /// As the glue passes it on.
    pub fn name(self) -> &'static str {
        ["nothing", "test", "output", "whole", "example", "version"][self as usize]
    }

    pub fn named(name: &str) -> Aim {
        [Aim::Test, Aim::Output, Aim::Whole, Aim::Version]
            .into_iter()
            .find(|aim| aim.name() == name)
            .unwrap_or(Aim::Nothing)
    }
}

impl From<Pane> for Aim {
    fn from(pane: Pane) -> Aim {
        if pane == Pane::Test { Aim::Test } else { Aim::Output }
    }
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
    /// A line of either text or of both, by its number.
    Lines([Option<u32>; 2]),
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
    /// A review, as Markdown.
    Summary,
    /// A recording's repairs.
    Patch,
    Svg {
        side: usize,
        dark: bool,
    },
    Png {
        side: usize,
        dark: bool,
    },
    Dot {
        side: usize,
    },
}
