//! A run of lines that spell one program: a file's code, or the patterns of one check prefix.

use rustc_hash::FxHashMap;

use super::diff;
use super::holes::Hole;
use crate::ir::{Language, Origin};
use crate::text::{Source, Span, Splice};

/// How a line follows the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spacing {
    /// It is more of the same line, as a `-SAME` pattern is.
    Same,
    Next,
    /// Lines may be missing before it.
    Gap,
    /// A gap, and then a `-LABEL` pattern.
    Label,
}

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub span: Span,
    pub spacing: Spacing,
    /// False for a directive of another prefix, which runs together with this program's.
    pub is_own: bool,
}

/// What each variable matched, by where its name starts in the test.
pub type Captures = FxHashMap<u32, String>;

pub struct Program<'a> {
    /// The whole file, into which all spans point.
    pub text: &'a str,
    pub origin: Origin,
    pub is_listing: bool,
    /// For patterns, the language of the test's code.
    pub code_language: Option<Language>,
    pub lines: Vec<Line>,
    /// The regexes and variables of the patterns, in order.
    pub holes: Vec<Hole>,
    pub captures: Option<&'a Captures>,
}

impl<'a> Program<'a> {
    pub fn of_code(source: &'a Source) -> Program<'a> {
        Program::of_code_within(source, Span::ALL)
    }

    /// Of the lines that start in a part of the text.
    pub fn of_code_within(source: &'a Source, within: Span) -> Program<'a> {
        let lines = &source.lines()[Splice::in_place(within).replaced(source.lines(), |line| line.span.start)];
        let is_listing = source.is_listing();
        let mut previous = 0;
        let lines = lines.iter().map(|line| {
            let skips = line.number.wrapping_sub(std::mem::replace(&mut previous, line.number)) != 1;
            Line {
                span: line.span,
                spacing: if is_listing && skips { Spacing::Gap } else { Spacing::Next },
                is_own: true,
            }
        });
        let mut lines = lines.collect();
        if memchr::memmem::find(source.text().as_bytes(), diff::BANNER.as_bytes()).is_some() {
            diff::keep_new_side(source.text(), &mut lines);
        }
        Program {
            text: source.text(),
            origin: Origin::Code,
            is_listing,
            code_language: None,
            lines,
            holes: Vec::new(),
            captures: None,
        }
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn is_patterns(&self) -> bool {
        self.origin != Origin::Code
    }

    /// Whether nothing is left out, so that what is missing is a mistake.
    pub fn is_whole(&self) -> bool {
        !self.is_patterns() && !self.is_listing
    }

    /// The holes that start at or after `offset`.
    pub fn holes_from(&self, offset: u32) -> &[Hole] {
        &self.holes[self.holes.partition_point(|hole| hole.span.start < offset)..]
    }

    /// Whether lines may be missing between the first line in `span` and the last.
    pub fn has_gap(&self, span: Span) -> bool {
        let second = self.lines.partition_point(|line| line.span.start <= span.start);
        self.lines[second..]
            .iter()
            .take_while(|line| line.span.start < span.end)
            .any(|line| line.spacing >= Spacing::Gap)
    }

    /// Whether any line in `span` is this program's own.
    pub fn owns(&self, span: Span) -> bool {
        let first = self.lines.partition_point(|line| line.span.end <= span.start);
        self.lines[first..].iter().take_while(|line| line.span.start < span.end).any(|line| line.is_own)
    }
}
