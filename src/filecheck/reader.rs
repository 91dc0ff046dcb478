//! Reads patterns: settles their variables, validates their regexes and numbers their groups as FileCheck does.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::blocks::is_literal;
use super::budget::Budget;
use super::malformed::{Effect, Malformed};
use super::names::Names;
use super::pattern::{Part, PartKind, Pattern};
use super::regex::Program;
use super::segment::{Segment, segments};
use crate::text::Span;

/// How many directives, parts of patterns and terms of expressions a test may have in all.
pub const MAX_PIECES: usize = 3_000_000;

pub fn too_many_pieces(span: Span) -> Malformed {
    let message = format!("the test has more directives and parts of patterns than the limit of {MAX_PIECES}");
    Malformed::new(span, message).with_effect(Effect::PastLimit)
}

impl<'a> Pattern<'a> {
    /// The pattern of a directive that is known without the rest of its test. If it is malformed, it is text.
    pub fn read_alone(text: &'a [u8], head: Span, span: Span) -> Pattern<'a> {
        let plain = || Pattern::plain(text, span, None, true);
        let mut pattern = plain();
        let is_read = !is_literal(text, head) && PatternReader::new(Budget::for_bytes(0)).read(&mut pattern).is_ok();
        if is_read { pattern } else { plain() }
    }
}

/// Reads one pattern after another.
pub struct PatternReader<'a> {
    pub names: Names<'a>,
    pub budget: Budget,
    /// How many parts and terms have been read.
    pub piece_count: usize,
    /// The number of groups in each regex that was found valid.
    valid_regexes: FxHashMap<&'a [u8], usize>,
    scratch: Program,
    parts: Vec<Part>,
    group_count: usize,
    /// For each variable, the count of the pattern that last captured it, and the group that did.
    captures: Vec<(usize, usize)>,
    pattern_count: usize,
}

impl<'a> PatternReader<'a> {
    pub fn new(budget: Budget) -> PatternReader<'a> {
        PatternReader {
            names: Names::new(),
            budget,
            piece_count: 0,
            valid_regexes: FxHashMap::default(),
            scratch: Program::default(),
            parts: Vec::new(),
            group_count: 0,
            captures: Vec::new(),
            pattern_count: 0,
        }
    }

    /// Finds a pattern's parts. After a fault the pattern is what FileCheck would be left with.
    pub fn read(&mut self, pattern: &mut Pattern<'a>) -> Result<(), Malformed> {
        let text = &pattern.text[pattern.span.range()];
        if memchr::memchr2(b'{', b'[', text).is_none() {
            return Ok(());
        }
        (self.group_count, self.pattern_count) = (0, self.pattern_count + 1);
        let last_bar = memchr::memrchr(b'|', text).map(|at| pattern.span.start + at as u32);
        let result = segments(pattern.text, pattern.span).try_for_each(|(span, segment)| {
            self.piece_count += 1;
            if self.piece_count > MAX_PIECES {
                return Err(too_many_pieces(span));
            }
            let groups_before = self.group_count;
            let kind = self.read_part(pattern, span, segment?, last_bar > Some(span.start));
            pattern.is_void = kind.is_err() && self.group_count > groups_before;
            self.parts.push(Part { span, kind: kind? });
            Ok(())
        });
        pattern.is_void |= self.parts.is_empty();
        pattern.parts = self.parts.drain(..).collect();
        result
    }

    /// FileCheck makes a group of each `{{regex}}` that a `|` follows, however far on in the pattern.
    fn read_part(
        &mut self,
        pattern: &Pattern<'a>,
        span: Span,
        segment: Segment,
        bar_follows: bool,
    ) -> Result<PartKind, Malformed> {
        Ok(match segment {
            Segment::Text => PartKind::Text,
            Segment::Regex(regex) => {
                self.group_count += usize::from(bar_follows);
                self.add_regex(pattern, regex)?;
                PartKind::Regex { regex, is_group: bar_follows }
            }
            Segment::Define { name, regex } => {
                let name = self.names.define_string(pattern.text, name)?;
                self.group_count += 1;
                self.captures.resize(self.names.count(), (0, 0));
                self.captures[name.id] = (self.pattern_count, self.group_count);
                if !regex.is_empty() {
                    self.add_regex(pattern, regex)?;
                }
                PartKind::Define { name, regex }
            }
            Segment::Use { name } => {
                let name = self.names.mention(pattern.text, name);
                match self.captures.get(name.id).filter(|(count, _)| *count == self.pattern_count) {
                    None => PartKind::Use { name },
                    Some(&(_, group)) if Program::can_name(group) => PartKind::Reuse { name, group: group as u8 },
                    Some(_) => {
                        let message = "only the first nine captures and groups can be used again on their own line";
                        return Err(Malformed::new(span, message));
                    }
                }
            }
            Segment::Numeric(block) => {
                self.piece_count += block.expression.len();
                let numeric = self.names.settle(pattern.text, block, pattern.line)?;
                self.group_count += usize::from(numeric.defines.is_some());
                if numeric.expression.is_empty() {
                    let groups = self.count_groups(numeric.format.wildcard().as_bytes());
                    self.group_count += groups.map_err(|fault| Malformed { span, ..fault })?;
                }
                PartKind::Numeric(Box::new(numeric))
            }
        })
    }

    fn add_regex(&mut self, pattern: &Pattern<'a>, span: Span) -> Result<(), Malformed> {
        let regex = &pattern.text[span.range()];
        if let Some(groups) = self.valid_regexes.get(regex) {
            self.group_count += groups;
            return Ok(());
        }
        let spelling = pattern.spelling(span);
        let groups = self.count_groups(&spelling).map_err(|fault| {
            let is_precise = spelling.len() == span.len() && !fault.span.is_empty();
            let within = Span { start: span.start + fault.span.start, end: span.start + fault.span.end };
            Malformed { span: if is_precise { within } else { span }, ..fault }
        })?;
        // Blanks that are folded can make another regex of the same bytes.
        if matches!(spelling, Cow::Borrowed(_)) && pattern.line.is_some() {
            self.valid_regexes.insert(regex, groups);
        }
        self.group_count += groups;
        Ok(())
    }

    fn count_groups(&mut self, regex: &[u8]) -> Result<usize, Malformed> {
        let exhausted =
            |_| Malformed::new(Span::default(), "the regexes are too large together, and use up the budget");
        self.budget.spend(1).map_err(|error| exhausted(error).with_effect(Effect::PastLimit))?;
        self.scratch.reset(false);
        let result = self.scratch.push_regex(regex);
        // An overdraft is refused at the next regex, or by the matcher.
        _ = self.budget.spend(self.scratch.size());
        result.map(|()| self.scratch.group_count())
    }
}
