//! `phiscope search`.

use std::io::Write;
use std::path::PathBuf;

use phiscope::api;

use crate::files;

/// List the lines that match a query. Exits with 0 if there are any, 1 if not, 2 for a bad query.
#[derive(clap::Args)]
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
