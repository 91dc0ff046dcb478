//! What is marked on a picture without moving anything: changes, search hits, failures and what no directive notices.

use index_vec::{IndexVec, index_vec};

use super::card::PartBox;
use super::graph::NodeId;
use super::markup::{COLUMN, fitted_text};
use super::part::Part;
use super::picture::Picture;
use crate::cfg::{Change, Changes};
use crate::ir::Block;
use crate::text::Span;

#[derive(Clone, Copy, Debug, Default)]
pub struct Marks<'a> {
    pub changes: Option<&'a Changes>,
    /// Search hits, sorted.
    pub hits: &'a [Span],
    /// Rows that overlap one of these are marked as failing. Sorted.
    pub failed: &'a [Span],
    /// What could change and leave the test passing. Sorted.
    pub unnoticed: &'a [Span],
}

/// The marks of one thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mark {
    pub change: Option<Change>,
    pub is_hit: bool,
    pub has_failed: bool,
    pub is_unnoticed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MarkKind {
    Change(Change),
    Unnoticed,
    Failure,
    Hit,
}

impl MarkKind {
    /// In painting order.
    pub const ALL: [Self; 7] = [
        Self::Change(Change::Moved),
        Self::Change(Change::Changed),
        Self::Change(Change::Added),
        Self::Change(Change::Removed),
        Self::Unnoticed,
        Self::Failure,
        Self::Hit,
    ];

    pub fn word(self) -> &'static str {
        match self {
            MarkKind::Change(change) => change.word(),
            MarkKind::Unnoticed => "unnoticed",
            MarkKind::Failure => "failed",
            MarkKind::Hit => "found",
        }
    }
}

impl Picture {
    /// A collapsed loop has the marks of all its blocks.
    pub(super) fn node_marks(&self, marks: Marks) -> IndexVec<NodeId, Mark> {
        let mut merged: IndexVec<NodeId, Option<Mark>> = index_vec![None; self.cards.len()];
        for (block, node) in self.graph.node_of.iter_enumerated() {
            let Some(node) = *node else { continue };
            let touches = |marked: &[Span]| self.texts[block].iter().any(|&span| overlaps_any(marked, span));
            let change = marks.changes.and_then(|changes| changes.blocks[block].change);
            let mark = Mark {
                change,
                is_hit: touches(marks.hits),
                has_failed: touches(marks.failed),
                is_unnoticed: touches(marks.unnoticed),
            };
            merged[node] = Some(merged[node].map_or(mark, |others| others.join(mark)));
        }
        merged.into_iter().map(Option::unwrap_or_default).collect()
    }
}

/// A block's own text. Its span will not do, as code and directives may lie between each other's lines.
pub fn text_of(block: &Block) -> Vec<Span> {
    let lines = block.instructions.iter().flat_map(|it| std::iter::once(&it.span).chain(&it.continued));
    let comment = block.predecessor_comment.iter().map(|comment| &comment.span);
    lines.chain(&block.label).chain(comment).chain(block.phis.iter().map(|phi| &phi.name)).copied().collect()
}

impl Marks<'_> {
    pub(super) fn of_box(self, shape: &PartBox) -> Mark {
        let change = self.changes.and_then(|changes| match shape.part {
            Part::Row(block, at) => changes.instructions[block][at..at + shape.count]
                .iter()
                .map(|it| it.change)
                .reduce(Mark::merged_change)?,
            Part::Incoming(block, phi, operand) => {
                let found = changes.incoming.binary_search_by_key(&(block, phi, operand), |entry| entry.0);
                found.ok().map(|at| changes.incoming[at].1)
            }
            _ => None,
        });
        let is_row = matches!(shape.part, Part::Row(..));
        let is_hit = !matches!(shape.part, Part::Incoming(..)) && overlaps_any(self.hits, shape.span);
        let [has_failed, is_unnoticed] = [self.failed, self.unnoticed].map(|it| is_row && overlaps_any(it, shape.span));
        Mark { change, is_hit, has_failed, is_unnoticed }
    }
}

fn overlaps_any(sorted: &[Span], span: Span) -> bool {
    sorted.get(sorted.partition_point(|each| each.end <= span.start)).is_some_and(|each| each.overlaps(span))
}

impl Mark {
    /// The change of something that stands for two things.
    fn merged_change(a: Option<Change>, b: Option<Change>) -> Option<Change> {
        if a == b { a } else { Some(Change::Changed) }
    }

    pub fn join(self, other: Mark) -> Mark {
        Mark {
            change: Mark::merged_change(self.change, other.change),
            is_hit: self.is_hit || other.is_hit,
            has_failed: self.has_failed || other.has_failed,
            is_unnoticed: self.is_unnoticed || other.is_unnoticed,
        }
    }

    pub fn kinds(self) -> impl Iterator<Item = MarkKind> {
        let change = self.change.map(MarkKind::Change);
        [
            change,
            self.is_unnoticed.then_some(MarkKind::Unnoticed),
            self.is_hit.then_some(MarkKind::Hit),
            self.has_failed.then_some(MarkKind::Failure),
        ]
        .into_iter()
        .flatten()
    }

    pub fn words<'a>(self) -> impl Iterator<Item = &'a str> {
        self.kinds().map(|kind| kind.word())
    }

    /// Each with a blank before it.
    pub fn classes(self) -> String {
        self.words().flat_map(|word| [" g-", word]).collect()
    }

    /// The class and the character that say without colour what the mark is.
    pub fn sign(self) -> Option<(&'static str, &'static str)> {
        Some(match self.change {
            _ if self.has_failed => ("g-sign g-minus", "✗"),
            _ if self.is_unnoticed => ("g-sign g-tilde", "?"),
            Some(Change::Added) => ("g-sign g-plus", "+"),
            Some(Change::Removed) => ("g-sign g-minus", "−"),
            Some(Change::Changed) => ("g-sign g-tilde", "~"),
            Some(Change::Moved) => ("g-sign g-tilde", "↕"),
            None => return None,
        })
    }

    pub fn write_sign(self, out: &mut String, baseline_start: (i32, i32)) {
        if let Some((class, sign)) = self.sign() {
            fitted_text(out, class, baseline_start, COLUMN, sign);
        }
    }
}
