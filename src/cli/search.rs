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
    #[arg(allow_hyphen_values = true)]
    file: PathBuf,
    #[arg(hide = true, allow_hyphen_values = true)]
    surplus: Vec<String>,
    /// Print the lines and the matches on them as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    /// A query may start with `-`, so only a word too many shows that one of them was meant as a flag.
    fn fault(&self) -> Option<String> {
        let file = self.file.to_string_lossy();
        let is_dashed = |word: &&str| word.len() > 1 && word.starts_with('-');
        let query = Some(self.query.as_str()).filter(|_| !self.surplus.is_empty());
        let words = query.into_iter().chain((!self.file.exists()).then_some(&*file));
        let dashed = words.chain(self.surplus.iter().map(String::as_str)).filter(is_dashed);
        // Of `-void` and `-i`, or `-void` and `--jsno`, the latter is the flag.
        match dashed.filter(|&word| word != "--json").min_by_key(|word| !word.starts_with("--") && word.len() > 2) {
            Some(flag) => Some(format!("`{flag}` is not a flag of `search`; `phiscope search --help` lists them")),
            None if self.surplus.is_empty() => None,
            None => Some("`search` takes one query and one file; put a query of several words in quotes".into()),
        }
    }
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    if let Some(fault) = arguments.fault() {
        return Err(fault.into());
    }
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
