//! The directives that have no one line of their own: `-DAG`, `-NOT` and the repeats of a `-COUNT`.

use super::MismatchKind;
use super::change::Change;
use super::forecast::{MISSING, change_cost};
use super::walk::Walk;
use crate::filecheck::engine::{DagGroup, Unusable, Value};
use crate::filecheck::{Kind, Place, Status};
use crate::text::Span;

/// How many lines a `-DAG` that does not match is compared with, once the allowance is spent.
const FEWEST_LINES: usize = 64;

impl Walk<'_> {
    /// Walks the `-DAG` group that begins at `first`, and gives its last directive.
    pub fn unordered_group(&mut self, first: usize) -> Result<usize, Unusable> {
        let count = self.plan.directives[first..].iter().take_while(|directive| directive.kind == Kind::Dag).count();
        let (lines, rest) = (self.reporter.lines, self.at.rest);
        let mut group = DagGroup::new(self.options);
        let mut unmatched = Vec::new();
        for index in first..first + count {
            if !self.at.is_strict {
                self.name_undefined(index)?;
            }
            match group.find(rest, &mut |range| self.find_far(index, range))? {
                Ok(found) if self.is_harmless(self.at.row, lines.index_at(found.end)) => {
                    group.take(found);
                    self.accept(index, found)?;
                }
                _ if self.at.is_strict => {
                    self.at.is_stuck = true;
                    return Ok(index);
                }
                _ => {
                    self.lose_definitions(index);
                    unmatched.push(index);
                }
            }
        }
        // These come last, so that none is given a line that another of the group matches.
        for &index in &unmatched {
            match self.most_like(index) {
                // It may match by now, if a variable of its has since been blamed and lost.
                Some(line) if self.find(index, line)?.is_some() || self.blame_variable(index, line)?.is_some() => {
                    self.aligned[index] = Some(line)
                }
                Some(line) => _ = self.changed(index, line)?,
                None => self.missing(index)?,
            }
        }
        if let Some(extent) = group.extent() {
            self.exclude_before(extent.start)?;
            (self.at.rest.start, self.at.lacks_label) = (extent.end, false);
        }
        (self.at.is_adrift, self.at.previous) = (!unmatched.is_empty(), None);
        self.at.waiting.clear();
        Ok(first + count - 1)
    }

    /// The free line that is most like a pattern, if any is like it at all.
    fn most_like(&mut self, index: usize) -> Option<Span> {
        self.renew_forecast();
        let (pattern, lines) = (&self.plan.directives[index].pattern, self.reporter.lines);
        if let Some(&line) = self.evidence.lines.get(&index).filter(|&&line| self.moves.is_free(line)) {
            return Some(lines.span(line));
        }
        let sketch = self.reporter.sketch(pattern);
        let candidates = self.next_line()..self.at.forecast.lines.end;
        let count = if self.allowance.spend(candidates.len()).is_ok() { candidates.len() } else { FEWEST_LINES };
        let mut best = (MISSING, None);
        for line in candidates.take(count) {
            let cost = change_cost(sketch.unlikeness(lines.sketch(line)));
            if cost < best.0 && self.moves.is_free(line) && self.is_harmless(self.at.row, line) {
                best = (cost, Some(lines.span(line)));
            }
        }
        best.1.filter(|&line| self.reporter.resembles(pattern, line))
    }

    /// Finds the matches of a `-COUNT` after its first.
    pub fn repeat(&mut self, index: usize, count: u32) -> Result<(), Unusable> {
        for found_so_far in 1..count {
            match self.find_far(index, self.at.rest)? {
                Some(found) if self.is_harmless(self.at.row + 1, self.reporter.lines.index_at(found.end)) => {
                    self.accept(index, found)?;
                    self.at.rest.start = found.end;
                }
                _ => {
                    (self.at.is_stuck, self.at.is_adrift) = (self.at.is_strict, true);
                    let last = self.aligned[index].unwrap_or_default();
                    let mismatch = self.report(MismatchKind::Missing, index, last, Change::TooFewMatches);
                    let message = format!("there are {found_so_far} of {count} matches, and this is the last");
                    mismatch.causes.push((Place::Input(mismatch.near), message));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Judges the `-NOT`s that wait, on the range from the last match to `end`.
    pub fn exclude_before(&mut self, end: u32) -> Result<(), Unusable> {
        let plan = self.plan;
        // The rest of a line that has changed is not known to be outside its directive.
        let is_exact = self.at.previous.is_some() || self.at.is_strict || self.at.rest.start == 0;
        let start = if is_exact { self.at.rest.start } else { self.reporter.lines.span(self.next_line() - 1).end };
        let range = Span { start: start.min(end), end };
        for index in std::mem::take(&mut self.at.waiting) {
            let patterns =
                index.map_or(&plan.excluded[..], |index| std::slice::from_ref(&plan.directives[index].pattern));
            let has_failed = index.is_some_and(|index| self.outcome.directives[index].status == Status::Failed);
            for pattern in patterns {
                let values = &self.reporter.matcher.values;
                // Nothing is known of a range with no start, or of a pattern that could stand for anything.
                if !has_failed
                    && (self.at.is_adrift || pattern.uses().any(|name| matches!(values.get(name.id), Value::Lost)))
                {
                    continue;
                }
                match self.reporter.matcher.find(pattern, range) {
                    Ok(None) => {}
                    Ok(Some(found)) => {
                        let subject = index.map(|index| (index, pattern.span));
                        let text = Some(pattern.text[pattern.span.range()].into());
                        let topic = if index.is_some() { Change::Excluded(text) } else { Change::ExcludedByFlag(text) };
                        self.reporter.add(MismatchKind::Excluded, subject, found, topic);
                    }
                    Err(Unusable::Exhausted) => return Err(Unusable::Exhausted),
                    Err(_) => index.map_or(Ok(()), |index| self.name_undefined(index))?,
                }
            }
        }
        Ok(())
    }
}
