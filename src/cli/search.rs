//! `phiscope search`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use phiscope::api::{self, Hit, Searcher};

use crate::files;
use crate::terminal::{printable, visible};
use crate::walk::{Visit, Walking};

const MORE_HELP: &str = "\
Examples:
  phiscope search exit test.ll                    The word, in any case: loop.exit, but not exitcond
  phiscope search refs:HIGH test.ll               An identifier, in exactly this case
  phiscope search 'defs:add*' test.ll             Where such names are defined
  phiscope search 'phi AND NOT CHECK' test.ll     Operators apply to each line
  phiscope search 'pass:licm has:callbr' -l test  The tests of a pass that have a word on any line
  phiscope search 'depth:>=3 store' test          Stores in deep loops; see also is:, blocks: and phi-of:

Exit status: 0 if a line matches, 1 if none does, 2 for a bad query or a file that cannot be read.";

/// List the lines of files and folders that match a query
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// Words, "phrases", /regexes/ and pasted lines, with fields such as refs: and path:, AND, OR, NOT, + and -
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// Tests, outputs, earlier listings and folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print only the path of each file that has a match
    #[arg(short = 'l', long, group = "form")]
    files_with_matches: bool,
    /// Print each such path with its number of matching lines
    #[arg(short, long, group = "form")]
    count: bool,
    /// Print each match as path:line:text
    #[arg(short = 'n', long, group = "form")]
    no_heading: bool,
    /// Fold case in refs:, defs: and line: too
    #[arg(short, long)]
    ignore_case: bool,
    #[command(flatten)]
    walking: Walking,
    /// Print the lines and the matches on them as JSON
    #[arg(long, group = "form")]
    json: bool,
}

#[derive(serde::Serialize)]
struct FileHits {
    path: String,
    hits: Vec<Hit>,
}

/// A query may start with `-`, as `-void` does, and may even be `-i`. So the words are sorted before clap sees them:
/// a word is a flag only where there is a query and a path without it.
pub fn sorted_words(words: &[std::ffi::OsString]) -> Result<Vec<std::ffi::OsString>, String> {
    let is_known = |word: &str| match word.strip_prefix("--") {
        Some(name) => {
            ["json", "files-with-matches", "count", "no-heading", "ignore-case", "no-ignore", "help"].contains(&name)
                || name.starts_with("threads=")
        }
        None => word.strip_prefix('-').is_some_and(|it| {
            !it.is_empty()
                && (it.chars().all(|it| "lcnih".contains(it))
                    || it.strip_prefix('j').is_some_and(|it| it.parse::<u16>().is_ok()))
        }),
    };
    let (mut flags, mut others, mut rest) = (Vec::new(), Vec::new(), words.iter());
    while let Some(word) = rest.next() {
        match word.to_str().unwrap_or_default() {
            "--" => others.extend(rest.by_ref().cloned()),
            "-j" | "--threads" if rest.len() > 2 || others.len() > 1 => {
                flags.extend([word].into_iter().chain(rest.next()).cloned())
            }
            text if is_known(text) => flags.push(word.clone()),
            _ => others.push(word.clone()),
        }
    }
    if others.len() == 1
        && let Some(at) = flags.iter().position(|it| it.to_str().is_some_and(|it| !it.starts_with("--") && it != "-h"))
    {
        others.insert(0, flags.remove(at));
    }
    // Of `-void` and `--jsno`, the latter is the flag.
    let is_missing = |word: &std::ffi::OsString| word != "-" && !Path::new(word).exists();
    if others.len() > 2 && others[1..].iter().any(is_missing) {
        let dashed =
            others.iter().filter_map(|word| word.to_str()).filter(|word| word.len() > 1 && word.starts_with('-'));
        if let Some(flag) = dashed.min_by_key(|word| !word.starts_with("--") && word.len() > 2) {
            return Err(format!("`{flag}` is not a flag of `search`; `phiscope search --help` lists them"));
        }
        let missing =
            others[1..].iter().find(|word| is_missing(word)).map(|word| word.to_string_lossy()).unwrap_or_default();
        return Err(format!("there is no file `{missing}`; put a query of several words in quotes"));
    }
    Ok(flags.into_iter().chain(["--".into()]).chain(others).collect())
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let Arguments { query, paths, files_with_matches, count, no_heading, ignore_case, .. } = &arguments;
    match &paths[..] {
        [file] if !(file.is_dir() || *files_with_matches || *count || *no_heading) => {
            search_file(query, file, *ignore_case, arguments.json)
        }
        _ => search_tree(&arguments, &Searcher::new(query, *ignore_case)?),
    }
}

fn search_file(query: &str, file: &Path, ignores_case: bool, json: bool) -> crate::Outcome {
    let (bytes, name) = (files::read_or_map(file)?, file.to_string_lossy());
    let text = files::decode((*bytes).as_ref());
    let count = if json {
        let found = api::search_in(query, &text, &name, ignores_case)?;
        files::print_json(&found)?;
        found.hits.len()
    } else {
        let listing = api::listing_in(query, &text, &name, ignores_case)?;
        files::print(|out| out.write_all(printable(&listing.text).as_bytes()))?;
        listing.count
    };
    Ok(u8::from(count == 0))
}

fn search_tree(arguments: &Arguments, searcher: &Searcher) -> crate::Outcome {
    let (piped, roots): (Vec<_>, Vec<_>) = arguments.paths.iter().cloned().partition(|path| path == Path::new("-"));
    roots
        .iter()
        .try_for_each(|path| path.metadata().map(drop).map_err(|error| format!("{}: {error}", path.display())))?;
    let (is_found, gathered) = (AtomicBool::new(false), Mutex::new(Vec::new()));
    let out = Mutex::new(io::BufWriter::with_capacity(
        if io::IsTerminal::is_terminal(&io::stdout()) { 0 } else { 1 << 14 },
        io::stdout(),
    ));
    let print = |text: &str| out.lock().expect("no thread panics with it").write_all(text.as_bytes());
    if !(arguments.files_with_matches || arguments.count || arguments.no_heading || arguments.json) {
        _ = print(&format!("Lines Matching {}\n", visible(&arguments.query)));
    }
    let visitor = || {
        let mut bytes = Vec::new();
        let (is_found, gathered, print) = (&is_found, &gathered, &print);
        move |path: &Path| {
            let name = path.to_string_lossy();
            if !searcher.wants(&name) {
                return Visit::Done;
            }
            if let Err(error) = files::read_into(path, &mut bytes) {
                return error.into();
            }
            let listed = match arguments.json {
                true => searcher.hits(&name, &bytes).map(|hits| {
                    let found = (!hits.is_empty()).then(|| FileHits { path: name.to_string(), hits });
                    found
                        .map(|found| gathered.lock().expect("no thread panics with it").push(found))
                        .map(|()| String::new())
                }),
                false => list(arguments, searcher, &name, &bytes),
            };
            match listed {
                Ok(Some(text)) => {
                    is_found.store(true, Ordering::Relaxed);
                    print(&text).map_or(Visit::Quit, |()| Visit::Done)
                }
                Ok(None) => Visit::Done,
                Err(why) => Visit::Skipped(why.to_string()),
            }
        }
    };
    piped.first().into_iter().for_each(|path| _ = visitor()(path));
    let skipped = arguments.walking.walk(&roots, visitor);
    _ = out.lock().expect("no thread panics with it").flush();
    if arguments.json {
        let mut found = gathered.into_inner().expect("no thread panics with it");
        found.sort_by(|one, other| one.path.cmp(&other.path));
        files::print_json(&serde_json::json!({ "query": arguments.query, "files": found, "skipped": skipped }))?;
    }
    skipped.warn();
    Ok(u8::from(!is_found.into_inner()))
}

/// What is printed for one file. `None` if nothing matches.
fn list(arguments: &Arguments, searcher: &Searcher, name: &str, bytes: &[u8]) -> Result<Option<String>, api::Error> {
    if arguments.files_with_matches || arguments.count {
        let count = Some(searcher.count(name, bytes)?).filter(|&count| count > 0);
        return Ok(count
            .map(|count| if arguments.count { format!("{}:{count}\n", visible(name)) } else { visible(name) + "\n" }));
    }
    let (mut lines, mut shown) = (String::new(), None);
    let count = searcher.lines(name, bytes, |number, text| {
        _ = match arguments.no_heading {
            true => writeln!(lines, "{}:{number}:{text}", shown.get_or_insert_with(|| visible(name))),
            false => writeln!(lines, "{number} {text}"),
        }
    })?;
    let heading = || if arguments.no_heading { String::new() } else { format!("\n{} ({count})\n", visible(name)) };
    Ok((count > 0).then(|| heading() + &printable(&lines)))
}
