//! Where a directive that does not match belongs: between the matches of its neighbours.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Scene;
use crate::diagnose::engine::{Filled, Sketch};
use crate::filecheck::Kind;
use crate::text::{SharedSort, Span};

/// How many lines on each side of a directive's place are sketched, and how many of each sort are compared.
const REACH_LINES: Range<usize> = 16..256;
const MOST_COMPARED: usize = 5;

/// A directive that matches in its turn, and its match.
pub type Anchor = (usize, Span);

pub struct Gap {
    before: Option<Anchor>,
    after: Option<Anchor>,
    /// With the lines of those two.
    lines: Range<usize>,
    guess: Option<usize>,
    /// The directive's line if each since `before` has one of its own, and where its line most likely is.
    pub next: usize,
    pub centre: usize,
}

impl Gap {
    /// `bounds` are the lines of the directive's section.
    pub fn around(
        scene: &Scene,
        directive: usize,
        guess: Option<usize>,
        anchors: &[Anchor],
        bounds: &Range<usize>,
    ) -> Gap {
        let (lines, at) = (&scene.output.lines, anchors.partition_point(|&(other, _)| other < directive));
        let (before, after) = (at.checked_sub(1).map(|at| anchors[at]), anchors.get(at).copied());
        let from = before.map_or(bounds.start, |(_, span)| lines.index_at(span.end));
        let lines = from..after.map_or(bounds.end, |(_, span)| lines.index_at(span.start) + 1);
        let next = (from + before.map_or(0, |(other, _)| directive - other)).min(lines.end.saturating_sub(1));
        Gap { before, after, guess, next, centre: guess.filter(|line| lines.contains(line)).unwrap_or(next), lines }
    }

    /// The lines around it. A directive of a section with no label may belong to any function, but not to another
    /// than its neighbours.
    pub fn near(&self, scene: &Scene, bounds: &Range<usize>) -> Vec<usize> {
        // The more has changed, the less far each directive looks.
        let reach = (REACH_LINES.end.pow(2) / scene.explanation.mismatches.len().max(1))
            .clamp(REACH_LINES.start, REACH_LINES.end);
        let near = self.centre.saturating_sub(reach).max(bounds.start)..bounds.end.min(self.centre + reach);
        let (output, can_afford) = (scene.output, scene.effort.spend(16 * near.len()));
        let function = output.function(self.centre);
        let is_near =
            |line: &usize| !output.is_blank(*line) && (self.lines.contains(line) || output.function(*line) == function);
        if can_afford { near.filter(is_near).collect() } else { Vec::new() }
    }

    /// The few of `near` that are worth comparing with a pattern, the nearest first.
    pub fn likely(
        &self,
        scene: &Scene,
        mut near: Vec<usize>,
        pattern: &Filled,
        taken: &FxHashSet<usize>,
    ) -> Vec<usize> {
        let sketch = Sketch::of(&pattern.text);
        near.sort_by_cached_key(|&line| {
            (sketch.unlikeness(scene.output.lines.sketch(line)), line.abs_diff(self.centre))
        });
        let mut lines: Vec<usize> = self.guess.into_iter().chain([self.next]).collect();
        for sort in [(true, false), (true, true), (false, false)] {
            let own = near.iter().filter(|&line| (self.lines.contains(line), taken.contains(line)) == sort);
            lines.extend(own.take(MOST_COMPARED));
        }
        lines.sort_stably_by(|&line| (line.abs_diff(self.centre), line));
        lines.dedup();
        lines
    }

    /// Whether the directive is followed by a `-NEXT` that matches just below this line.
    pub fn is_led_by(&self, scene: &Scene, directive: usize, line: usize) -> bool {
        self.after.is_some_and(|(next, span)| {
            next == directive + 1
                && scene.directives()[next].kind == Kind::Next
                && scene.output.line_at(span) == line + 1
        })
    }

    /// A line that no directive has, or what a neighbour leaves of the line that was guessed.
    pub fn free_part(&self, scene: &Scene, line: usize, taken: &FxHashSet<usize>) -> Option<Span> {
        let whole = scene.output.lines.span(line);
        let [before, after] =
            [self.before, self.after].map(|it| it.map(|(_, span)| span).filter(|it| whole.covers(*it)));
        let span = Span { start: before.map_or(whole.start, |it| it.end), end: after.map_or(whole.end, |it| it.start) };
        let is_free = if span == whole { !taken.contains(&line) } else { Some(line) == self.guess };
        (is_free && span.start < span.end).then_some(span)
    }
}
