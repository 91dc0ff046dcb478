//! Patterns that FileCheck reads otherwise than they were meant. Each cause needs the line that bears it out.

use memchr::memmem;

use super::change::Cause;
use super::difference::Pair;
use super::report::Reporter;
use super::tokens::Filled;
use crate::diagnose::escapes::{foreign_escapes, without_foreign_escapes};
use crate::filecheck::engine::{Part, PartKind, Pattern};
use crate::filecheck::{Place, quoted};
use crate::text::Span;

const MOST_PARTS: usize = 64;
const LONGEST_SEARCHED: u32 = 1 << 12;

impl Reporter<'_> {
    /// Makes a part of the pattern that is misread the cause of the last mismatch, and says if there is one.
    pub fn blame_syntax(&mut self, pattern: &Pattern, lines: Span) -> bool {
        let lines = Span { end: lines.end.min(lines.start + LONGEST_SEARCHED), ..lines };
        let found = pattern.parts().iter().take(MOST_PARTS).find_map(|part| {
            let (cause, message) =
                self.literal_part(pattern, part, lines).or_else(|| self.escape(pattern, part, lines))?;
            Some((cause, part.span, message))
        });
        found.map(|(cause, span, message)| self.blame(cause, span, message)).is_some()
    }

    /// The same for a use of a variable that its own directive has just captured as something else.
    pub fn blame_reuse(&mut self, pattern: &Pattern, filled: &Filled, line: &[u8], agreements: &[Pair]) -> bool {
        let taken = |part: &Part| {
            let pair = agreements.iter().find(|pair| filled.origin(pair.expected.clone()).covers(part.span))?;
            let (before, after) = filled.affixes(pair.expected.clone(), part);
            line.get(pair.found.start + before..pair.found.end.checked_sub(after)?)
        };
        let found = pattern.parts().iter().take(MOST_PARTS).find_map(|part| {
            let PartKind::Reuse { name, .. } = part.kind else { return None };
            let definition = pattern.parts().iter().find(|it| it.defines().is_some_and(|it| it.id == name.id))?;
            Some((name, part.span, taken(definition)?, taken(part)?)).filter(|(.., captured, used)| captured != used)
        });
        let Some((name, span, captured, used)) = found else { return false };
        let name = &pattern.text[name.span.range()];
        let [shown, captured, used] = [name, captured, used].map(quoted);
        let message = format!(
            "this directive captures {shown} as {captured}, so its own use of it cannot be {used}; \
             two values need two variables"
        );
        self.blame(Cause::SameLineCapture(name.into()), span, message);
        true
    }

    fn blame(&mut self, cause: Cause, span: Span, message: String) {
        if let Some(mismatch) = self.mismatches.last_mut() {
            (mismatch.topics, mismatch.expected_marks) = (vec![cause.into()], vec![span]);
            mismatch.causes = vec![(Place::Test(span), message)];
        }
    }

    /// A block or a regex that the input has as it is written.
    fn literal_part(&self, pattern: &Pattern, part: &Part, lines: Span) -> Option<(Cause, String)> {
        let is_there =
            |span| memmem::find(&self.matcher.input.bytes()[lines.range()], &pattern.spelling(span)).is_some();
        let (read_as, escaped) = match part.kind {
            PartKind::Text => return None,
            PartKind::Regex { regex, .. } | PartKind::Define { regex, .. } if !is_there(part.span) => {
                let text = &pattern.text[regex.range()];
                let special = text.iter().find(|byte| b"()[+*?|$".contains(byte)).filter(|_| !text.contains(&b'\\'))?;
                let is_meant = text.iter().any(u8::is_ascii_alphanumeric) && is_there(regex);
                let message = format!("in a regex `{0}` is no plain character; write `\\{0}`", char::from(*special));
                return is_meant.then_some((Cause::UnescapedText, message));
            }
            PartKind::Regex { .. } => ("`{{` opens a regex", "{{[{][{]}}"),
            _ => ("`[[` opens a variable", r"{{\[\[}}"),
        };
        let message = format!("{read_as}; write it as `{escaped}`, or put `{{LITERAL}}` before the directive's colon");
        is_there(part.span).then_some((Cause::UnescapedText, message))
    }

    /// `\d` and its kin, where the regex would match if they meant what they do elsewhere.
    fn escape(&mut self, pattern: &Pattern, part: &Part, lines: Span) -> Option<(Cause, String)> {
        let (PartKind::Regex { regex, .. } | PartKind::Define { regex, .. }) = part.kind else { return None };
        let regex = &pattern.text[regex.range()];
        let meant = without_foreign_escapes(regex)?;
        let within_line = [b".*(", &meant[..], b").*"].concat();
        let mut lines = self.lines.index_at(lines.start)..=self.lines.index_at(lines.end);
        lines.find(|&line| self.matcher.covers(&within_line, self.lines.span(line)))?;
        let escape = foreign_escapes(regex).next()?;
        Some((
            Cause::ForeignEscape(regex[escape.at + 1].into()),
            format!("{}; write {}", escape.message(), quoted(&meant)),
        ))
    }
}
