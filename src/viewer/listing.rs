//! The query, its "Lines Matching" listing, and stepping through that.

use std::ops::Range;
use std::rc::Rc;

use super::action::{Step, Target};
use super::cached::Cached;
use super::document::Revision;
use super::update::{Listing, ListingRow, QueryError};
use super::{Viewer, colouring};
use crate::search::{self, Query};
use crate::text::{Diagnostic, Line, Span};
use crate::work::Pane;

/// The rows that are sent before the page has said which are in view.
const FIRST_ROWS: usize = 40;

#[derive(Default)]
pub struct Search {
    /// The query, if it is the user's own.
    pub typed: Option<String>,
    pub window: Option<Range<usize>>,
    /// The hit that was last stepped to.
    pub current: Option<usize>,
    hits: Cached<(Revision, String), Hits>,
}

impl Search {
    pub fn for_query(&self, query: &str) -> Search {
        let typed = self.typed.clone().filter(|typed| typed == query);
        Search { typed, window: self.window.clone(), ..Search::default() }
    }
}

#[derive(Default)]
pub struct Hits {
    query: Option<Result<Query, Diagnostic>>,
    pub lines: Vec<Line>,
}

impl Viewer {
    pub(super) fn type_query(&mut self, query: String) {
        self.search.typed = Some(query.clone()).filter(|query| !query.is_empty());
        (self.settings.query, self.search.current) = (query, None);
    }

    pub(super) fn suggest_query(&mut self, query: String) {
        if self.search.typed.is_none() {
            (self.settings.query, self.search.current) = (query, None);
        }
    }

    pub(super) fn search_in(&mut self, pane: Pane) {
        (self.settings.searched, self.search.current) = (pane, None);
    }

    pub(super) fn hits(&self) -> Rc<Hits> {
        let (document, query) = (self.document(self.settings.searched), &self.settings.query);
        self.search.hits.get((document.revision, query.clone()), || {
            let query = (!query.trim().is_empty())
                .then(|| Query::parse(query).and_then(|it| it.check_cost(&document.source).map(|()| it)));
            let lines = match &query {
                Some(Ok(query)) => search::search(query, document),
                _ => Vec::new(),
            };
            Hits { query, lines }
        })
    }

    /// What the query marks on the lines that touch `within`, in order.
    pub(super) fn hit_marks(&self, pane: Pane, within: Span) -> Vec<Span> {
        let hits = self.hits();
        let Some(Ok(query)) = hits.query.as_ref().filter(|_| pane == self.settings.searched) else { return Vec::new() };
        let first = hits.lines.partition_point(|line| line.span.end < within.start);
        let end = hits.lines.partition_point(|line| line.span.start <= within.end);
        search::marks(query, self.document(pane), &hits.lines[first..end])
    }

    /// The indexes of the rows in view.
    pub(super) fn rows_in_view(&self, hits: &Hits) -> Range<usize> {
        let window = self.search.window.clone().unwrap_or(0..FIRST_ROWS);
        let end = window.end.min(hits.lines.len());
        window.start.min(end.saturating_sub(window.len()))..end
    }

    pub(super) fn listing(&self) -> Listing {
        let (hits, query, searched) = (self.hits(), &self.settings.query, self.settings.searched);
        let row = |index: usize| {
            let line = hits.lines[index];
            let runs = colouring::runs(self.document(searched), line.span, &self.hit_marks(searched, line.span));
            ListingRow { index, number: line.number, runs }
        };
        let error = hits.query.as_ref().and_then(|parsed| parsed.as_ref().err()).map(|problem| {
            let fault = problem.span().range();
            let parts = [0..fault.start, fault.clone(), fault.end..query.len()];
            QueryError { message: problem.message.clone(), parts: parts.map(|it| query.get(it).unwrap_or("").into()) }
        });
        let rows = self.rows_in_view(&hits).map(row).collect();
        Listing { query: query.clone(), searched, error, count: hits.lines.len(), rows }
    }

    pub(super) fn listing_text(&self) -> String {
        search::listing(&self.settings.query, &self.document(self.settings.searched).source, &self.hits().lines)
    }

    /// Where a row's first mark is.
    pub(super) fn hit_offset(&self, index: usize) -> Option<u32> {
        let line = self.hits().lines.get(index)?.span;
        Some(self.hit_marks(self.settings.searched, line).first().map_or(line.start, |mark| mark.start))
    }

    pub(super) fn step_hit(&mut self, step: Step) {
        if let Some(index) = step.ring(self.search.current, self.hits().lines.len()) {
            self.go_to(&Target::Hit(index));
        }
    }
}
