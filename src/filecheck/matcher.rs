//! Searches for one pattern in one range of the input, and keeps what its variables capture.
//! Checking and explaining both go through it, so they cannot disagree on what matches.
//!
//! Spans of the input are of its folded bytes.

use super::budget::{Budget, Exhausted, Limit};
use super::head::Kind;
use super::input::Input;
use super::names::{LINE_ID, Name, Numeric};
use super::options::Options;
use super::outcome::Binding;
use super::pattern::{Part, PartKind, Pattern};
use super::plan::Directive;
use super::regex::{Capture, MAX_SIZE, Program, Searcher};
use super::values::{Unusable, Value, Values, spend_on_number};
use crate::text::Span;

/// What the rest of a search costs, however short its pattern and its range.
const STEPS_PER_SEARCH: usize = 16;

/// How much text a pattern may stand for once its variables are filled in.
const MAX_SUBSTITUTED_BYTES: usize = 2 * crate::text::MAX_BYTES;

pub struct Matcher<'a> {
    pub input: &'a Input,
    pub values: Values<'a>,
    options: &'a Options,
    program: Program,
    searcher: Searcher,
    /// One for each part of the last pattern that is not text or a bare regex.
    captures: Vec<Capture>,
    /// Where the last range began.
    origin: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(input: &'a Input, values: Values<'a>, options: &'a Options, budget: Budget) -> Matcher<'a> {
        let searcher = Searcher::new(budget);
        Matcher { input, values, options, program: Program::default(), searcher, captures: Vec::new(), origin: 0 }
    }

    pub fn budget(&mut self) -> &mut Budget {
        &mut self.searcher.budget
    }

    /// The first match of a directive. That of `-EMPTY` is the start of the empty line.
    pub fn find_directive(&mut self, directive: &Directive, range: Span) -> Result<Option<Span>, Unusable> {
        if directive.kind != Kind::Empty {
            return self.find(&directive.pattern, range);
        }
        self.program.reset(false);
        self.push_regex(b"\n$");
        Ok(self.search(range)?.map(|found| Span { start: found.end, end: found.end }))
    }

    /// The first match. It defines nothing until [`Self::keep_captures`] is called.
    pub fn find(&mut self, pattern: &Pattern, range: Span) -> Result<Option<Span>, Unusable> {
        self.assemble(pattern)?;
        self.search(range)
    }

    /// Whether a regex alone matches the whole of `range`.
    pub fn covers(&mut self, regex: &[u8], range: Span) -> bool {
        self.program.reset(self.options.ignore_case);
        self.push_regex(regex);
        self.search(range) == Ok(Some(range))
    }

    /// The parts of the pattern that was last found that are blocks, each with what it matched.
    pub fn captured<'p>(&self, pattern: &'p Pattern) -> impl Iterator<Item = (&'p Part, Span)> {
        blocks(pattern).zip(&self.captures).map(|(part, &capture)| (part, self.span_of(capture)))
    }

    /// Defines the variables of the pattern that was last found.
    pub fn keep_captures(&mut self, pattern: &Pattern) -> Result<(), Unusable> {
        for (index, part) in blocks(pattern).enumerate() {
            self.define(pattern, part, self.span_of(self.captures[index]))?;
        }
        Ok(())
    }

    /// Gives the variable that `part` defines, if any, the value that stands at `span`.
    pub fn define(&mut self, pattern: &Pattern, part: &Part, span: Span) -> Result<(), Unusable> {
        let Some(name) = part.defines() else { return Ok(()) };
        let text = &self.input.bytes()[span.range()];
        let value = match &part.kind {
            PartKind::Numeric(numeric) => {
                spend_on_number(self.budget(), 4 * text.len() as u64)?;
                Value::Number(numeric.format.read(text))
            }
            _ => Value::Text(text, Some(span)),
        };
        self.values.define(pattern.text, name, value);
        Ok(())
    }

    /// What each mention in the pattern that was last searched for stood for. Spans are of the given input.
    pub fn bindings(&mut self, pattern: &Pattern, is_found: bool) -> Result<Vec<Binding>, Unusable> {
        let mut bindings = Vec::with_capacity(blocks(pattern).count());
        for (index, part) in blocks(pattern).enumerate() {
            let span = is_found.then(|| self.span_of(self.captures[index]));
            let input = span.map(|span| self.input.given(span));
            let matched = span.map(|span| &self.input.bytes()[span.range()]);
            let first = bindings.len();
            let mut add = |name: Name, defines, value: Option<&[u8]>| {
                bindings.extend(value.map(|value| Binding { name: name.span, defines, input, value: value.into() }));
            };
            for name in part.uses() {
                match (self.values.get(name.id), &part.kind) {
                    (Value::Text(text, _), _) => add(name, false, Some(text)),
                    (Value::Number(number), PartKind::Numeric(numeric)) => {
                        let written = numeric.format.write(number).unwrap_or_else(|| number.to_str_radix(10));
                        add(name, false, Some(written.as_bytes()));
                    }
                    _ => {}
                }
            }
            match part.kind {
                PartKind::Reuse { name, .. } => add(name, false, matched),
                _ => part.defines().into_iter().for_each(|name| add(name, true, matched)),
            }
            // Values are copied, so they are paid for by the byte: that bounds their memory.
            self.budget().spend(bindings[first..].iter().map(|binding| binding.value.len()).sum())?;
        }
        Ok(bindings)
    }

    /// The text that a numeric block with an expression stands for, or `None` if it rests on a lost variable.
    pub fn number_text(&mut self, numeric: &Numeric, block: Span) -> Result<Option<String>, Unusable> {
        let number = self.values.evaluate(&numeric.expression, block, &mut self.searcher.budget)?;
        number.map(|number| numeric.format.write(&number).ok_or(Unusable::Unwritable(block))).transpose()
    }

    fn span_of(&self, capture: Capture) -> Span {
        let range = self.searcher.captured(capture);
        Span::new(self.origin + range.start, self.origin + range.end)
    }

    fn search(&mut self, range: Span) -> Result<Option<Span>, Unusable> {
        self.origin = range.start as usize;
        self.searcher.budget.spend(STEPS_PER_SEARCH + self.program.size())?;
        self.check_size()?;
        let found = self.searcher.find(&self.program, self.input.haystack(range))?;
        Ok(found.map(|found| Span::new(self.origin + found.start, self.origin + found.end)))
    }

    fn check_size(&mut self) -> Result<(), Exhausted> {
        if self.program.text_length() > MAX_SUBSTITUTED_BYTES {
            return Err(self.budget().exceed(Limit::PatternMebibytes(MAX_SUBSTITUTED_BYTES >> 20)));
        }
        if self.program.is_too_large() { Err(self.budget().exceed(Limit::PatternParts(MAX_SIZE))) } else { Ok(()) }
    }

    fn push_regex(&mut self, regex: &[u8]) {
        if self.program.push_regex(regex).is_err() {
            self.program.void();
        }
    }

    fn assemble(&mut self, pattern: &Pattern) -> Result<(), Unusable> {
        self.program.reset(self.options.ignore_case);
        self.captures.clear();
        if let Some(line) = pattern.line.filter(|_| pattern.parts().iter().any(Part::is_substituted)) {
            self.values.set(LINE_ID, true, Value::Number(line.into()));
        }
        let (before, after): (&[u8], &[u8]) =
            if self.options.strict_whitespace { (b"^", b"$") } else { (b"^ *", b" *$") };
        if pattern.is_whole_line {
            self.push_regex(before);
        }
        if pattern.parts().is_empty() {
            self.program.push_text(&pattern.spelling(pattern.span));
        }
        for part in pattern.parts() {
            self.push_part(pattern, part)?;
            self.check_size()?;
        }
        if pattern.is_whole_line {
            self.push_regex(after);
        }
        self.searcher.budget.spend_on_scan(self.program.text_length() + pattern.span.len())?;
        if pattern.is_void || self.program.is_empty() {
            self.program.void();
        }
        Ok(())
    }

    fn push_part(&mut self, pattern: &Pattern, part: &Part) -> Result<(), Unusable> {
        match &part.kind {
            PartKind::Text => self.program.push_text(&pattern.spelling(part.span)),
            PartKind::Regex { regex, is_group: false } => self.push_regex(&pattern.spelling(*regex)),
            kind => {
                let is_regex = matches!(kind, PartKind::Regex { .. });
                let capture = self.program.open(is_regex || part.defines().is_some());
                self.push_inside(pattern, part)?;
                self.program.close(capture);
                self.captures.extend((!is_regex).then_some(capture));
            }
        }
        Ok(())
    }

    fn push_inside(&mut self, pattern: &Pattern, part: &Part) -> Result<(), Unusable> {
        match &part.kind {
            PartKind::Regex { regex, .. } | PartKind::Define { regex, .. } if !regex.is_empty() => {
                self.push_regex(&pattern.spelling(*regex));
            }
            PartKind::Text | PartKind::Regex { .. } | PartKind::Define { .. } => {}
            PartKind::Reuse { group, .. } => _ = self.program.push_backreference(usize::from(*group)),
            PartKind::Use { name } => match self.values.get(name.id) {
                Value::Text(text, _) => self.program.push_text(text),
                // At the end of a pattern it must leave the rest of the line to a `-SAME`.
                Value::Lost if part.span.end == pattern.span.end && !pattern.is_whole_line => {
                    self.push_regex(b"[^ ,)]*")
                }
                Value::Lost => self.push_regex(b".*"),
                _ => return Err(Unusable::Undefined(name.span)),
            },
            PartKind::Numeric(numeric) => match self.number_text(numeric, part.span)? {
                Some(text) => self.program.push_text(text.as_bytes()),
                None => self.push_regex(numeric.format.wildcard().as_bytes()),
            },
        }
        Ok(())
    }
}

/// The parts that are written in `[[...]]`.
fn blocks<'p>(pattern: &'p Pattern) -> impl Iterator<Item = &'p Part> {
    pattern.parts().iter().filter(|part| !matches!(part.kind, PartKind::Text | PartKind::Regex { .. }))
}
