//! What differs between two paired units, line by line.

use std::ops::Range;

use super::cause::Cause;
use super::pairing::{Pairs, common};
use super::unit::{Statement, Term, Unit, Word, resolved};
use super::{Change, ChangeKind, Differences, Hidden, HiddenKind, Subject};
use crate::text::{Source, Span};

/// Two units, paired.
pub struct Paired<'a> {
    pub sources: [&'a Source<'a>; 2],
    pub units: [&'a Unit<'a>; 2],
    pub pairs: Pairs,
}

impl<'a> Paired<'a> {
    pub fn new(sources: [&'a Source<'a>; 2], units: [&'a Unit<'a>; 2]) -> Paired<'a> {
        Paired { sources, units, pairs: Pairs::new(units) }
    }

    pub fn statements(&self, pair: [usize; 2]) -> [&'a Statement<'a>; 2] {
        [0, 1].map(|own| &self.units[own].statements[pair[own]])
    }

    /// `None` for a statement that is as it was.
    pub fn kind(&self, side: usize, at: usize) -> Option<ChangeKind> {
        let Some(other) = self.pairs.statements.other(side, at) else { return Some(ChangeKind::ONLY_IN[side]) };
        let pair = if side == 0 { [at, other] } else { [other, at] };
        match self.pairs.agree(self.units, pair) {
            true => self.pairs.is_moved[pair[0]].then_some(ChangeKind::Moved),
            false => Some(ChangeKind::Changed),
        }
    }

    /// Adds the changes in the order of the new text, with each removal where it was. `lone` is the cause of every
    /// line of a function that only one side has.
    pub fn report(&self, subject: Subject, function: Option<&str>, lone: Option<Cause>, into: &mut Differences) {
        let mut add = |kind, lines, marks, cause| {
            let cause = lone.clone().unwrap_or(cause);
            into.changes.push(Change { subject, function: function.map(String::from), kind, lines, marks, cause })
        };
        let mut hidden = Vec::new();
        for places in self.in_reading_order() {
            let statements = [0, 1].map(|own| places[own].map(|at| &self.units[own].statements[at]));
            let lines = [0, 1].map(|own| statements[own].map(|it| self.sources[own].line_at(it.span.start)));
            let side = usize::from(places[0].is_none());
            let statement = statements[side].expect("one side has it");
            match (self.kind(side, places[side].expect("one side has it")), places) {
                (Some(ChangeKind::Changed), [Some(before), Some(after)]) => {
                    let runs = self.differing_runs([before, after]);
                    let cause = Cause::of_edit(self, [before, after], &runs);
                    let marks: Vec<_> = runs.iter().map(|run| self.marks([before, after], run)).collect();
                    let lines_of =
                        |marks: &[Span; 2]| [0, 1].map(|own| Some(self.sources[own].line_at(marks[own].start)));
                    for marks in marks.chunk_by(|one, next| lines_of(one) == lines_of(next)) {
                        let spans =
                            [0, 1].map(|own| marks.iter().map(|it| it[own]).filter(|it| !it.is_empty()).collect());
                        add(ChangeKind::Changed, lines_of(&marks[0]), spans, cause.clone());
                    }
                }
                // The branch to a label that is only implied has come or gone with it.
                (Some(_), _) if statement.span.is_empty() => {}
                (Some(kind), _) => add(kind, lines, Default::default(), Cause::of_line(kind, statement)),
                (None, [Some(before), Some(after)]) if self.takes_another_name([before, after]) => {
                    add(ChangeKind::Changed, lines, Default::default(), Cause::SwappedNames)
                }
                (None, [Some(before), Some(after)]) => {
                    hidden.extend(self.hidden([before, after]).map(|kind| Hidden { kind, lines }));
                }
                (None, _) => {}
            }
        }
        into.hidden.append(&mut hidden);
    }

    /// Whether, in a text with gaps, it defines a name that another had. The uses of that name in a gap now mean this.
    /// Names that a tool numbers do so at every regeneration, along with all their uses.
    fn takes_another_name(&self, pair: [usize; 2]) -> bool {
        let ([old, new], [before, after]) = (self.units, self.statements(pair));
        self.sources[0].is_listing()
            && before.defines.iter().zip(&after.defines).any(|(&was, &is)| {
                let (was, is) = (&old.names[was], &new.names[is]);
                let is_numbered = is.is_counted || is.spelling.ends_with(|it: char| it.is_ascii_digit());
                !is_numbered && was.spelling != is.spelling && old.names.iter().any(|it| it.spelling == is.spelling)
            })
    }

    fn in_reading_order(&self) -> Vec<[Option<usize>; 2]> {
        let (pairing, mut places, mut next) = (&self.pairs.statements, Vec::new(), 0);
        let mut add_removed = |places: &mut Vec<_>, end: usize| {
            places.extend((next..end).filter(|&at| pairing.other(0, at).is_none()).map(|at| [Some(at), None]));
            next = next.max(end);
        };
        let mut added = Vec::new();
        for after in 0..self.units[1].statements.len() {
            match pairing.other(1, after) {
                Some(before) if !self.pairs.is_moved[before] => {
                    add_removed(&mut places, before);
                    places.append(&mut added);
                    places.push([Some(before), Some(after)]);
                }
                before => added.push([before, Some(after)]),
            }
        }
        add_removed(&mut places, self.units[0].statements.len());
        places.append(&mut added);
        places
    }

    /// The runs of words that differ. There is one at least.
    pub fn differing_runs(&self, pair: [usize; 2]) -> Vec<[Range<usize>; 2]> {
        let statements = self.statements(pair);
        let terms = [0, 1].map(|own| -> Vec<Term> {
            statements[own].words.iter().map(|word| resolved(word, |name| self.pairs.resolve(own, name))).collect()
        });
        let counts = terms.each_ref().map(Vec::len);
        // Where only names differ, a diff would take two that have changed places for one that has moved.
        let kept = match statements[0].shape() == statements[1].shape() && statements[0].operands.is_empty() {
            true => (0..counts[0]).filter(|&at| terms[0][at] == terms[1][at]).map(|at| [at; 2]).collect(),
            false => common(&terms[0], &terms[1]),
        };
        let mut start = [0, 0];
        let run = |end: [usize; 2]| {
            let from = std::mem::replace(&mut start, end.map(|at| at + 1));
            (from != end).then(|| [0, 1].map(|own| from[own]..end[own]))
        };
        kept.into_iter().chain([counts]).filter_map(run).collect()
    }

    /// On a side that has no word in the run, the empty span where the run would be.
    fn marks(&self, pair: [usize; 2], run: &[Range<usize>; 2]) -> [Span; 2] {
        [0, 1].map(|own| {
            let Statement { words, span, .. } = self.statements(pair)[own];
            let end = run[own].start.checked_sub(1).map_or(span.start, |before| words[before].span.end);
            let spans = words[run[own].clone()].iter().map(|word| word.span);
            spans.reduce(Span::join).unwrap_or(Span { start: end, end })
        })
    }

    /// Why the lines of two statements that agree are not the same, if they are not.
    fn hidden(&self, pair: [usize; 2]) -> Option<HiddenKind> {
        let statements = self.statements(pair);
        let [before, after] = [0, 1].map(|own| {
            let (source, span) = (self.sources[own], statements[own].span);
            let text = source.slice(Span { end: source.line_at(span.end).span.end.max(span.end), ..span });
            if span.is_empty() { "" } else { text }.split_ascii_whitespace()
        });
        let spellings = |own: usize| {
            let names =
                statements[own].defines.iter().copied().chain(statements[own].words.iter().filter_map(Word::name));
            names.map(move |name| self.units[own].names[name].spelling)
        };
        (!before.eq(after))
            .then(|| if spellings(0).eq(spellings(1)) { HiddenKind::Reprinted } else { HiddenKind::Renamed })
    }
}
