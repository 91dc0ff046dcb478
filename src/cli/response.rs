//! Response files. As in FileCheck, a word `@FILE` stands for the words in that file, if there is one.

use std::io::{self, ErrorKind};
use std::path::Path;

use phiscope::api::split_arguments;

use crate::files;

/// A file may name another, and so itself.
const MAX_FILES: usize = 100;

pub fn expanded(mut words: Vec<String>) -> io::Result<Vec<String>> {
    let (mut at, mut count) = (0, 0);
    while let Some(word) = words.get(at) {
        let path = word.strip_prefix('@').map(|name| Path::new(".").join(name));
        let Some(path) = path.filter(|path| path.exists()) else {
            at += 1;
            continue;
        };
        count += 1;
        if count > MAX_FILES {
            return Err(io::Error::new(ErrorKind::InvalidInput, format!("more than {MAX_FILES} response files")));
        }
        words.splice(at..=at, split_arguments(files::decode(&files::read(&path)?).trim_start_matches('\u{feff}')));
    }
    Ok(words)
}
