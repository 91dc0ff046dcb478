//! `phiscope strength`.

use std::io::{self, Write};

use phiscope::api::{self, ChangeKind, StrengthReport};

use crate::check::{FLAGS_HELP, read_request, take_switch};
use crate::excerpt::{Marked, Text, Texts, visible};
use crate::files;

const MORE_HELP: &str = "\
Examples:
  opt -S -passes=licm test.ll | phiscope strength test.ll
  phiscope strength test.ll --input-file test.out --check-prefixes CHECK,FAST

Exit status: 0 if every change is noticed, 1 if not, 2 if the test fails or cannot be used.";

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
    for spot in &report.weak_spots {
        let first = &report.unnoticed[spot.changes[0]];
        let function = first.function.as_ref().filter(|name| !name.is_empty());
        let place = function.map_or(String::new(), |name| format!("in @{name}, "));
        writeln!(out, "{}", visible(&format!("{}:{}: {place}{}", output.name, spot.span.line, spot.message)))?;
        if first.line_matched {
            let changes = spot.changes.iter().map(|&index| &report.unnoticed[index]);
            let mut marks: Vec<_> = changes.filter(|it| it.kind != ChangeKind::LostLine).map(|it| it.span).collect();
            marks.sort_by_key(|span| span.start);
            let start = memchr::memrchr(b'\n', &output.bytes[..spot.span.start as usize]).map_or(0, |at| at + 1);
            let Marked { line, carets } = output.marked(start, &marks);
            [line, carets].iter().filter(|row| !row.is_empty()).try_for_each(|row| writeln!(out, "{row}"))?;
        }
    }
    report.summary.iter().try_for_each(|sentence| writeln!(out, "{}", visible(sentence)))
}
