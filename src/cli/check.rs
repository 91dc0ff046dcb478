//! `phiscope check`, and the reading of FileCheck's command line, which `phiscope explain` shares.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use phiscope::api::{self, CheckArguments, CheckError, CheckReport, Verdict};

use crate::excerpt::{Text, Texts};
use crate::{files, response};

pub const FLAGS_HELP: &str = "\
FileCheck's flags, with one dash or two:
      --input-file FILE               Read the tool's output from FILE, not from standard input
      --check-prefix PREFIX           Match the directives with this prefix, not CHECK
      --check-prefixes A,B            The same, for several
      --comment-prefixes A,B          What starts a comment, in place of COM and RUN
      -DNAME=TEXT, -D#NAME=NUMBER     Define a variable
      --implicit-check-not PATTERN    Exclude PATTERN wherever no directive matches
      --match-full-lines              A pattern must cover its whole line
      --strict-whitespace             Tell spaces from tabs, and one from several
      --ignore-case                   Match upper and lower case alike
      --enable-var-scope              Forget variables at each label, unless they start with $
      --allow-empty                   Accept an empty input
      --allow-unused-prefixes         Accept a prefix that no directive has
      --allow-deprecated-dag-overlap  Let -DAG matches overlap
  -v, -vv, --color and --dump-input* are accepted and ignored. FILECHECK_OPTS holds more flags.";

/// The end of the help of a subcommand that reads FileCheck's command line.
pub fn more_help(subcommand: &str) -> String {
    format!(
        "{FLAGS_HELP}

Examples:
  opt -S -passes=licm test.ll | phiscope {subcommand} test.ll
  phiscope {subcommand} test.ll --input-file test.out --check-prefixes CHECK,FAST

Exit status, as FileCheck's: 0 passed, 1 failed, 2 the test or the input cannot be used."
    )
}

/// Match a tool's output against a test's directives, exactly as FileCheck does
#[derive(clap::Args)]
#[command(override_usage = "phiscope check CHECK_FILE [FileCheck's flags] [--json]", after_help = more_help("check"))]
pub struct Arguments {
    /// Print the verdict and every match as JSON
    #[arg(long)]
    json: bool,
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

pub fn run(mut arguments: Arguments) -> crate::Outcome {
    let json = take_switch(&mut arguments.words, "--json") || arguments.json;
    let (texts, report) = match read_request(arguments.words) {
        Ok((texts, flags)) => {
            let report = api::check(&texts.test.bytes, &texts.input.bytes, &flags);
            (texts, report)
        }
        Err(refusal) => (Texts::default(), refusal),
    };
    if json {
        files::print_json(&report)?;
    } else {
        print_errors(&texts, &report.errors);
    }
    Ok(report.verdict.exit_status())
}

/// Takes one of our own switches from among FileCheck's words, which clap hands over unread.
pub fn take_switch(words: &mut Vec<String>, switch: &str) -> bool {
    words.extract_if(.., |word| word == switch).count() > 0
}

/// The words with those of `FILECHECK_OPTS` and of response files.
pub fn read_arguments(words: Vec<String>) -> Result<CheckArguments, CheckReport> {
    let from_environment = std::env::var("FILECHECK_OPTS").unwrap_or_default();
    let words: Vec<String> = api::split_arguments(&from_environment).into_iter().chain(words).collect();
    let words = response::expanded(words).map_err(|error| CheckReport::refusal(Verdict::Error, error.to_string()))?;
    CheckArguments::parse(&words)
}

/// The two texts and the flags.
pub fn read_request(words: Vec<String>) -> Result<(Texts, Vec<String>), CheckReport> {
    let arguments = read_arguments(words)?;
    let read = |path: String| match files::read(Path::new(&path)) {
        Ok(bytes) => Ok(Text { name: if path == "-" { "<stdin>".into() } else { path }, bytes }),
        Err(error) => Err(CheckReport::refusal(Verdict::Error, error.to_string())),
    };
    let (test, input) = (read(arguments.check_file)?, read(arguments.input_file.unwrap_or_else(|| "-".into()))?);
    Ok((Texts { test, input }, arguments.flags))
}

pub fn print_errors(texts: &Texts, errors: &[CheckError]) {
    let mut out = BufWriter::new(io::stderr().lock());
    // The exit status must be the verdict's, even if nobody reads the errors.
    _ = texts.write_errors(&mut out, errors).and_then(|()| out.flush());
}
