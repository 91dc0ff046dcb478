//! Finds a new pattern for a line. Ever wider rewrites are tried, each against the matcher, until one matches on
//! that line, captures what it is meant to, and matches no earlier line.

use super::order::Entry;
use super::pass::{Pass, Target, Verdict};
use super::rewrite::{Extent, Rewritten};
use super::spelling::Displaced;
use crate::diagnose::engine::{opcode, result};
use crate::filecheck::Kind;
use crate::filecheck::engine::Pattern;
use crate::text::Span;

impl Pass<'_> {
    /// Gives the end of the new pattern's match too.
    pub fn mend(&mut self, pattern: Option<&Pattern>, entry: &Entry, target: Target) -> (Verdict, u32) {
        let line = self.scene.output.lines.span(entry.line);
        let on_line = Target { range: Span { start: target.range.start.max(line.start), ..target.range }, ..target };
        let extents = self.extents(pattern, entry, target.share);
        // Matching no earlier line is given up before the old pattern is.
        let strictly = extents.iter().take(extents.len().max(2) - 1).map(|&extent| (extent, target));
        for (extent, target) in strictly.chain(extents.iter().map(|&extent| (extent, on_line))) {
            if !self.scene.effort.spend(pattern.map_or(0, |it| it.span.len()) * line.len() / 16 + line.len()) {
                break;
            }
            let names = self.fresh.count();
            if let Some((rewritten, end)) = self.attempt(pattern, extent, entry, target) {
                return (Verdict::Rewritten(rewritten), end);
            }
            self.fresh.take_back(names);
        }
        (Verdict::Stuck, target.share.end)
    }

    /// From the narrowest to the widest. A script spells whole lines, and so does an author for another instruction.
    fn extents(&mut self, pattern: Option<&Pattern>, entry: &Entry, share: Span) -> Vec<Extent> {
        let Some(pattern) = pattern else { return vec![Extent::Afresh] };
        let (output, filled) = (self.scene.output, self.variables.filled(pattern));
        let is_whole = share == output.spelled(entry.line) && !self.is_label;
        let opcode = opcode(&filled.text);
        let is_other = opcode.is_some() && opcode != output.opcode(entry.line) && filled.text.contains(&b',');
        let is_scripted = self.scene.generator.is_some() && output.function(entry.line).is_some();
        let has_result = result(&filled.text).is_some() && !output.results_of(entry.line).is_empty();
        let starts =
            has_result && share.start == output.spelled(entry.line).start || self.wanted_result(entry, share).is_some();
        let reaches = match () {
            _ if self.is_label => &[[false, false], [true, false], [true, true]][..],
            _ if is_whole && is_scripted && entry.kind != Kind::Same => &[[true, true]],
            _ if is_whole && is_other => &[[starts, true], [true, true]],
            _ => &[[starts, false], [starts, true], [true, true]],
        };
        let reordered = (opcode == Some(b"phi") && !is_scripted).then_some(Extent::Reordered);
        reordered
            .into_iter()
            .chain(reaches.iter().map(|&reach| Extent::Reaching(reach)))
            .chain([Extent::Afresh])
            .collect()
    }

    fn attempt(
        &mut self,
        old: Option<&Pattern>,
        extent: Extent,
        entry: &Entry,
        target: Target,
    ) -> Option<(Rewritten, u32)> {
        const MOST_NARROWINGS: usize = 4;
        self.narrowed.clear();
        let names = self.fresh.count();
        for _ in 0..MOST_NARROWINGS {
            self.variables.pending.clear();
            self.fresh.take_back(names);
            let mut rewritten = match old {
                Some(pattern) => self.rewrite(pattern, target.share, extent)?,
                None => self.new_pattern(entry, target.share),
            };
            rewritten.has_loose_name = std::mem::take(&mut self.has_loose_name);
            let meant = std::mem::take(&mut self.variables.pending);
            let narrowed = self.narrowed.len();
            let end = self.with_pattern(&rewritten.pattern, true, |pass, pattern| {
                let output = pass.scene.output;
                let first =
                    pass.variables.find(pattern, Span { start: pass.cursor.min(target.range.start), ..target.range });
                let found = pass.variables.find(pattern, target.range)?;
                let is_meant = |(variable, taken): &(String, Span)| {
                    meant
                        .iter()
                        .any(|(other, span)| other == variable && output.trimmed(*span) == output.trimmed(*taken))
                };
                let strays = pass.variables.captures(pattern).into_iter().filter(|it| !is_meant(it));
                if output.line_at(found) < entry.line {
                    return None;
                }
                pass.narrowed.extend(strays.map(|(variable, _)| variable).take(1));
                if pass.narrowed.len() > narrowed || !pass.is_on_target(found, entry, target) {
                    pass.narrowed.extend((pass.narrowed.len() == narrowed).then(String::new));
                    return None;
                }
                let earlier = first.map(|first| output.line_at(first)).filter(|&line| line < entry.line);
                pass.hints.lines.extend(earlier.filter(|_| entry.kind == Kind::Plain));
                pass.variables.keep(pattern);
                Some(found.end)
            });
            if end.is_some() || self.narrowed.len() == narrowed {
                return end.map(|end| (rewritten, end));
            }
        }
        None
    }

    fn new_pattern(&mut self, entry: &Entry, share: Span) -> Rewritten {
        let (output, mut pattern) = (self.scene.output, String::new());
        if self.scene.options.match_full_lines && self.scene.options.strict_whitespace {
            pattern += &output.text(Span { end: share.start, ..output.lines.span(entry.line) });
        }
        if share.is_empty() {
            pattern += super::BLANK_LINE;
        }
        self.spell(&mut pattern, share, &mut Displaced::default());
        Rewritten { pattern, ..Rewritten::default() }
    }
}
