//! The Examples menu, and the line that offers one for each job. The first is what a new user sees.

use leptos::prelude::*;

use super::page::Page;
use super::widgets::{all, button, group, span, when};
use crate::analysis::{File, Version};
use crate::viewer::action::{Action, Aim, GraphAction, Step};
use crate::viewer::tree::TreeCommand;

pub const EXAMPLE_FOLDER: &str = "Examples";

struct Example {
    /// Of one example for each job.
    job: &'static str,
    title: &'static str,
    files: &'static [(&'static str, &'static str)],
    opens: Opens,
}

enum Opens {
    /// As files that were dropped together, and then these actions follow.
    Together(fn() -> Vec<Action>),
    /// As a folder, with this query.
    AsFolder(&'static str),
}

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../www/examples/", $name)))),*] };
}

const fn plain(job: &'static str, title: &'static str, files: &'static [(&'static str, &'static str)]) -> Example {
    Example { job, title, files, opens: Opens::Together(Vec::new) }
}

const EXAMPLES: &[Example] = &[
    Example {
        job: "Read a test",
        title: "A passing test: which branch feeds which phi",
        files: files!("count-positive.ll", "count-positive.ll.out"),
        opens: Opens::Together(|| vec![Action::Suggest("phi".into()), Action::Select("[[TOTAL]] KEEP".into())]),
    },
    plain("", "MLIR block arguments", files!("gcd.mlir", "gcd.mlir.out")),
    plain("", "A graph from a search listing", files!("preds.txt")),
    plain("Mend it", "A failing test, and why", files!("fill.ll", "fill.ll.out")),
    plain("", "A test that passes for the wrong reason", files!("clamp.ll", "clamp.ll.out")),
    plain("", "A failure log", files!("fill.log", "fill.ll")),
    plain("Review a change", "A diff of a test", files!("find.diff")),
    Example {
        job: "",
        title: "What a pass changed",
        files: files!("rotate.ll", "rotate.ll.out"),
        opens: Opens::Together(|| {
            let versions = [GraphAction::Version(Version::Input), GraphAction::Compare(Some(Version::Actual))];
            versions.map(Action::Graph).into()
        }),
    },
    plain("", "A function through its passes", files!("sum.dump")),
    plain("Triage a suite", "A red suite, by cause", files!("upgrade.run")),
    Example {
        job: "Search a tree",
        title: "The phis in a folder's loops",
        files: files!("fill.ll", "clamp.ll", "count-positive.ll", "gcd.mlir", "rotate.ll"),
        opens: Opens::AsFolder("phi depth:>=1"),
    },
];

impl Page {
    pub fn open_example(self, index: usize) {
        let Example { files, opens, .. } = &EXAMPLES[index];
        match *opens {
            Opens::Together(actions) => {
                self.command_tree(TreeCommand::Close);
                let files = files.iter().map(|&(name, text)| File::new(name, text.to_owned(), None));
                self.send_all([Action::Open(files.collect(), Aim::Example)].into_iter().chain(actions()));
            }
            Opens::AsFolder(query) => {
                let (names, texts) = files.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).unzip();
                self.host().open_example_folder(EXAMPLE_FOLDER, names, texts);
                let first = File::new(&format!("{EXAMPLE_FOLDER}/{}", files[0].0), files[0].1.to_owned(), None);
                let open = Action::Open(vec![first], Aim::Example);
                self.send_all([open, Action::Suggest(query.into()), Action::StepHit(Step::Next)]);
            }
        }
    }
}

pub fn examples(page: Page) -> AnyView {
    all((0..EXAMPLES.len()).map(|at| button(EXAMPLES[at].title).does(move || page.open_example(at))).collect())
}

/// It is there until the user brings something.
pub fn jobs(page: Page) -> AnyView {
    let line = move || {
        let jobs = (0..EXAMPLES.len()).filter(|&at| !EXAMPLES[at].job.is_empty());
        let jobs = jobs.map(|at| button(EXAMPLES[at].job).class("chip").does(move || page.open_example(at)));
        let hint = span("hint", "Drop or paste a test, a log, a diff, a recording or a folder. Or see how to:");
        view! { <nav aria-label="Jobs">{group("jobs", [hint].into_iter().chain(jobs).collect())}</nav> }.into_any()
    };
    when(move || page.is_page && page.offers_jobs.get(), line)
}
