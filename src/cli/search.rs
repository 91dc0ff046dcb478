//! `phiscope search`.

use std::io::Write;
use std::path::PathBuf;

use phiscope::api;

use crate::files;

const MORE_HELP: &str = "\
Examples:
  phiscope search exit test.ll                 The word, in any case: loop.exit, but not exitcond
  phiscope search refs:HIGH test.ll            An identifier, in exactly this case
  phiscope search 'defs:add*' test.ll          Where such names are defined
  phiscope search 'phi AND NOT CHECK' test.ll  Operators apply to each line

Exit status: 0 if a line matches, 1 if none does, 2 for a bad query or a file that cannot be read.";

/// List the lines of a file that match a query
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// Words, "phrases", /regexes/ and pasted IR, with full:, refs:, defs:, line:, AND, OR, NOT, + and -
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// A test, a tool's output or an earlier listing; `-` is standard input
    file: PathBuf,
    /// Print the lines and the matches on them as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let bytes = files::read_or_map(&arguments.file)?;
    let text = files::decode((*bytes).as_ref());
    let count = if arguments.json {
        let found = api::search(&arguments.query, &text)?;
        files::print_json(&found)?;
        found.hits.len()
    } else {
        let listing = api::listing(&arguments.query, &text)?;
        files::print(|out| out.write_all(files::printable(&listing.text).as_bytes()))?;
        listing.count
    };
    Ok(u8::from(count == 0))
}
