//! The program that each check prefix spells.
//!
//! With `--check-prefixes=CHECK,ARM`, a function's label is often `CHECK`'s and its body `ARM`'s.
//! So a prefix's program also holds the directives of the prefixes that always run with it, and the
//! labels of those that run with it the first time.

use rustc_hash::FxHashMap;

use super::holes::{Hole, Shape};
use super::{Captures, EnclosingFunctions, Line, Program, Spacing};
use crate::filecheck::{Directives, Kind, MAX_PREFIXES, OutlineId, Piece, PieceKind};
use crate::ir::Origin;
use crate::text::{Problem, Source, Span};

/// How many bytes of other prefixes' directives all programs together may hold. Past that a prefix
/// is read alone, which keeps the work linear where thousands of prefixes share one.
const SHARED_BYTES: usize = 32 << 20;

/// Calls `read` for each prefix that has directives `within`, and says if there are too many for that.
pub fn for_each_prefix<'a>(
    source: &'a Source,
    directives: &Directives,
    within: Span,
    captures: Option<&'a Captures>,
    enclosing: &EnclosingFunctions,
    read: &mut dyn FnMut(&Program<'a>),
) -> Option<Problem> {
    let has_too_many = directives.prefixes.len() > MAX_PREFIXES;
    let prefixes = &directives.prefixes[..directives.prefixes.len().min(MAX_PREFIXES)];
    let numbers: FxHashMap<&str, usize> = prefixes.iter().map(String::as_str).zip(0..).collect();
    let mut groups = vec![Group::default(); prefixes.len()];
    for index in directives.within(within) {
        let outline = &directives.outlines[index];
        let Some(&number) = numbers.get(source.slice(outline.prefix)) else { continue };
        groups[number].directives.push(index);
        groups[number].bytes += outline.head.len() + outline.pattern.len();
        groups[number].has_labels |= outline.kind == Kind::Label;
    }
    let runs: Vec<Vec<usize>> = directives
        .calls
        .iter()
        .map(|call| call.check.iter().filter_map(|prefix| numbers.get(prefix.as_str()).copied()).collect())
        .collect();
    for (index, run) in runs.iter().enumerate() {
        run.iter().for_each(|&number| groups[number].runs.push(index));
    }
    let everyone: Vec<usize> = (0..prefixes.len()).collect();
    let mut budget = SHARED_BYTES;
    for (number, group) in groups.iter().enumerate().filter(|(_, group)| !group.directives.is_empty()) {
        let unrun = if group.has_labels { &[][..] } else { &everyone };
        let mut chosen: Vec<(OutlineId, u32)> =
            group.directives.iter().map(|&index| (index, Share::Own as u32)).collect();
        for other in group.runs.first().map_or(unrun, |&run| &runs[run]).iter().filter(|&&other| other != number) {
            let other = &groups[*other];
            budget = budget.saturating_sub(1 + other.bytes + group.runs.len());
            if budget == 0 {
                break;
            }
            let share = if group.always_runs_with(other) { Share::All } else { Share::Labels };
            chosen.extend(other.directives.iter().map(|&index| (index, share as u32)));
        }
        chosen.sort_unstable();
        chosen.dedup();
        let is_seen = |&id: &OutlineId| {
            let outline = &directives.outlines[id];
            let other = numbers.get(source.slice(outline.prefix)).filter(|_| outline.kind != Kind::Not);
            other.is_some_and(|&other| other == number || group.always_runs_with(&groups[other]))
        };
        let above = directives.within(Span { start: 0, end: within.start }).rev().filter(is_seen);
        let above = &mut above.flat_map(|id| directives.pieces(source, id).iter().rev());
        let variables = Variables { numbers: FxHashMap::default(), definitions: Vec::new(), above };
        let program = program(source, &prefixes[number], directives, &chosen, variables);
        read(&Program {
            lines: enclosing.add_labels(program.lines, program.text),
            code_language: enclosing.language,
            captures,
            ..program
        });
    }
    has_too_many
        .then(|| Problem::new(Span::default(), format!("Only the first {MAX_PREFIXES} check prefixes get graphs.")))
}

/// What is known of one prefix.
#[derive(Clone, Default)]
struct Group {
    directives: Vec<OutlineId>,
    bytes: usize,
    has_labels: bool,
    /// The FileCheck calls that it is in, ascending.
    runs: Vec<usize>,
}

impl Group {
    fn always_runs_with(&self, other: &Group) -> bool {
        !self.runs.is_empty() && self.runs.iter().all(|run| other.runs.binary_search(run).is_ok())
    }
}

/// Which of a prefix's directives a program takes.
#[derive(Clone, Copy)]
enum Share {
    Own,
    All,
    Labels,
}

fn program<'a>(
    source: &'a Source,
    prefix: &str,
    directives: &Directives,
    chosen: &[(OutlineId, u32)],
    mut variables: Variables<'a, '_>,
) -> Program<'a> {
    let (text, is_listing) = (source.text(), source.is_listing());
    let origin = Origin::Checks { prefix: prefix.into() };
    let mut program =
        Program { text, origin, is_listing, code_language: None, lines: Vec::new(), holes: Vec::new(), captures: None };
    let mut previous_number = 0;
    let mut after_omission = false;
    for &(index, share) in chosen {
        let outline = &directives.outlines[index];
        let is_omitted = share == Share::Labels as u32 && outline.kind != Kind::Label;
        let mut spacing = match outline.kind {
            Kind::Not => continue,
            _ if is_omitted => {
                after_omission = true;
                continue;
            }
            Kind::Label => Spacing::Label,
            Kind::Same => Spacing::Same,
            Kind::Next | Kind::Empty => Spacing::Next,
            Kind::Plain | Kind::Dag | Kind::Count(_) => Spacing::Gap,
        };
        if is_listing {
            // What a listing leaves out is unknown, but it shows that adjacent directives are adjacent.
            let number = source.line_at(outline.head.start).number;
            let skips = number.wrapping_sub(std::mem::replace(&mut previous_number, number)) != 1;
            spacing = if spacing == Spacing::Gap && !skips { Spacing::Next } else { spacing };
            after_omission = skips;
        }
        if std::mem::take(&mut after_omission) && (is_listing || spacing != Spacing::Same) {
            spacing = spacing.max(Spacing::Gap);
        }
        program.lines.push(Line { span: outline.pattern, spacing, is_own: share == Share::Own as u32 });
        let pieces = directives.pieces(source, index);
        program.holes.extend(pieces.iter().filter_map(|piece| variables.hole(text, piece.span, &piece.kind)));
    }
    program
}

/// The latest definition of each variable.
struct Variables<'a, 'b> {
    numbers: FxHashMap<&'a str, usize>,
    definitions: Vec<Hole>,
    /// The pieces before the part of the text that is read, the last first. They are taken as they are needed.
    above: &'b mut dyn Iterator<Item = &'b Piece>,
}

impl<'a> Variables<'a, '_> {
    fn hole(&mut self, text: &'a str, span: Span, kind: &PieceKind) -> Option<Hole> {
        let number = Hole { span, shape: Shape::Narrow, sigil: None, takes_colon: false };
        Some(match kind {
            PieceKind::Text => return None,
            PieceKind::Regex { regex } => Hole::of_regex(span, &text[regex.range()]),
            PieceKind::Define { name, regex } => self.define(text, *name, Hole::of_regex(span, &text[regex.range()])),
            PieceKind::Use { name } => self.used(text, *name, span),
            PieceKind::Numeric { defines: Some(name), .. } => self.define(text, *name, number),
            PieceKind::Numeric { uses, .. } => match uses[..] {
                [name] if !text[span.range()].contains(['+', '-', '(']) => self.used(text, name, span),
                _ => number,
            },
        })
    }

    fn define(&mut self, text: &'a str, name: Span, regex: Hole) -> Hole {
        self.numbers.insert(&text[name.range()], self.definitions.len());
        let shape = Shape::Variable { name, definition: self.definitions.len() as u32 + 1 };
        *self.definitions.push_mut(Hole { shape, ..regex })
    }

    fn used(&mut self, text: &'a str, name: Span, span: Span) -> Hole {
        while !self.numbers.contains_key(&text[name.range()])
            && let Some(piece) = self.above.next()
        {
            if piece.kind.names().0.is_some_and(|defined| !self.numbers.contains_key(&text[defined.range()])) {
                self.hole(text, piece.span, &piece.kind);
            }
        }
        let undefined = Hole { span, shape: Shape::Variable { name, definition: 0 }, sigil: None, takes_colon: false };
        self.numbers.get(&text[name.range()]).map_or(undefined, |&number| Hole { span, ..self.definitions[number] })
    }
}
