//! Writes mismatches down: what differs, and under which topics. Chooses no place.

use std::ops::Range;

use super::change::{Cause, Change, Fate, Topic};
use super::difference::{Difference, Pair};
use super::lines::{FARTHEST, Lines, Sketch};
use super::pointers::is_typed;
use super::tokens::{Filled, HOLE, LONGEST_COMPARED, Origin, opcode};
use super::topics;
use super::{Mismatch, MismatchKind};
use crate::filecheck::engine::{Directive, Matcher, PartKind, Pattern, Value, find_invisible};
use crate::filecheck::{Kind, Place, quoted};
use crate::text::Span;

/// How many cells of edit-distance tables, of lines and of tokens, one explanation may fill.
pub const MOST_CELLS: usize = 100_000_000;

/// How far below its place a pattern that is missing is looked for as plain text.
const NEARBY_LINES: usize = 32;

pub struct Reporter<'a> {
    pub matcher: Matcher<'a>,
    pub lines: &'a Lines<'a>,
    pub mismatches: Vec<Mismatch>,
    /// What is left of [`MOST_CELLS`]. At zero the walk stops, as it does when the matcher's budget is spent.
    pub cells_left: usize,
}

impl<'a> Reporter<'a> {
    pub fn new(matcher: Matcher<'a>, lines: &'a Lines<'a>) -> Reporter<'a> {
        Reporter { matcher, lines, mismatches: Vec::new(), cells_left: MOST_CELLS }
    }

    pub fn spend_cells(&mut self, cells: usize) {
        self.cells_left = self.cells_left.saturating_sub(cells);
    }

    /// A mismatch that shows the lines around `found`. `subject` is a directive and its pattern.
    pub fn add(
        &mut self,
        kind: MismatchKind,
        subject: Option<(usize, Span)>,
        found: Span,
        topic: impl Into<Topic>,
    ) -> &mut Mismatch {
        let (input, around) = (self.matcher.input, self.lines.around(found));
        let is_marked = matches!(kind, MismatchKind::Excluded | MismatchKind::Misled) && !found.is_empty();
        self.mismatches.push(Mismatch {
            kind,
            directive: subject.map(|(index, _)| index),
            expected: subject.map(|(_, pattern)| pattern),
            found: (kind != MismatchKind::Missing).then(|| input.given(around)),
            near: input.given(around),
            expected_marks: Vec::new(),
            found_marks: is_marked.then(|| input.given(found)).into_iter().collect(),
            causes: Vec::new(),
            culprit: None,
            topics: vec![topic.into()],
        });
        self.mismatches.last_mut().expect("one was just added")
    }

    /// Reports a directive that belongs just before `line`.
    pub fn missing(&mut self, index: usize, directive: &Directive, line: usize) {
        let filled = Filled::new(&directive.pattern, Some(&mut self.matcher));
        let topic = match directive.kind {
            Kind::Label => {
                Change::Cause(Cause::MissingLabel(Some(directive.pattern.text[directive.pattern.span.range()].into())))
            }
            Kind::Empty => Change::MissingEmptyLine,
            Kind::Same => Change::ShortLine,
            _ => Change::Lines(Fate::Missing, opcode(&filled.text).map(Box::from)),
        };
        self.add(MismatchKind::Missing, Some((index, directive.shown())), self.lines.span(line), topic);
        // Colour codes cut up every word, so that no line of a coloured output is like its pattern.
        let coloured = Some(self.lines.span(line)).filter(|&line| self.compared(line).contains(&0x1b));
        _ = self.blame_invisible(&directive.pattern, directive.pattern.span, coloured.unwrap_or_default())
            || self.blame_syntax(&directive.pattern, self.lines.span(line).join(self.lines.span(line + NEARBY_LINES)));
    }

    pub fn turn_into_move(&mut self, mismatch: usize, found: Span) {
        let found = Some(self.matcher.input.given(self.lines.around(found)));
        let mismatch = &mut self.mismatches[mismatch];
        let expected_here = (Place::Input(mismatch.near), "the test expects it about here".into());
        (mismatch.kind, mismatch.found, mismatch.topics) =
            (MismatchKind::Moved, found, vec![Change::Lines(Fate::Moved, None).into()]);
        (mismatch.expected_marks, mismatch.found_marks, mismatch.causes) =
            (Vec::new(), Vec::new(), vec![expected_here]);
    }

    /// Of what a pattern asks for now.
    pub fn sketch(&mut self, pattern: &Pattern) -> Sketch {
        Sketch::of(&Filled::new(pattern, Some(&mut self.matcher)).text)
    }

    /// How far a line is from a pattern by their tokens, which is slower than a sketch and more exact.
    pub fn distance(&mut self, pattern: &Pattern, line: Span) -> u32 {
        let difference = Difference::new(&Filled::new(pattern, Some(&mut self.matcher)), self.compared(line));
        self.spend_cells(difference.cells);
        (FARTHEST * difference.cost / difference.weight.max(1)).min(FARTHEST)
    }

    /// Whether a line has a pattern's opcode, or half of what it spells out.
    pub fn resembles(&mut self, pattern: &Pattern, line: Span) -> bool {
        let filled = Filled::new(pattern, Some(&mut self.matcher));
        let text = self.compared(line);
        if opcode(text).is_some() && opcode(text) == opcode(&filled.text) {
            return true;
        }
        let difference = Difference::new(&filled, text);
        self.spend_cells(difference.cells);
        let weight = |text: &[u8]| text.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
        let lacking = difference.edits.iter().map(|edit| {
            let (expected, found) = (&filled.text[edit.expected.clone()], &text[edit.found.clone()]);
            let shared = expected.iter().zip(found).take_while(|(left, right)| left == right).count();
            if is_typed(expected) || found.ends_with(expected) { 0 } else { weight(&expected[shared..]) }
        });
        2 * lacking.sum::<usize>() <= weight(&filled.text)
    }

    /// Reports how `line` differs from a pattern, and gives the end of the last token that they share.
    pub fn compare(&mut self, index: usize, shown: Span, pattern: &Pattern, line: Span) -> u32 {
        let (filled, text, input) =
            (Filled::new(pattern, Some(&mut self.matcher)), self.compared(line), self.matcher.input);
        let Difference { mut edits, agreements, cells, .. } = Difference::new(&filled, text);
        self.spend_cells(cells);
        let in_input =
            |bytes: &Range<usize>| Span::new(line.start as usize + bytes.start, line.start as usize + bytes.end);
        let mut topics = topics::of_edits(&filled.text, text, &edits);
        if edits.is_empty() {
            let topic;
            (edits, topic) = self.subtle_edits(pattern, &filled, line, &agreements);
            topics = vec![topic];
        }
        let expected = edits.iter().filter(|edit| !edit.expected.is_empty());
        let mut expected_marks: Vec<Span> = expected.clone().map(|edit| filled.origin(edit.expected.clone())).collect();
        expected_marks.dedup_by(|later, earlier| {
            earlier.overlaps(*later) && {
                *earlier = earlier.join(*later);
                true
            }
        });
        let mut causes = Vec::new();
        for Origin { part, .. } in expected.flat_map(|edit| &filled.origins[edit.expected.clone()]) {
            if let Some(PartKind::Use { name }) = part.map(|part| &part.kind)
                && let Value::Text(value, captured) = self.matcher.values.get(name.id)
            {
                let place = captured.map_or(Place::Test(name.span), |span| Place::Input(input.given(span)));
                if causes.last().is_none_or(|(last, _)| *last != place) {
                    causes.push((place, format!("{} is {}", quoted(&pattern.text[name.span.range()]), quoted(value))));
                }
            }
        }
        let found = edits.iter().filter(|edit| !edit.found.is_empty()).map(|edit| in_input(&edit.found));
        let mismatch = self.add(MismatchKind::Changed, Some((index, shown)), line, Change::Unclear);
        mismatch.found_marks = found.clone().map(|span| input.given(span)).collect();
        (mismatch.expected_marks, mismatch.causes, mismatch.topics) = (expected_marks.clone(), causes, topics);
        // With nothing else amiss, the line's own end is suspect too.
        let whole = Span { end: (line.end + 1).min(input.whole().end), ..line };
        let suspects = expected_marks.into_iter().map(|span| (span, Span::default()));
        let mut suspects =
            suspects.chain(found.chain(edits.is_empty().then_some(whole)).map(|span| (Span::default(), span)));
        _ = suspects.any(|(in_test, in_input)| self.blame_invisible(pattern, in_test, in_input))
            || self.blame_syntax(pattern, line)
            || self.blame_reuse(pattern, &filled, text, &agreements);
        agreements.last().map_or(line.start, |last| in_input(&last.found).end)
    }

    /// Makes an invisible character in either span the cause of the last mismatch, and says if there is one.
    pub fn blame_invisible(&mut self, pattern: &Pattern, in_test: Span, in_input: Span) -> bool {
        let input = self.matcher.input;
        let found = find_invisible(pattern.text, in_test).map(|(span, name)| (Place::Test(span), name));
        let found = found.or_else(|| {
            find_invisible(input.bytes(), in_input).map(|(span, name)| (Place::Input(input.given(span)), name))
        });
        if let (Some((place, name)), Some(mismatch)) = (found, self.mismatches.last_mut()) {
            let cause = if let Place::Test(_) = place { Cause::InvisibleInTest } else { Cause::InvisibleInInput };
            mismatch.topics = vec![cause(name).into()];
            mismatch.causes =
                vec![(place, format!("this is {name}, which FileCheck matches like any other character"))];
        }
        found.is_some()
    }

    pub fn compared(&self, line: Span) -> &'a [u8] {
        let text = &self.matcher.input.bytes()[line.range()];
        &text[..text.len().min(LONGEST_COMPARED)]
    }

    /// What is amiss where all the tokens agree: a hole that cannot take what it was given, or the blanks.
    fn subtle_edits(
        &mut self,
        pattern: &Pattern,
        filled: &Filled,
        line: Span,
        agreements: &[Pair],
    ) -> (Vec<Pair>, Topic) {
        let text = self.compared(line);
        let has_hole = |pair: &Pair| filled.text[pair.expected.clone()].contains(&HOLE);
        let between = agreements.windows(2).filter(|pairs| !pairs.iter().any(has_hole)).map(|pairs| Pair {
            expected: pairs[0].expected.end..pairs[1].expected.start,
            found: pairs[0].found.end..pairs[1].found.start,
        });
        let blanks: Vec<Pair> =
            between.filter(|pair| filled.text[pair.expected.clone()] != text[pair.found.clone()]).collect();
        let unblank = |text: &[u8]| -> Vec<u8> { text.iter().copied().filter(|byte| !b" \t".contains(byte)).collect() };
        if !blanks.is_empty() || unblank(&filled.text) == unblank(text) {
            return (blanks, Cause::WhiteSpace.into());
        }
        let mut refused = Vec::new();
        for pair in agreements.iter().filter(|pair| has_hole(pair)) {
            // The token's own parts, as a regex: text holds no character that means anything but `.` and `$`.
            let mut regex = Vec::new();
            for at in pair.expected.clone() {
                match (filled.text[at], filled.origins[at].part.map(|part| &part.kind)) {
                    (HOLE, Some(PartKind::Regex { regex: span, .. } | PartKind::Define { regex: span, .. })) => {
                        regex.extend([b"(", &pattern.spelling(*span)[..], b")"].concat());
                    }
                    (HOLE, _) => regex.extend(b".*"),
                    (_, Some(PartKind::Regex { .. } | PartKind::Define { .. })) => {}
                    (byte, _) => {
                        regex.extend(if byte.is_ascii_alphanumeric() { vec![byte] } else { vec![b'\\', byte] })
                    }
                }
            }
            let found = Span::new(line.start as usize + pair.found.start, line.start as usize + pair.found.end);
            if !self.matcher.covers(&regex, found) {
                refused.push(pair.clone());
            }
        }
        let topic = match refused.first() {
            Some(pair) => Change::Regex(Some(pattern.text[filled.origin(pair.expected.clone()).range()].into())),
            None => Change::Unclear,
        };
        (refused, topic.into())
    }
}
