//! `phiscope strength`.

use std::io::{self, Write};

use phiscope::api::{self, ChangeKind, StrengthReport, UnnoticedChange};

use crate::check::{FLAGS_HELP, read_request, take_switch};
use crate::excerpt::{Marked, Text, Texts, visible};
use crate::files;

const MORE_HELP: &str = "\
Examples:
  opt -S -passes=licm test.ll | phiscope strength test.ll
  phiscope strength test.ll --input-file test.out --check-prefixes CHECK,FAST

Exit status: 0 if every change is noticed, 1 if not, 2 if the test fails or cannot be used.";

/// How many functions are named in one message.
const MAX_NAMED: usize = 5;

/// Change a passing test's output in small ways, and show the changes that go unnoticed
#[derive(clap::Args)]
#[command(
    override_usage = "phiscope strength TEST [FileCheck's flags] [--json]",
    after_help = format!("{FLAGS_HELP}\n\n{MORE_HELP}")
)]
pub struct Arguments {
    /// Print each unnoticed change as JSON
    #[arg(long)]
    json: bool,
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

pub fn run(mut arguments: Arguments) -> crate::Outcome {
    let json = take_switch(&mut arguments.words, "--json") || arguments.json;
    let (texts, flags) = read_texts(arguments.words)?;
    let report = api::strength(&texts.test.bytes, &texts.input.bytes, &flags)?;
    if json {
        files::print_json(&report)?;
    } else {
        files::print(|out| write_report(out, &texts.input, &report))?;
    }
    let is_strong = report.tried > 0 && report.unnoticed.is_empty() && report.complete && !report.passes_untransformed;
    Ok(u8::from(!is_strong))
}

/// Reads what `check` reads. What cannot be used is an error here, not a verdict.
pub fn read_texts(words: Vec<String>) -> Result<(Texts, Vec<String>), String> {
    read_request(words).map_err(|refusal| refusal.errors.into_iter().map(|error| error.message).collect())
}

fn write_report(out: &mut impl Write, output: &Text, report: &StrengthReport) -> io::Result<()> {
    let name = visible(&output.name);
    let lines: Vec<&[UnnoticedChange]> =
        report.unnoticed.chunk_by(|one, next| one.span.line == next.span.line).collect();
    let is_unchecked = |line: &[UnnoticedChange]| !line[0].line_matched;
    let continues = |one: &&[UnnoticedChange], next: &&[UnnoticedChange]| {
        is_unchecked(one) && is_unchecked(next) && one[0].span.line + 1 == next[0].span.line
    };
    for run in lines.chunk_by(continues) {
        let (first, last) = (&run[0][0], &run[run.len() - 1][0]);
        let function = first.function.as_ref().filter(|name| !name.is_empty());
        let place = function.map_or(String::new(), |name| format!("in @{}, ", visible(name)));
        write!(out, "{name}:{}: {place}", first.span.line)?;
        match run {
            [changes] if first.line_matched => write_line(out, output, changes)?,
            [_] => writeln!(out, "no directive matches `{}`", shown(line_of(output, first).1))?,
            _ => writeln!(out, "no directive matches the {} lines up to line {}", run.len(), last.span.line)?,
        }
    }
    if report.passes_untransformed {
        let functions = &report.transformed_functions;
        let named: Vec<String> = functions.iter().take(MAX_NAMED).map(|name| format!("@{}", visible(name))).collect();
        let more = if functions.len() > MAX_NAMED { " and more" } else { "" };
        writeln!(out, "The test also passes on its own input, though the tool changed {}{more}.", named.join(", "))?;
    }
    match report.tried {
        0 if report.complete => writeln!(out, "The output has no instruction to change.")?,
        tried => writeln!(out, "The test notices {} of {tried} changes.", tried as usize - report.unnoticed.len())?,
    }
    if let Some(stop) = report.stopped_at {
        writeln!(out, "The budget ran out: nothing is known of the output from line {} on.", stop.line)?;
    }
    Ok(())
}

fn write_line(out: &mut impl Write, output: &Text, changes: &[UnnoticedChange]) -> io::Result<()> {
    let described: Vec<String> = changes.iter().map(|change| describe(output, change)).collect();
    writeln!(out, "unnoticed: {}", described.join("; "))?;
    let words = changes.iter().filter(|change| change.kind != ChangeKind::LostLine);
    let mut marks: Vec<_> = words.map(|change| change.span).collect();
    marks.sort_by_key(|span| span.start);
    let Marked { line, carets } = output.marked(line_of(output, &changes[0]).0, &marks);
    if carets.is_empty() { writeln!(out, "{line}") } else { writeln!(out, "{line}\n{carets}") }
}

fn describe(output: &Text, change: &UnnoticedChange) -> String {
    let (old, new) = (shown(&output.bytes[change.span.range()]), shown(change.edit.text.as_bytes()));
    match change.kind {
        ChangeKind::LostLine => "the line lost".into(),
        ChangeKind::Flag => format!("`{old}` lost"),
        ChangeKind::SwappedTargets => "the targets swapped".into(),
        _ => format!("`{new}` for `{old}`"),
    }
}

/// Where the change's line starts, and its text.
fn line_of<'a>(output: &'a Text, change: &UnnoticedChange) -> (usize, &'a [u8]) {
    let start = memchr::memrchr(b'\n', &output.bytes[..change.span.start as usize]).map_or(0, |at| at + 1);
    (start, output.bytes[start..].split(|&byte| byte == b'\n').next().unwrap_or_default())
}

/// On one line, and cut short if it is long.
fn shown(bytes: &[u8]) -> String {
    const LONGEST: usize = 80;
    let text = visible(&String::from_utf8_lossy(bytes.trim_ascii()));
    text.chars().take(LONGEST).chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}
