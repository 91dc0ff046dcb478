//! A pattern that has been read and found valid: its parts, with their variables and groups numbered.

use std::borrow::Cow;

use super::input::fold_blanks;
use super::names::{LINE_ID, Name, Numeric};
use super::numeric::Term;
use crate::text::Span;

pub struct Pattern<'a> {
    /// What the spans are of: the test, or a flag's value.
    pub text: &'a [u8],
    pub span: Span,
    /// `None` in a flag.
    pub line: Option<u32>,
    /// Empty where the whole pattern is plain text.
    pub(super) parts: Box<[Part]>,
    pub folds_blanks: bool,
    pub is_whole_line: bool,
    /// A malformed `--implicit-check-not` can be left as a regex that matches nothing.
    pub is_void: bool,
}

pub struct Part {
    /// With its braces or brackets.
    pub span: Span,
    pub kind: PartKind,
}

pub enum PartKind {
    Text,
    Regex {
        regex: Span,
        is_group: bool,
    },
    Define {
        name: Name,
        regex: Span,
    },
    Use {
        name: Name,
    },
    /// A use of what the same pattern captures, in the group of this number.
    Reuse {
        name: Name,
        group: u8,
    },
    Numeric(Box<Numeric>),
}

impl<'a> Pattern<'a> {
    /// A pattern that is plain text, until a reader finds parts in it.
    pub fn plain(text: &'a [u8], span: Span, line: Option<u32>, folds_blanks: bool) -> Pattern<'a> {
        Pattern { text, span, line, parts: Box::default(), folds_blanks, is_whole_line: false, is_void: false }
    }

    pub fn definitions(&self) -> impl Iterator<Item = Name> {
        self.parts.iter().filter_map(Part::defines)
    }

    pub fn uses(&self) -> impl Iterator<Item = Name> {
        self.parts.iter().flat_map(Part::uses)
    }

    /// Empty where the whole pattern is plain text.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// A stretch of text or a regex, as it is matched.
    pub fn spelling(&self, span: Span) -> Cow<'a, [u8]> {
        let text = &self.text[span.range()];
        if self.folds_blanks { fold_blanks(text) } else { Cow::Borrowed(text) }
    }

    /// Whether FileCheck refuses the pattern as a label. It overlooks a number that is only captured.
    pub fn has_variable(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.kind, PartKind::Define { .. }) || part.is_substituted())
    }
}

impl Part {
    /// Whether it stands for a value from outside its pattern.
    pub fn is_substituted(&self) -> bool {
        match &self.kind {
            PartKind::Use { .. } => true,
            PartKind::Numeric(numeric) => !numeric.expression.is_empty(),
            _ => false,
        }
    }

    /// The variables whose values come from outside the pattern. `@LINE` is not among them.
    pub fn uses(&self) -> impl Iterator<Item = Name> {
        let (text, terms) = match &self.kind {
            PartKind::Use { name } => (Some(*name), &[][..]),
            PartKind::Numeric(numeric) => (None, &numeric.expression[..]),
            _ => (None, &[][..]),
        };
        let numbers = terms.iter().filter_map(|term| if let Term::Variable(name) = term { Some(*name) } else { None });
        text.into_iter().chain(numbers.filter(|name| name.id != LINE_ID))
    }

    pub fn defines(&self) -> Option<Name> {
        match &self.kind {
            PartKind::Define { name, .. } => Some(*name),
            PartKind::Numeric(numeric) => numeric.defines,
            _ => None,
        }
    }
}
