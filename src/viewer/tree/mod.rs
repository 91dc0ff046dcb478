//! A folder that is being searched or linted. It is no part of the work: the page holds its results, workers of its own
//! [`reader`] read its files, and only a file that is chosen goes to the viewer.

pub mod reader;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::panes::list::{Command, Folding, List, Row, RowKind, Rows};
use super::panes::{DiffLine, Side, Tone, colouring};
use crate::filecheck::quoted;
use crate::search::Query;
use crate::text::{Span, counted};
use reader::{FileResult, FoundLine};

/// How many of a file's hits show at first.
const FIRST_HITS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub query: String,
    /// Whether it asks for the warnings instead.
    pub lints: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TreeCommand {
    /// A file, at a line.
    Open(u32, u32),
    Lint(bool),
    Stop,
    Resume,
    Close,
}

#[derive(Default)]
pub struct Tree {
    pub name: String,
    pub question: Question,
    /// Counts the questions, so that no answer is taken for a later one's.
    pub serial: u32,
    pub files: usize,
    pub done: usize,
    /// Whether all the files have been found.
    pub is_listed: bool,
    pub is_stopped: bool,
    pub chosen: Option<(u32, u32)>,
    pub folding: Folding,
    results: Vec<FileResult>,
    /// For each file that is no text, or is past a limit for this question.
    skipped: BTreeMap<u32, String>,
}

impl Tree {
    pub fn ask(&mut self, question: Question) {
        self.skipped.retain(|_, why| matches!(why.as_str(), "binary" | "too large" | "unreadable"));
        (self.question, self.serial, self.done, self.is_stopped) = (question, self.serial + 1, 0, false);
        (self.results, self.folding) = Default::default();
    }

    /// A worker has been through `done` more files.
    pub fn receive(&mut self, serial: u32, done: usize, results: Vec<FileResult>) {
        for result in results {
            match result.skipped {
                Some(why) => _ = self.skipped.insert(result.id, why),
                None => self.results.extend((serial == self.serial).then_some(result)),
            }
        }
        self.done += if serial == self.serial { done } else { 0 };
    }

    fn is_complete(&self) -> bool {
        self.is_listed && self.done >= self.files
    }

    pub fn list(&self) -> List {
        let (mut rows, Question { query, lints }) = (Rows::new(&self.folding), &self.question);
        let count = self.results.iter().map(|file| file.count).sum();
        let found = format!(
            "{} in {}",
            counted(count, if *lints { "finding" } else { "line" }),
            counted(self.results.len(), "file")
        );
        let mut notes = vec![match Query::parse(query) {
            _ if *lints => (Tone::Plain, format!("{found}.")),
            _ if query.trim().is_empty() => (Tone::Plain, "Type in the search box to search the folder. Try `pass:licm`, `is:irreducible` or `has:phi has:callbr`.".into()),
            Ok(_) => (Tone::Plain, format!("Lines Matching {}: {found}.", quoted(query.as_bytes()))),
            Err(error) => (Tone::Error, error.message),
        }];
        let (name, total) = (quoted(self.name.as_bytes()), counted(self.files, "file"));
        notes.push(match self.is_complete() {
            true => (Tone::Plain, format!("Read all of {name}: {total}.")),
            false if self.is_stopped => (Tone::Warning, format!("Stopped after {} of {total} in {name}.", self.done)),
            false => (Tone::Plain, format!("Reading {name}: {} of {total} so far…", self.done)),
        });
        let mut reasons: BTreeMap<&str, usize> = BTreeMap::new();
        self.skipped.values().for_each(|why| *reasons.entry(why).or_default() += 1);
        let reasons: Vec<_> = reasons.into_iter().map(|(why, count)| format!("{count} ({why})")).collect();
        notes.extend((!reasons.is_empty()).then(|| (Tone::Plain, format!("Skipped: {}.", reasons.join(", ")))));
        if *lints {
            self.list_findings(&mut rows)
        } else {
            self.list_hits(&mut rows)
        }
        let progress = if self.is_stopped { ("Go on", TreeCommand::Resume) } else { ("Stop", TreeCommand::Stop) };
        let buttons = [
            (if *lints { "Back to searching" } else { "Warnings" }, TreeCommand::Lint(!lints)),
            ("Close the folder", TreeCommand::Close),
        ];
        let buttons = buttons.into_iter().chain((!self.is_complete()).then_some(progress));
        let buttons = buttons.map(|(name, command)| (name.into(), Command::Tree(command))).collect();
        List {
            title: "Files".into(),
            count: Some(self.results.len()),
            notes,
            buttons,
            rows: rows.all,
            ..List::default()
        }
    }

    fn file_row(&self, file: &FileResult, count: usize) -> Row {
        Row::new(
            quoted(file.path.strip_prefix(&format!("{}/", self.name)).unwrap_or(&file.path).as_bytes()),
            count.to_string(),
        )
    }

    fn line_row(&self, file: &FileResult, FoundLine { number, text, marks, finding }: &FoundLine) -> Row {
        let marks: Vec<Span> = marks.iter().map(|&(start, end)| Span { start, end }).collect();
        let lines = vec![DiffLine {
            side: Side::Kept,
            number: *number,
            runs: colouring::plain_runs(text, Span::new(0, text.len()), &marks),
        }];
        let (command, is_chosen) =
            (Command::Tree(TreeCommand::Open(file.id, *number)), self.chosen == Some((file.id, *number)));
        Row { kind: RowKind::Faint, lines, is_chosen, command, ..Row::new(finding.as_ref().map_or("", |it| &it.1), "") }
    }

    fn list_hits(&self, rows: &mut Rows) {
        rows.page("files", self.results.len(), 25, &mut |rows, at| {
            let file = &self.results[at];
            let count = file.lines.len() + usize::from(file.count > file.lines.len());
            rows.group(&file.path, self.file_row(file, file.count), (count, FIRST_HITS), &mut |rows, at| match file
                .lines
                .get(at)
            {
                Some(line) => rows.push(self.line_row(file, line)),
                None => {
                    let command = Command::Tree(TreeCommand::Open(file.id, file.lines[0].number));
                    rows.push(Row {
                        kind: RowKind::Faint,
                        command,
                        ..Row::new(format!("Open it to see all {}", file.count), "")
                    });
                }
            });
        });
    }

    /// By rule, and then by file.
    fn list_findings(&self, rows: &mut Rows) {
        let mut rules: BTreeMap<(bool, &str), Vec<(&FileResult, &FoundLine)>> = BTreeMap::new();
        for (file, line) in self.results.iter().flat_map(|file| file.lines.iter().map(move |line| (file, line))) {
            line.finding
                .iter()
                .for_each(|(rule, _, is_note)| rules.entry((*is_note, rule)).or_default().push((file, line)));
        }
        for ((is_note, rule), own) in rules {
            let files: Vec<_> = own.chunk_by(|one, next| one.0.id == next.0.id).collect();
            let detail = format!(
                "{} in {}",
                counted(own.len(), if is_note { "note" } else { "warning" }),
                counted(files.len(), "file")
            );
            let row = Row {
                kind: if is_note { RowKind::Plain } else { RowKind::Grave },
                ..Row::new(format!("`{rule}`"), detail)
            };
            rows.group(rule, row, (files.len(), 0), &mut |rows, at| {
                let (file, lines) = (files[at][0].0, files[at]);
                rows.group(
                    &format!("{rule} {}", file.path),
                    self.file_row(file, lines.len()),
                    (lines.len(), 1),
                    &mut |rows, at| rows.push(self.line_row(file, lines[at].1)),
                );
            });
        }
    }
}
