//! The files that `split-file` cuts a test into.

use rustc_hash::FxHashMap;

use super::command_line::program_name;
use super::paths::Paths;
use crate::text::{Source, Span};

/// A `split-file` command that cuts up the test itself.
pub struct Split {
    directory: String,
    pub leading_lines: bool,
}

impl Split {
    pub fn parse(words: &[String], paths: &Paths) -> Option<Split> {
        let (program, arguments) = words.split_first()?;
        let mut files = arguments.iter().filter(|word| !word.starts_with('-'));
        if program_name(program).trim_start_matches('%') != "split-file" || !paths.is_test(files.next()?) {
            return None;
        }
        let directory = files.next()?.trim_end_matches('/').to_owned();
        let leading_lines = arguments.iter().any(|word| word.trim_start_matches('-') == "leading-lines");
        Some(Split { directory, leading_lines })
    }

    /// The name of the part that `file` would be. Any `cd` is taken to enter the parts' directory.
    pub fn part_name<'a>(&self, file: &'a str, paths: &Paths) -> Option<&'a str> {
        let inside = file.strip_prefix(&self.directory).and_then(|rest| rest.strip_prefix('/'));
        inside.or(paths.changes_directory.then(|| file.trim_start_matches("./")))
    }
}

/// The text of each part, by name: from the line after its separator to the next separator.
pub fn bodies(source: &Source) -> FxHashMap<String, Span> {
    let lines = source.lines();
    let mut bodies = FxHashMap::default();
    let mut end = source.bodies().last().map_or(0, |body| body.end);
    for (index, line) in lines.iter().enumerate().rev() {
        if let Some(name) = separator(source.slice(line.span)) {
            let start = lines.get(index + 1).map_or(end, |next| next.span.start);
            bodies.insert(name.to_owned(), Span { start, end });
            end = line.span.start;
        }
    }
    bodies
}

/// The name on a separator line, which is `//` or any one character, then `--- `.
fn separator(line: &str) -> Option<&str> {
    let line = line.trim_ascii();
    let marked = line.strip_prefix("//").or(line.get(1..))?;
    marked.strip_prefix("--- ").map(str::trim_ascii)
}
