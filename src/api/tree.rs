//! Searching many files with one query.

use super::search::{hits, parse};
use super::{Error, Hit};
use crate::search::{self, Query};
use crate::test_file::TestFile;
use crate::tree::{self, Prefilter};

/// A query that is ready for many files. Threads may share it.
///
/// ```
/// let searcher = phiscope::api::Searcher::new("pass:licm path:loops", false)?;
/// let test = b"; RUN: opt -passes='loop-mssa(licm)' %s\n";
/// assert_eq!(searcher.count("loops/a.ll", test)?, 1);
/// assert_eq!(searcher.count("other/a.ll", test)?, 0);
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub struct Searcher {
    query: Query,
    prefilter: Prefilter,
}

impl Searcher {
    /// `ignores_case` is for `refs:`, `defs:` and `line:`. Other fields always do.
    pub fn new(query: &str, ignores_case: bool) -> Result<Searcher, Error> {
        let query = parse(query, ignores_case)?;
        Ok(Searcher { prefilter: Prefilter::new(&query), query })
    }

    /// Whether a file with this path could match, so that it is worth reading.
    pub fn wants(&self, path: &str) -> bool {
        self.query.may_match(path, &|_| true)
    }

    /// The lines that match. The error says in a few words why the file is skipped.
    pub fn hits(&self, path: &str, bytes: &[u8]) -> Result<Vec<Hit>, Error> {
        self.find(path, bytes, |test, lines| hits(&self.query, test, lines))
    }

    /// The same lines, each as its number and its text.
    pub fn lines(&self, path: &str, bytes: &[u8], mut found: impl FnMut(u32, &str)) -> Result<usize, Error> {
        self.find(path, bytes, |test, lines| {
            lines.iter().map(|&line| found(line.number, &search::shown(&test.source, line))).count()
        })
    }

    /// How many there are.
    pub fn count(&self, path: &str, bytes: &[u8]) -> Result<usize, Error> {
        self.find(path, bytes, |_, lines| lines.len())
    }

    fn find<T: Default>(
        &self,
        path: &str,
        bytes: &[u8],
        give: impl FnOnce(&TestFile, &[crate::text::Line]) -> T,
    ) -> Result<T, Error> {
        if !self.prefilter.passes(&self.query, path, bytes) {
            return Ok(T::default());
        }
        let test = TestFile::new(path, tree::decode(bytes).map_err(Error::new)?);
        Ok(give(&test, &search::search_within_limits(&self.query, &test).map_err(Error::new)?))
    }
}
