//! One file of a tree at a time: whether it is text, whether it could match, and whether lit would run it.
//! Walking, reading and threads are the caller's.

mod filter;

use std::borrow::Cow;

use regex::bytes::{Regex, RegexBuilder};

use crate::search::Query;
use crate::text::{self, MAX_BYTES};
pub use filter::Filter;

/// How many bytes tell whether a file is binary.
const START: usize = 4096;

/// A file's text, or why it is skipped. The page has the browser decode it, and asks [`admit`].
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, &'static str> {
    if bytes.len() > MAX_BYTES {
        return Err("too large");
    }
    // So that a binary file is not decoded whole.
    if bytes[..bytes.len().min(START)].contains(&0) {
        admit(&encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(START)]).0)?;
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    admit(&text).map(|()| text)
}

pub fn admit(text: &str) -> Result<(), &'static str> {
    let start = &text[..text.floor_char_boundary(START)];
    match text.len() {
        _ if start.contains('\0') && text::is_binary(start) => Err("binary"),
        length if length > MAX_BYTES => Err("too large"),
        _ => Ok(()),
    }
}

/// Rules out most files by their bytes, before any is decoded.
pub struct Prefilter(Vec<(String, Regex)>);

impl Prefilter {
    pub fn new(query: &Query) -> Prefilter {
        let finder = |literal: String| {
            let regex =
                RegexBuilder::new(&regex::escape(&literal)).unicode(false).case_insensitive(true).build().ok()?;
            Some((literal, regex))
        };
        Prefilter(query.all_literals().into_iter().filter_map(finder).collect())
    }

    /// A file that is not UTF-8 text passes, so that [`decode`] has its say.
    pub fn passes(&self, query: &Query, path: &str, bytes: &[u8]) -> bool {
        let has = |literal: &str| self.0.iter().find(|it| it.0 == literal).is_none_or(|it| it.1.is_match(bytes));
        memchr::memchr(0, &bytes[..bytes.len().min(START)]).is_some() || query.may_match(path, &has)
    }
}

/// Whether a text has anything for lit, or for rustc's harness, to run.
pub fn has_commands(bytes: &[u8]) -> bool {
    [&b"RUN:"[..], b"//@ "].iter().any(|keyword| memchr::memmem::find(bytes, keyword).is_some())
}
