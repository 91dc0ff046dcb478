//! The list beside the panes, of changes, passes, causes or files; and that of the changes in view.
//!
//! All are rows of one kind. A presenter says what the rows are, and [`Rows`] folds and pages them.

mod causes;
mod changes;
mod passes;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{DiffLine, State, Tone};
use crate::viewer::action::Action;
use crate::viewer::work::collection::Content;
pub use causes::of_first_failures;
pub use changes::changes_in_view;

/// How many rows a group shows at first, and how many more each time.
const PAGE: usize = 40;

/// Fewer failures than this need no table: the header's picker has them.
const MANY_FAILURES: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct List {
    pub title: String,
    pub count: Option<usize>,
    pub notes: Vec<(Tone, String)>,
    /// A dump's functions, and which is chosen.
    pub picker: Option<(Vec<(String, Command)>, usize)>,
    pub buttons: Vec<(String, Command)>,
    pub rows: Vec<Row>,
    /// Whether it stays where it is, rather than scroll to the chosen row.
    pub stays: bool,
}

/// What a click does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Command {
    #[default]
    Nothing,
    Send(Vec<Action>),
    /// Shows so many of a group's rows.
    Unfold(String, usize),
    /// For a folder, which the page holds and the viewer does not.
    Tree(crate::viewer::tree::TreeCommand),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub kind: RowKind,
    pub depth: u8,
    pub text: String,
    pub detail: String,
    pub lines: Vec<DiffLine>,
    pub is_chosen: bool,
    /// `None` for a row that holds no others.
    pub is_open: Option<bool>,
    pub command: Command,
    pub button: Option<(String, Command)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RowKind {
    #[default]
    Plain,
    Heading,
    /// It calls for care.
    Grave,
    Faint,
}

/// How many rows of each group the user has asked to see.
#[derive(Default)]
pub struct Folding(pub FxHashMap<String, usize>);

pub struct Rows<'a> {
    folding: &'a Folding,
    depth: u8,
    pub all: Vec<Row>,
}

impl From<Action> for Command {
    fn from(action: Action) -> Command {
        Command::Send(vec![action])
    }
}

impl Row {
    pub fn new(text: impl Into<String>, detail: impl Into<String>) -> Row {
        Row { text: text.into(), detail: detail.into(), ..Row::default() }
    }
}

impl<'a> Rows<'a> {
    pub fn new(folding: &'a Folding) -> Rows<'a> {
        Rows { folding, depth: 0, all: Vec::new() }
    }

    pub fn push(&mut self, row: Row) {
        self.all.push(Row { depth: self.depth, ..row });
    }

    /// A heading with `count` rows under it, if there are any.
    pub fn section(&mut self, heading: &str, count: usize, draw: &mut dyn FnMut(&mut Rows, usize)) {
        if count > 0 {
            self.push(Row { kind: RowKind::Heading, ..Row::new(heading, "") });
            self.page(heading, count, PAGE, draw);
        }
    }

    /// A row that a click opens. `key` tells it from every other, and it starts with `shown` of its rows.
    pub fn group(
        &mut self,
        key: &str,
        row: Row,
        (count, shown): (usize, usize),
        draw: &mut dyn FnMut(&mut Rows, usize),
    ) {
        let is_open = self.shown(key, shown) > 0;
        self.push(Row {
            is_open: Some(is_open),
            command: Command::Unfold(key.into(), if is_open { 0 } else { PAGE }),
            ..row
        });
        if is_open {
            self.depth += 1;
            self.page(key, count, shown, draw);
            self.depth -= 1;
        }
    }

    /// The first of `count` rows, and one that asks for more.
    pub fn page(&mut self, key: &str, count: usize, first: usize, draw: &mut dyn FnMut(&mut Rows, usize)) {
        let shown = self.shown(key, first).min(count);
        (0..shown).for_each(|at| draw(self, at));
        if shown < count {
            let command = Command::Unfold(key.into(), shown + PAGE.max(shown));
            self.push(Row { kind: RowKind::Faint, command, ..Row::new(format!("{} more", count - shown), "") });
        }
    }

    pub fn shown(&self, key: &str, first: usize) -> usize {
        self.folding.0.get(key).copied().unwrap_or(first)
    }
}

/// `None` for a user with one test.
pub fn list(state: &State) -> Option<List> {
    let (rows, open) = (Rows::new(state.folding), state.work.collection());
    let mut list = match (open.map(|open| (&*open.content, &open.choice)), state.work.log()) {
        (Some((Content::Versions, _)), _) => changes::of_versions(state.analysis, rows),
        (Some((Content::Diff(review), choice)), _) => changes::of_diff(review, choice.item, rows),
        (Some((Content::Dump(passes), choice)), _) => passes::list(passes, choice, state, rows),
        (Some((Content::Recording(run), _)), _) => causes::of_run(run, &state.work.with_edits_kept()?, rows),
        (None, Some(open)) if open.log.failures.len() >= MANY_FAILURES => causes::of_log(&open.log, open.chosen, rows),
        (None, _) => return None,
    };
    let unsaved = "This is too large to keep under Recent, so after a reload its file must be opened again.";
    list.notes.extend(open.filter(|open| !open.stored.is_saved()).map(|_| (Tone::Plain, unsaved.into())));
    Some(list)
}
