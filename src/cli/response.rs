//! Response files. As in FileCheck, a word `@FILE` stands for the words in that file, if there is one.

use std::io::{self, ErrorKind};
use std::path::Path;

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
        words.splice(at..=at, split(files::decode(&files::read(&path)?).trim_start_matches('\u{feff}')));
    }
    Ok(words)
}

/// Unlike a shell's, these words have no comments, and a backslash escapes in either kind of quotes.
fn split(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', _) => word.push(characters.next().unwrap_or('\\')),
            ('"' | '\'', None) => quote = Some(character),
            (_, Some(open)) if open == character => quote = None,
            (' ' | '\t' | '\r' | '\n', None) => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}
