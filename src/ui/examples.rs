//! The Examples menu. The first is what a new user sees.

use super::page::Page;
use crate::analysis::{File, Version};
use crate::viewer::action::{Action, Aim, GraphAction};

pub struct Example {
    pub title: &'static str,
    files: &'static [(&'static str, &'static str)],
    /// What is done once it is open.
    actions: fn() -> Vec<Action>,
}

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../www/examples/", $name)))),*] };
}

pub const EXAMPLES: &[Example] = &[
    Example {
        title: "A passing test: which branch feeds which phi",
        files: files!("count-positive.ll", "count-positive.ll.out"),
        actions: || vec![Action::Suggest("phi".into()), Action::Select("[[TOTAL]] KEEP".into())],
    },
    Example { title: "A failing test, and why", files: files!("fill.ll", "fill.ll.out"), actions: Vec::new },
    Example {
        title: "What a pass changed",
        files: files!("rotate.ll", "rotate.ll.out"),
        actions: || {
            [GraphAction::Version(Version::Input), GraphAction::Compare(Some(Version::Actual))]
                .map(Action::Graph)
                .into()
        },
    },
    Example {
        title: "A test that passes for the wrong reason",
        files: files!("clamp.ll", "clamp.ll.out"),
        actions: Vec::new,
    },
    Example { title: "MLIR block arguments", files: files!("gcd.mlir", "gcd.mlir.out"), actions: Vec::new },
    Example { title: "A graph from a search listing", files: files!("preds.txt"), actions: Vec::new },
    Example { title: "A failure log", files: files!("fill.log", "fill.ll"), actions: Vec::new },
];

impl Page {
    pub fn open_example(self, index: usize) {
        let example = &EXAMPLES[index];
        let files = example.files.iter().map(|&(name, text)| File::new(name, text.to_owned(), None));
        self.send_all([Action::Open(files.collect(), Aim::Example)].into_iter().chain((example.actions)()));
    }
}
