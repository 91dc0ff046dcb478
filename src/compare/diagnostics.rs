//! The comments that say which diagnostics a test expects, for Clang's `-verify` and MLIR's `-verify-diagnostics`.

use super::unit::{Statement, Unit, Word};
use crate::text::{Source, Span};

const KINDS: [&str; 5] = ["-error", "-warning", "-note", "-remark", "-no-diagnostics"];

/// `-verify=PREFIX` replaces `expected`, so any word before a kind counts where a message or a place follows.
pub fn unit<'a>(source: &'a Source) -> Unit<'a> {
    let mut unit = Unit::default();
    for line in source.lines().iter().map(|line| source.slice(line.span)) {
        let Some(comment) = line.split_once("//").or(line.split_once("/*")).map(|it| it.1.trim_ascii()) else {
            continue;
        };
        let has_kind = |word: &str| KINDS.iter().any(|kind| word.contains(kind));
        let mut words = comment.split_ascii_whitespace();
        let is_prefixed = words.clone().next().is_some_and(has_kind) && comment.contains("{{");
        if is_prefixed || words.any(|word| word.starts_with("expected-") && has_kind(word)) {
            let word = |text: &'a str| Word::new(text, Span::of(text, source.text()));
            let words = comment.split_ascii_whitespace().map(word).collect();
            unit.push(Statement::new(Span::of(comment, source.text()), words, Vec::new()));
        }
    }
    unit
}
