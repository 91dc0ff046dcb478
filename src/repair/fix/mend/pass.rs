//! Takes the directives of the mended test in turn, as FileCheck will, and gives each a pattern that matches its line.
//! One that matches there is kept, and any other goes to [`attempts`](super::attempts).

use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;
use super::hints::{Hints, ValueKey};
use super::order::Entry;
use super::rewrite::Rewritten;
use super::variables::Variables;
use crate::filecheck::Kind;
use crate::filecheck::engine::{Pattern, Plan};
use crate::repair::style::FreshNames;
use crate::text::Span;

/// What becomes of an entry's pattern.
pub enum Verdict {
    Kept,
    Rewritten(Rewritten),
    /// Its line has nothing left for a `-SAME`.
    Dropped,
    /// No pattern was found that matches.
    Stuck,
}

pub struct Pass<'a> {
    pub scene: &'a Scene<'a>,
    pub hints: &'a mut Hints,
    pub variables: Variables<'a>,
    pub fresh: FreshNames,
    /// Where the captures end that this pass has brought in.
    pub introduced: FxHashSet<u32>,
    /// The values that this pass has written a bare regex for, and where.
    pub passed_over: FxHashMap<ValueKey, Span>,
    pub section: usize,
    /// Of the input: where the section's label matches.
    pub section_start: u32,
    /// The directive at hand or, for a new one, the last before it.
    pub directive: usize,
    pub is_label: bool,
    pub is_literal: bool,
    pub is_new_line: bool,
    /// See [`Rewritten::has_loose_name`].
    pub has_loose_name: bool,
    /// The variables of the pattern at hand whose regexes must not be greedy. The empty name is for bare regexes.
    pub narrowed: Vec<String>,
    /// The end of the last match of a directive that takes its turn, and of any.
    pub cursor: u32,
    pub furthest: u32,
}

/// Where a pattern is to match.
#[derive(Clone, Copy)]
pub struct Target {
    /// From where FileCheck will search to the end of the line.
    pub range: Span,
    /// What the pattern may spell of its line, and must end within.
    pub share: Span,
}

impl<'a> Pass<'a> {
    pub fn new(scene: &'a Scene<'a>, hints: &'a mut Hints) -> Pass<'a> {
        Pass {
            scene,
            hints,
            variables: Variables::new(scene.output, scene.plan, scene.options),
            fresh: scene.names.clone(),
            introduced: FxHashSet::default(),
            passed_over: FxHashMap::default(),
            section: usize::MAX,
            section_start: 0,
            directive: 0,
            is_label: false,
            is_literal: false,
            is_new_line: false,
            has_loose_name: false,
            narrowed: Vec::new(),
            cursor: 0,
            furthest: 0,
        }
    }

    /// One verdict for each entry. A `-COUNT` gets the number of matches that there are.
    pub fn run(&mut self, entries: &mut [Entry]) -> Vec<Verdict> {
        let mut verdicts = Vec::with_capacity(entries.len());
        let is_ordered = |entry: &Entry| !matches!(entry.kind, Kind::Dag | Kind::Count(_)) && entry.directive.is_some();
        while let Some(&first) = entries.get(verdicts.len()) {
            let at = verdicts.len();
            let shares_line = |next: &&Entry| is_ordered(&first) && is_ordered(next) && next.line == first.last_line;
            let end = at + 1 + entries[at + 1..].iter().take_while(shares_line).count();
            self.enter(&first);
            let shares = self.shares(&entries[at..end]);
            for (index, share) in (at..end).zip(shares) {
                let limit = entries.get(end).map_or(self.scene.output.input.whole(), |next| next.pairing.span);
                verdicts.push(self.settle(&mut entries[index], share, limit));
            }
        }
        verdicts
    }

    pub fn enter(&mut self, entry: &Entry) {
        let (scene, sections) = (self.scene, self.scene.sections);
        self.directive = entry.directive.unwrap_or(self.directive);
        let index =
            if entry.is_moved && self.section != usize::MAX { self.section } else { sections.index_of(self.directive) };
        if std::mem::replace(&mut self.section, index) == index {
            return;
        }
        let section = &sections.all[index];
        if scene.options.enable_var_scope && index > 0 {
            self.variables.unbind_locals();
        }
        section.defined.difference(&section.inherited).for_each(|variable| self.variables.unbind(variable));
        if section.fails {
            self.fresh = scene.names.avoiding_only(section.defined.iter().chain(&sections.shared).cloned());
        }
        self.section_start = if entry.kind == Kind::Label { entry.pairing.span.start } else { self.furthest };
    }

    /// `next` is where the directive after it is paired.
    pub fn settle(&mut self, entry: &mut Entry, share: Span, next: Span) -> Verdict {
        self.enter(entry);
        let (scene, lines) = (self.scene, &self.scene.output.lines);
        let directive = entry.directive.map(|index| &scene.directives()[index]);
        let line = lines.span(entry.line).join(lines.span(entry.last_line));
        self.is_literal = directive.is_some_and(|it| it.pattern.text[it.head.range()].ends_with(b"}:"));
        (self.is_label, self.is_new_line) = (entry.kind == Kind::Label, directive.is_none());
        if entry.kind != Kind::Dag {
            self.cursor = self.furthest;
        }
        let start = match entry.kind {
            Kind::Dag => entry.pairing.start_within(line),
            Kind::Count(_) => line.start.max(self.cursor),
            _ => self.cursor.min(line.end),
        };
        let target = Target { range: Span { start, ..line }, share };
        let (verdict, end) = match directive {
            _ if entry.kind == Kind::Empty => (Verdict::Kept, line.start),
            Some(_) if share.is_empty() && entry.kind == Kind::Same => (Verdict::Dropped, self.cursor),
            Some(directive) => match self.keep(&directive.pattern, entry, target) {
                Some(found) => (Verdict::Kept, found.end),
                None => self.mend(Some(&directive.pattern), entry, target),
            },
            None => self.mend(None, entry, target),
        };
        self.furthest = self.furthest.max(end);
        if let (Kind::Count(_), Some(directive)) = (entry.kind, directive) {
            self.recount(entry, &directive.pattern, &verdict, next);
        }
        verdict
    }

    /// Defines the variables of a pattern that needs no change.
    fn keep(&mut self, pattern: &Pattern, entry: &Entry, target: Target) -> Option<Span> {
        let output = self.scene.output;
        let found =
            self.variables.find(pattern, target.range).filter(|&found| self.is_on_target(found, entry, target))?;
        let is_word = |at: u32| {
            output.input.bytes().get(at as usize).is_some_and(|it| it.is_ascii_alphanumeric() || b"._".contains(it))
        };
        let cuts_word = [found.start, found.end].iter().any(|&at| at > 0 && is_word(at - 1) && is_word(at));
        let is_suspect =
            self.scene.sections.all[self.section].fails && entry.kind == Kind::Next && self.scene.generator.is_some();
        let captures = self.variables.captures(pattern);
        let is_uncaptured = |result: Span| !captures.iter().any(|(_, capture)| capture.end == result.end);
        if is_suspect && cuts_word
            || self.wanted_result(entry, target.share).is_some_and(is_uncaptured)
            || !self.are_sound(&captures)
        {
            return None;
        }
        self.variables.keep(pattern);
        Some(found)
    }

    /// The result of an entry's line, if the entry must capture it.
    pub fn wanted_result(&self, entry: &Entry, share: Span) -> Option<Span> {
        let results = self.hints.lines.contains(&entry.line).then(|| self.scene.output.results_of(entry.line))?;
        results.into_iter().find(|&result| share.covers(result) && self.must_capture(result))
    }

    pub fn is_on_target(&self, found: Span, entry: &Entry, target: Target) -> bool {
        let is_shared = target.share.end < self.scene.output.spelled(entry.last_line).end;
        self.scene.output.line_at(found) >= entry.line && (found.end <= target.share.end || !is_shared)
    }

    /// Reads a new pattern as this call would read it in the directive at hand. `None` if it is malformed.
    pub fn with_pattern<T>(
        &mut self,
        text: &str,
        is_complete: bool,
        ask: impl FnOnce(&mut Self, &Pattern) -> Option<T>,
    ) -> Option<T> {
        let line = format!("{}{}:{text}", super::PROBE_PREFIX, if self.is_literal { "{LITERAL}" } else { "" });
        let mut plan = Plan::read(line.as_bytes(), self.scene.probe_options);
        let pattern = &mut plan.directives.first_mut()?.pattern;
        pattern.is_whole_line &= is_complete;
        pattern.line = self.scene.directives()[self.directive].pattern.line;
        ask(self, pattern)
    }
}
