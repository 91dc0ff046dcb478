//! The `phiscope` command. It parses arguments, reads files and prints; `phiscope::api` does the rest.

mod cfg;
mod check;
mod completions;
mod excerpt;
mod explain;
mod files;
mod lint;
mod log;
mod search;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An exit status, or the message of a failure that exits with 2.
type Outcome = Result<u8, Box<dyn std::error::Error>>;

const EXAMPLES: &str = "\
Examples:
  opt -S -passes=licm test.ll | phiscope view test.ll -     See a test beside its output
  opt -S -passes=licm test.ll | phiscope explain test.ll    Say why it fails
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
    Log(log::Arguments),
    Lint(lint::Arguments),
    Cfg(cfg::Arguments),
    Search(search::Arguments),
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    let mut words: Vec<_> = std::env::args_os().collect();
    if words.get(1).is_some_and(|command| command == "lint") {
        words = words.into_iter().map(lint::with_two_dashes).collect();
    }
    let outcome = match Arguments::parse_from(words).command {
        Command::View(arguments) => view::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Log(arguments) => log::run(arguments),
        Command::Lint(arguments) => lint::run(arguments),
        Command::Cfg(arguments) => cfg::run(arguments),
        Command::Search(arguments) => search::run(arguments),
        Command::Completions(arguments) => completions::run(arguments),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("phiscope: error: {}", files::printable(&error.to_string()));
        2
    }))
}
