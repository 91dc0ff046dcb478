//! A worker's share of a folder. It keeps a filter for each file, and no text.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Question;
use crate::diagnose;
use crate::lit::{Selection, Suite};
use crate::search::{self, Query};
use crate::test_file::TestFile;
use crate::text::{Line, Severity, SharedSort, Span};
use crate::tree::{self, Filter};

/// How many of a file's hits are sent, and how much of each line.
const MAX_HITS: usize = 8;
const MAX_BYTES: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileResult {
    pub id: u32,
    pub path: String,
    pub count: usize,
    pub lines: Vec<FoundLine>,
    /// Why it was skipped.
    pub skipped: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoundLine {
    pub number: u32,
    pub text: String,
    pub marks: Vec<(u32, u32)>,
    /// A finding's rule and message, and whether it is only a note.
    pub finding: Option<(String, String, bool)>,
}

#[derive(Default)]
pub struct Reader {
    /// `None` for a file that is no text.
    filters: FxHashMap<u32, Result<Filter, &'static str>>,
    /// Each settings file's path and text.
    settings: Vec<(String, String)>,
    suites: FxHashMap<String, (Suite, Selection)>,
    query: Option<Query>,
    lints: bool,
}

impl Reader {
    pub fn add_settings(&mut self, path: String, text: String) {
        self.settings.push((path, text));
        self.suites.clear();
    }

    pub fn ask(&mut self, question: &Question) {
        (self.query, self.lints) = (Query::parse(&question.query).ok(), question.lints);
    }

    /// Whether [`Reader::read`] could find anything, or has yet to see the file.
    pub fn wants(&mut self, id: u32, path: &str) -> bool {
        match (self.filters.get(&id), &self.query) {
            _ if self.lints => self.suite(path).1.takes(path),
            (Some(Ok(filter)), Some(query)) => query.may_match(path, &|literal| filter.may_hold(literal)),
            (filter, _) => filter.is_none(),
        }
    }

    /// `None` where there is nothing to say. That a file is no text is said once.
    pub fn read(&mut self, id: u32, path: &str, text: &str) -> Option<FileResult> {
        let (text, is_new) = (tree::admit(text).map(|()| text), !self.filters.contains_key(&id));
        let filter = self
            .filters
            .entry(id)
            .or_insert_with(|| text.as_ref().map(|it| Filter::new(it.as_bytes())).map_err(|why| *why));
        let result = FileResult { id, path: path.to_owned(), ..FileResult::default() };
        let (Ok(text), Ok(filter)) = (text, &*filter) else {
            return is_new.then(|| FileResult { skipped: filter.as_ref().err().map(|why| (*why).into()), ..result });
        };
        if self.lints {
            let test = TestFile::new(path, text).in_suite(self.suite(path).0.clone());
            let findings = if tree::has_commands(text.as_bytes()) { diagnose::lint(&test, None) } else { Vec::new() };
            let lines: Vec<_> = findings
                .into_iter()
                .map(|it| {
                    let finding = (
                        it.code.rule().unwrap_or("limit").to_owned(),
                        it.message.clone(),
                        it.severity == Severity::Note,
                    );
                    FoundLine {
                        finding: Some(finding),
                        ..found(&test, test.source.line_at(it.span().start), &[it.span()])
                    }
                })
                .collect();
            return (!lines.is_empty()).then_some(FileResult { count: lines.len(), lines, ..result });
        }
        let query = self.query.as_ref().filter(|query| query.may_match(path, &|literal| filter.may_hold(literal)))?;
        let test = TestFile::new(path, text);
        match search::search_within_limits(query, &test) {
            Ok(hits) => {
                let shown = &hits[..hits.len().min(MAX_HITS)];
                let marks = search::marks(query, &test, shown);
                let lines = shown.iter().map(|&line| found(&test, line, &marks)).collect();
                (!hits.is_empty()).then_some(FileResult { count: hits.len(), lines, ..result })
            }
            Err(why) => Some(FileResult { skipped: Some(why), ..result }),
        }
    }

    fn suite(&mut self, path: &str) -> &(Suite, Selection) {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        self.suites.entry(folder.to_owned()).or_insert_with(|| {
            let is_above =
                |it: &&(String, String)| folder.starts_with(&it.0[..it.0.rfind('/').map_or(0, |slash| slash + 1)]);
            let mut above: Vec<_> =
                self.settings.iter().filter(is_above).map(|it| (it.0.as_str(), it.1.as_str())).collect();
            above.sort_stably_by(|it| (it.0.matches('/').count(), it.0.contains("lit.local")));
            (Suite::read(above.iter().copied(), path), Selection::read(above.iter().map(|it| it.1)))
        })
    }
}

fn found(test: &TestFile, line: Line, marks: &[Span]) -> FoundLine {
    let text = test.source.slice(line.span).trim_ascii();
    let span = Span::of(&text[..text.floor_char_boundary(MAX_BYTES)], test.source.text());
    let marks = marks
        .iter()
        .filter(|mark| mark.overlaps(span))
        .map(|it| (it.start.saturating_sub(span.start), it.end.min(span.end) - span.start));
    FoundLine { number: line.number, text: test.source.slice(span).to_owned(), marks: marks.collect(), finding: None }
}
