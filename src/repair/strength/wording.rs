//! What is said of a test's strength, in the page and in the command alike. Backticks mark code.

use std::ops::Range;

use super::Strength;
use super::changes::{Change, ChangeKind, Changes};
use crate::ir::Module;
use crate::repair::output::Output;
use crate::text::Span;

/// How many functions are named in one sentence, and how many characters of code are quoted.
const MAX_NAMED: usize = 5;
const MAX_QUOTED: usize = 80;

/// A line that the test matches loosely, or a stretch of one function in which it matches nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeakSpot {
    /// Of the output, from the code of its first line to that of its last.
    pub span: Span,
    /// Indexes into [`Strength::unnoticed`].
    pub changes: Range<usize>,
    pub message: String,
}

pub(super) fn weak_spots(output: &Output, changes: &Changes, unnoticed: &[Change]) -> Vec<WeakSpot> {
    let line_of = |change: &Change| output.line_at(change.span.start);
    let is_one_spot = |one: &Change, next: &Change| {
        let (one, next) = (line_of(one), line_of(next));
        let is_one_function = output.lines[one].function == output.lines[next].function;
        one == next || is_one_function && !output.lines_from(one, next).any(|line| changes.is_matched(line))
    };
    let mut end = 0;
    let spot = |own: &[Change]| {
        let (first, last) = (&output.lines[line_of(&own[0])], &output.lines[line_of(&own[own.len() - 1])]);
        let message = if own[0].is_line_matched {
            let words: Vec<String> = own.iter().map(|change| change.words(output.text)).collect();
            format!("unnoticed: {}", words.join("; "))
        } else if first.number == last.number {
            format!("no directive matches {}", quoted(output.slice(first.code)))
        } else {
            format!("no directive matches lines {} to {}", first.number, last.number)
        };
        end += own.len();
        WeakSpot { span: first.code.join(last.code), changes: end - own.len()..end, message }
    };
    unnoticed.chunk_by(is_one_spot).map(spot).collect()
}

impl Change {
    /// Such as "`sub` for `add`". `output` is the text that was changed.
    pub fn words(&self, output: &str) -> String {
        let old = quoted(&output[self.span.range()]);
        match self.kind {
            ChangeKind::LostLine => "the line lost".into(),
            ChangeKind::Flag => format!("{old} lost"),
            ChangeKind::SwappedTargets => "the targets swapped".into(),
            _ => format!("{} for {old}", quoted(&self.edit.text)),
        }
    }
}

impl Strength {
    /// The sentences that sum it up. `output` is the text that was measured, and `module` its functions.
    pub fn summary(&self, output: &str, module: &Module) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.passes_untransformed.is_empty() {
            let named = self.passes_untransformed.iter().take(MAX_NAMED);
            let names: Vec<String> = named.map(|&id| quoted(&format!("@{}", module.functions[id].name))).collect();
            let more = if self.passes_untransformed.len() > MAX_NAMED { " and more" } else { "" };
            let names = names.join(", ");
            sentences.push(format!("The test also passes on its own input, though the tool changed {names}{more}."));
        }
        sentences.push(match self.tried {
            0 if self.stopped_at.is_none() => "The output has no instruction to change.".into(),
            tried => format!("The test notices {} of {tried} changes.", tried - self.unnoticed.len()),
        });
        if let Some(stop) = self.stopped_at {
            let line = output[..stop.start as usize].matches('\n').count() + 1;
            sentences.push(format!("The budget ran out: nothing is known of the output from line {line} on."));
        }
        sentences
    }
}

fn quoted(code: &str) -> String {
    let code = code.trim_ascii();
    let shown: String = code.chars().take(MAX_QUOTED).chain(code.chars().nth(MAX_QUOTED).map(|_| '…')).collect();
    format!("`{}`", shown.replace('`', "'"))
}
