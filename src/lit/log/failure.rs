//! One failed run of FileCheck, and whether a given test is the one that it ran.

use super::context::Context;
use super::excerpt::Excerpt;
use super::report::Report;
use crate::filecheck;
use crate::lit::without_repeats;
use crate::lit::{self, parts};
use crate::text::{Line, Source};

/// Stands for the path that a log does not give.
const UNNAMED: &str = "test";

/// How surely a test is the one that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    None,
    /// The log quotes no line, and there are no two names to compare.
    Possible,
    /// It has the quoted lines, under another name.
    Quoted,
    Named,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// lit's name for the test, or else the check file's path.
    pub name: String,
    pub test_path: String,
    /// Those of the logged command or, where there is none, the prefixes that the messages name.
    pub flags: Vec<String>,
    pub run_line: Option<u32>,
    pub test: Excerpt,
    pub input: Excerpt,
    pub(super) has_command: bool,
    /// Without its lines, which the excerpts hold.
    pub(super) report: Report,
}

impl Failure {
    pub(super) fn new(mut report: Report, context: &Context) -> Failure {
        let invocation = context.invocation.as_ref();
        let logged = Some(&report.test_path).filter(|path| !path.is_empty());
        let given = invocation.and_then(|invocation| invocation.check_file.as_ref());
        let test_path = logged.or(given).or(context.test_name.as_ref()).map_or(UNNAMED, String::as_str).to_owned();
        report.prefixes = without_repeats(report.prefixes);
        let flags = match invocation {
            Some(invocation) => invocation.flags.clone(),
            None if report.prefixes.iter().all(|prefix| prefix == "CHECK") => Vec::new(),
            None => vec![format!("--check-prefixes={}", report.prefixes.join(","))],
        };
        let last_failed = report.errors.iter().filter_map(|error| error.line).max().unwrap_or(0);
        Failure {
            name: context.test_name.clone().unwrap_or_else(|| test_path.clone()),
            test_path,
            flags,
            run_line: context.run_line,
            test: Excerpt::new(&std::mem::take(&mut report.test_lines), last_failed),
            input: Excerpt::new(&std::mem::take(&mut report.input_lines), 0),
            has_command: invocation.is_some(),
            report,
        }
    }

    /// The test's, without its suite and its folders.
    pub fn file_name(&self) -> &str {
        base_name(&self.name)
    }

    /// A test must have the lines that the log quotes, where it quotes them. `file_name` is empty if unknown.
    pub fn tie(&self, file_name: &str, test: &Source) -> Tie {
        let is_named = [self.file_name(), base_name(&self.test_path)].contains(&base_name(file_name));
        match self.lines_before(test) {
            None => Tie::None,
            _ if is_named => Tie::Named,
            _ if !self.test.known.is_empty() => Tie::Quoted,
            _ if file_name.is_empty() || self.name == UNNAMED => Tie::Possible,
            _ => Tie::None,
        }
    }

    /// How many lines of `test` come before the check file, which may be in a fence or a `split-file` part.
    pub(super) fn lines_before(&self, test: &Source) -> Option<u32> {
        let path = self.test_path.replace('\\', "/");
        let is_named = |name: &str| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        let part =
            parts::bodies(test).into_iter().filter(|(name, _)| is_named(name)).max_by_key(|(name, _)| name.len());
        let starts = part.iter().map(|(_, body)| body).chain(test.bodies().first());
        let shifts = starts.map(|body| test.line_at(body.start).number.saturating_sub(1));
        [0].into_iter().chain(shifts).find(|&shift| self.fits_after(test, shift))
    }

    fn fits_after(&self, test: &Source, shift: u32) -> bool {
        let line = |number: u32| numbered(test, number.saturating_add(shift));
        if !self.test.known.is_empty() {
            // FileCheck folds blanks before it quotes a line.
            let visible = |text| str::chars(text).filter(|next| !next.is_ascii_whitespace() && *next != '\u{a0}');
            return self.test.known.iter().all(|&(number, quoted)| {
                let quoted = self.test.text[quoted.range()].trim_start_matches('\u{feff}');
                line(number).is_some_and(|line| visible(test.slice(line.span)).eq(visible(quoted)))
            });
        }
        // With nothing quoted, it takes a text that has RUN lines or directives, and one on each line that failed.
        let outlines = filecheck::outline(test, &lit::prefixes(test));
        let has_directive = |line: Line| {
            let next = outlines.partition_point(|outline| outline.head.start < line.span.start);
            outlines.get(next).is_some_and(|outline| line.span.covers(outline.head))
        };
        let mut failed = self.report.errors.iter().filter_map(|error| error.line);
        let is_test = !outlines.is_empty() || !lit::Script::read(test, "").directives.is_empty();
        is_test && failed.all(|number| line(number).is_some_and(has_directive))
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\', ':']).next().unwrap_or(path).trim_ascii_start()
}

pub(super) fn numbered(source: &Source, number: u32) -> Option<Line> {
    let lines = source.lines();
    lines.get(lines.partition_point(|line| line.number < number)).copied().filter(|line| line.number == number)
}
