//! `variable-crosses-label` and `untied-branch-targets`: captures that tie less than they seem to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rule;
use super::test::{Directive, Test};
use crate::filecheck::{Kind, Piece, PieceKind};
use crate::ir::Module;
use crate::text::{Diagnostic, Severity, Source, Span, holds};

/// Each set takes a pass over the directives.
const MAX_PREFIX_SETS: usize = 64;

/// The latest definition of a name.
struct Capture {
    piece: Span,
    is_local: bool,
    /// How many labels of functions come before it, and before its last use that was reported.
    function: usize,
    reported_in: usize,
    /// The pattern of the branch in which it captures a target.
    branch: Option<Span>,
}

pub fn check(test: &Test, module: &Module, findings: &mut Vec<Diagnostic>) {
    let functions: FxHashSet<&str> = module.functions.iter().map(|function| function.name.as_str()).collect();
    let has_variable = |directive: &Directive| {
        directive.pieces.iter().any(|it| !matches!(it.kind, PieceKind::Text | PieceKind::Regex { .. }))
    };
    let relevant: Vec<&Directive> =
        test.directives.iter().filter(|it| has_variable(it) || opens_function(test.source, it, &functions)).collect();
    let mut walk = Walk {
        source: test.source,
        findings,
        reported: FxHashSet::default(),
        targets: Vec::new(),
        used: FxHashSet::default(),
    };
    for prefixes in test.prefix_sets().iter().take(MAX_PREFIX_SETS) {
        let prefixes: FxHashSet<&str> = prefixes.iter().map(String::as_str).collect();
        walk.visit(relevant.iter().copied().filter(|it| prefixes.contains(test.source.slice(it.outline.prefix))));
    }
    walk.note_untied_branches();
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

struct Walk<'a> {
    source: &'a Source<'a>,
    findings: &'a mut Vec<Diagnostic>,
    /// The uses that have a finding, which another set of prefixes may come upon again.
    reported: FxHashSet<u32>,
    /// Each capture of a branch's target, after its directive's pattern.
    targets: Vec<(Span, Span)>,
    /// The captures of targets that are used.
    used: FxHashSet<u32>,
}

impl Walk<'_> {
    fn visit<'d>(&mut self, directives: impl Iterator<Item = &'d Directive<'d>>) {
        let source = self.source;
        let mut captures: FxHashMap<&str, Capture> = FxHashMap::default();
        let mut function = 0;
        for Directive { outline, pieces } in directives {
            function += usize::from(outline.kind == Kind::Label);
            for piece in *pieces {
                let before = &source.text()[outline.pattern.start as usize..piece.span.start as usize];
                let (defines, uses) = piece.kind.names();
                for &name in uses {
                    let Some(capture) = captures.get_mut(source.slice(name)) else { continue };
                    self.used.extend(capture.branch.map(|_| capture.piece.start));
                    if capture.is_local && capture.function < function && capture.reported_in < function {
                        capture.reported_in = function;
                        self.report_crossing(piece, name, capture.piece);
                    }
                }
                if let Some(name) = defines {
                    // `%[[#N:]]` captures a value as `%[[N:.*]]` does.
                    let regex = if let PieceKind::Define { regex, .. } = piece.kind { source.slice(regex) } else { "" };
                    let is_target = before.trim_end_matches('%').ends_with("label ") || before.ends_with('^');
                    let is_header = before == "^";
                    let branch = (is_target && !is_header && outline.kind != Kind::Not).then_some(outline.pattern);
                    self.targets.extend(branch.map(|branch| (branch, piece.span)));
                    let is_local = function > 0 && is_local(before, source.slice(name), regex);
                    let capture = Capture { piece: piece.span, is_local, function, reported_in: function, branch };
                    captures.insert(source.slice(name), capture);
                }
            }
        }
    }

    fn report_crossing(&mut self, piece: &Piece, name: Span, definition: Span) {
        if self.reported.insert(piece.span.start) {
            let (name, line) = (self.source.slice(name), self.source.line_at(definition.start).number);
            let message = format!(
                "`{name}` was captured on line {line}, under an earlier label; it holds here only if the name is the same"
            );
            self.findings.push(Diagnostic::new(Rule::VariableCrossesLabel, piece.span, message));
        }
    }

    /// Swapping two targets goes unseen only if nothing uses either of them.
    fn note_untied_branches(mut self) {
        self.targets.retain(|(_, piece)| !self.used.contains(&piece.start));
        let mut unused: Vec<(u32, u32)> =
            self.targets.iter().map(|(branch, piece)| (branch.start, piece.start)).collect();
        unused.sort_unstable();
        unused.dedup();
        let mut branches = unused.chunk_by(|left, right| left.0 == right.0).filter(|targets| targets.len() > 1);
        let Some(&[(_, first), ..]) = branches.next() else { return };
        let Some(&(_, span)) = self.targets.iter().find(|(_, piece)| piece.start == first) else { return };
        let others = match branches.count() {
            0 => String::new(),
            1 => "; so it is with one more branch".into(),
            count => format!("; so it is with {count} more branches"),
        };
        let message = format!(
            "this branch's targets are captured and never tied to their blocks, so the test would pass with them swapped{others}"
        );
        self.findings
            .push(Diagnostic { severity: Severity::Note, ..Diagnostic::new(Rule::UntiedBranchTargets, span, message) });
    }
}

/// Whether a capture is of a value, a block or a register. A named type also starts with `%`.
fn is_local(before: &str, name: &str, regex: &str) -> bool {
    let start = regex.trim_start_matches(['(', '\\']);
    let has_sigil = before.ends_with(['%', '^']) || start.starts_with('%') || regex.starts_with("\\^");
    let register = start.trim_start_matches('$').strip_suffix("[0-9]+").unwrap_or_default();
    let is_register = (1..=4).contains(&register.len())
        && !register.contains(['#', '!', '@', '.'])
        && !before.ends_with(['#', '!', '@']);
    let is_type = ["STRUCT", "CLASS", "UNION", "TYPE"].iter().any(|kind| holds(name, kind)) || holds(regex, "struct");
    (has_sigil || is_register) && !is_type && !name.starts_with('$')
}
