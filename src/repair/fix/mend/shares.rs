//! Directives that have more or less than one line: those that share one, as a `-SAME` does, and a `-COUNT`.

use super::order::Entry;
use super::pass::{Pass, Verdict};
use super::rewrite::Extent;
use crate::diagnose::engine::{Difference, Filled};
use crate::filecheck::Kind;
use crate::filecheck::engine::Pattern;
use crate::text::Span;

impl Pass<'_> {
    /// The part of their line that each of these entries stands for. They are compared with it as one pattern,
    /// so that none takes what the next one means.
    pub fn shares(&mut self, entries: &[Entry]) -> Vec<Span> {
        let (scene, output) = (self.scene, self.scene.output);
        let patterns: Vec<&Pattern> =
            entries.iter().filter_map(|entry| Some(&scene.directives()[entry.directive?].pattern)).collect();
        let is_remarked = patterns.iter().any(|it| memchr::memmem::find(&it.text[it.span.range()], b"pred").is_some());
        let whole = |line| {
            let is_all = is_remarked || scene.options.match_full_lines;
            if is_all { output.trimmed(output.lines.span(line)) } else { output.spelled(line) }
        };
        let is_sound = |entry: &Entry| entry.pairing.is_exact && !scene.sections.all[self.section].fails;
        if entries.len() == 1 || entries.iter().all(is_sound) || entries[0].line != entries[0].last_line {
            return entries.iter().map(|entry| whole(entry.last_line)).collect();
        }
        let line = whole(entries[0].line);
        let (mut joined, mut ends) = (Filled::default(), Vec::new());
        for pattern in patterns {
            let filled = self.filled(pattern, Extent::Reaching([false; 2]));
            if ends.is_empty() {
                joined = filled
            } else {
                joined.append(filled)
            }
            ends.push(joined.text.len());
        }
        let Difference { edits, agreements, .. } = Difference::new(&joined, output.bytes(line));
        let mut spans: Vec<Option<Span>> = vec![None; entries.len()];
        for pair in edits.iter().chain(&agreements).filter(|pair| !pair.found.is_empty()) {
            let is_joint = joined.origins[pair.expected.clone()].iter().any(|origin| origin.span.is_empty());
            if let Some(span) =
                spans.get_mut(ends.partition_point(|&end| end < pair.expected.end)).filter(|_| !is_joint)
            {
                let found = Span::new(line.start as usize + pair.found.start, line.start as usize + pair.found.end);
                *span = Some(span.map_or(found, |span| span.join(found)));
            }
        }
        let share = |at: usize| {
            let start = spans[..at].iter().flatten().last().map_or(line.start, |before| before.end);
            let end = spans[at + 1..].iter().flatten().next().map_or(line.end, |after| after.start);
            output.trimmed(Span { start, end: end.max(start) })
        };
        (0..entries.len()).map(share).collect()
    }

    /// Lowers a count to the number of matches that there are before `next`.
    pub fn recount(&mut self, entry: &mut Entry, pattern: &Pattern, verdict: &Verdict, next: Span) {
        let (Kind::Count(most), end) = (entry.kind, if next.start > self.cursor { next.start } else { next.end })
        else {
            return;
        };
        let count = |pass: &mut Self, pattern: &Pattern| {
            let mut rest = Span { start: pass.cursor.min(end), end };
            let mut next_match = || pass.variables.find(pattern, rest).inspect(|found| rest.start = found.end);
            let ends: Vec<u32> = std::iter::from_fn(&mut next_match).take(most as usize).map(|it| it.end).collect();
            Some((ends.len() as u32, *ends.last()?))
        };
        let counted = match verdict {
            Verdict::Rewritten(new) => self.with_pattern(&new.pattern, true, count),
            _ => count(self, pattern),
        };
        if let Some((count, end)) = counted {
            (entry.kind, self.furthest) = (if count == 1 && most > 1 { Kind::Plain } else { Kind::Count(count) }, end);
        }
    }
}
