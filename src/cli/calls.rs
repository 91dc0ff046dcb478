//! `phiscope calls`.

use std::io::{self, Write};
use std::path::PathBuf;

use phiscope::api::{self, Call, CallsReport};

use crate::excerpt::visible;
use crate::files;
use crate::suite::Suites;

const MORE_HELP: &str = "\
Nothing is run. A call's flags include those that the lit.cfg.py and lit.local.cfg above the test add.

Examples:
  phiscope calls mlir/test/Transforms/cse.mlir
  phiscope calls test.ll --no-suite --json

Exit status: 0, or 2 if the file cannot be read.";

/// List a test's FileCheck calls, with where each flag comes from
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// The test; `-` is standard input
    test: PathBuf,
    #[command(flatten)]
    suites: Suites,
    /// Print the calls as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(mut arguments: Arguments) -> crate::Outcome {
    let (bytes, name) = (files::read(&arguments.test)?, arguments.test.display().to_string());
    let report = api::calls(arguments.suites.of(&arguments.test), &files::decode(&bytes), &name);
    let report = report.map_err(|error| format!("{name}: {error}"))?;
    if arguments.json {
        files::print_json(&report)?;
    } else {
        files::print(|out| write_report(out, &report))?;
    }
    Ok(0)
}

fn write_report(out: &mut impl Write, report: &CallsReport) -> io::Result<()> {
    let conditions = [("XFAIL", &report.xfail), ("REQUIRES", &report.requires), ("UNSUPPORTED", &report.unsupported)];
    let conditions = conditions.into_iter().filter(|(_, expressions)| !expressions.is_empty());
    let mut lines: Vec<String> = conditions.map(|(keyword, it)| format!("{keyword}: {}", it.join(", "))).collect();
    lines.extend(report.calls.iter().flat_map(call_lines));
    lines.extend(report.calls.is_empty().then(|| "No FileCheck call.".into()));
    lines.extend(report.problems.iter().map(|problem| format!("note: {problem}")));
    lines.iter().try_for_each(|line| writeln!(out, "{}", visible(line)))
}

fn call_lines(call: &Call) -> Vec<String> {
    let mut title = vec![format!("Line {}", call.line)];
    title.extend(call.revision.iter().map(|name| format!("revision {name}")));
    title.extend(call.condition.iter().map(|condition| format!("if {condition}")));
    title.extend(call.check_file.iter().map(|name| format!("with the directives of {name}")));
    title.extend(call.negated.then(|| "expected to fail".into()));
    let mut lines = vec![title.join(", ")];
    lines.extend(call.command.lines().map(|command| format!("  $ {command}")));
    lines.extend(call.flag_groups.iter().map(|group| format!("  {}  (from {})", group.quoted(), group.origin)));
    let unknown = [&call.unknown[..], &call.unknown_definitions[..]].concat();
    lines.extend((!unknown.is_empty()).then(|| format!("  Only lit knows: {}", unknown.join(", "))));
    lines
}
