//! Finds a cause that lies before the directive that fails.
//!
//! A cause is named only once it is proved: the earlier directive is matched another way, and this one
//! must then match.

use super::MismatchKind;
use super::change::Cause;
use super::walk::Walk;
use crate::filecheck::engine::{Part, PartKind, Unusable, Value};
use crate::filecheck::{Kind, Place, Status, quoted};
use crate::text::Span;

/// How many other matches of an earlier directive are tried, and how many variables are suspected.
const MOST_TRIES: usize = 12;
const MOST_SUSPECTS: usize = 4;

impl Walk<'_> {
    /// Reports each variable that a directive uses and nothing has defined. It is lost from then on.
    pub fn name_undefined(&mut self, index: usize) -> Result<(), Unusable> {
        let (pattern, here) = (&self.plan.directives[index].pattern, Span { end: self.at.rest.start, ..self.at.rest });
        if !pattern.parts().iter().any(Part::is_substituted) {
            return Ok(());
        }
        while let Err(unusable) = self.reporter.matcher.find(pattern, here) {
            let (span, topic, message) = match unusable {
                Unusable::Exhausted => return Err(unusable),
                Unusable::Unwritable(block) => {
                    (block, Cause::NoValue, "this divides by zero, or is negative and has no sign".into())
                }
                Unusable::Undefined(span) => {
                    let name = pattern.uses().find(|name| name.span == span);
                    let was_defined = name.is_some_and(|name| self.definers.get(name.id).is_some_and(Option::is_some));
                    name.into_iter()
                        .for_each(|name| self.reporter.matcher.values.define(pattern.text, name, Value::Lost));
                    let why = if was_defined && self.options.enable_var_scope {
                        "was cleared at the last label, by `--enable-var-scope`"
                    } else {
                        "is not defined before this"
                    };
                    (span, Cause::UndefinedVariable, format!("{} {why}", quoted(&pattern.text[span.range()])))
                }
            };
            let mismatch = self.report(MismatchKind::Misled, index, here, topic);
            (mismatch.found, mismatch.found_marks) = (None, Vec::new());
            mismatch.expected_marks.push(span);
            mismatch.causes.push((Place::Test(span), message));
            self.reporter.blame_syntax(pattern, self.at.rest);
            if matches!(unusable, Unusable::Unwritable(_)) {
                break;
            }
        }
        Ok(())
    }

    /// The directive's match on the line of the last one, if a shorter match of that one leaves room for it.
    pub fn blame_greedy_neighbour(&mut self, index: usize) -> Result<Option<Span>, Unusable> {
        let is_tied_below = self.plan.directives[index].kind.line_breaks_before() == Some(1);
        let Some(previous) = self.at.previous.filter(|_| !is_tied_below) else { return Ok(None) };
        let (lines, taken) = (self.reporter.lines, self.aligned[previous].unwrap_or_default());
        let line_end = lines.span(lines.index_at(taken.end)).end.clamp(taken.end, self.at.rest.end);
        for shorter in self.shorter_matches(previous, taken)?.into_iter().rev() {
            let rest = Span { start: shorter.end, end: line_end };
            if let Some(found) = self.find(index, rest)? {
                let cause = self.greed(previous, taken)?;
                let mismatch = self.report(MismatchKind::Misled, index, found, Cause::GreedyRegex);
                (mismatch.causes, mismatch.culprit) = (vec![cause], Some(previous));
                self.find(previous, shorter)?;
                self.accept(previous, shorter)?;
                return self.find(index, rest);
            }
        }
        Ok(None)
    }

    /// The directive's match in `range`, if it has one once a variable of its is captured another way.
    pub fn blame_variable(&mut self, index: usize, range: Span) -> Result<Option<Span>, Unusable> {
        let pattern = &self.plan.directives[index].pattern;
        for name in pattern.uses().take(MOST_SUSPECTS) {
            let Some(definer) = self.definers.get(name.id).copied().flatten().filter(|&definer| definer != index)
            else {
                continue;
            };
            let Some(taken) = self.aligned[definer] else { continue };
            let shorter = self.shorter_matches(definer, taken)?;
            let later = self.later_matches(definer, Span { start: taken.end, end: range.start.max(taken.end) })?;
            for other in shorter.iter().chain(&later).copied() {
                let defining = &self.plan.directives[definer].pattern;
                let saved = self.reporter.matcher.values.save(std::iter::once(defining));
                if self.find(definer, other)?.is_some() {
                    self.reporter.matcher.keep_captures(defining)?;
                }
                let found = self.find(index, range)?;
                self.reporter.matcher.values.restore(saved);
                let Some(found) = found else { continue };
                let (topic, causes) = if other.start == taken.start {
                    (Cause::GreedyRegex, vec![self.greed(definer, taken)?])
                } else {
                    let input = self.reporter.matcher.input;
                    let name = quoted(&pattern.text[name.span.range()]);
                    let causes = vec![
                        (Place::Input(input.given(taken)), format!("{name} was captured here, at its first match")),
                        (Place::Input(input.given(other)), "this later match has the value that is used".into()),
                    ];
                    (Cause::BoundOnWrongLine, causes)
                };
                let mismatch = self.report(MismatchKind::Misled, index, found, topic);
                (mismatch.causes, mismatch.expected_marks) = (causes, vec![name.span]);
                (mismatch.culprit, self.aligned[definer]) = (Some(definer), Some(other));
                self.lose_definitions(definer);
                return self.find(index, range);
            }
        }
        Ok(None)
    }

    /// Reports a directive that was meant for a later match than its first.
    pub fn blame_first_match(&mut self, index: usize, first: Span, meant: Span) {
        let (input, lines) = (self.reporter.matcher.input, self.reporter.lines);
        let line = &input.bytes()[lines.around(first).range()];
        let is_call = line
            .split(|byte| !byte.is_ascii_alphabetic())
            .any(|word| matches!(word, b"call" | b"callq" | b"calll" | b"invoke" | b"bl"));
        let topic = match self.plan.directives[index].kind {
            Kind::Label if is_call => Cause::LabelMatchedCall,
            Kind::Label => Cause::LabelTooEarly,
            _ => Cause::DirectiveTooEarly,
        };
        let cause = (Place::Input(input.given(first)), "FileCheck takes this earlier match".into());
        let mismatch = self.report(MismatchKind::Misled, index, meant, topic);
        (mismatch.causes, mismatch.culprit) = (vec![cause], Some(index));
    }

    /// Adds to the last mismatch where FileCheck did match its directive, further down than it belongs.
    pub fn name_far_match(&mut self, index: usize) {
        let checked = &self.outcome.directives[index];
        if let (Some(&found), Some(mismatch)) = (checked.matches.first(), self.reporter.mismatches.last_mut())
            && found.start >= mismatch.near.start
        {
            let message = match checked.status {
                Status::Matched => "FileCheck matched it here, further down, and so blames a later directive",
                _ => "FileCheck found it here, further down",
            };
            mismatch.causes.push((Place::Input(found), message.into()));
        }
    }

    /// The matches that start where `taken` does, the longest first.
    fn shorter_matches(&mut self, index: usize, mut taken: Span) -> Result<Vec<Span>, Unusable> {
        let mut matches = Vec::new();
        while matches.len() < MOST_TRIES
            && !taken.is_empty()
            && self.allowance.spend(taken.len()).is_ok()
            && let Some(found) = self.find(index, Span { end: taken.end - 1, ..taken })?
            && found.start == taken.start
        {
            // Cutting a word short proves nothing, so the search goes on from before it.
            let bytes = self.reporter.matcher.input.bytes();
            let word = bytes[found.range()].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            let cuts_word = word > 0 && bytes[found.end as usize].is_ascii_alphanumeric();
            matches.extend((!cuts_word).then_some(found));
            taken = Span { end: found.end - if cuts_word { word as u32 - 1 } else { 0 }, ..found };
        }
        Ok(matches)
    }

    /// Other matches within `range`, of a directive that was free to take one.
    fn later_matches(&mut self, index: usize, mut range: Span) -> Result<Vec<Span>, Unusable> {
        let is_free =
            |index: usize| self.plan.directives.get(index).is_none_or(|it| it.kind.line_breaks_before().is_none());
        let (mut matches, is_free) = (Vec::new(), is_free(index));
        while is_free
            && matches.len() < MOST_TRIES
            && let Some(found) = self.find_far(index, range)?.filter(|found| !found.is_empty())
        {
            matches.push(found);
            range.start = found.end;
        }
        Ok(matches)
    }

    /// Points at the capture that took the most in a match, or else at the whole pattern.
    fn greed(&mut self, index: usize, taken: Span) -> Result<(Place, String), Unusable> {
        let pattern = &self.plan.directives[index].pattern;
        let is_found = self.find(index, taken)?.is_some();
        let captures = self.reporter.matcher.captured(pattern).take(if is_found { usize::MAX } else { 0 });
        let captures = captures.filter(|(part, span)| matches!(part.kind, PartKind::Define { .. }) && span.len() > 1);
        let (culprit, text) =
            captures.max_by_key(|(_, span)| span.len()).map_or((pattern.span, taken), |(part, span)| (part.span, span));
        let text = quoted(&self.reporter.matcher.input.bytes()[text.range()]);
        Ok((Place::Test(culprit), format!("this takes the longest match that it can: {text}")))
    }
}
