//! A passing run cut into the steps at which `replay` can resume it, and the matching of one step.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::filecheck::engine::{
    DagGroup, Input, Matcher, PartKind, Pattern, Plan, Unusable, Value, Values, line_breaks,
};
use crate::filecheck::{Kind, Options, Outcome};
use crate::repair::style::line_around;
use crate::text::Span;

/// Spans are of the folded output.
pub struct Steps {
    /// The last has no directive that takes its turn, and ends where the output does.
    pub all: Vec<Step>,
    pub variable_count: usize,
    /// The steps that end with a label, each with the lines of its match.
    labels: Vec<(usize, Span)>,
}

#[derive(Default)]
pub struct Step {
    pub directives: Range<usize>,
    pub end: u32,
    pub ends_block: bool,
    /// Whether one of its patterns may match a line break.
    spans_lines: bool,
    /// The first step of its block that does, if that is this one or an earlier one.
    first_spanning: Option<usize>,
    definitions: Vec<Definition>,
}

struct Definition {
    variable: usize,
    value: Span,
    /// The last directive that uses it.
    last_use: usize,
}

impl Steps {
    /// `None` for the rare runs whose steps depend on each other in further ways.
    pub fn of(plan: &Plan, input: &Input, outcome: &Outcome) -> Option<Steps> {
        let labels = plan.directives.iter().filter(|it| it.kind == Kind::Label).map(|label| &label.pattern);
        let is_awkward = |it: &Pattern| may_span_lines(it) || it.definitions().chain(it.uses()).next().is_some();
        if labels.chain(&plan.excluded).any(is_awkward) || input.bytes().contains(&b'\r') {
            return None;
        }
        let mut steps = Steps { all: vec![Step::default()], variable_count: 0, labels: Vec::new() };
        // For each variable, the step of its latest definition and its place there.
        let mut latest: FxHashMap<usize, (usize, usize)> = FxHashMap::default();
        for (index, (directive, checked)) in plan.directives.iter().zip(&outcome.directives).enumerate() {
            for name in directive.pattern.uses() {
                if let Some(&(step, place)) = latest.get(&name.id) {
                    steps.all[step].definitions[place].last_use = index;
                }
            }
            let current = steps.all.len() - 1;
            let step = &mut steps.all[current];
            for name in directive.pattern.definitions() {
                let binding = checked.bindings.iter().find(|binding| binding.name == name.span);
                let Some(value) = binding.and_then(|binding| binding.input) else { continue };
                latest.insert(name.id, (current, step.definitions.len()));
                step.definitions.push(Definition { variable: name.id, value: input.folded(value), last_use: 0 });
            }
            step.directives.end = index + 1;
            step.spans_lines |=
                may_span_lines(&directive.pattern) || checked.bindings.iter().any(|it| it.value.contains(&b'\n'));
            if !matches!(directive.kind, Kind::Not | Kind::Dag) {
                let found = input.folded(*checked.matches.last()?);
                (step.end, step.ends_block) = (found.end, directive.kind == Kind::Label);
                let lines =
                    Span { end: line_around(input.bytes(), found.end).end, ..line_around(input.bytes(), found.start) };
                steps.labels.extend(step.ends_block.then_some((current, lines)));
                steps.all.push(Step { directives: index + 1..index + 1, ..Step::default() });
            }
        }
        steps.all.last_mut()?.end = input.whole().end;
        steps.variable_count = latest.len();
        let mut first_spanning = None;
        for (index, step) in steps.all.iter_mut().enumerate() {
            step.first_spanning = first_spanning.or(step.spans_lines.then_some(index));
            first_spanning = step.first_spanning.filter(|_| !step.ends_block);
        }
        Some(steps)
    }

    /// The steps from the first that an edit of `lines` can affect to the end of its block, and the range that
    /// they search. `None` if a label matches on those lines.
    pub fn affected_by(&self, lines: Span) -> Option<(Range<usize>, Span)> {
        let label = self.labels.get(self.labels.partition_point(|(_, label)| label.end <= lines.start));
        if label.is_some_and(|(_, label)| label.start < lines.end) {
            return None;
        }
        let first = self.all.partition_point(|step| step.end < lines.start);
        let first = self.all[first].first_spanning.unwrap_or(first);
        Some((first..label.map_or(self.all.len(), |(step, _)| step + 1), self.range_of(first)))
    }

    /// From where the step began to the end of its block.
    pub fn range_of(&self, step: usize) -> Span {
        let label = self.labels.get(self.labels.partition_point(|(label, _)| *label < step));
        let last = label.map_or(self.all.len() - 1, |(label, _)| *label);
        Span { start: step.checked_sub(1).map_or(0, |before| self.all[before].end), end: self.all[last].end }
    }

    /// The last directive that uses a variable to which the step now gives another value; 0 if there is none.
    pub fn last_use_of_changed(&self, step: &Step, unchanged: &Input, values: &Values) -> usize {
        let is_changed = |definition: &&Definition| match values.get(definition.variable) {
            Value::Text(text, _) => *text != &unchanged.bytes()[definition.value.range()],
            _ => true,
        };
        step.definitions.iter().filter(is_changed).map(|definition| definition.last_use).max().unwrap_or(0)
    }
}

/// In FileCheck's regexes neither `.` nor `[^x]` matches a line break. Only a class, a collating element
/// or a range from a control character can.
fn may_span_lines(pattern: &Pattern) -> bool {
    pattern.parts().iter().any(|part| {
        let (PartKind::Regex { regex, .. } | PartKind::Define { regex, .. }) = part.kind else { return false };
        let regex = &pattern.text[regex.range()];
        let holds = |text: &[u8]| memchr::memmem::find(regex, text).is_some();
        holds(b"[:space:]")
            || holds(b"[:cntrl:]")
            || holds(b"[=")
            || holds(b"[.") && holds(b".]")
            || regex.iter().any(|&byte| byte == b'\n' || byte < b' ' && holds(&[byte, b'-']))
    })
}

/// Matches steps as `filecheck::run` does, but keeps no record and stops at the first failure.
pub struct Matching<'m, 'a> {
    plan: &'m Plan<'m>,
    options: &'m Options,
    matcher: &'m mut Matcher<'a>,
}

impl<'m, 'a> Matching<'m, 'a> {
    pub fn new(plan: &'m Plan, options: &'m Options, matcher: &'m mut Matcher<'a>) -> Matching<'m, 'a> {
        Matching { plan, options, matcher }
    }

    pub fn values(&self) -> &Values<'a> {
        &self.matcher.values
    }

    /// Where the step ends, or `None` if it fails.
    pub fn step(&mut self, step: &Step, mut rest: Span) -> Result<Option<u32>, Unusable> {
        let plan = self.plan;
        let mut waiting: Vec<&Pattern> = plan.excluded.iter().collect();
        let mut group = DagGroup::new(self.options);
        for index in step.directives.clone() {
            let directive = &plan.directives[index];
            let found = match directive.kind {
                Kind::Not => {
                    waiting.push(&directive.pattern);
                    continue;
                }
                Kind::Dag => {
                    let Ok(found) = group.find(rest, &mut |rest| self.find(index, rest))? else { return Ok(None) };
                    group.take(found);
                    if plan.directives.get(index + 1).is_some_and(|next| next.kind == Kind::Dag) {
                        continue;
                    }
                    std::mem::replace(&mut group, DagGroup::new(self.options)).extent()
                }
                _ => self.ordered(index, rest, step.spans_lines)?,
            };
            let Some(found) = found else { return Ok(None) };
            if self.finds_any(&mut waiting, Span { end: found.start, ..rest })? {
                return Ok(None);
            }
            rest.start = found.end;
            if directive.kind != Kind::Dag {
                return Ok(Some(found.end));
            }
        }
        Ok((!self.finds_any(&mut waiting, rest)?).then_some(rest.end))
    }

    /// From the start of the first match to the end of the last.
    fn ordered(&mut self, index: usize, mut range: Span, spans_lines: bool) -> Result<Option<Span>, Unusable> {
        let (kind, bytes) = (self.plan.directives[index].kind, self.matcher.input.bytes());
        if matches!(kind, Kind::Next | Kind::Same) && !spans_lines {
            // A match past the next line would be refused anyway.
            range.end = range.end.min(line_around(bytes, line_around(bytes, range.start).end).end);
        }
        let Some(mut found) = self.find(index, range)? else { return Ok(None) };
        for _ in 1..if let Kind::Count(count) = kind { count } else { 1 } {
            let Some(next) = self.find(index, Span { start: found.end, ..range })? else { return Ok(None) };
            found.end = next.end;
        }
        let skipped = &bytes[range.start as usize..found.start as usize];
        Ok(kind.line_breaks_before().is_none_or(|wanted| line_breaks(skipped).count() == wanted).then_some(found))
    }

    fn find(&mut self, index: usize, range: Span) -> Result<Option<Span>, Unusable> {
        let directive = &self.plan.directives[index];
        let found = self.matcher.find_directive(directive, range)?;
        found.map_or(Ok(()), |_| self.matcher.keep_captures(&directive.pattern))?;
        Ok(found)
    }

    fn finds_any(&mut self, waiting: &mut Vec<&Pattern>, range: Span) -> Result<bool, Unusable> {
        for pattern in waiting.drain(..) {
            if self.matcher.find(pattern, range)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
