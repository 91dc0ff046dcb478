//! `captured-again`: an operand captures a name that already holds a value, and so matches any value.
//!
//! Only IR's values are judged, which have one definition. Assembly captures a register anew at each write.

use super::captures::Capture;
use super::test::Test;
use super::{Findings, Rule};
use crate::filecheck::Kind;
use crate::text::{Diagnostic, Edit, Source, holds};

/// How much of a pattern on each side of a capture tells what it is.
const NEARBY_BYTES: usize = 300;

pub fn check(test: &Test, findings: &mut Findings) {
    let (source, captures) = (test.source, test.captures());
    findings.extend(captures.iter().filter_map(|capture| {
        let earlier = &captures[capture.replaces?];
        let (first, again) = (Value::of(source, earlier)?, Value::of(source, capture)?);
        if earlier.outline == capture.outline || !first.is_defined() || !again.is_operand() {
            return None;
        }
        let (name, line) = (source.slice(capture.name), source.line_at(earlier.piece.start).number);
        let message = format!("this captures `{name}` again, so it matches any value, not just that of line {line}");
        let finding = Diagnostic::new(Rule::CapturedAgain, capture.piece, message);
        if first.holds_sigil != again.holds_sigil || first.is_numeric {
            return Some(finding);
        }
        Some(finding.with_fix(format!("Write `[[{name}]]`"), vec![Edit::new(capture.piece, format!("[[{name}]]"))]))
    }));
}

/// A capture that stands for a whole `%name`.
struct Value<'a> {
    kind: Kind,
    /// The pattern before the `%`, and after the capture.
    before: &'a str,
    after: &'a str,
    holds_sigil: bool,
    is_numeric: bool,
}

impl<'a> Value<'a> {
    fn of(source: &'a Source, capture: &Capture) -> Option<Value<'a>> {
        let (before, after) = (capture.before(source), capture.after(source));
        let holds_sigil = source.slice(capture.regex).starts_with('%');
        let before = if holds_sigil { before } else { before.strip_suffix('%')? };
        let after = &after[..after.floor_char_boundary(NEARBY_BYTES)];
        let is_numeric = capture.regex.is_empty();
        (before.len() <= NEARBY_BYTES && capture.outline.kind != Kind::Not).then_some(Value {
            kind: capture.outline.kind,
            before,
            after,
            holds_sigil,
            is_numeric,
        })
    }

    /// A result, or an argument of a function, a block or a region.
    fn is_defined(&self) -> bool {
        let is_result = self.after.trim_ascii_start().starts_with('=');
        is_result && !self.after.trim_ascii_start().starts_with("= type")
            || self.after.starts_with(": ")
            || self.before.starts_with("define ")
    }

    fn is_operand(&self) -> bool {
        let has_result = holds(self.before, " = ");
        // Several results share one `=`, and a `-SAME` may go on with a header.
        let may_define = !has_result && (holds(self.after, " = ") || self.kind == Kind::Same)
            || self.after.trim_ascii_start().starts_with('=')
            || self.after.starts_with(':')
            || self.before.starts_with('^')
            || self.before.ends_with("label ");
        let is_in_statement = has_result || self.before.starts_with(|first: char| first.is_ascii_lowercase());
        // A phi's operand may be defined further down.
        is_in_statement && !may_define && !holds(self.before, "phi ")
    }
}
