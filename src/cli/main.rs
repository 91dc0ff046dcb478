//! The `phiscope` command. It parses arguments, reads files and prints; `phiscope::api` does the rest.

mod calls;
mod cfg;
mod check;
mod compare;
mod completions;
mod draft;
mod excerpt;
mod explain;
mod files;
mod fix;
mod fix_run;
mod git;
mod lint;
mod log;
mod page;
mod passes;
mod patch;
mod recordings;
mod response;
mod run;
mod search;
mod strength;
mod suite;
mod table;
mod terminal;
mod triage;
mod view;
mod walk;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An exit status, or the message of a failure that exits with 2.
type Outcome = Result<u8, Box<dyn std::error::Error>>;

const EXAMPLES: &str = "\
Examples:
  opt -S -passes=licm test.ll | phiscope view test.ll -     See a test beside its output
  opt -S -passes=licm test.ll | phiscope explain test.ll    Say why it fails
  opt -S -passes=licm test.ll | phiscope fix test.ll        Repair it
  git show | phiscope compare -                             Review a change
  phiscope cfg test.ll --svg > graph.svg                    Draw a function

`phiscope COMMAND --help` has more on each.";

/// Search, match and draw LLVM and MLIR test files
#[derive(Parser)]
#[command(name = "phiscope", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    View(view::Arguments),
    Check(check::Arguments),
    Explain(explain::Arguments),
    Fix(fix::Arguments),
    Strength(strength::Arguments),
    Tighten(draft::TightenArguments),
    Draft(draft::DraftArguments),
    Compare(compare::Arguments),
    Passes(passes::Arguments),
    Run(run::Arguments),
    Triage(triage::Arguments),
    Log(log::Arguments),
    Calls(calls::Arguments),
    Lint(lint::Arguments),
    Cfg(cfg::Arguments),
    Search(search::Arguments),
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    match words.get(1).and_then(|command| command.to_str()) {
        Some("lint" | "cfg") => words = words.into_iter().map(with_two_dashes).collect(),
        Some("check" | "explain" | "fix" | "strength" | "tighten" | "draft") if asks_for_help(&words) => {
            _ = words.splice(2.., ["--help".into()])
        }
        Some("search") if words.len() > 3 => match search::sorted_words(&words[2..]) {
            Ok(sorted) => _ = words.splice(2.., sorted),
            Err(fault) => return exit_code(Err(fault.into())),
        },
        Some("record-call") => return exit_code(run::call::run(&words[2..])),
        _ => {}
    }
    let outcome = match Arguments::try_parse_from(words).unwrap_or_else(|error| refuse(error)).command {
        Command::View(arguments) => view::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Fix(arguments) => fix::run(arguments),
        Command::Strength(arguments) => strength::run(arguments),
        Command::Tighten(arguments) => draft::tighten(arguments),
        Command::Draft(arguments) => draft::draft(arguments),
        Command::Compare(arguments) => compare::run(arguments),
        Command::Passes(arguments) => passes::run(arguments),
        Command::Run(arguments) => run::run(arguments),
        Command::Triage(arguments) => triage::run(arguments),
        Command::Log(arguments) => log::run(arguments),
        Command::Calls(arguments) => calls::run(arguments),
        Command::Lint(arguments) => lint::run(arguments),
        Command::Cfg(arguments) => cfg::run(arguments),
        Command::Search(arguments) => search::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
    };
    exit_code(outcome)
}

fn exit_code(outcome: Outcome) -> ExitCode {
    ExitCode::from(outcome.unwrap_or_else(|error| {
        files::warn(format_args!("phiscope: error: {error}"));
        2
    }))
}

/// clap quotes the word at fault as it is.
fn refuse(error: clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    files::warn(error.to_string().trim_end());
    std::process::exit(error.exit_code())
}

/// RUN lines often spell `--check-prefix` with one dash, which clap would read as `-c -h ...`.
fn with_two_dashes(word: OsString) -> OsString {
    word.to_str().filter(|flag| flag.starts_with("-check-prefix")).map(|flag| format!("-{flag}").into()).unwrap_or(word)
}

/// clap leaves FileCheck's words unread, a `--help` at their end included. After a flag it may be a value.
fn asks_for_help(words: &[OsString]) -> bool {
    let [.., before, last] = words else { return false };
    let before = before.to_string_lossy();
    ["-h", "-help", "--help"].iter().any(|help| last == help) && (!before.starts_with('-') || before.contains('='))
}
