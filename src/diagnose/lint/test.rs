//! What the rules share: a test's calls, prefixes and directives, read once.

use rustc_hash::FxHashSet;

use crate::filecheck::{self, Outline, Piece};
use crate::lit::{self, Call, CheckFile, Script};
use crate::text::{Source, Span};

pub struct Test<'a> {
    pub source: &'a Source<'a>,
    pub script: Script,
    /// The prefixes that the user named in place of the RUN lines'.
    pub given: Option<&'a [String]>,
    /// The prefixes in force.
    pub prefixes: Vec<String>,
    pub directives: Vec<Directive>,
}

pub struct Directive {
    pub outline: Outline,
    /// Empty where the pattern is plain text, as most are.
    pub pieces: Vec<Piece>,
}

impl<'a> Test<'a> {
    pub fn read(source: &'a Source<'a>, given: Option<&'a [String]>) -> Test<'a> {
        let script = Script::read(source, "");
        let mut prefixes = given.map_or_else(|| script.calls.iter().flat_map(Call::prefixes).collect(), <[_]>::to_vec);
        if prefixes.is_empty() {
            prefixes.push("CHECK".into());
        }
        let prefixes = lit::without_repeats(prefixes);
        let directive = |outline: Outline| {
            let has_holes = memchr::memchr2(b'[', b'{', source.slice(outline.pattern).as_bytes()).is_some();
            Directive {
                outline,
                pieces: if has_holes { filecheck::pieces(source.text(), &outline) } else { Vec::new() },
            }
        };
        let directives = filecheck::outline(source, &prefixes).into_iter().map(directive).collect();
        Test { source, script, given, prefixes, directives }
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
