//! The "Lines Matching" listing.

use serde::{Deserialize, Serialize};

use super::colouring::{self, TextRun};
use crate::analysis::{Analysis, Pane};
use crate::viewer::search::Search;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub query: String,
    pub searched: Pane,
    pub error: Option<QueryError>,
    pub count: usize,
    /// Those in view.
    pub rows: Vec<ListingRow>,
}

/// A bad query, cut into what comes before the fault, the fault and the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueryError {
    pub message: String,
    pub parts: [String; 3],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ListingRow {
    pub index: usize,
    pub number: u32,
    pub runs: Vec<TextRun>,
}

impl Listing {
    pub fn new(analysis: &Analysis, search: &Search) -> Listing {
        let (hits, query, searched) = (search.hits(analysis), search.query(), search.searched());
        let row = |index: usize| {
            let line = hits.lines[index];
            let runs =
                colouring::runs(analysis.document(searched), line.span, &search.marks(analysis, searched, line.span));
            ListingRow { index, number: line.number, runs }
        };
        let error = hits.query.as_ref().and_then(|parsed| parsed.as_ref().err()).map(|problem| {
            let fault = problem.span().range();
            let parts = [0..fault.start, fault.clone(), fault.end..query.len()];
            QueryError { message: problem.message.clone(), parts: parts.map(|it| query.get(it).unwrap_or("").into()) }
        });
        let rows = search.rows_in_view(&hits).map(row).collect();
        Listing { query: query.to_owned(), searched, error, count: hits.lines.len(), rows }
    }
}
