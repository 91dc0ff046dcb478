//! A log's verdicts in the form that the matcher gives its own.

use rustc_hash::FxHashMap;

use super::failure::{Failure, numbered};
use super::report::{Fact, LoggedError};
use crate::filecheck::{self, Binding, Checked, Diagnostic, Kind, Outcome, Outline, PieceKind, Place, Status, Verdict};
use crate::lit::Script;
use crate::lit::invocation::prefixes_of;
use crate::lit::without_repeats;
use crate::text::{Code, Source, Span};

impl Failure {
    /// Spans are of `test`, which is the real test or this failure's excerpt, and of the input's excerpt.
    /// A directive that the log says nothing of is skipped.
    pub fn outcome(&self, test: &Source) -> Outcome {
        self.outcome_after_edits(test, test)
    }

    /// The same for a `test` that was `logged` before it was edited. A verdict follows its directive, and
    /// says nothing of one that has changed.
    pub fn outcome_after_edits(&self, logged: &Source, test: &Source) -> Outcome {
        let (shift, prefixes) = (self.lines_before(logged).unwrap_or(0), self.prefixes(logged));
        let (before, outlines) = (filecheck::outline(logged, &prefixes), filecheck::outline(test, &prefixes));
        let mut directives: Vec<Checked> = outlines.iter().map(skipped).collect();
        let by_line = unchanged((logged, &before), (test, &outlines));
        let index_of = |line: u32| by_line.get(&line.saturating_add(shift)).copied();

        let mut facts: Vec<Vec<&Fact>> = vec![Vec::new(); outlines.len()];
        for (line, fact) in &self.report.facts {
            index_of(*line).into_iter().for_each(|index| facts[index].push(fact));
        }
        for ((directive, outline), facts) in directives.iter_mut().zip(&outlines).zip(&facts) {
            self.settle(directive, facts);
            directive.bindings = self.bindings(test, outline, facts);
        }

        let code = if self.report.is_refusal { Code::Refused } else { Code::Mismatch };
        let diagnose = |error: &LoggedError| {
            let notes: Vec<_> = error.notes.iter().map(|(range, note)| (self.input.span(*range), note)).collect();
            let line_in = |source| error.line.and_then(|line| numbered(source, line.saturating_add(shift)));
            let place = match (error.line.and_then(index_of), line_in(logged), line_in(test)) {
                (Some(index), ..) => Place::Test(fail(&mut directives[index], notes.iter().map(|&(span, _)| span))),
                (None, None, _) => Place::Flags,
                (None, Some(old), Some(new)) if logged.slice(old.span) == test.slice(new.span) => Place::Test(new.span),
                (None, Some(old), _) => {
                    let message = format!("{} (on line {}, before the test was edited)", error.message, old.number);
                    return Diagnostic::new(code, Place::Flags, message);
                }
            };
            let notes = notes.into_iter().map(|(span, note)| (Place::Input(span), note.clone())).collect();
            Diagnostic::new(code, place, &error.message).with_notes(notes)
        };
        let diagnostics = self.report.errors.iter().map(diagnose).collect();
        let verdict = if self.report.is_refusal { Verdict::Error } else { Verdict::Fail };
        Outcome { verdict, directives: directives.into(), diagnostics }
    }

    /// Those of the logged command, or else of the test's first call that could have given these messages.
    fn prefixes(&self, test: &Source) -> Vec<String> {
        let named = &self.report.prefixes;
        let of_call = || {
            let calls = Script::read(test, "").calls;
            let on_line = |call: &&crate::lit::Call| self.run_line == Some(test.line_at(call.span.start).number);
            let mut candidates = calls.iter().filter(on_line).chain(&calls).map(|call| call.prefixes());
            candidates.find(|prefixes| named.iter().all(|prefix| prefixes.contains(prefix)))
        };
        let prefixes = if self.has_command { None } else { of_call() }.unwrap_or_else(|| prefixes_of(&self.flags));
        without_repeats([prefixes.as_slice(), named].concat())
    }

    fn settle(&self, directive: &mut Checked, facts: &[&Fact]) {
        for fact in facts {
            match **fact {
                Fact::Holds if directive.kind == Kind::Not => directive.status = Status::Absent,
                Fact::Holds => directive.status = Status::Matched,
                Fact::Searched(range) => directive.searched = Some(self.input.span(range)),
                Fact::Found(range) => {
                    let span = self.input.span(range);
                    // A label is found twice, and a misplaced match is both in a message and in the dump.
                    if !matches!(directive.kind, Kind::Count(_)) {
                        directive.matches.clear();
                    }
                    directive.matches.push(if directive.kind == Kind::Empty {
                        Span { end: span.start, ..span }
                    } else {
                        span
                    });
                }
                Fact::Uses { .. } | Fact::Captures { .. } => {}
            }
        }
    }

    fn bindings(&self, test: &Source, outline: &Outline, facts: &[&Fact]) -> Vec<Binding> {
        // By name, and by whether the mention defines it.
        let mut values = FxHashMap::default();
        for fact in facts {
            match fact {
                Fact::Uses { name, value } => _ = values.insert((name.as_str(), false), (None, value.as_slice())),
                Fact::Captures { name, range } => {
                    let span = self.input.span(*range);
                    values.insert((name, true), (Some(span), self.input.text[span.range()].as_bytes()));
                }
                Fact::Holds | Fact::Found(_) | Fact::Searched(_) => {}
            }
        }
        if values.is_empty() {
            return Vec::new();
        }
        let mut bindings = Vec::new();
        for piece in filecheck::pieces(test.text(), outline) {
            let (defines, uses) = match piece.kind {
                PieceKind::Text | PieceKind::Regex { .. } => continue,
                PieceKind::Define { name, .. } => (Some(name), Vec::new()),
                PieceKind::Use { name } => (None, vec![name]),
                PieceKind::Numeric { defines, uses } => (defines, uses),
            };
            let mentions =
                defines.map(|name| (name, true)).into_iter().chain(uses.into_iter().map(|name| (name, false)));
            bindings.extend(mentions.filter_map(|(name, defines)| {
                let &(input, value) = values.get(&(test.slice(name), defines))?;
                Some(Binding { name, defines, input, value: value.to_vec() })
            }));
        }
        bindings
    }
}

/// For the line of each old directive that is still there, its index among the new. Directives are paired
/// from both ends up to a change; between changes, only where none was added or removed.
fn unchanged((logged, old): (&Source, &[Outline]), (test, new): (&Source, &[Outline])) -> FxHashMap<u32, usize> {
    let is_same = |(a, b): &(&Outline, &Outline)| {
        logged.slice(a.head) == test.slice(b.head) && logged.slice(a.pattern) == test.slice(b.pattern)
    };
    let leading = old.iter().zip(new).take_while(is_same).count();
    let trailing = old[leading..].iter().rev().zip(new[leading..].iter().rev()).take_while(is_same).count();
    let pair = |(at, outline): (usize, &Outline)| {
        let index = if at >= old.len() - trailing { at + new.len() - old.len() } else { at };
        let is_paired = at < leading || at >= old.len() - trailing || old.len() == new.len();
        (is_paired && is_same(&(outline, &new[index]))).then(|| (logged.line_at(outline.head.start).number, index))
    };
    old.iter().enumerate().filter_map(pair).collect()
}

fn skipped(outline: &Outline) -> Checked {
    Checked {
        head: outline.head,
        pattern: outline.pattern,
        kind: outline.kind,
        status: Status::Skipped,
        matches: Vec::new(),
        searched: None,
        dag_order: None,
        bindings: Vec::new(),
    }
}

/// Returns the place of the error. Without a dump, a search is known to have reached only as far as its `notes`.
fn fail(directive: &mut Checked, notes: impl Iterator<Item = Span>) -> Span {
    directive.status = Status::Failed;
    directive.searched = directive.searched.map(|searched| notes.fold(searched, Span::join));
    if directive.pattern.is_empty() { directive.head } else { directive.pattern }
}
