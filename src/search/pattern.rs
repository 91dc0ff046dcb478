//! A query's regex.

use regex_syntax::hir::{Hir, HirKind, Look};

use super::shape::Case;
use crate::text::regex::{self, Regex};

/// The most characters and classes in a query's regexes, with their counted repetitions written out.
pub const MAX_SIZE: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub regex: Regex,
    pub hir: Hir,
    /// As [`MAX_SIZE`] counts it.
    pub size: usize,
}

impl Pattern {
    /// Matches any part of a text.
    pub fn anywhere(regex: &str, case: Case) -> Result<Pattern, String> {
        Pattern::compile(regex::parse(regex, case == Case::Ignored)?)
    }

    /// Matches only the whole of a text.
    pub fn whole(regex: &str, case: Case) -> Result<Pattern, String> {
        let inner = regex::parse(regex, case == Case::Ignored)?;
        Pattern::compile(Hir::concat(vec![Hir::look(Look::Start), inner, Hir::look(Look::End)]))
    }

    fn compile(hir: Hir) -> Result<Pattern, String> {
        let size = size(&hir);
        if size > MAX_SIZE {
            return Err(too_large());
        }
        Ok(Pattern { regex: Regex::new(&hir).ok_or_else(too_large)?, hir, size })
    }
}

pub fn too_large() -> String {
    format!("with its repetitions written out, the query is longer than the limit of {MAX_SIZE} characters")
}

/// The parser has bounded the depth.
fn size(hir: &Hir) -> usize {
    let inner = hir.kind().subs().iter().map(size).fold(0, usize::saturating_add);
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Repetition(repetition) => {
            inner.saturating_mul(repetition.max.unwrap_or(repetition.min).max(1) as usize)
        }
        _ => inner.max(1),
    }
}
