//! A log's verdicts in the form that the matcher gives its own.

use rustc_hash::FxHashMap;

use super::failure::Failure;
use super::given::{GivenTest, outline_on};
use super::report::{Fact, LoggedError};
use crate::filecheck::{Binding, Checked, Diagnostic, Kind, Outcome, Outline, PieceKind, Place, Status, Verdict};
use crate::text::{Code, Source, Span};

impl Failure {
    /// Spans are of `test`, which is the real test or this failure's excerpt, and of the input's excerpt.
    /// A directive that the log says nothing of is skipped.
    pub fn outcome(&self, test: &Source) -> Outcome {
        self.outcome_in(&GivenTest::new("", test))
    }

    /// The same, without reading the test again.
    pub fn outcome_in(&self, test: &GivenTest) -> Outcome {
        self.outcome_of_versions(test, None)
    }

    /// The same for a `test` that was `logged` before it was edited. A verdict follows its directive, and
    /// says nothing of one that has changed.
    pub fn outcome_after_edits(&self, logged: &Source, test: &Source) -> Outcome {
        self.outcome_of_versions(&GivenTest::new("", logged), Some(&GivenTest::new("", test)))
    }

    fn outcome_of_versions(&self, logged: &GivenTest, edited: Option<&GivenTest>) -> Outcome {
        let (placement, prefixes, test) = (self.placement(logged), self.prefixes(logged), edited.unwrap_or(logged));
        let (before, outlines) = (logged.outlines(&prefixes), test.outlines(&prefixes));
        let kept = edited.map(|test| unchanged((logged.source, &before), (test.source, &outlines)));
        let index_of = |line: u32| {
            let index = outline_on(&before, logged.line(placement.line(line)?)?)?;
            kept.as_ref().map_or(Some(index), |kept| kept[index])
        };

        let mut directives: Vec<Checked> = outlines.iter().map(skipped).collect();
        let mut facts: FxHashMap<usize, Vec<&Fact>> = FxHashMap::default();
        for (line, fact) in &self.report.facts {
            index_of(*line).into_iter().for_each(|index| facts.entry(index).or_default().push(fact));
        }
        for (index, facts) in facts {
            self.settle(&mut directives[index], &facts);
            directives[index].bindings = self.bindings(test.source, &outlines[index], &facts);
        }

        let code = if self.report.is_refusal { Code::Refused } else { Code::Mismatch };
        let diagnose = |error: &LoggedError| {
            let notes: Vec<_> = error.notes.iter().map(|(range, note)| (self.input.span(*range), note)).collect();
            let line_in = |test: &GivenTest| test.line(placement.line(error.line?)?).map(|line| line.span);
            let place = match (error.line, error.line.and_then(index_of), line_in(logged), line_in(test)) {
                (None, ..) => Place::Flags,
                (_, Some(index), ..) => Place::Test(fail(&mut directives[index], notes.iter().map(|&(span, _)| span))),
                (.., Some(old), Some(new)) if logged.source.slice(old) == test.source.slice(new) => Place::Test(new),
                (Some(line), ..) => {
                    let line = placement.line(line).unwrap_or(line);
                    let message = format!("{} (on line {line}, before the test was edited)", error.message);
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
        for piece in crate::filecheck::pieces(test.text(), outline) {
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

/// For each old directive that is still there, its index among the new. Directives are paired
/// from both ends up to a change; between changes, only where none was added or removed.
fn unchanged((logged, old): (&Source, &[Outline]), (test, new): (&Source, &[Outline])) -> Vec<Option<usize>> {
    let is_same = |(a, b): &(&Outline, &Outline)| {
        logged.slice(a.head) == test.slice(b.head) && logged.slice(a.pattern) == test.slice(b.pattern)
    };
    let leading = old.iter().zip(new).take_while(is_same).count();
    let trailing = old[leading..].iter().rev().zip(new[leading..].iter().rev()).take_while(is_same).count();
    let pair = |(at, outline): (usize, &Outline)| {
        let index = if at >= old.len() - trailing { at + new.len() - old.len() } else { at };
        let is_paired = at < leading || at >= old.len() - trailing || old.len() == new.len();
        (is_paired && is_same(&(outline, &new[index]))).then_some(index)
    };
    old.iter().enumerate().map(pair).collect()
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
