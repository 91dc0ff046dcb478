//! What a run found. Every span is of the bytes as they were given.

use index_vec::IndexVec;
use serde::Serialize;

use super::head::Kind;
use crate::text::{Diagnostic, Span};

/// FileCheck's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Every directive holds.
    Pass,
    /// A directive does not hold. FileCheck also says this of a flag that it does not know.
    Fail,
    /// The test or the input cannot be used, or is past a limit.
    Error,
}

impl Verdict {
    /// FileCheck's exit status: 0, 1 or 2.
    pub fn exit_status(self) -> u8 {
        self as u8
    }
}

/// What became of a directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It was found where it should be.
    Matched,
    /// It is a `-NOT` that holds.
    Absent,
    /// FileCheck reports an error for it.
    Failed,
    /// FileCheck never settles it.
    Skipped,
}

index_vec::define_index_type! {
    /// A directive among those that one call reads.
    pub struct DirectiveId = u32;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
    /// In the test's order, without the `--implicit-check-not` patterns.
    pub directives: IndexVec<DirectiveId, Checked>,
    pub diagnostics: Vec<Diagnostic>,
    /// One for each label block that was run.
    pub block_ends: Vec<BlockEnd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockEnd {
    /// Where its input ends.
    pub input: u32,
    /// How many diagnostics there are up to it.
    pub diagnostics: usize,
}

impl Outcome {
    /// One that no run of ours led to.
    pub fn new(verdict: Verdict, directives: IndexVec<DirectiveId, Checked>, diagnostics: Vec<Diagnostic>) -> Outcome {
        Outcome { verdict, directives, diagnostics, block_ends: Vec::new() }
    }

    /// The directives that have text in `span` of the test.
    pub fn directives_in(&self, span: Span) -> impl Iterator<Item = (DirectiveId, &Checked)> {
        let first = self.directives.raw.partition_point(|it| it.pattern.end.max(it.head.end) < span.start);
        let ids = (first..).map(DirectiveId::new);
        ids.zip(&self.directives.raw[first..]).take_while(move |(_, it)| it.head.start <= span.end)
    }

    /// The errors that no mismatch stands for.
    pub fn unplaced_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|error| error.is_about_no_line())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    pub head: Span,
    pub pattern: Span,
    pub kind: Kind,
    pub status: Status,
    /// Of the input. A failed directive has its excluded or misplaced match, or those that a `-COUNT` did find.
    pub matches: Vec<Span>,
    /// Of the input: the range that a `-NOT` guards, or that a failed directive searched.
    pub searched: Option<Span>,
    /// The place of its match within its `-DAG` group, counted from 1.
    pub dag_order: Option<u32>,
    pub bindings: Vec<Binding>,
}

impl Checked {
    pub fn skipped(head: Span, pattern: Span, kind: Kind) -> Checked {
        let (matches, searched, dag_order, bindings) = Default::default();
        Checked { head, pattern, kind, status: Status::Skipped, matches, searched, dag_order, bindings }
    }
}

/// What a mention of a variable captured or stood for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// Of the test.
    pub name: Span,
    pub defines: bool,
    /// The text that this mention matched, if the directive matched at all.
    pub input: Option<Span>,
    pub value: Vec<u8>,
}

/// Bytes as code within a message: on one line, in backticks, and cut short if they are long.
pub fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 80;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * LONGEST + 4)]);
    let shown = |character: char| {
        if character.is_control() {
            ' '
        } else if character == '`' {
            '\''
        } else {
            character
        }
    };
    let start: String = text.chars().take(LONGEST).map(shown).collect();
    format!("`{start}{}`", if text.chars().count() > LONGEST { "…" } else { "" })
}
