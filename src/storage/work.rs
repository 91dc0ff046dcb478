//! What a user has open and has chosen: all that a link, a reload or a new worker has to bring back.

use std::sync::Arc;

use index_vec::{IndexVec, define_index_type};
use serde::{Deserialize, Serialize};

use crate::analysis::{File, GraphKey, Pane, Version};

define_index_type! {
    /// An index into [`Work::files`]. A file keeps it for as long as the work is open.
    pub struct FileId = u32;
}

define_index_type! {
    /// An index into [`Calls::slots`].
    pub struct SlotId = u32;
    DEFAULT = SlotId::from_raw_unchecked(0);
}

/// The test is the first file; the others are outputs.
pub const TEST: FileId = FileId::from_raw_unchecked(0);
pub const FIRST_OUTPUT: FileId = FileId::from_raw_unchecked(1);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// A file that is past the end of this list is empty.
    pub files: IndexVec<FileId, File>,
    /// The settings of the test's lit suite, each named by its path.
    pub suite: Vec<File>,
    pub log: Option<Log>,
    pub collection: Option<Collection>,
    pub settings: Settings,
    /// `None` leaves it to the page.
    pub layout: Option<Layout>,
    /// The file and the line, from 1, that were last typed in.
    pub last_edit: Option<(FileId, u32)>,
}

/// A collection's files may be this large and still be saved at every change.
const MAX_SAVED_BYTES: usize = 4 << 20;

/// What holds more than the panes show at once. With no files, the two texts are two versions of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Collection {
    /// Recordings; or a diff or a dump of passes, and then the files that were brought for it.
    pub files: Vec<Arc<File>>,
    /// The tests of a recording that the user has edited, each under lit's name for it.
    pub edited: Vec<File>,
}

/// What is chosen in a collection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListChoice {
    /// A diff's file, a dump's step or a recording's test.
    pub item: usize,
    /// Of a dump.
    pub function: usize,
    /// The step that others are compared with, in place of the one before each.
    pub base: Option<usize>,
    /// A recording's causes.
    pub accepted: Vec<usize>,
}

impl Collection {
    /// A large one is still on the user's disk. Edits are nowhere else.
    pub fn is_saved(&self) -> bool {
        !self.edited.is_empty() || self.files.iter().map(|file| file.text.len()).sum::<usize>() <= MAX_SAVED_BYTES
    }
}

/// A failure log, whose own verdicts are shown in place of the matcher's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    pub text: String,
    /// Which of its failures is open.
    pub chosen: usize,
    /// The files that were brought with it.
    pub tests: Vec<LoggedTest>,
    /// Whether the output is one that the user brought, which waits for its test, rather than the log's excerpt.
    pub has_whole_output: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LoggedTest {
    /// As it was brought. The log's line numbers are tried on this.
    pub brought: File,
    /// As it was left when another failure was chosen, if that differs.
    pub edited: Option<File>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub calls: Calls,
    pub query: String,
    pub searched: Pane,
    pub graphs: GraphChoice,
    pub pinned: Option<Pinned>,
    pub listed: ListChoice,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calls {
    /// One for each FileCheck call, in order; then those that have no call, because it was deleted or is not known.
    pub slots: IndexVec<SlotId, Slot>,
    /// How many of the slots have a call.
    pub count: usize,
    pub chosen: SlotId,
}

/// The place of one call's output, with what the user has set for that call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub output: FileId,
    /// What the user typed in place of the RUN line's flags.
    pub flags: Option<String>,
    /// The call as it last stood, by which it is found again after an edit.
    pub command: Option<Command>,
    pub made_by: Option<Making>,
    /// Whether the page chose this call for the output, and the user has not yet agreed.
    pub is_guess: bool,
    /// Whether the user has turned off the flags that the suite adds.
    pub ignores_suite: bool,
}

/// How things stood when an output came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Making {
    pub producer: String,
    /// The digest of the test's code. `None` until the test first changes.
    pub code: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub producer: String,
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GraphChoice {
    pub graph: Option<GraphKey>,
    /// The version that is shown beside `graph`.
    pub beside: Option<Version>,
    /// The names of the headers of collapsed loops.
    pub folded: Vec<String>,
    /// The name of the block whose neighbourhood alone is shown.
    pub around: Option<String>,
    /// Whether annotations are drawn as they are written.
    pub is_verbatim: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pinned {
    /// A byte of a pane's text.
    Text(Pane, u32),
    /// A thing in a graph, which need not be the one on screen.
    Element(GraphKey, PinnedElement),
    /// As the element's `select` attribute spells it.
    Spelled(String),
}

/// Each number is an index, in the text's order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PinnedElement {
    Block(u32),
    Edge(u32),
    Instruction { block: u32, row: u32 },
    Incoming { block: u32, phi: u32, operand: u32 },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// The pane that shows where there is room for one, and the tab in front below the editors, by name.
    pub current: String,
    pub results: String,
    /// Whether the current pane has all the room.
    pub alone: bool,
    /// The editors' offsets of the first text in view, in the test and in the output.
    pub scrolled: [u32; 2],
}

impl Slot {
    pub fn new(output: FileId) -> Slot {
        Slot { output, flags: None, command: None, made_by: None, is_guess: false, ignores_suite: false }
    }
}

impl Calls {
    /// The file that the Output pane holds.
    pub fn output(&self) -> FileId {
        self.slots.get(self.chosen).map_or(FIRST_OUTPUT, |slot| slot.output)
    }

    pub fn slot_of(&mut self, output: FileId) -> Option<&mut Slot> {
        self.slots.iter_mut().find(|slot| slot.output == output)
    }
}

impl Work {
    pub fn file(&self, id: FileId) -> &File {
        static NOTHING: File = File::NOTHING;
        self.files.get(id).unwrap_or(&NOTHING)
    }

    pub fn set_file(&mut self, id: FileId, file: File) {
        self.files.resize(self.files.len().max(id.index() + 1), File::NOTHING);
        self.files[id] = file;
    }

    /// The file that a pane holds.
    pub fn id_in(&self, pane: Pane) -> FileId {
        if pane == Pane::Test { TEST } else { self.settings.calls.output() }
    }

    /// Files that have not been told apart. The first stands as the test, and the others have no call.
    pub fn unsorted(files: Vec<File>) -> Work {
        let spare = FileId::new(files.len().max(1));
        let outputs = [spare].into_iter().chain((1..files.len()).map(FileId::new));
        let calls = Calls { slots: outputs.map(Slot::new).collect(), count: 1, ..Calls::default() };
        Work { files: files.into(), settings: Settings { calls, ..Settings::default() }, ..Work::default() }
    }
}
