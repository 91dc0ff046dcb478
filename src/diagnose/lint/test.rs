//! What the rules share: a test's calls, the prefixes in force and their directives.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::captures::{self, Capture};
use super::openings::{self, Opening};
use crate::filecheck::{Directives, Outline, Piece, without_suffix};
use crate::lit::{Call, CheckFile};
use crate::test_file::TestFile;
use crate::text::Source;

pub struct Test<'a> {
    pub file: &'a TestFile<'a>,
    pub source: &'a Source<'a>,
    /// Whether the user named the prefixes, in place of the RUN lines.
    pub is_given: bool,
    /// The prefixes in force, in order and as a set.
    pub prefixes: Vec<&'a str>,
    pub in_force: FxHashSet<&'a str>,
    pub directives: Vec<Directive<'a>>,
    pub openings: Vec<Opening<'a>>,
    captures: OnceCell<Vec<Capture>>,
}

pub struct Directive<'a> {
    pub outline: &'a Outline,
    pub pieces: &'a [Piece],
}

impl<'a> Test<'a> {
    /// Guessed prefixes are not in force: FileCheck would take `CHECK`.
    pub fn new(file: &'a TestFile<'a>, given: Option<&'a Directives>) -> Test<'a> {
        let (source, all) = (&file.source, given.unwrap_or_else(|| file.directives()));
        let mut in_force: FxHashSet<&str> = all.calls.iter().flat_map(|it| &it.check).map(String::as_str).collect();
        if in_force.is_empty() {
            in_force.insert("CHECK");
        }
        let mut prefixes: Vec<&str> = in_force.iter().copied().collect();
        prefixes.sort_unstable();
        let outlines = all.outlines.iter_enumerated().filter(|(_, it)| in_force.contains(source.slice(it.prefix)));
        let directives: Vec<_> =
            outlines.map(|(id, outline)| Directive { outline, pieces: all.pieces(source, id) }).collect();
        let openings = openings::find(source, &directives);
        Test {
            file,
            source,
            is_given: given.is_some(),
            prefixes,
            in_force,
            directives,
            openings,
            captures: OnceCell::new(),
        }
    }

    /// The calls that read their directives from this text.
    pub fn own_calls(&self) -> impl Iterator<Item = &Call> {
        self.file.script().calls.iter().filter(|call| !self.is_given && !matches!(call.check_file, CheckFile::Other(_)))
    }

    /// Each different set of prefixes with which FileCheck reads this text.
    pub fn prefix_sets(&self) -> Vec<Vec<String>> {
        let mut seen = FxHashSet::default();
        let sets: Vec<_> = self.own_calls().map(Call::prefixes).filter(|set| seen.insert(set.clone())).collect();
        if sets.is_empty() { vec![self.prefixes.iter().map(|&prefix| prefix.into()).collect()] } else { sets }
    }

    /// The text of lit's directives, as it is written.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.file.script().directives.iter().map(|&span| self.source.slice(span))
    }

    pub fn captures(&self) -> &[Capture] {
        self.captures.get_or_init(|| captures::follow(self))
    }

    /// Whether a colon after `word` would make it a directive.
    pub fn is_head(&self, word: &str) -> bool {
        let count = word.rsplit_once("-COUNT").map(|(_, count)| count);
        let is_counted = count.is_none_or(|count| count.strip_prefix('-').is_some_and(|it| it.parse::<u32>().is_ok()));
        self.in_force.contains(word) || (is_counted && self.in_force.contains(without_suffix(word)))
    }
}
