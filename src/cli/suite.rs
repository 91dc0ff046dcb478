//! Finds the settings of the lit suite above a test.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use phiscope::api::Suite;

use crate::files;

// Reads the settings once for each folder. clap would print a doc comment as the subcommand's own.
#[derive(clap::Args, Clone)]
pub struct Suites {
    /// Take no flags from the lit suite around a test
    #[arg(long)]
    pub no_suite: bool,
    #[arg(skip)]
    by_folder: HashMap<Option<PathBuf>, Suite>,
}

impl Suites {
    /// Standard input has no suite.
    pub fn of(&mut self, test: &Path) -> &Suite {
        let folder = test.parent().filter(|_| !self.no_suite && test != Path::new("-")).map(Path::to_path_buf);
        self.by_folder.entry(folder).or_insert_with_key(|folder| {
            let folder = folder.as_ref().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
            folder.map(|folder| Suite::find(&folder, read)).unwrap_or_default()
        })
    }
}

fn read(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| files::read(path))?;
    let bytes = bytes.inspect_err(|error| eprintln!("phiscope: warning: {}", files::printable(&error.to_string())));
    Some(files::decode(&bytes.ok()?).into_owned())
}
