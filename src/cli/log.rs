//! `phiscope log`.

use std::io::Write;
use std::path::{Path, PathBuf};

use phiscope::api::{self, CheckError, LoggedFailure, TestVersion};

use crate::excerpt::{Text, Texts, visible};
use crate::explain::Printer;
use crate::files;
use crate::table::{Outputs, Row, Table};

const MORE_HELP: &str = "\
Examples:
  llvm-lit -v test/CodeGen | phiscope log -
  phiscope log ci.log test.ll --json

Exit status: 0 if the log records no failure, 1 if it does, 2 if a file cannot be read.";

/// How many lines are shown of what a command printed that crashed or failed.
const OUTPUT_LINES_SHOWN: usize = 8;

/// A log with so many failures begins with the table of their causes.
const MANY_FAILURES: usize = 5;

/// List and explain the failures in a log
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// The output of FileCheck, lit, compiletest or a CI job, or an xunit report; `-` is standard input
    log: PathBuf,
    /// A test that failed, for the directives that the log does not quote
    test: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Print the failures, with the lines and verdicts that the log shows, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let log = files::read(&arguments.log)?;
    let test = arguments.test.as_deref().map(files::read).transpose()?;
    let path = arguments.test.unwrap_or_default().display().to_string();
    let report = api::log_with_test(&files::decode(&log), &path, &files::decode(test.as_deref().unwrap_or_default()))?;
    let is_unrelated = test.is_some() && report.failures.iter().all(|failure| failure.test_version.is_none());
    let status = u8::from(!report.failures.is_empty());
    let table = Table {
        heading: format!("Failures in the log: {}.", report.failures.len()),
        rows: report.failures.iter().map(row).collect(),
        causes: &report.causes,
    };
    arguments.outputs.write(&table, ("log", &log))?;
    if arguments.json {
        files::print_json(&report)?;
    } else if report.failures.is_empty() {
        let name = visible(&arguments.log.display().to_string());
        files::print(|out| writeln!(out, "{name} records no failure of FileCheck."))?;
    } else {
        if is_unrelated {
            eprintln!("phiscope: warning: {} is not the test of any failure in the log", visible(&path));
        }
        if report.failures.len() >= MANY_FAILURES {
            files::print(|out| table.write_text(out, arguments.outputs.all).and_then(|()| writeln!(out)))?;
        }
        files::print(|out| report.failures.into_iter().try_for_each(|failure| write_failure(out, failure)))?;
    }
    Ok(status)
}

/// GitHub wants a path from the checkout, in which a job's steps stand.
fn row(failure: &LoggedFailure) -> Row<'_> {
    let within = std::env::current_dir().ok().and_then(|here| Path::new(&failure.check_file).strip_prefix(here).ok());
    let line = failure.explain.mismatches.iter().map(|mismatch| mismatch.line).find(|&line| line > 0);
    let path = within.and_then(Path::to_str).unwrap_or(&failure.check_file);
    Row { name: &failure.name, path, line: line.or(failure.run_line) }
}

fn write_failure(out: &mut impl Write, failure: LoggedFailure) -> std::io::Result<()> {
    let run = failure.run_line.map(|line| format!(" (RUN at line {line})")).unwrap_or_default();
    writeln!(out, "FAILED: {}{run}", visible(&failure.name))?;
    if failure.test_version == Some(TestVersion::Other) {
        writeln!(out, "The given test is not the version that ran, so only the log's lines are shown.")?;
    }
    let test = Text { name: failure.check_file, bytes: failure.test.into() };
    let texts = Texts { test, input: Text { name: "<input>".into(), bytes: failure.input.into() } };
    let (errors, mismatches) = (&failure.check.errors, &failure.explain.mismatches);
    for error in errors.iter().filter(|error| error.is_about_no_line) {
        writeln!(out, "error: {}", visible(&error.message))?;
        error.notes.iter().try_for_each(|note| texts.write_message(out, note.location, "note", &note.message))?;
    }
    if failure.output.len() > 1 {
        failure.output.iter().take(OUTPUT_LINES_SHOWN).try_for_each(|line| writeln!(out, "  | {}", visible(line)))?;
        if failure.output.len() > OUTPUT_LINES_SHOWN {
            writeln!(out, "  | ...")?;
        }
    }
    // A dump may have errors whose messages are cut off, and only the test has their directives.
    let is_unquoted = |error: &CheckError| error.location.is_some_and(|it| it.span.start == it.span.end);
    let is_left = |error: &&CheckError| !error.is_about_no_line && (mismatches.is_empty() || is_unquoted(error));
    texts.write_errors(out, errors.iter().filter(is_left))?;
    if !mismatches.is_empty() {
        Printer { out, texts: &texts, all: true }.report(&failure.explain)?;
    }
    writeln!(out)
}
