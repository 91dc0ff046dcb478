//! The query, the text that it searches, and its hits.

use std::ops::Range;
use std::rc::Rc;

use super::cached::Cached;
use crate::analysis::{Analysis, Pane, Revision};
use crate::search::{self, Query};
use crate::text::{Diagnostic, Line, Span};

/// The rows that are sent before the page has said which are in view.
const FIRST_ROWS: usize = 40;

#[derive(Default)]
pub struct Search {
    query: String,
    /// Whether the query is the user's own, which outlives the test that it was typed for.
    is_typed: bool,
    searched: Pane,
    pub window: Option<Range<usize>>,
    /// The hit that was last stepped to.
    pub current: Option<usize>,
    hits: Cached<(Revision, String), Hits>,
}

pub struct Hits {
    /// `None` for a blank one.
    pub query: Option<Result<Query, Diagnostic>>,
    pub lines: Vec<Line>,
}

impl Search {
    pub fn query(&self) -> &str {
        &self.query
    }

    pub fn searched(&self) -> Pane {
        self.searched
    }

    pub fn type_query(&mut self, query: String) {
        (self.is_typed, self.query, self.current) = (!query.is_empty(), query, None);
    }

    pub fn suggest(&mut self, query: String) {
        if !self.is_typed {
            (self.query, self.current) = (query, None);
        }
    }

    pub fn search_in(&mut self, pane: Pane) {
        (self.searched, self.current) = (pane, None);
    }

    pub fn restore(&mut self, query: String, searched: Pane) {
        (self.is_typed, self.query) = (self.is_typed && self.query == query, query);
        self.search_in(searched);
    }

    pub fn leave_test(&mut self) {
        self.suggest(String::new());
        self.search_in(Pane::Test);
    }

    pub fn hits(&self, analysis: &Analysis) -> Rc<Hits> {
        let document = analysis.document(self.searched);
        self.hits.get((document.revision, self.query.clone()), || {
            // The panes will read all of the IR, so a query on structure need not read a part of it.
            if self.query.contains(':') {
                document.module();
            }
            let parsed = || Query::parse(&self.query).and_then(|it| it.check_cost(&document.source).map(|()| it));
            let query = (!self.query.trim().is_empty()).then(parsed);
            let lines = if let Some(Ok(query)) = &query { search::search(query, document) } else { Vec::new() };
            Hits { query, lines }
        })
    }

    /// What the query marks on the lines that touch `within`, in order.
    pub fn marks(&self, analysis: &Analysis, pane: Pane, within: Span) -> Vec<Span> {
        let hits = self.hits(analysis);
        let Some(Ok(query)) = hits.query.as_ref().filter(|_| pane == self.searched) else { return Vec::new() };
        let first = hits.lines.partition_point(|line| line.span.end < within.start);
        let end = hits.lines.partition_point(|line| line.span.start <= within.end);
        search::marks(query, analysis.document(pane), &hits.lines[first..end])
    }

    /// Where a hit's first mark is.
    pub fn offset_of(&self, analysis: &Analysis, hit: usize) -> Option<u32> {
        let line = self.hits(analysis).lines.get(hit)?.span;
        Some(self.marks(analysis, self.searched, line).first().map_or(line.start, |mark| mark.start))
    }

    /// The hit on the line around `offset`.
    pub fn hit_at(&self, analysis: &Analysis, pane: Pane, offset: u32) -> Option<usize> {
        let lines = &self.hits(analysis).lines;
        let hit = lines.partition_point(|line| line.span.end < offset);
        (pane == self.searched && lines.get(hit)?.span.start <= offset).then_some(hit)
    }

    pub fn rows_in_view(&self, hits: &Hits) -> Range<usize> {
        let window = self.window.clone().unwrap_or(0..FIRST_ROWS);
        let end = window.end.min(hits.lines.len());
        window.start.min(end.saturating_sub(window.len()))..end
    }

    pub fn listing_text(&self, analysis: &Analysis) -> String {
        search::listing(&self.query, &analysis.document(self.searched).source, &self.hits(analysis).lines)
    }
}
