//! The page's side of a folder: it asks the question, and gathers what the folder's workers answer.

use leptos::prelude::*;

use super::page::{Page, change};
use super::panes::Region;
use crate::viewer::action::{Action, Aim};
use crate::viewer::tree::{Question, Tree, TreeCommand};

impl Page {
    /// Changes the folder's state, if one is open, and draws it again.
    pub fn with_tree(self, act: impl FnOnce(&mut Tree)) {
        if let Some(tree) = self.tree.write_value().as_mut() {
            act(tree);
        }
        change(self.tree_list, self.tree.read_value().as_ref().map(Tree::list));
    }

    pub fn open_tree(self, name: String) {
        let serial = self.tree.read_value().as_ref().map_or(0, |tree| tree.serial);
        let mut tree = Tree::default();
        (tree.name, tree.serial) = (name, serial);
        self.tree.set_value(Some(tree));
        // The list has room for one thing, and an example's query is not the user's.
        if self.list.read_untracked().is_some() {
            self.send(Action::Open(vec![Default::default()], Aim::Example));
        }
        self.send(Action::Suggest(String::new()));
        self.ask_tree(false);
        self.layout.show(Region::List);
    }

    /// Asks for the query's lines, or for the warnings.
    pub fn ask_tree(self, lints: bool) {
        let question = Question { query: self.query.get_untracked(), lints };
        self.with_tree(|tree| {
            self.host().ask_tree(
                tree.serial + 1,
                &postcard::to_allocvec(&question).expect("plain data always serialises"),
                lints,
            );
            tree.ask(question);
        });
    }

    pub fn unfold_tree(self, key: String, count: usize) {
        self.with_tree(|tree| _ = tree.folding.0.insert(key, count));
    }

    pub fn command_tree(self, command: TreeCommand) {
        match command {
            TreeCommand::Open(file, line) => {
                self.with_tree(|tree| tree.chosen = Some((file, line)));
                self.host().open_from_tree(file, line);
            }
            TreeCommand::Lint(lints) => self.ask_tree(lints),
            TreeCommand::Stop => {
                self.host().stop_tree(false);
                self.with_tree(|tree| tree.is_stopped = true);
            }
            TreeCommand::Resume => {
                self.ask_tree(self.tree.with_value(|tree| tree.as_ref().is_some_and(|it| it.question.lints)))
            }
            TreeCommand::Close => {
                self.host().stop_tree(true);
                self.tree.set_value(None);
                self.with_tree(|_| {});
            }
        }
    }
}

/// Asks again whenever the query changes.
pub fn follow_query(page: Page) {
    Effect::new(move || {
        let query = page.query.get();
        if page.tree.with_value(|tree| tree.as_ref().is_some_and(|tree| tree.question.query != query)) {
            page.ask_tree(false);
        }
    });
}
