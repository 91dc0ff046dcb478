//! `phiscope view`: from the terminal to the page, by a link that holds the files.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use phiscope::api;

use crate::files;
use crate::page::Page;
use crate::suite::Suites;

/// Where `make serve` puts the page.
const LOCAL_PAGE: &str = "http://127.0.0.1:8642/";

/// The longest link that the system is sure to hand to a browser whole.
const MAX_ARGUMENT_BYTES: usize = if cfg!(windows) { 2_000 } else { 100_000 };

/// The longest address that Firefox follows. Chromium's limit is twice this.
const MAX_ADDRESS_BYTES: usize = 1 << 20;

const MORE_HELP: &str = "\
A phiscope that `make install` built carries the page, and writes one HTML file with your files in it. Any other, or one
that is given the page's address, makes a link that holds the files, in the part that a browser never sends. The address
is printed, and on a terminal it is also opened, in the program that BROWSER names or else in your usual browser.

Examples:
  phiscope view test.ll
  opt -S -passes=licm test.ll | phiscope view test.ll -
  phiscope view test.ll test.out -- --check-prefix=FAST
  phiscope view failure.log test.ll
  phiscope view upgrade.run
  git show | phiscope view -

Exit status: 0, or 2 if a file or a flag cannot be used.";

/// Open a test and its output, a log, a recording, a diff or a dump in the page
#[derive(clap::Args)]
#[command(after_help = MORE_HELP)]
pub struct Arguments {
    /// A test, some IR, a failure log, a recording, a diff or a dump of passes; `-` is standard input
    test: PathBuf,
    /// The output, a later version of the test, or the test that the first file is about
    output: Option<PathBuf>,
    /// FileCheck's flags. Without them, the RUN line that suits the output best is chosen
    #[arg(last = true)]
    flags: Vec<String>,
    #[command(flatten)]
    suites: Suites,
    /// The address of the page
    #[arg(long, value_name = "URL", env = "PHISCOPE_URL", value_parser = page_address)]
    base_url: Option<String>,
    /// Only print the link, even on a terminal
    #[arg(long)]
    no_open: bool,
}

pub fn run(mut arguments: Arguments) -> crate::Outcome {
    if arguments.test == Path::new("-") && arguments.output.as_ref() == Some(&arguments.test) {
        return Err("standard input cannot be both the test and the output".into());
    }
    let read = |path: &Path| files::read(path).map(|bytes| (shared_name(path), bytes));
    let (test, output) = (read(&arguments.test)?, arguments.output.as_deref().map(read).transpose()?);
    let output = output.as_ref().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    let suite = arguments.suites.of(&arguments.test);
    let page = if arguments.base_url.is_none() { Page::find()? } else { None };
    let base = arguments.base_url.as_deref().unwrap_or(if page.is_some() { "" } else { LOCAL_PAGE });
    let link = api::link_in(suite, base, (&test.0, &test.1), output, &arguments.flags)?;

    let opens = io::stdout().is_terminal() && !arguments.no_open;
    let address = match page {
        Some(page) => temporary_file(&page.html(&link))?,
        None if link.len() > MAX_ADDRESS_BYTES => {
            let advice = "open the files in the page, or use a phiscope that `make install` built";
            return Err(format!("a link of {} characters is too long for a browser; {advice}", link.len()).into());
        }
        None if opens && link.len() > MAX_ARGUMENT_BYTES => {
            let link = link.replace('&', "&amp;");
            temporary_file(&format!(
                r#"<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0; url={link}">"#
            ))?
        }
        None => link,
    };
    files::print(|out| writeln!(out, "{address}"))?;
    if base == LOCAL_PAGE {
        eprintln!(
            "This needs `make serve` running. `make install` builds a phiscope that carries the page and needs nothing."
        );
        eprintln!("For a page elsewhere, set PHISCOPE_URL or pass --base-url.");
    }
    if opens && open_in_browser(&address).is_err() {
        eprintln!("No browser could be started. Open the link by hand, or set BROWSER.");
    }
    Ok(0)
}

fn open_in_browser(address: &str) -> io::Result<()> {
    match std::env::var("BROWSER").ok().filter(|browser| !browser.is_empty()) {
        Some(browser) => open::with_detached(address, browser),
        None => open::that_detached(address),
    }
}

fn page_address(address: &str) -> Result<String, &'static str> {
    if !["http://", "https://", "file://"].iter().any(|scheme| address.starts_with(scheme)) {
        Err("it must start with http://, https:// or file://")
    } else if address.contains(|it: char| it.is_control() || it.is_whitespace() || matches!(it, '"' | '<' | '>')) {
        Err("spaces, quotes and the like must be percent-encoded")
    } else {
        Ok(address.to_owned())
    }
}

/// A link may be passed on, so it does not tell where a file lies.
fn shared_name(path: &Path) -> String {
    path.file_name().filter(|name| *name != "-").map_or("stdin".into(), |name| name.to_string_lossy().into_owned())
}

/// Gives the path of a page that only this user can read. The browser reads it after this process has ended, so it is
/// left for the system to clear away.
fn temporary_file(html: &str) -> io::Result<String> {
    let (mut file, path) = tempfile::Builder::new().prefix("phiscope-").suffix(".html").tempfile()?.keep()?;
    file.write_all(html.as_bytes())?;
    Ok(path.display().to_string())
}
