//! `phiscope lint`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use phiscope::api::{self, Finding, LintReport, Severity, Suite};

use crate::excerpt::{Marked, Text, visible};
use crate::files;
use crate::suite::Suites;

const MORE_HELP: &str = "\
Examples:
  phiscope lint test/Transforms/LICM/*.ll
  phiscope lint --check-prefixes CHECK,FAST test.ll

lit runs no file in a folder named Inputs, so such a file is passed over unless its prefixes are given.

Exit status: 0 with no findings or only notes, 1 with a warning, 2 if a file cannot be read.";

/// Warn of what makes a test check less than it seems to
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// The tests; `-` is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Use these prefixes, not those of the RUN lines
    #[arg(long, visible_alias = "check-prefix", value_name = "A,B", value_delimiter = ',')]
    check_prefixes: Vec<String>,
    #[command(flatten)]
    suites: Suites,
    /// Print the findings, with their fixes, as JSON
    #[arg(long)]
    json: bool,
}

/// A file that cannot be read sets the exit status, and does not keep the others from being read.
pub fn run(mut arguments: Arguments) -> crate::Outcome {
    let (mut all, mut status) = (LintReport::default(), 0);
    for path in &arguments.files {
        match lint(arguments.suites.of(path), path, &arguments.check_prefixes) {
            Ok((text, findings)) => {
                status = status.max(u8::from(findings.iter().any(|finding| finding.severity == Severity::Warning)));
                if arguments.json {
                    all.findings.extend(findings);
                } else {
                    files::print(|out| findings.iter().try_for_each(|finding| write_finding(out, &text, finding)))?;
                }
            }
            Err(message) => {
                files::warn(format_args!("phiscope: error: {message}"));
                status = 2;
            }
        }
    }
    if arguments.json {
        files::print_json(&all)?;
    }
    Ok(status)
}

fn lint(suite: &Suite, path: &Path, prefixes: &[String]) -> Result<(Text, Vec<Finding>), String> {
    let bytes = files::read(path).map_err(|error| error.to_string())?;
    let (name, text) = (path.display().to_string(), files::decode(&bytes).into_owned());
    let report = api::lint_in(suite, &text, &name, prefixes).map_err(|error| format!("{name}: {error}"))?;
    Ok((Text { name, bytes: text.into() }, report.findings))
}

fn write_finding(out: &mut impl Write, text: &Text, finding: &Finding) -> io::Result<()> {
    let Finding { line, column, span, rule, message, .. } = finding;
    let severity = if finding.severity == Severity::Note { "note" } else { "warning" };
    writeln!(out, "{}:{line}:{column}: {severity}: {} [{rule}]", visible(&text.name), visible(message))?;
    let Marked { line, carets } = text.marked((span.start + 1 - column) as usize, &[*span]);
    writeln!(out, "{line}\n{carets}")
}
