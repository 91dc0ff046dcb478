//! `phiscope log`.

use std::io::Write;
use std::path::PathBuf;

use phiscope::api;

use crate::excerpt::{Text, Texts, visible};
use crate::explain::Printer;
use crate::files;

const MORE_HELP: &str = "\
Examples:
  llvm-lit -v test/CodeGen | phiscope log -
  phiscope log ci.log test.ll --json

Exit status: 0 if the log records no failure, 1 if it does, 2 if a file cannot be read.";

/// List and explain the FileCheck failures in a log
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// The output of FileCheck, lit or a CI job; `-` is standard input
    log: PathBuf,
    /// A test that failed, for the directives that the log does not quote
    test: Option<PathBuf>,
    /// Print the failures, with the lines and verdicts that the log shows, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let log = files::read(&arguments.log)?;
    let test = arguments.test.as_deref().map(files::read).transpose()?;
    let report = api::log(&files::decode(&log), test.as_deref().map(files::decode).as_deref())?;
    let status = u8::from(!report.failures.is_empty());
    if arguments.json {
        files::print_json(&report)?;
    } else if report.failures.is_empty() {
        let name = visible(&arguments.log.display().to_string());
        files::print(|out| writeln!(out, "{name} records no failure of FileCheck."))?;
    } else {
        files::print(|out| report.failures.into_iter().try_for_each(|failure| write_failure(out, failure)))?;
    }
    Ok(status)
}

fn write_failure(out: &mut impl Write, failure: api::LoggedFailure) -> std::io::Result<()> {
    let run = failure.run_line.map(|line| format!(" (RUN at line {line})")).unwrap_or_default();
    writeln!(out, "FAILED: {}{run}", visible(&failure.name))?;
    let test = Text { name: failure.check_file, bytes: failure.test.into() };
    let texts = Texts { test, input: Text { name: "<input>".into(), bytes: failure.input.into() } };
    if failure.explain.mismatches.is_empty() {
        texts.write_errors(out, &failure.check.errors)?;
    } else {
        texts.write_errors(out, failure.check.errors.iter().filter(|error| error.is_about_no_line))?;
        Printer { out, texts: &texts, all: true }.report(&failure.explain)?;
    }
    writeln!(out)
}
