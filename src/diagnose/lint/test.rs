//! What the rules share: a test's calls, prefixes and directives.

use rustc_hash::FxHashSet;

use crate::filecheck::{Directives, Outline, Piece, Prefixes};
use crate::lit::{self, Call, CheckFile, Script};
use crate::test_file::TestFile;
use crate::text::{Source, Span};

pub struct Test<'a> {
    pub source: &'a Source<'a>,
    pub script: &'a Script,
    /// The prefixes that the user named in place of the RUN lines'.
    pub given: Option<&'a [String]>,
    /// The prefixes in force.
    pub prefixes: Vec<String>,
    pub directives: Vec<Directive<'a>>,
}

pub struct Directive<'a> {
    pub outline: Outline,
    pub pieces: &'a [Piece],
}

impl<'a> Test<'a> {
    /// Guessed prefixes are not in force: FileCheck would take `CHECK`.
    pub fn new(file: &'a TestFile<'a>, given: Option<&'a Directives>) -> Test<'a> {
        let (source, all) = (&file.source, given.unwrap_or_else(|| file.directives()));
        let mut prefixes = lit::without_repeats(all.calls.iter().flat_map(|call| call.check.clone()).collect());
        if prefixes.is_empty() {
            prefixes = Prefixes::default().check;
        }
        let in_force: FxHashSet<&str> = prefixes.iter().map(String::as_str).collect();
        let outlines = all.outlines.iter_enumerated().filter(|(_, it)| in_force.contains(source.slice(it.prefix)));
        let directives = outlines.map(|(id, &outline)| Directive { outline, pieces: all.pieces(source, id) }).collect();
        Test { source, script: file.script(), given: given.map(|given| &given.prefixes[..]), prefixes, directives }
    }

    /// The calls that read their directives from this text.
    pub fn own_calls(&self) -> impl Iterator<Item = &Call> {
        self.script.calls.iter().filter(|call| !matches!(call.check_file, CheckFile::Other(_)))
    }

    /// Each different set of prefixes with which FileCheck reads this text.
    pub fn prefix_sets(&self) -> Vec<Vec<String>> {
        let mut seen = FxHashSet::default();
        let calls = self.own_calls().filter(|_| self.given.is_none());
        let sets: Vec<_> = calls.map(Call::prefixes).filter(|set| seen.insert(set.join(","))).collect();
        if sets.is_empty() { vec![self.prefixes.clone()] } else { sets }
    }

    /// The text of lit's directives, as it is written.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.script.directives.iter().map(|&span| self.source.slice(span))
    }

    pub fn has_directive_in(&self, line: Span) -> bool {
        let next = self.directives.partition_point(|directive| directive.outline.head.start < line.start);
        self.directives.get(next).is_some_and(|directive| line.covers(directive.outline.head))
    }
}
