//! What the viewer tells the page: plain data, ready to draw. Offsets count UTF-16 units. In
//! messages, `backticks` mark code.

use serde::{Deserialize, Serialize};

use super::action::{Edit, Export};
use crate::layout::Rect;
pub use crate::text::Severity;
use crate::work::{FileId, Pane, Settings, Version, Work};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    Settings(Settings),
    Summary(Summary),
    Editor(Pane, EditorMarks),
    Listing(Listing),
    Problems(Problems),
    Menu(GraphMenu),
    Scene(usize, Option<Scene>),
    Items(usize, Vec<String>),
    Lights(Box<Lights>),
    /// Bring the selection into view, in each pane that this names.
    Reveal(Anchors),
    Opened(Opened),
    Exported {
        export: Export,
        name: String,
        text: String,
    },
    /// Why something that was asked for was not done, or not all of it.
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub work: Work,
    /// Whether it adds to what was open, rather than taking its place.
    pub continues: bool,
    pub is_example: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// What the test's text is, such as "LLVM IR".
    pub kind: String,
    pub is_listing: bool,
    /// Whether the test is only the lines that a log quotes.
    pub is_excerpt: bool,
    pub has_directives: bool,
    /// A label for each FileCheck call.
    pub runs: Vec<String>,
    pub run: RunSummary,
    pub verdict: Option<Judgement>,
    /// The failed tests of the open log.
    pub logged: Vec<String>,
    pub chosen_logged: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
    pub index: usize,
    pub output: FileId,
    pub has_output: bool,
    pub flags: String,
    pub flags_edited: bool,
    pub flags_error: Option<String>,
    /// The command that makes the output.
    pub producer: String,
    /// What else the user needs to know of this call.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// FileCheck's: `pass`, `fail` or `error`.
    pub verdict: String,
    /// Whether that is what the RUN line wants: under `not`, a failure is.
    pub wanted: bool,
    pub label: String,
}

/// What an editor shows besides syntax colours and the selection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EditorMarks {
    pub ranges: Vec<Range>,
    pub lines: Vec<LineMark>,
    /// Runs of lines that a log leaves out.
    pub unknown: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub from: u32,
    pub to: u32,
    pub kind: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineMark {
    /// Any offset in the line.
    pub at: u32,
    pub kind: String,
    /// Shown after the line.
    pub note: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub query: String,
    pub searched: Pane,
    pub error: Option<QueryError>,
    pub count: usize,
    /// Those in view.
    pub rows: Vec<ListingRow>,
}

/// A bad query, cut into what comes before the fault, the fault and the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueryError {
    pub message: String,
    pub parts: [String; 3],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ListingRow {
    pub index: usize,
    pub number: u32,
    pub runs: Vec<TextRun>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextRun {
    pub text: String,
    /// The class of its syntax colour.
    pub colour: String,
    /// A search hit, or the part of a mismatch that differs.
    pub marked: bool,
    /// Where it starts in its document, if it can be pointed at.
    pub at: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problems {
    pub count: usize,
    pub shown: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    pub title: String,
    pub rule: Option<String>,
    /// Its title, and its edits to the test.
    pub fix: Option<(String, Vec<Edit>)>,
    pub places: Vec<Place>,
    /// How many more places there are.
    pub more: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub pane: Pane,
    pub offset: u32,
    /// Where its line starts.
    pub row: u32,
    pub line: u32,
    /// Otherwise `expected` only quotes the line.
    pub is_mismatch: bool,
    /// Whether `expected` is what must not be found.
    pub is_excluded: bool,
    pub expected: Vec<TextRun>,
    pub found: Vec<TextRun>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphMenu {
    pub functions: Vec<String>,
    pub chosen: usize,
    /// The versions that the chosen function has.
    pub versions: Vec<Version>,
    pub version: Option<Version>,
    pub beside: Option<Version>,
    /// Where a way out of the shown region leads.
    pub outer: Option<String>,
    pub has_loops: bool,
    pub folded: bool,
    pub around: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// Changes when this is another picture, and not when the same one is edited.
    pub identity: String,
    pub title: String,
    /// The size of the graph, or what differs from the other side.
    pub subtitle: String,
    pub size: (i32, i32),
    /// What a first look should show.
    pub start: Rect,
    pub minimap: String,
    /// Why there is no picture.
    pub refusal: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lights {
    /// For the test, then for the output.
    pub editors: [EditorMarks; 2],
    /// For each picture: `data-part` and `data-lit`.
    pub parts: [Vec<(String, String)>; 2],
    /// For each picture: `data-part` and `data-dominance`.
    pub dominance: [Vec<(String, String)>; 2],
    /// Where the selection is in each picture.
    pub areas: [Option<Rect>; 2],
    /// The same, with all that it lights.
    pub extents: [Option<Rect>; 2],
    /// The lit rows of the listing, of those in view.
    pub hits: Vec<usize>,
    /// What is lit within those rows.
    pub listed: Vec<Range>,
    /// Where the lines start that hold the selection itself, for the problems that are on them.
    pub rows: Vec<(Pane, u32)>,
    /// Which hit Enter last stepped to.
    pub current_hit: Option<usize>,
    pub caption: String,
    pub pinned: bool,
    /// Where to scroll if the pointer lingers.
    pub anchors: Anchors,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchors {
    pub editors: [Option<u32>; 2],
    pub pictures: [Option<Rect>; 2],
    pub hit: Option<usize>,
}
