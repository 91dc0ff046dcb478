//! Which of the prefixes in force an unused one stands for, where that is plain.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::openings::Opening;
use super::test::{Test, generator};
use crate::search::is_one_edit_from;
use crate::text::SharedSort;

/// With more unused prefixes than this, they are left from RUN lines that are gone.
const MAX_UNUSED: usize = 16;

pub struct Chooser<'a> {
    test: &'a Test<'a>,
    unused_count: usize,
    /// The patterns of the directives in force.
    patterns: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Chooser<'a> {
    pub fn new(test: &'a Test<'a>, unused_count: usize) -> Chooser<'a> {
        Chooser { test, unused_count, patterns: OnceCell::new() }
    }

    pub fn meant(&self, unused: &str, lines: &[&Opening]) -> Option<&'a str> {
        let test = self.test;
        if self.unused_count > MAX_UNUSED || test.own_calls().next().is_none() && !test.is_given {
            return None;
        }
        let used = test.used_prefixes();
        let respelled = only(test.prefixes.iter().filter(|prefix| is_respelling(unused, prefix)));
        let forgotten = only(test.prefixes.iter().filter(|&prefix| !used.contains(prefix)))
            .filter(|_| self.unused_count == 1 && generator(test.source.text()).is_none() && test.prefixes.len() == 1);
        let habitual = only(test.prefixes.iter()).filter(|_| unused == "CHECK");
        respelled.or(forgotten).or(habitual).filter(|_| !self.repeats_directives(lines))
    }

    /// Lines that say again what others say were written for another RUN line.
    fn repeats_directives(&self, lines: &[&Opening]) -> bool {
        let Test { source, directives, .. } = self.test;
        let patterns =
            self.patterns.get_or_init(|| directives.iter().map(|it| source.slice(it.outline.pattern)).collect());
        let mut labels = lines.iter().filter(|line| line.word.ends_with("-LABEL"));
        lines.len() > 1 && labels.any(|line| line.pattern().is_some_and(|pattern| patterns.contains(pattern)))
    }
}

fn only<'a, 'b: 'a>(mut prefixes: impl Iterator<Item = &'a &'b str>) -> Option<&'b str> {
    prefixes.next().copied().filter(|_| prefixes.next().is_none())
}

/// The same parts but for their order or a `CHECK`, or a slip of the keys. `AVX1` is no slip for `AVX2`, nor `LE` for `BE`.
fn is_respelling(unused: &str, prefix: &str) -> bool {
    let parts = |word: &str| {
        let mut parts: Vec<String> = word.split(['-', '_']).map(str::to_ascii_uppercase).collect();
        parts.retain(|part| part != "CHECK");
        parts.sort_stably();
        parts
    };
    let (wrong, right) = (parts(unused), parts(prefix));
    let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let is_in_long_part = wrong.iter().filter(|part| !right.contains(part)).all(|part| part.len() > 4);
    let is_slip = is_in_long_part && digits(unused) == digits(prefix) && is_one_edit_from(unused, prefix);
    !wrong.is_empty() && wrong == right || is_slip
}
