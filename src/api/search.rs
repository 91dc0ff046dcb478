//! The `search` request.

use serde::Serialize;

use super::error::admit_test;
use super::{Error, Span};
use crate::search::{self as engine, Query};
use crate::test_file::TestFile;
use crate::text::Line;

/// The lines that a query finds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SearchReport {
    /// The query, as it was given.
    pub query: String,
    /// Each matching line once, in order.
    pub hits: Vec<Hit>,
}

/// A line that matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hit {
    /// Counted from 1. In a listing it is the number that the listing quotes.
    pub line: u32,
    /// The line, without its line end.
    pub text: String,
    /// What the query's terms match on it, in order.
    pub matches: Vec<Span>,
}

/// The lines that a query finds, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// How many lines match.
    pub count: usize,
    /// `Lines Matching QUERY`, a blank line, then each line after its number.
    pub text: String,
}

/// Finds the lines of `text` that match `query`, and what matches on them.
///
/// ```
/// let found = phiscope::api::search("exit", "br label %loop.exit\n%exitcond = icmp")?;
/// assert_eq!(found.hits.len(), 1);
/// assert_eq!(found.hits[0].matches[0].start, 15);
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn search(query: &str, text: &str) -> Result<SearchReport, Error> {
    search_in(query, text, "", false)
}

/// As [`search`], for a file whose path `path:` sees. `ignores_case` is for `refs:`, `defs:` and `line:`.
pub fn search_in(query: &str, text: &str, file: &str, ignores_case: bool) -> Result<SearchReport, Error> {
    let (parsed, test) = (parse(query, ignores_case)?, admit_test(file, text)?);
    let lines = engine::search_within_limits(&parsed, &test).map_err(Error::new)?;
    Ok(SearchReport { query: query.into(), hits: hits(&parsed, &test, &lines) })
}

/// Finds the same lines as [`search`], and gives them as a listing that can itself be searched and drawn.
pub fn listing(query: &str, text: &str) -> Result<Listing, Error> {
    listing_in(query, text, "", false)
}

/// As [`listing`], with what [`search_in`] takes.
pub fn listing_in(query: &str, text: &str, file: &str, ignores_case: bool) -> Result<Listing, Error> {
    let (parsed, test) = (parse(query, ignores_case)?, admit_test(file, text)?);
    let lines = engine::search_within_limits(&parsed, &test).map_err(Error::new)?;
    Ok(Listing { count: lines.len(), text: engine::listing(query, &test.source, &lines) })
}

pub(super) fn parse(query: &str, ignores_case: bool) -> Result<Query, Error> {
    if ignores_case { Query::parse_ignoring_case(query) } else { Query::parse(query) }.map_err(|problem| {
        let column = query[..problem.span().range().start].chars().count() + 1;
        Error::new(format!("column {column} of the query: {}", problem.message))
    })
}

pub(super) fn hits(query: &Query, test: &TestFile, lines: &[Line]) -> Vec<Hit> {
    let mut marks = engine::marks(query, test, lines).into_iter().peekable();
    let hit = |line: &Line| {
        let on_line = std::iter::from_fn(|| marks.next_if(|mark| mark.start < line.span.end));
        let matches = on_line.map(|mark| Span::on_line(line.number, mark)).collect();
        Hit { line: line.number, text: engine::shown(&test.source, *line).into_owned(), matches }
    };
    lines.iter().map(hit).collect()
}
