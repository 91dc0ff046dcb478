//! Follows each capture to its uses, as each call's directives would.

use rustc_hash::{FxHashMap, FxHashSet};

use super::test::{Directive, Test};
use crate::filecheck::{Kind, Outline, PieceKind};
use crate::ir::Origin;
use crate::text::{Source, Span, holds};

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
    /// The capture of the same name, earlier in the same function, whose value it replaces.
    pub replaces: Option<usize>,
}

impl Capture {
    /// The part of its pattern before it.
    pub fn before<'a>(&self, source: &'a Source) -> &'a str {
        source.slice(Span { end: self.piece.start, ..self.outline.pattern })
    }

    /// The part of its pattern after it.
    pub fn after<'a>(&self, source: &'a Source) -> &'a str {
        source.slice(Span { start: self.piece.end, ..self.outline.pattern })
    }
}

/// A name's latest capture, in one pass.
struct Latest {
    capture: usize,
    /// How many labels of functions come before it, and before its last use.
    function: usize,
    used_in: usize,
    /// How many directives come before it that may open a function, labels or not.
    header: usize,
}

/// A directive that bears on the variables.
struct Relevant<'a> {
    directive: &'a Directive<'a>,
    first_capture: usize,
    /// Whether it is surely a function's label, and whether it may start a function.
    opens_function: bool,
    is_header: bool,
}

/// In the text's order.
pub fn follow(test: &Test) -> Vec<Capture> {
    let source = test.source;
    // To the reader of directives, a block's label may look like a function's. The code knows better.
    let code = test.file.code().functions.iter().filter(|it| it.origin == Origin::Code);
    let has_code = code.clone().any(|it| !it.name.is_empty());
    let has_variables = test.directives.iter().flat_map(|it| it.pieces).any(|it| it.kind.names().0.is_some());
    if !has_variables {
        return Vec::new();
    }
    let spelled = (!has_code).then(|| &test.file.module().functions);
    let functions: FxHashSet<&str> = code.chain(spelled.into_iter().flatten()).map(|it| it.name.as_str()).collect();
    let (mut captures, mut relevant) = (Vec::new(), Vec::new());
    for directive in &test.directives {
        let has_variable = directive.pieces.iter().any(|it| it.kind.names() != (None, &[]));
        let opens_function = opens_function(source, directive, &functions);
        let pattern = source.slice(directive.outline.pattern);
        let is_header = directive.outline.kind == Kind::Label || is_header(pattern) || may_declare_symbol(pattern);
        if has_variable || is_header {
            relevant.push(Relevant { directive, first_capture: captures.len(), opens_function, is_header });
            captures.extend(defined_by(directive));
        }
    }
    for prefixes in test.prefix_sets() {
        let prefixes: FxHashSet<&str> = prefixes.iter().map(String::as_str).collect();
        let in_force = relevant.iter().filter(|it| prefixes.contains(test.prefix_of(it.directive)));
        visit(source, in_force, &mut captures);
    }
    captures
}

fn defined_by(directive: &Directive) -> impl Iterator<Item = Capture> {
    directive.pieces.iter().filter_map(|piece| {
        let (outline, name) = (*directive.outline, piece.kind.names().0?);
        let regex = if let PieceKind::Define { regex, .. } = piece.kind { regex } else { Span::default() };
        Some(Capture {
            outline,
            piece: piece.span,
            name,
            regex,
            is_used: false,
            later_uses: Vec::new(),
            replaces: None,
        })
    })
}

fn visit<'a>(source: &Source, directives: impl Iterator<Item = &'a Relevant<'a>>, captures: &mut [Capture]) {
    let mut latest: FxHashMap<&str, Latest> = FxHashMap::default();
    let (mut function, mut header) = (0, 0);
    for &Relevant { directive, first_capture: mut next, opens_function, is_header } in directives {
        function += usize::from(opens_function);
        header += usize::from(is_header);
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
                let own = Latest { capture: next, function, used_in: function, header };
                let earlier = latest.insert(source.slice(name), own).filter(|earlier| earlier.header == header);
                captures[next].replaces = captures[next].replaces.or(earlier.map(|earlier| earlier.capture));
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
    let is_named = names(pattern).any(|name| functions.contains(name));
    let is_statement =
        [" = ", "call ", "store "].iter().any(|part| pattern.contains(part)) || pattern.starts_with(['^', '%']);
    !is_statement && (pattern.contains('@') || is_named || is_header(pattern))
}

fn is_header(pattern: &str) -> bool {
    (holds(pattern, "define") || holds(pattern, "func"))
        && names(pattern).any(|word| matches!(word, "define" | "func") || word.ends_with(".func"))
}

/// Each dialect has its own kinds of function, such as `hw.module @top(`.
fn may_declare_symbol(pattern: &str) -> bool {
    let is_plain = |before: &str| !before.contains(['=', '%', '(', ',']) && !holds(before, "call");
    pattern.split_once('@').is_some_and(|(before, _)| is_plain(before))
}

/// The words that may name a function, each also without the mark that some targets put before a name.
pub fn names(pattern: &str) -> impl Iterator<Item = &str> {
    let words = pattern.split(|next: char| !next.is_ascii_alphanumeric() && !"_.$".contains(next));
    words.flat_map(|word| [word, word.strip_prefix(['_', '.']).unwrap_or_default()]).filter(|word| !word.is_empty())
}
