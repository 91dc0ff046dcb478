//! Goes through folders on every core, as ripgrep does, and counts what it has to skip.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::{WalkBuilder, WalkState};

use crate::files;

#[derive(clap::Args)]
pub struct Walking {
    /// Also look at hidden files, and at those that .gitignore names
    #[arg(long)]
    no_ignore: bool,
    /// How many threads read a folder [default: one for each core]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<usize>,
}

/// What became of one file.
pub enum Visit {
    Done,
    /// With the reason, in a few words.
    Skipped(String),
    /// No one reads the results any more.
    Quit,
}

/// How many files were skipped, for each reason.
#[derive(Default, serde::Serialize)]
pub struct Skipped(BTreeMap<String, usize>);

impl Walking {
    /// Each thread calls `visitor` once, and what that gives for each of its files.
    pub fn walk<V: FnMut(&Path) -> Visit + Send>(&self, roots: &[PathBuf], visitor: impl Fn() -> V) -> Skipped {
        let Some((first, others)) = roots.split_first() else { return Skipped::default() };
        let (mut walk, skipped) = (WalkBuilder::new(first), Mutex::new(Skipped::default()));
        others.iter().for_each(|root| _ = walk.add(root));
        walk.standard_filters(!self.no_ignore).require_git(false).follow_links(true).threads(self.threads.unwrap_or(0));
        walk.build_parallel().run(|| {
            let (mut visit, skipped) = (visitor(), &skipped);
            Box::new(move |entry| {
                let visited = match entry {
                    Ok(entry) if entry.file_type().is_some_and(|it| it.is_file()) => visit(entry.path()),
                    Ok(_) => Visit::Done,
                    Err(error) => Visit::Skipped(if error.is_io() { "unreadable" } else { "a link loop" }.into()),
                };
                match visited {
                    Visit::Done => {}
                    Visit::Skipped(why) => {
                        *skipped.lock().expect("no thread panics with it").0.entry(why).or_default() += 1
                    }
                    Visit::Quit => return WalkState::Quit,
                }
                WalkState::Continue
            })
        });
        skipped.into_inner().expect("no thread panics with it")
    }
}

impl From<std::io::Error> for Visit {
    fn from(error: std::io::Error) -> Visit {
        Visit::Skipped(if error.kind() == std::io::ErrorKind::FileTooLarge { "too large" } else { "unreadable" }.into())
    }
}

impl Skipped {
    pub fn warn(&self) {
        let reasons: Vec<String> = self.0.iter().map(|(why, count)| format!("{count} ({why})")).collect();
        if !reasons.is_empty() {
            files::warn(format_args!("phiscope: files skipped: {}", reasons.join(", ")));
        }
    }
}
