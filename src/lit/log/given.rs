//! A test that is given with a log. What is read of it is kept, since it may have thousands of failures.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::filecheck::{self, Outline};
use crate::lit::{Script, parts};
use crate::text::{Line, Source, Span};

pub struct GivenTest<'a> {
    /// Its path or its file's name. Empty for a text that was pasted.
    pub name: &'a str,
    pub source: &'a Source<'a>,
    script: OnceCell<Script>,
    parts: OnceCell<FxHashMap<String, Span>>,
    all_outlines: OnceCell<Vec<Outline>>,
    /// The prefixes that were last asked for, and their directives.
    last_prefixes: RefCell<Vec<String>>,
    last_outlines: RefCell<Rc<[Outline]>>,
    lines_by_text: OnceCell<FxHashMap<String, Vec<u32>>>,
}

impl<'a> GivenTest<'a> {
    pub fn new(name: &'a str, source: &'a Source<'a>) -> GivenTest<'a> {
        let (script, parts, all_outlines, last_prefixes, last_outlines, lines_by_text) = Default::default();
        GivenTest { name, source, script, parts, all_outlines, last_prefixes, last_outlines, lines_by_text }
    }

    pub(super) fn script(&self) -> &Script {
        self.script.get_or_init(|| Script::read(self.source, ""))
    }

    /// The text of each `split-file` part, by name.
    pub(super) fn parts(&self) -> &FxHashMap<String, Span> {
        self.parts.get_or_init(|| parts::bodies(self.source))
    }

    /// The directives of all its calls.
    pub(super) fn all_outlines(&self) -> &[Outline] {
        let prefixes = || self.script().check_directives(self.source, None).prefixes;
        self.all_outlines.get_or_init(|| filecheck::outline(self.source, &prefixes()))
    }

    pub(super) fn outlines(&self, prefixes: &[String]) -> Rc<[Outline]> {
        if self.last_prefixes.replace(prefixes.to_vec()) != prefixes {
            self.last_outlines.replace(filecheck::outline(self.source, prefixes).into());
        }
        self.last_outlines.borrow().clone()
    }

    pub(super) fn line(&self, number: u32) -> Option<Line> {
        let lines = self.source.lines();
        lines.get(lines.partition_point(|line| line.number < number)).copied().filter(|line| line.number == number)
    }

    /// The numbers of the lines that read as `text` does, in order.
    pub(super) fn lines_like(&self, text: &str) -> &[u32] {
        let lines_by_text = self.lines_by_text.get_or_init(|| {
            let mut lines: FxHashMap<String, Vec<u32>> = FxHashMap::default();
            for line in self.source.lines() {
                lines.entry(without_blanks(self.source.slice(line.span))).or_default().push(line.number);
            }
            lines
        });
        lines_by_text.get(&without_blanks(text)).map_or(&[], Vec::as_slice)
    }
}

/// FileCheck folds blanks before it quotes a line, so lines are compared without them.
pub fn without_blanks(text: &str) -> String {
    text.chars().filter(|next| !next.is_ascii_whitespace() && !matches!(next, '\u{a0}' | '\u{feff}')).collect()
}

/// The index of the directive on a line.
pub fn outline_on(outlines: &[Outline], line: Line) -> Option<usize> {
    let next = outlines.partition_point(|outline| outline.head.start < line.span.start);
    outlines.get(next).filter(|outline| line.span.covers(outline.head)).map(|_| next)
}

/// For each old directive that is still there, its index among the new. Directives are paired
/// from both ends up to a change; between changes, only where none was added or removed.
pub fn unchanged((logged, old): (&Source, &[Outline]), (test, new): (&Source, &[Outline])) -> Vec<Option<usize>> {
    let is_same = |(a, b): &(&Outline, &Outline)| {
        logged.slice(a.head) == test.slice(b.head) && logged.slice(a.pattern) == test.slice(b.pattern)
    };
    let leading = old.iter().zip(new).take_while(is_same).count();
    let trailing = old[leading..].iter().rev().zip(new[leading..].iter().rev()).take_while(is_same).count();
    let pair = |(at, outline): (usize, &Outline)| {
        let index = if at >= old.len() - trailing { at + new.len() - old.len() } else { at };
        let is_paired = at < leading || at >= old.len() - trailing || old.len() == new.len();
        (is_paired && is_same(&(outline, &new[index]))).then_some(index)
    };
    old.iter().enumerate().map(pair).collect()
}
