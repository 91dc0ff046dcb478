//! The matches of a group of `-DAG` directives, none of which may overlap another.

use std::collections::BTreeSet;

use super::options::Options;
use crate::text::Span;

pub struct DagGroup {
    /// Each match's end and start.
    taken: BTreeSet<(u32, u32)>,
    extent: Option<Span>,
    allows_overlap: bool,
}

/// A match that is free, or else the one in the group that the last match overlapped.
type Found = Result<Span, Option<Span>>;

impl DagGroup {
    pub fn new(options: &Options) -> DagGroup {
        DagGroup { taken: BTreeSet::new(), extent: None, allows_overlap: options.allow_deprecated_dag_overlap }
    }

    /// After an overlap the search starts again at the end of the match that was overlapped.
    pub fn find<E>(
        &self,
        mut range: Span,
        search: &mut dyn FnMut(Span) -> Result<Option<Span>, E>,
    ) -> Result<Found, E> {
        let mut overlapped = None;
        while let Some(found) = search(range)? {
            let next = self.taken.range((found.start + 1, 0)..).next().map(|&(end, start)| Span { start, end });
            match next.filter(|taken| taken.start < found.end) {
                Some(taken) => (range.start, overlapped) = (taken.end, Some(taken)),
                None => return Ok(Ok(found)),
            }
        }
        Ok(Err(overlapped))
    }

    /// Adds a match that [`Self::find`] gave.
    pub fn take(&mut self, found: Span) {
        self.extent = Some(self.extent.map_or(found, |extent| extent.join(found)));
        if !self.allows_overlap {
            self.taken.insert((found.end, found.start));
        }
    }

    /// From the start of the first match to the end of the last.
    pub fn extent(&self) -> Option<Span> {
        self.extent
    }
}
