//! What one pass learns too late to use, and hands to the next.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Named, Role};
use super::pass::Pass;
use super::spelling::is_named_for;
use super::variables::text_of;
use crate::filecheck::engine::{Part, Pattern};
use crate::ir::Language;
use crate::text::Span;

/// A value: its section, its name and the line that defines it.
pub type ValueKey = (usize, Vec<u8>, Option<usize>);

#[derive(Default)]
pub struct Hints {
    /// The variable that a later directive has for a value, and that its first mention should therefore define.
    pub names: FxHashMap<ValueKey, String>,
    /// The values that their first mention must capture, since a later one is to be tied to it.
    pub captured: FxHashSet<ValueKey>,
    /// Where a capture starts that has taken more than its uses want.
    pub greedy: FxHashSet<u32>,
    /// Lines that need a directive: they define a value that is used, or would take another line's match.
    pub lines: BTreeSet<usize>,
}

impl Hints {
    /// Hints are only ever added.
    pub fn count(&self) -> usize {
        self.names.len() + self.captured.len() + self.greedy.len() + self.lines.len()
    }
}

impl Pass<'_> {
    pub fn key(&self, name: Named) -> ValueKey {
        let output = self.scene.output;
        (self.section, [&[output.sigil(name)], output.bytes(name.bare)].concat(), output.defining_line(name))
    }

    /// Notes a definition that the old pattern did not have.
    pub fn introduce(&mut self, variable: &str, capture: Span) {
        self.variables.pending.push((variable.into(), capture));
        self.introduced.insert(capture.end);
    }

    /// An operand that was tied to its definition stays so, even if that is on a line that had no directive.
    pub fn want_definition(&mut self, name: Named) {
        let output = self.scene.output;
        let line = output.defining_line(name).filter(|&line| line < output.line_at(name.span));
        let is_in_section = |line: &usize| output.lines.span(*line).start > self.section_start;
        if let Some(line) = line.filter(is_in_section).filter(|_| !self.is_new_line) {
            self.hints.lines.insert(line);
            self.hints.captured.insert(self.key(name));
        }
    }

    /// Whether this is a name that must be captured here.
    pub fn must_capture(&self, span: Span) -> bool {
        let name = (!self.hints.captured.is_empty() && !self.is_label)
            .then(|| self.scene.output.name_captured(span))
            .flatten();
        name.is_some_and(|name| self.hints.captured.contains(&self.key(name)) && self.variables.holder(name).is_none())
    }

    /// Whether a directive may keep these definitions as they are written.
    pub fn are_sound(&mut self, captures: &[(String, Span)]) -> bool {
        let (scene, output) = (self.scene, self.scene.output);
        let fails = scene.sections.all[self.section].fails;
        let mut are_sound = true;
        for (variable, capture) in captures {
            let Some(name) = output.name_captured(*capture) else {
                let is_value = fails && scene.generator.is_some() && scene.was_value(self.directive, variable);
                are_sound &=
                    !(is_value || self.hints.greedy.contains(&capture.start)) || output.tokens(*capture).len() < 2;
                continue;
            };
            let held = self.variables.holder(name).and_then(|(holder, _)| self.variables.capture(&holder));
            if held.is_some_and(|held| self.introduced.contains(&held.end) && held.end != capture.end) {
                self.hints.names.entry(self.key(name)).or_insert_with(|| variable.clone());
                are_sound = false;
            }
            let (bare, namesake) =
                (output.text(name.bare), format!("%{}", variable.to_ascii_lowercase().replace('_', ".")));
            // A script's variable must not stand for another value than the one that it is named for.
            are_sound &=
                !(fails && self.names_follow_values(variable, *capture) && output.has_name(namesake.as_bytes()));
            are_sound &= !fails
                || is_named_for(variable, &bare)
                || scene.namesake(self.directive, &bare).is_none()
                || scene.generator.is_none() && name.role != Role::Block;
        }
        are_sound
    }

    /// Whether the test's script would have named this variable for its value.
    pub fn names_follow_values(&self, variable: &str, capture: Span) -> bool {
        let output = self.scene.output;
        let name = output.name_captured(capture).filter(|name| matches!(name.role, Role::Result | Role::Block));
        let is_numbered = name.is_some_and(|name| output.bytes(name.bare)[0].is_ascii_digit());
        let is_temporary = variable.starts_with("TMP") || variable.starts_with("BB");
        self.scene.generator.is_some()
            && output.language(output.line_at(capture)) == Some(Language::Llvm)
            && name.is_some_and(|name| {
                let stem = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
                !(is_numbered && is_temporary || is_named_for(&stem(variable), &stem(&output.text(name.bare))))
            })
    }

    /// A use of an orphan says which value the orphan stands for now.
    pub fn note_orphans(&mut self, pattern: &Pattern, parts: &[&Part], found: Span) {
        let Some(name) = self.scene.output.name_captured(found) else { return };
        for variable in parts.iter().flat_map(|part| part.uses()).map(|name| text_of(pattern, name.span)) {
            if !self.variables.is_bound(&variable) {
                self.hints.names.entry(self.key(name)).or_insert(variable);
            }
        }
    }

    /// A use whose value only starts as the line's operand does shows that its definition took too much.
    pub fn note_displaced_use(&mut self, variable: &str, found: Span) {
        let output = self.scene.output;
        let Some(capture) = self.variables.capture(variable) else { return };
        let line = output.bytes(output.lines.span(output.line_at(found)));
        if let [first, _, ..] = output.tokens(capture)[..]
            && memchr::memmem::find(line, output.bytes(first)).is_some()
        {
            self.hints.greedy.insert(capture.start);
        }
    }
}
