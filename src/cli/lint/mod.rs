//! `phiscope lint`.

mod baseline;
mod fixing;
mod forms;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use clap::builder::PossibleValuesParser;
use phiscope::api::{self, Finding, LintReport, Severity, Suite};

use crate::excerpt::{Marked, Text};
use crate::files;
use crate::suite::Suites;
use crate::walk::{Visit, Walking};

const MORE_HELP: &str = "\
Examples:
  phiscope lint test/Transforms/LICM/*.ll
  phiscope lint --check-prefixes CHECK,FAST test.ll
  phiscope lint test --write-baseline lint.json      Then, in CI: phiscope lint test --baseline lint.json --github
  phiscope lint test --fix --lit build/bin/llvm-lit

Of a folder, the files are taken that lit would run. lit runs no file in a folder named Inputs, so such a file is passed
over unless its prefixes are given. A comment `phiscope: allow(RULE)` silences that rule on the next line.

Exit status: 0 with no findings or only notes, 1 with a warning, 2 if a file cannot be read.";

/// Warn of what makes a test check less than it seems to
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// Tests and folders; `-` is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Use these prefixes, not those of the RUN lines
    #[arg(long, visible_alias = "check-prefix", value_name = "A,B", value_delimiter = ',')]
    check_prefixes: Vec<String>,
    /// Apply only these rules
    #[arg(long, value_name = "RULES", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(api::lint_rules()))]
    only: Vec<String>,
    /// Leave these rules out
    #[arg(long, value_name = "RULES", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(api::lint_rules()))]
    skip: Vec<String>,
    /// Report only what this file does not have
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record the findings in this file, and report none
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "fix"])]
    write_baseline: Option<PathBuf>,
    /// Apply the fixes, and report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix: take back each fix with which this lit fails its test
    #[arg(long, value_name = "LIT", requires = "fix")]
    lit: Option<PathBuf>,
    #[command(flatten)]
    suites: Suites,
    #[command(flatten)]
    walking: Walking,
    /// Print an annotation for each finding, as GitHub Actions reads them
    #[arg(long, group = "form")]
    github: bool,
    /// Print the findings as SARIF 2.1.0
    #[arg(long, group = "form")]
    sarif: bool,
    /// Print the findings, with their fixes, as JSON
    #[arg(long, group = "form")]
    json: bool,
}

/// A finding with its line, so that no file's text need be kept.
struct Found {
    finding: Finding,
    excerpt: Marked,
    /// The line, without the blanks around it.
    text: String,
}

/// A file that is named and cannot be read sets the exit status, and does not keep the others from being read.
pub fn run(arguments: Arguments) -> crate::Outcome {
    let (folders, named): (Vec<_>, Vec<_>) = arguments.files.iter().cloned().partition(|path| path.is_dir());
    let known = arguments.baseline.as_deref().map(baseline::Baseline::read).transpose()?;
    let (mut all, mut status, mut suites) = (Vec::new(), 0, arguments.suites.clone());
    for path in &named {
        let linted = files::read(path).map_err(|error| error.to_string());
        match linted.and_then(|bytes| {
            arguments.lint(suites.of(path), path, &bytes).map_err(|error| format!("{}: {error}", path.display()))
        }) {
            Ok(found) => all.extend(found),
            Err(message) => {
                files::warn(format_args!("phiscope: error: {message}"));
                status = 2;
            }
        }
    }
    let (in_folders, tests) = arguments.lint_folders(&folders);
    all.extend(in_folders);
    if let Some(path) = &arguments.write_baseline {
        baseline::write(path, &all)?;
        files::warn(format_args!("Findings recorded in {}: {}.", path.display(), all.len()));
        return Ok(status);
    }
    let is_known = known.map_or(0, |known| known.leave_new(&mut all));
    if arguments.fix {
        all = fixing::fix(all, arguments.lit.as_deref())?;
    }
    status = status.max(u8::from(all.iter().any(|it| it.finding.severity == Severity::Warning)));
    if arguments.json {
        let mut report = LintReport::default();
        report.findings.extend(all.into_iter().map(|it| it.finding));
        files::print_json(&report)?;
    } else if arguments.sarif {
        files::print_json(&forms::sarif(&all))?;
    } else {
        let write = if arguments.github { forms::write_annotation } else { forms::write_finding };
        files::print(|out| all.iter().try_for_each(|found| write(out, found)))?;
        if !folders.is_empty() {
            files::print(|out| forms::write_counts(out, &all, tests + named.len(), is_known))?;
        }
    }
    Ok(status)
}

impl Arguments {
    fn lint(&self, suite: &Suite, path: &Path, bytes: &[u8]) -> Result<Vec<Found>, api::Error> {
        let (name, text) = (path.display().to_string(), files::decode(bytes));
        let mut findings = api::lint_in(suite, &text, &name, &self.check_prefixes)?.findings;
        findings.retain(|it| {
            (self.only.is_empty() || self.only.contains(&it.rule) || it.rule == "limit")
                && !self.skip.contains(&it.rule)
        });
        let file = Text { name, bytes: if findings.is_empty() { Vec::new() } else { text.as_bytes().into() } };
        let found = |finding: Finding| {
            let start = (finding.span.start + 1 - finding.column) as usize;
            let line = text[start..].lines().next().unwrap_or_default().trim();
            Found {
                excerpt: file.marked(start, &[finding.span]),
                text: line[..line.floor_char_boundary(400)].into(),
                finding,
            }
        };
        Ok(findings.into_iter().map(found).collect())
    }

    /// The findings in the order of their paths, and how many tests there are.
    fn lint_folders(&self, folders: &[PathBuf]) -> (Vec<Found>, usize) {
        let gathered = Mutex::new((Vec::new(), 0));
        let skipped = self.walking.walk(folders, || {
            let (mut suites, mut bytes, gathered) = (self.suites.clone(), Vec::new(), &gathered);
            move |path: &Path| {
                let suite = suites.of(path);
                if !suite.takes(&path.file_name().unwrap_or_default().to_string_lossy()) {
                    return Visit::Done;
                }
                if let Err(error) = files::read_into(path, &mut bytes) {
                    return error.into();
                }
                match api::is_test(&bytes).then(|| self.lint(suite, path, &bytes)) {
                    Some(Ok(found)) => {
                        let (all, tests) = &mut *gathered.lock().expect("no thread panics with it");
                        all.extend(found);
                        *tests += 1;
                        Visit::Done
                    }
                    Some(Err(why)) => Visit::Skipped(why.to_string().split('.').next().unwrap_or_default().to_owned()),
                    None => Visit::Done,
                }
            }
        });
        skipped.warn();
        let (mut all, tests): (Vec<Found>, _) = gathered.into_inner().expect("no thread panics with it");
        all.sort_by(|one, other| one.finding.file.cmp(&other.finding.file));
        (all, tests)
    }
}
