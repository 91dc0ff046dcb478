//! A review as Markdown, to paste where the change is discussed. The user's text stands only in code.

use std::fmt::Write;

use super::{Review, extent, symbol};
use crate::filecheck::quoted;
use crate::text::path_end;

/// How many rows each list has, and how much of a line an example shows.
const MAX_ROWS: usize = 20;
const MAX_CHARS: usize = 160;

impl Review {
    pub fn markdown(&self) -> String {
        let mut out = self.summary().join(" ") + "\n";
        let place =
            |file: usize, number: u32| quoted(format!("{}:{number}", path_end(&self.files[file].name, 2)).as_bytes());
        let weakenings = self
            .files
            .iter()
            .enumerate()
            .flat_map(|(at, file)| file.differences.weakenings.iter().map(move |it| (at, it)));
        let weakenings = weakenings.map(|(file, it)| {
            let function = it.function.as_deref().map(|name| format!(" in {}", symbol(name))).unwrap_or_default();
            format!(
                "{}, at {}{}{function}\n",
                it.message,
                place(file, it.line.number),
                if it.side == 0 { " (old)" } else { "" }
            )
        });
        list(&mut out, "Weaker", weakenings.collect());
        for groups in self.groups().chunk_by(|one, next| one.subject == next.subject) {
            let rows = groups.iter().map(|group| {
                let (file, change) = group.changes[0];
                let number = change.lines.iter().rev().flatten().next().map_or(0, |line| line.number);
                let mut row =
                    format!("{}: {}, as at {}\n  ```diff\n", group.cause, extent(&group.changes), place(file, number));
                for (side, line) in change.lines.iter().enumerate().filter_map(|(side, line)| Some((side, (*line)?))) {
                    let text = self.files[file]
                        .line(side, line)
                        .chars()
                        .take(MAX_CHARS)
                        .map(|it| if it.is_control() { ' ' } else { it });
                    let _ = writeln!(row, "  {} {}", ['-', '+'][side], text.collect::<String>());
                }
                row + "  ```\n"
            });
            list(&mut out, groups[0].subject.title(), rows.collect());
        }
        let skipped = self
            .files
            .iter()
            .filter_map(|it| Some(format!("{}: {}\n", quoted(path_end(&it.name, 2).as_bytes()), it.problem.as_ref()?)));
        list(&mut out, "Not compared", skipped.collect());
        out
    }
}

fn list(out: &mut String, heading: &str, rows: Vec<String>) {
    if !rows.is_empty() {
        let _ = write!(out, "\n**{heading}**\n\n");
        rows.iter().take(MAX_ROWS).for_each(|row| _ = write!(out, "- {row}"));
        out.extend((rows.len() > MAX_ROWS).then(|| format!("- And {} more\n", rows.len() - MAX_ROWS)));
    }
}
