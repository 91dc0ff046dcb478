//! The matches of a group of `-DAG` directives, none of which may overlap another.

use super::options::Options;
use crate::text::Span;

pub struct DagGroup {
    /// In the input's order. Where overlaps are allowed, there is one span that covers all.
    taken: Vec<Span>,
    allows_overlap: bool,
}

/// A match that is free, or else the one in the group that the last match overlapped.
type Found = Result<Span, Option<Span>>;

impl DagGroup {
    pub fn new(options: &Options) -> DagGroup {
        DagGroup { taken: Vec::new(), allows_overlap: options.allow_deprecated_dag_overlap }
    }

    /// After an overlap the search starts again at the end of the match that was overlapped.
    pub fn find<E>(
        &self,
        mut range: Span,
        search: &mut dyn FnMut(Span) -> Result<Option<Span>, E>,
    ) -> Result<Found, E> {
        let (mut overlapped, mut next) = (None, 0);
        while let Some(found) = search(range)? {
            next += self.taken[next..].partition_point(|taken| taken.end <= found.start);
            match self.taken.get(next).filter(|taken| taken.start < found.end && !self.allows_overlap) {
                Some(&taken) => (range.start, overlapped, next) = (taken.end, Some(taken), next + 1),
                None => return Ok(Ok(found)),
            }
        }
        Ok(Err(overlapped))
    }

    /// Adds a match that [`Self::find`] gave.
    pub fn take(&mut self, found: Span) {
        match self.taken.first_mut() {
            Some(all) if self.allows_overlap => *all = all.join(found),
            _ => self.taken.insert(self.taken.partition_point(|taken| taken.end <= found.start), found),
        }
    }

    /// From the start of the first match to the end of the last.
    pub fn extent(&self) -> Option<Span> {
        Some(Span { start: self.taken.first()?.start, end: self.taken.last()?.end })
    }
}
