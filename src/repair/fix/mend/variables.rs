//! What each variable stands for as the mended test is matched, and which variable holds each name.
//!
//! Variables go by their names, since a new pattern is read on its own and numbers them afresh. One whose
//! definition is gone, or now comes later, has no value: it is an orphan, and its next use is bound again.

use rustc_hash::FxHashMap;

use super::lines::{Named, OutputLines};
use crate::diagnose::engine::{Filled, HOLE};
use crate::filecheck::Options;
use crate::filecheck::engine::{Budget, Matcher, Part, PartKind, Pattern, Plan, Value};
use crate::text::Span;

pub struct Variables<'a> {
    output: &'a OutputLines<'a>,
    matcher: Matcher<'a>,
    values: FxHashMap<String, Value<'a>>,
    /// For each text, the variables that took it, in order. Some have had another value since.
    takers: FxHashMap<&'a [u8], Vec<String>>,
    /// For each variable that holds a sigil, that and a hole.
    shapes: FxHashMap<String, &'static [u8]>,
    /// What the pattern that is being written is meant to capture, so far.
    pub pending: Vec<(String, Span)>,
}

pub fn text_of(pattern: &Pattern, span: Span) -> String {
    String::from_utf8_lossy(&pattern.text[span.range()]).into_owned()
}

/// The variable that a part defines.
pub fn defined_by(pattern: &Pattern, part: &Part) -> Option<String> {
    part.defines().map(|name| text_of(pattern, name.span))
}

impl<'a> Variables<'a> {
    pub fn new(output: &'a OutputLines<'a>, plan: &Plan<'a>, options: &'a Options) -> Variables<'a> {
        const SHAPES: [&[u8]; 3] = [&[b'%', HOLE], &[b'!', HOLE], &[b'#', HOLE]];
        let (mut values, mut shapes) = (FxHashMap::default(), FxHashMap::default());
        for pattern in plan.directives.iter().map(|directive| &directive.pattern) {
            for part in pattern.parts() {
                let PartKind::Define { name, regex } = part.kind else { continue };
                let shape = SHAPES.into_iter().find(|shape| pattern.text[regex.range()].starts_with(&shape[..1]));
                shapes.extend(shape.map(|shape| (text_of(pattern, name.span), shape)));
            }
            let given = pattern.uses().map(|name| (name, plan.definitions.get(name.id)));
            let given = given.filter(|(_, value)| !matches!(value, Value::Undefined));
            values.extend(given.map(|(name, value)| (text_of(pattern, name.span), value.clone())));
        }
        let budget = Budget::for_bytes(output.input.bytes().len()).share(8);
        let matcher = Matcher::new(output.input, Default::default(), options, budget);
        Variables { output, matcher, values, shapes, takers: FxHashMap::default(), pending: Vec::new() }
    }

    pub fn is_bound(&self, variable: &str) -> bool {
        self.values.contains_key(variable) || self.pending.iter().any(|(pending, _)| pending == variable)
    }

    pub fn unbind(&mut self, variable: &str) {
        self.values.remove(variable);
    }

    pub fn unbind_locals(&mut self) {
        self.values.retain(|variable, _| variable.starts_with('$'));
    }

    pub fn bind(&mut self, variable: String, value: Value<'a>) {
        if let Value::Text(text, _) = value {
            self.takers.entry(bare(text)).or_default().push(variable.clone());
        }
        self.values.insert(variable, value);
    }

    /// Where a variable took its value.
    pub fn capture(&self, variable: &str) -> Option<Span> {
        match (self.pending.iter().rfind(|(pending, _)| pending == variable), self.values.get(variable)) {
            (Some(&(_, span)), _) | (_, Some(&Value::Text(_, Some(span)))) => Some(span),
            _ => None,
        }
    }

    /// The variables that may stand for this text, with or without a sigil, the latest first.
    pub fn takers(&self, text: &[u8]) -> impl Iterator<Item = (&str, Span)> {
        const MOST_TRIED: usize = 16;
        let earlier = self.takers.get(bare(text)).into_iter().flatten().rev().take(MOST_TRIED);
        let all = self.pending.iter().rev().map(|(variable, _)| variable).chain(earlier);
        all.filter_map(|variable| Some((variable.as_str(), self.capture(variable)?)))
    }

    /// The variable that holds this very value, and whether it holds the sigil too.
    pub fn holder(&self, name: Named) -> Option<(String, bool)> {
        self.takers(self.output.bytes(name.bare)).find_map(|(variable, capture)| {
            let held = self.output.name_captured(capture).filter(|held| held.span.end == capture.end)?;
            let holds_sigil = capture.start < held.bare.start;
            let can_stand = self.output.is_same(held, name) && !(holds_sigil && name.span == name.bare);
            can_stand.then(|| (variable.into(), holds_sigil))
        })
    }

    /// The pattern with its values filled in, and a hole for each orphan.
    pub fn filled<'p>(&mut self, pattern: &'p Pattern) -> Filled<'p> {
        self.load(pattern);
        for name in pattern.uses() {
            let variable = text_of(pattern, name.span);
            if let Some(&shape) = self.shapes.get(&variable).filter(|_| !self.is_bound(&variable)) {
                self.matcher.values.set(name.id, true, Value::Text(shape, None));
            }
        }
        Filled::new(pattern, Some(&mut self.matcher))
    }

    /// The first match. A pattern that uses an orphan has none.
    pub fn find(&mut self, pattern: &Pattern, range: Span) -> Option<Span> {
        let has_orphan = pattern.uses().any(|name| !self.is_bound(&text_of(pattern, name.span)));
        if has_orphan { None } else { self.find_loosely(pattern, range) }
    }

    /// The same, where an orphan stands for anything.
    pub fn find_loosely(&mut self, pattern: &Pattern, range: Span) -> Option<Span> {
        self.load(pattern);
        self.matcher.find(pattern, Span { start: range.start.min(range.end), ..range }).ok()?
    }

    /// What the pattern that was last found would define.
    pub fn captures(&self, pattern: &Pattern) -> Vec<(String, Span)> {
        self.matcher.captured(pattern).filter_map(|(part, span)| Some((defined_by(pattern, part)?, span))).collect()
    }

    /// Defines the variables of the pattern that was last found.
    pub fn keep(&mut self, pattern: &Pattern) {
        self.pending.clear();
        if self.matcher.keep_captures(pattern).is_ok() {
            for name in pattern.definitions() {
                self.bind(text_of(pattern, name.span), self.matcher.values.get(name.id).clone());
            }
        }
    }

    pub fn covers(&mut self, regex: &str, span: Span) -> bool {
        self.matcher.covers(regex.as_bytes(), span)
    }

    fn load(&mut self, pattern: &Pattern) {
        for name in pattern.uses() {
            let variable = text_of(pattern, name.span);
            let value =
                match (self.pending.iter().rfind(|(pending, _)| *pending == variable), self.values.get(&variable)) {
                    (Some(&(_, span)), _) => Value::Text(self.output.bytes(span), Some(span)),
                    (None, value) => value.cloned().unwrap_or(Value::Lost),
                };
            self.matcher.values.set(name.id, true, value);
        }
    }
}

fn bare(text: &[u8]) -> &[u8] {
    match text {
        [b'%' | b'^' | b'#' | b'!', rest @ ..] => rest,
        _ => text,
    }
}
