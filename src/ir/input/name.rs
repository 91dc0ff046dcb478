//! When two spellings name the same value or block.

use std::borrow::Cow;

use super::Program;
use super::holes::Shape;
use crate::text::{Span, holds};

/// Equal names are the same name: `%"a"` and `a`, or `%[[X:.*]]` and a later `[[X]]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    /// Without sigil or quotes. A variable stands as its name, and a regex as it is written.
    pub text: Cow<'a, str>,
    /// Which definition of a variable it holds, since a test may define one many times.
    pub variable: Option<u32>,
}

impl<'a> Name<'a> {
    pub fn plain(text: impl Into<Cow<'a, str>>) -> Name<'a> {
        Name { text: text.into(), variable: None }
    }

    /// Whether a regex leaves a part of it open.
    pub fn is_vague(&self) -> bool {
        self.variable.is_none() && holds(&self.text, "{{")
    }

    /// Whether it could be any block at all, as `%{{.*}}` and `^bb{{[0-9]+}}` could.
    pub fn is_anonymous(&self) -> bool {
        let letters = || self.loose().replace(|c: char| !c.is_ascii_alphabetic(), "");
        self.is_vague() && self.text.ends_with("}}") && ["", "BB"].contains(&letters().as_str())
    }

    /// The text without its regexes.
    pub fn literal(&self) -> String {
        let mut literal = String::new();
        let mut rest = &*self.text;
        while holds(rest, "{{")
            && let Some((before, after)) = rest.split_once("{{")
        {
            literal += before;
            rest = after.split_once("}}").map_or("", |(_, after)| after);
        }
        literal + rest
    }

    /// What `for.end`, `for.end{{.*}}` and the variable that a script would name after them have in
    /// common. Assembly labels lose the prefix that differs between object formats.
    pub fn loose(&self) -> String {
        let literal = self.literal();
        let name = literal.trim_start_matches(['_', '$']);
        let name = name.strip_prefix(".L").or(name.strip_prefix('L')).filter(|it| it.starts_with("BB")).unwrap_or(name);
        let (start, name) = match name.strip_prefix('.') {
            Some(name) => ("DOT", name),
            None if name.starts_with(|c: char| c.is_ascii_digit()) => ("TMP", name),
            None => ("", name),
        };
        let mut loose = String::with_capacity(start.len() + name.len()) + start;
        loose.extend(name.chars().map(|c| if matches!(c, '.' | '-') { '_' } else { c.to_ascii_uppercase() }));
        loose
    }
}

impl<'a> Program<'a> {
    /// The name that a token spells.
    #[inline]
    pub fn name(&self, span: Span) -> Name<'a> {
        let written = self.slice(span);
        let unmarked = if matches!(written.as_bytes(), [b'%' | b'@' | b'^', ..]) { &written[1..] } else { written };
        let bare = unmarked.strip_prefix('"').map_or(unmarked, |quoted| quoted.strip_suffix('"').unwrap_or(quoted));
        if self.holes.is_empty() {
            return Name::plain(bare);
        }
        self.name_with_holes(Span::of(bare, self.text))
    }

    fn name_with_holes(&self, span: Span) -> Name<'a> {
        let mut name = Name::plain("");
        let mut from = span.start;
        for hole in self.holes_from(span.start).iter().take_while(|hole| hole.span.end <= span.end) {
            if let Shape::Variable { name: variable, definition } = hole.shape {
                name.text += self.slice(Span { start: from, end: hole.span.start });
                name.text += self.slice(variable);
                name.variable = name.variable.max(Some(definition));
                from = hole.span.end;
            }
        }
        name.text += self.slice(Span { start: from, end: span.end });
        name
    }
}
