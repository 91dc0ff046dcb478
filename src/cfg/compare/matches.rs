//! What the matcher says of the directives in one side, and of the output in the other.

use crate::text::{SharedSort, Span};

/// Where a directive lines up with a tool's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirectiveMatch {
    pub pattern: Span,
    pub found: Span,
    /// Whether it matches there.
    pub holds: bool,
}

pub struct Matches<'a> {
    all: &'a [DirectiveMatch],
    /// What the directives that hold matched, ascending.
    matched: Vec<Span>,
}

impl<'a> Matches<'a> {
    pub fn new(all: &'a [DirectiveMatch]) -> Matches<'a> {
        let mut matched: Vec<_> = all.iter().filter(|it| it.holds).map(|it| it.found).collect();
        matched.sort_stably();
        Matches { all, matched }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn all_hold(&self) -> bool {
        !self.is_empty() && self.matched.len() == self.all.len()
    }

    /// That of the directive which has this text in it.
    pub fn of(&self, span: Span) -> Option<&DirectiveMatch> {
        let next = self.all.get(self.all.partition_point(|it| it.pattern.end <= span.start));
        next.filter(|it| it.pattern.overlaps(span))
    }

    /// Whether this text of a side has part in a match. The matcher has the last word, so it is no change.
    pub fn confirm(&self, side: usize, span: Span) -> bool {
        if side == 0 {
            return self.of(span).is_some_and(|it| it.holds);
        }
        let next = self.matched.get(self.matched.partition_point(|found| found.end <= span.start));
        next.is_some_and(|found| found.overlaps(span))
    }
}
