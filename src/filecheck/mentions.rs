//! The pieces of outlined patterns, and which definition each use of a variable belongs to.
//! Never fails, and compiles no regex.

use rustc_hash::FxHashMap;

use super::numeric::LINE_VARIABLE;
use super::outline::Outline;
use super::segment::{Segment, segments};
use crate::text::{Source, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// With its braces or brackets.
    pub span: Span,
    pub kind: PieceKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Text,
    Regex {
        regex: Span,
    },
    Define {
        name: Span,
        regex: Span,
    },
    Use {
        name: Span,
    },
    /// `@LINE` is not among the uses.
    Numeric {
        defines: Option<Span>,
        uses: Vec<Span>,
    },
}

impl PieceKind {
    /// The name that it defines, and those that it uses.
    pub fn names(&self) -> (Option<Span>, &[Span]) {
        match self {
            PieceKind::Text | PieceKind::Regex { .. } => (None, &[]),
            PieceKind::Define { name, .. } => (Some(*name), &[]),
            PieceKind::Use { name } => (None, std::slice::from_ref(name)),
            PieceKind::Numeric { defines, uses } => (*defines, uses),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub name: Span,
    /// The whole `[[...]]`.
    pub piece: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// `None` where the uses come before any definition.
    pub definition: Option<Mention>,
    pub uses: Vec<Mention>,
}

/// The pieces that cover a pattern, in order. What is malformed is text, and no two texts are adjacent.
pub fn pieces(text: &str, outline: &Outline) -> Vec<Piece> {
    if outline.literal && !outline.pattern.is_empty() {
        return vec![Piece { span: outline.pattern, kind: PieceKind::Text }];
    }
    let text = text.as_bytes();
    let mut pieces: Vec<Piece> = Vec::new();
    for (span, segment) in segments(text, outline.pattern) {
        let kind = match segment {
            Ok(Segment::Text) | Err(_) => PieceKind::Text,
            Ok(Segment::Regex(regex)) => PieceKind::Regex { regex },
            Ok(Segment::Define { name, regex }) => PieceKind::Define { name, regex },
            Ok(Segment::Use { name }) => PieceKind::Use { name },
            Ok(Segment::Numeric(block)) => {
                let uses = block.uses().filter(|name| &text[name.range()] != LINE_VARIABLE).collect();
                PieceKind::Numeric { defines: block.defines, uses }
            }
        };
        match pieces.last_mut() {
            Some(last) if last.kind == PieceKind::Text && kind == PieceKind::Text => last.span.end = span.end,
            _ => pieces.push(Piece { span, kind }),
        }
    }
    pieces
}

/// A variable for each definition, in order. A use belongs to the latest definition of its name.
pub fn variables<'a>(source: &Source, pieces: impl IntoIterator<Item = &'a Piece>) -> Vec<Variable> {
    let mut variables = Vec::new();
    let mut latest: FxHashMap<&str, usize> = FxHashMap::default();
    for piece in pieces {
        let (defines, uses) = piece.kind.names();
        for &name in uses {
            let index = *latest.entry(source.slice(name)).or_insert_with(|| {
                variables.push(Variable { definition: None, uses: Vec::new() });
                variables.len() - 1
            });
            variables[index].uses.push(Mention { name, piece: piece.span });
        }
        if let Some(name) = defines {
            latest.insert(source.slice(name), variables.len());
            variables.push(Variable { definition: Some(Mention { name, piece: piece.span }), uses: Vec::new() });
        }
    }
    variables
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::filecheck::outline;

    #[test]
    fn what_is_malformed_stays_text() {
        let source = Source::new("CHECK: [[[A:[a-z]]]] [[1 x]] {{.*}}[[#N:M+1]] {{open");
        let outlines = outline(&source, &["CHECK".into()]);
        let texts: Vec<_> = pieces(source.text(), &outlines[0]).iter().map(|piece| source.slice(piece.span)).collect();
        assert_eq!(texts, ["[", "[[A:[a-z]]]", "] [[1 x]] ", "{{.*}}", "[[#N:M+1]]", " {{open"]);
    }

    #[test]
    fn a_use_belongs_to_the_latest_definition() {
        let source = Source::new("CHECK: [[A]] [[A:.]] [[A]]\nCHECK: [[A]] [[A:.]] [[#@LINE]] [[#N:N+1]]");
        let all: Vec<_> = outline(&source, &["CHECK".into()]).iter().flat_map(|it| pieces(source.text(), it)).collect();
        let found = variables(&source, &all);
        let shapes: Vec<_> = found.iter().map(|one| (one.definition.is_some(), one.uses.len())).collect();
        assert_eq!(shapes, [(false, 1), (true, 2), (true, 0), (false, 1), (true, 0)]);
    }
}
