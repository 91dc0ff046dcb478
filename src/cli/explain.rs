//! `phiscope explain`: a summary that fits a screen, then examples of each group.

use std::io::{self, Write};

use phiscope::api::{self, ExplainReport, Location, Mismatch, MismatchKind, Span, TextRole, Verdict};

use crate::check::{more_help, print_errors, read_request, take_switch};
use crate::excerpt::{Marked, Text, Texts, visible};
use crate::files;

/// Without `--all`: how many groups are shown, how many mismatches of each, and how many lines of each.
const GROUPS_SHOWN: usize = 12;
const MISMATCHES_SHOWN: usize = 2;
const LINES_SHOWN: usize = 5;

const CUT_SHORT: &str = "The explanation is incomplete: it was cut short at the limit on its work.";

/// Say why a test fails: every mismatch at once, grouped by cause
#[derive(clap::Args)]
#[command(override_usage = "phiscope explain CHECK_FILE [FileCheck's flags] [--all] [--json]")]
#[command(after_help = more_help("explain"))]
pub struct Arguments {
    /// Show every mismatch, not just the first few of each group
    #[arg(long)]
    all: bool,
    /// Print the groups and the mismatches as JSON
    #[arg(long)]
    json: bool,
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

pub fn run(mut arguments: Arguments) -> crate::Outcome {
    let json = take_switch(&mut arguments.words, "--json") || arguments.json;
    let all = take_switch(&mut arguments.words, "--all") || arguments.all;
    let (texts, report) = match read_request(arguments.words) {
        Ok((texts, flags)) => {
            let report = api::explain(&texts.test.bytes, &texts.input.bytes, &flags);
            (texts, report)
        }
        Err(refusal) => (Texts::default(), refusal.into()),
    };
    if json {
        files::print_json(&report)?;
    } else if report.verdict == Verdict::Pass {
        files::print(|out| writeln!(out, "{} passes.", visible(&texts.test.name)))?;
    } else if report.mismatches.is_empty() {
        print_errors(&texts, &report.errors);
        if !report.complete {
            eprintln!("{CUT_SHORT}");
        }
    } else {
        files::print(|out| Printer { out, texts: &texts, all }.report(&report))?;
    }
    Ok(report.verdict.exit_status())
}

pub struct Printer<'a> {
    pub out: &'a mut dyn Write,
    pub texts: &'a Texts,
    pub all: bool,
}

impl Printer<'_> {
    pub fn report(&mut self, report: &ExplainReport) -> io::Result<()> {
        let (count, errors) = (report.mismatches.len(), report.errors.len());
        let plural = |count: usize, ending| if count == 1 { "" } else { ending };
        let least = if report.complete { "" } else { "at least " };
        write!(
            self.out,
            "{} fails with {least}{count} mismatch{}",
            visible(&self.texts.test.name),
            plural(count, "es")
        )?;
        writeln!(self.out, "; FileCheck reports {errors} error{}.", plural(errors, "s"))?;
        if !report.complete {
            writeln!(self.out, "{CUT_SHORT}")?;
        }
        let groups = &report.groups[..self.at_most(GROUPS_SHOWN, report.groups.len())];
        if groups.len() > 1 {
            writeln!(self.out)?;
            groups.iter().try_for_each(|group| writeln!(self.out, "  - {}", visible(&group.title)))?;
            self.rest(report.groups.len() - groups.len(), "smaller groups")?;
        }
        let mut is_shown = vec![false; count];
        for group in groups {
            let fresh = group.mismatches.iter().copied().filter(|&index| self.all || !is_shown[index]);
            let shown: Vec<usize> = fresh.take(self.at_most(MISMATCHES_SHOWN + 2 / groups.len(), count)).collect();
            if shown.is_empty() {
                continue;
            }
            writeln!(self.out, "\n{}", visible(&group.title))?;
            for &index in &shown {
                is_shown[index] = true;
                self.mismatch(&report.mismatches[index])?;
            }
            self.rest(group.mismatches.len() - shown.len(), "more")?;
        }
        Ok(())
    }

    fn at_most(&self, limit: usize, count: usize) -> usize {
        if self.all { count } else { count.min(limit) }
    }

    fn rest(&mut self, count: usize, what: &str) -> io::Result<()> {
        if count == 0 { Ok(()) } else { writeln!(self.out, "  ... and {count} {what}, which --all shows") }
    }

    fn mismatch(&mut self, mismatch: &Mismatch) -> io::Result<()> {
        let Texts { test, input } = self.texts;
        let in_test =
            mismatch.expected.map_or("--implicit-check-not".into(), |_| format!("{}:{}", test.name, mismatch.line));
        let (relation, labels) = match mismatch.kind {
            MismatchKind::Missing => ("before", ["missing", ""]),
            MismatchKind::Extra => ("at", ["expected", "extra"]),
            MismatchKind::Excluded => ("at", ["excluded", "found"]),
            MismatchKind::Moved => ("moved to", ["expected", "found"]),
            _ => ("at", ["expected", "found"]),
        };
        let line = mismatch.found.unwrap_or(mismatch.near).line;
        writeln!(self.out, "  {}, {relation} {}:{line}", visible(&in_test), visible(&input.name))?;
        if let Some(expected) = mismatch.expected {
            self.lines(labels[0], test, expected, &mismatch.expected_marks)?;
        }
        if let Some(found) = mismatch.found {
            self.lines(labels[1], input, found, &mismatch.found_marks)?;
        }
        for cause in &mismatch.causes {
            let Some(location) = cause.location else {
                writeln!(self.out, "    note      {}", visible(&cause.message))?;
                continue;
            };
            let text = self.texts.get(location.text);
            writeln!(
                self.out,
                "    note      {}:{}: {}",
                visible(&text.name),
                location.span.line,
                visible(&cause.message)
            )?;
            let shown = if location.text == TextRole::Test { mismatch.expected } else { mismatch.found };
            if shown.is_none_or(|shown| shown.line != location.span.line) {
                self.excerpt(text, location)?;
            }
        }
        Ok(())
    }

    /// Whole lines are shown as they are, and a part of a line is marked.
    fn excerpt(&mut self, text: &Text, Location { span, column, .. }: Location) -> io::Result<()> {
        let (line_start, start) = ((span.start + 1 - column) as usize, span.start as usize);
        let first = start - text.bytes[line_start..start].trim_ascii_start().len();
        if first == start && text.bytes.get(span.end as usize).is_none_or(|byte| b"\r\n".contains(byte)) {
            return self.lines("", text, span, &[]);
        }
        self.marked("", text.marked(first, &[span]))
    }

    fn lines(&mut self, label: &str, text: &Text, span: Span, marks: &[Span]) -> io::Result<()> {
        let lines: Vec<&[u8]> =
            text.bytes[span.start as usize..span.end as usize].split(|&byte| byte == b'\n').collect();
        let (mut start, shown) = (span.start as usize, self.at_most(LINES_SHOWN, lines.len()));
        for (index, line) in lines[..shown].iter().enumerate() {
            let indent = line.len() - line.trim_ascii_start().len();
            self.marked(
                if index == 0 { label } else { "" },
                text.marked(start + indent, if index == 0 { marks } else { &[] }),
            )?;
            start += line.len() + 1;
        }
        if shown < lines.len() { writeln!(self.out, "{:14}... {} lines in all", "", lines.len()) } else { Ok(()) }
    }

    fn marked(&mut self, label: &str, Marked { line, carets }: Marked) -> io::Result<()> {
        writeln!(self.out, "    {label:10}{line}")?;
        if carets.is_empty() { Ok(()) } else { writeln!(self.out, "{:14}{carets}", "") }
    }
}
