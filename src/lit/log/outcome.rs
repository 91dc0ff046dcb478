//! A log's verdicts in the form that the matcher gives its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpt::Excerpt;
use super::failure::Failure;
use super::given::{GivenTest, outline_on, unchanged};
use super::report::{Fact, LoggedError, Range};
use super::tie::Placement;
use crate::filecheck::{Binding, Checked, Diagnostic, Kind, Outcome, Outline, PieceKind, Place, Status, Verdict};
use crate::text::{Code, Source, Span};

/// How many lines on each side of an error are near it.
const NEAR_LINES: u32 = 64;

impl Failure {
    /// Spans are of `test`, which is the real test or this failure's excerpt, and of the input's excerpt.
    /// A directive that the log says nothing of is skipped.
    pub fn outcome(&self, test: &Source) -> Outcome {
        self.outcome_in(&GivenTest::new("", test))
    }

    /// The same, without reading the test again.
    pub fn outcome_in(&self, test: &GivenTest) -> Outcome {
        self.outcome_of_versions(&self.placement(test), &self.prefixes(test), test, None)
    }

    /// The lines of `test` around each error, at their numbers, and the outcome for that text. Its cost
    /// does not grow with the directives of the test, of which one log may have thousands of failures.
    pub fn outcome_near_errors(&self, test: &GivenTest) -> (String, Outcome) {
        let placement = self.placement(test);
        let failed = self.report.errors.iter().filter_map(|error| placement.line(error.line?));
        let near = failed.flat_map(|line| line.saturating_sub(NEAR_LINES)..=line.saturating_add(NEAR_LINES));
        let given = |number: u32| Some((number, test.source.given()[test.line(number)?.span.range()].to_owned()));
        let near: Vec<_> = near.collect::<FxHashSet<_>>().into_iter().filter_map(given).collect();
        let text = Excerpt::new(&near, &[], 0).text;
        let outcome =
            self.outcome_of_versions(&placement, &self.prefixes(test), &GivenTest::new("", &Source::new(&*text)), None);
        (text, outcome)
    }

    /// The outcome for a `test` that was `logged` before it was edited. A verdict follows its directive, and
    /// says nothing of one that has changed.
    pub fn outcome_after_edits(&self, logged: &Source, test: &Source) -> Outcome {
        let (logged, test) = (GivenTest::new("", logged), GivenTest::new("", test));
        self.outcome_of_versions(&self.placement(&logged), &self.prefixes(&logged), &logged, Some(&test))
    }

    fn outcome_of_versions(
        &self,
        placement: &Placement,
        prefixes: &[String],
        logged: &GivenTest,
        edited: Option<&GivenTest>,
    ) -> Outcome {
        let test = edited.unwrap_or(logged);
        let (before, outlines) = (logged.outlines(prefixes), test.outlines(prefixes));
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
            let mut notes: Vec<_> = error.notes.iter().map(|(at, note)| (self.input.span(*at), &**note)).collect();
            let line_in = |test: &GivenTest| test.line(placement.line(error.line?)?).map(|line| line.span);
            let place = match (error.line, error.line.and_then(index_of), line_in(logged), line_in(test)) {
                (None, ..) => Place::Flags,
                (_, Some(index), ..) => Place::Test(fail(&mut directives[index], notes.iter().map(|&(span, _)| span))),
                (.., Some(old), Some(new)) if logged.source.slice(old) == test.source.slice(new) => {
                    // With no directive to hold the range that was searched, a note says where it began.
                    notes.splice(..0, self.search_start(error).map(|start| (start, "scanning from here")));
                    Place::Test(new)
                }
                (Some(line), ..) => {
                    let line = placement.line(line).unwrap_or(line);
                    let message = format!("{} (on line {line}, before the test was edited)", error.message);
                    return Diagnostic::new(code, Place::Flags, message);
                }
            };
            let notes = notes.into_iter().map(|(span, note)| (Place::Input(span), note.into())).collect();
            Diagnostic::new(code, place, &error.message).with_notes(notes)
        };
        let diagnostics = self.report.errors.iter().map(diagnose).collect();
        let verdict = if self.report.is_refusal { Verdict::Error } else { Verdict::Fail };
        Outcome::new(verdict, directives.into(), diagnostics)
    }

    fn search_start(&self, error: &LoggedError) -> Option<Span> {
        let facts = &self.report.facts;
        let own = facts[facts.partition_point(|(line, _)| Some(*line) < error.line)..].iter();
        own.take_while(|(line, _)| Some(*line) == error.line).find_map(|(_, fact)| match *fact {
            Fact::Searched(range) => Some(self.input.span(Range { end: range.start, ..range })),
            _ => None,
        })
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
