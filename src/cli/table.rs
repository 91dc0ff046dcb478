//! The table of causes across tests: for a terminal, as Markdown, and as GitHub's annotations.

use std::fs::OpenOptions;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use phiscope::api::{Cause, FailureKind};

use crate::page::Page;
use crate::terminal::visible;

/// How many causes of each part are shown without `--all`, and how many tests of each are named in Markdown.
const CAUSES_SHOWN: usize = 12;
const TESTS_NAMED: usize = 3;
/// How many of a test's causes its annotation names.
const CAUSES_NAMED: usize = 3;

#[derive(clap::Args)]
pub struct Outputs {
    /// List every cause, not just the largest
    #[arg(long)]
    pub all: bool,
    /// Append the table to this file as Markdown, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write the page, with all of this open in it, as one file that needs no network
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write an annotation for each failed test to standard error, as GitHub Actions reads them
    #[arg(long)]
    github: bool,
}

pub struct Table<'a> {
    pub heading: String,
    pub rows: Vec<Row<'a>>,
    /// Their tests are indexes into `rows`.
    pub causes: &'a [Cause],
}

pub struct Row<'a> {
    pub name: &'a str,
    pub path: &'a str,
    pub line: Option<u32>,
}

impl Outputs {
    /// Fails where a report is asked for and cannot be made, so that no one learns it after a long run.
    pub fn check(&self) -> io::Result<()> {
        self.html.iter().try_for_each(|_| Page::required().map(drop))
    }

    /// Writes those that go elsewhere than to standard output. `source` is the recording or the log, with its name.
    pub fn write(&self, table: &Table, source: (&str, &[u8])) -> io::Result<()> {
        self.html.iter().try_for_each(|path| Page::required()?.write_report(path, source.0, source.1))?;
        if let Some(path) = &self.markdown {
            let file = OpenOptions::new().create(true).append(true).open(path);
            let file = file.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))?;
            let mut out = BufWriter::new(file);
            table.write_markdown(&mut out, self.all).and_then(|()| out.flush())?;
        }
        if self.github { table.write_annotations(&mut io::stderr().lock()) } else { Ok(()) }
    }
}

impl Table<'_> {
    /// Each part's heading, its causes with their numbers, and how many are left out.
    fn parts(&self, all: bool) -> impl Iterator<Item = (&'static str, Vec<(usize, &Cause)>, usize)> {
        let parts = [("Cause", true, false), ("Broad change", true, true), ("Other failure", false, false)];
        let parts = parts.into_iter().map(move |(heading, is_mismatch, is_broad)| {
            let is_own = |cause: &Cause| (cause.kind == FailureKind::Mismatch, cause.broad) == (is_mismatch, is_broad);
            let mut own: Vec<_> = (1..).zip(self.causes).filter(|(_, cause)| is_own(cause)).collect();
            let left_out = if all { 0 } else { own.len().saturating_sub(CAUSES_SHOWN) };
            own.truncate(own.len() - left_out);
            (heading, own, left_out)
        });
        parts.filter(|(_, own, _)| !own.is_empty())
    }

    pub fn write_text(&self, out: &mut impl Write, all: bool) -> io::Result<()> {
        writeln!(out, "{}", self.heading)?;
        for (heading, causes, left_out) in self.parts(all) {
            writeln!(out, "\n   N  Tests  Alone  {heading}")?;
            for (number, Cause { tests, only_cause_in, title, .. }) in causes {
                writeln!(out, "{number:4} {:6} {only_cause_in:6}  {}", tests.len(), visible(title))?;
            }
            if left_out > 0 {
                writeln!(out, "{:20}... and {left_out} smaller ones, which --all shows", "")?;
            }
        }
        Ok(())
    }

    fn write_markdown(&self, out: &mut impl Write, all: bool) -> io::Result<()> {
        // Titles have the user's text only between backticks, where a bar alone means anything.
        let cell = |text: &str| visible(text).replace('|', "\\|");
        writeln!(out, "\n### {}", self.heading)?;
        for (heading, causes, left_out) in self.parts(all) {
            writeln!(out, "\n| N | Tests | Alone | {heading} | In |\n| --: | --: | --: | --- | --- |")?;
            for (number, Cause { tests, only_cause_in, title, .. }) in causes {
                let name = |&at: &usize| format!("`{}`", self.rows[at].name.replace('`', "'"));
                let more = (tests.len() > TESTS_NAMED).then(|| "…".into());
                let names = tests.iter().take(TESTS_NAMED).map(name).chain(more).collect::<Vec<_>>().join(", ");
                writeln!(out, "| {number} | {} | {only_cause_in} | {} | {} |", tests.len(), cell(title), cell(&names))?;
            }
            if left_out > 0 {
                writeln!(out, "\nThere are {left_out} smaller ones.")?;
            }
        }
        Ok(())
    }

    fn write_annotations(&self, out: &mut impl Write) -> io::Result<()> {
        let mut titles = vec![Vec::new(); self.rows.len()];
        for cause in self.causes {
            cause.tests.iter().for_each(|&at| titles[at].push(cause.title.as_str()));
        }
        for (row, titles) in self.rows.iter().zip(titles).filter(|(_, titles)| !titles.is_empty()) {
            let more = if titles.len() > CAUSES_NAMED { "; and more" } else { "" };
            let message = titles[..titles.len().min(CAUSES_NAMED)].join("; ") + more;
            out.write_all(annotation("error", row.path, row.line, row.name, &message).as_bytes())?;
        }
        Ok(())
    }
}

/// A line that GitHub Actions reads. `kind` is `error`, `warning` or `notice`.
pub fn annotation(kind: &str, path: &str, line: Option<u32>, title: &str, message: &str) -> String {
    let data = |text: &str| visible(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let line = line.map(|line| format!(",line={line}")).unwrap_or_default();
    format!("::{kind} file={}{line},title={}::{}\n", property(path), property(title), data(message))
}
