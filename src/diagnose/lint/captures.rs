//! Follows each capture to its uses, as each call's directives would.

use rustc_hash::{FxHashMap, FxHashSet};

use super::test::{Directive, Test};
use crate::filecheck::{Kind, Outline, PieceKind};
use crate::text::{Source, Span};

/// Each set takes a pass over the directives.
const MAX_PREFIX_SETS: usize = 64;

/// One definition of a variable.
pub struct Capture {
    pub outline: Outline,
    /// The whole `[[...]]`.
    pub piece: Span,
    pub name: Span,
    /// Empty for a number.
    pub regex: Span,
    pub is_used: bool,
    /// The first use under each later function's label, if it is under such a label itself.
    pub later_uses: Vec<Span>,
}

impl Capture {
    /// The part of its pattern before it.
    pub fn before<'a>(&self, source: &'a Source) -> &'a str {
        source.slice(Span { end: self.piece.start, ..self.outline.pattern })
    }
}

/// A name's latest capture, in one pass.
struct Latest {
    capture: usize,
    /// How many labels of functions come before it, and before its last use.
    function: usize,
    used_in: usize,
}

/// In the text's order.
pub fn follow(test: &Test) -> Vec<Capture> {
    let source = test.source;
    let functions: FxHashSet<&str> = test.file.module().functions.iter().map(|it| it.name.as_str()).collect();
    let (mut captures, mut relevant) = (Vec::new(), Vec::new());
    for directive in &test.directives {
        let has_variable = directive.pieces.iter().any(|it| it.kind.names() != (None, &[]));
        if has_variable || opens_function(source, directive, &functions) {
            relevant.push((directive, captures.len()));
            captures.extend(defined_by(directive));
        }
    }
    for prefixes in test.prefix_sets().iter().take(MAX_PREFIX_SETS) {
        let prefixes: FxHashSet<&str> = prefixes.iter().map(String::as_str).collect();
        let in_force = relevant.iter().filter(|(it, _)| prefixes.contains(source.slice(it.outline.prefix)));
        visit(source, in_force.copied(), &mut captures);
    }
    captures
}

fn defined_by(directive: &Directive) -> impl Iterator<Item = Capture> {
    directive.pieces.iter().filter_map(|piece| {
        let (outline, name) = (*directive.outline, piece.kind.names().0?);
        let regex = if let PieceKind::Define { regex, .. } = piece.kind { regex } else { Span::default() };
        Some(Capture { outline, piece: piece.span, name, regex, is_used: false, later_uses: Vec::new() })
    })
}

/// Each directive comes with the index of its first capture.
fn visit<'a>(source: &Source, directives: impl Iterator<Item = (&'a Directive<'a>, usize)>, captures: &mut [Capture]) {
    let mut latest: FxHashMap<&str, Latest> = FxHashMap::default();
    let mut function = 0;
    for (directive, mut next) in directives {
        function += usize::from(directive.outline.kind == Kind::Label);
        for piece in directive.pieces {
            let (defines, uses) = piece.kind.names();
            for &name in uses {
                let Some(latest) = latest.get_mut(source.slice(name)) else { continue };
                let capture = &mut captures[latest.capture];
                capture.is_used = true;
                if std::mem::replace(&mut latest.used_in, function) < function && latest.function > 0 {
                    capture.later_uses.push(piece.span);
                }
            }
            if let Some(name) = defines {
                latest.insert(source.slice(name), Latest { capture: next, function, used_in: function });
                next += 1;
            }
        }
    }
}

/// A `-LABEL` may also mark a block or a statement, across which a value lives on.
fn opens_function(source: &Source, directive: &Directive, functions: &FxHashSet<&str>) -> bool {
    if directive.outline.kind != Kind::Label {
        return false;
    }
    let pattern = source.slice(directive.outline.pattern);
    let mut words = pattern.split(|next: char| !next.is_ascii_alphanumeric() && !"_.$".contains(next));
    let is_header = |word: &str| {
        let is_named = |name: &str| !name.is_empty() && functions.contains(name);
        matches!(word, "define" | "func")
            || word.ends_with(".func")
            || is_named(word)
            || is_named(word.trim_start_matches('_'))
    };
    let is_statement =
        [" = ", "call ", "store "].iter().any(|part| pattern.contains(part)) || pattern.starts_with(['^', '%']);
    !is_statement && (pattern.contains('@') || words.any(is_header))
}
