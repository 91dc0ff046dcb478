//! `phiscope triage`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use phiscope::api::{self, RecordedTest, TriageReport};
use rayon::prelude::*;

use crate::files;
use crate::recordings::Recordings;
use crate::table::{Outputs, Row, Table};
use crate::terminal::visible;

const MORE_HELP: &str = "\
Examples:
  phiscope triage shard-*.run --markdown summary.md    Several recordings are read as one
  phiscope triage upgrade.run --cause 2                The tests that have the second cause
  phiscope triage today.run --since yesterday.run      What is newly broken

Exit status: 0 if no test fails, 1 if one does, 2 if a file cannot be read.";

/// List the causes across the failed tests of a recording
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// What `phiscope run` wrote
    #[arg(required = true, value_name = "RECORDING")]
    recordings: Vec<PathBuf>,
    /// List the tests that have the cause with this number
    #[arg(long, value_name = "N", conflicts_with = "json")]
    cause: Option<usize>,
    /// Leave out the tests that failed in this recording too; may be repeated
    #[arg(long, value_name = "RECORDING")]
    since: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Print every test's result, and the causes, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let mut recordings = Recordings::read(&arguments.recordings)?;
    let mut known = HashSet::new();
    if !arguments.since.is_empty() {
        let earlier = Recordings::read(&arguments.since)?;
        known.extend(earlier.open()?.tests.iter().filter(|it| it.has_failed()).map(|it| it.name().to_owned()));
        // `fix` numbers the causes of all tests, so its command is not offered.
        recordings.paths.clear();
    }
    let mut tests = recordings.open()?.tests;
    tests.retain(|test| !known.contains(test.name()));
    match arguments.cause {
        Some(number) => print_cause(&diagnose(&tests), number)?,
        None => print(&recordings, &tests, &arguments.outputs, arguments.json)?,
    }
    Ok(tests.iter().any(RecordedTest::has_failed).into())
}

pub fn diagnose(tests: &[RecordedTest]) -> TriageReport {
    api::triage(tests.par_iter().map(RecordedTest::diagnose).collect())
}

/// Prints the table, and what to do next.
pub fn print(recordings: &Recordings, tests: &[RecordedTest], outputs: &Outputs, json: bool) -> std::io::Result<()> {
    let report = diagnose(tests);
    let failed = tests.iter().filter(|test| test.has_failed()).count();
    let heading = format!("{failed} of {} tests failed.", tests.len());
    let rows = report.tests.iter().map(|test| Row { name: &test.name, path: &test.path, line: test.line }).collect();
    let table = Table { heading, rows, causes: &report.causes };
    outputs.write(&table, ("recording", &recordings.bytes))?;
    let names: Vec<String> = recordings.paths.iter().map(|path| visible(&path.display().to_string())).collect();
    if json {
        return files::print_json(&report);
    }
    files::print(|out| {
        table.write_text(out, outputs.all)?;
        if failed == 0 || names.is_empty() {
            return Ok(());
        }
        writeln!(out, "\nTo list a cause's tests:  phiscope triage {} --cause N", names.join(" "))?;
        writeln!(out, "To repair them:           phiscope fix --run {} [--cause N] --write", names.join(" --run "))
    })
}

fn print_cause(report: &TriageReport, number: usize) -> Result<(), Box<dyn std::error::Error>> {
    let cause = number.checked_sub(1).and_then(|index| report.causes.get(index));
    let cause = cause.ok_or(format!("there is no such cause among the {}", report.causes.len()))?;
    files::warn(visible(&cause.title));
    let place = |test: &api::DiagnosedTest| test.line.map_or(test.path.clone(), |line| format!("{}:{line}", test.path));
    Ok(files::print(|out| {
        cause.tests.iter().try_for_each(|&at| writeln!(out, "{}", visible(&place(&report.tests[at]))))
    })?)
}
