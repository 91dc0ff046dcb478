//! Which of a test's label blocks must be run together, so that a part of a test gives what it would in the whole.
//!
//! Labels fix where each block's input is, so blocks bear on each other only through variables. A block that
//! may have changed draws in those that use what it defines, and all of them draw in those that define what
//! they use. Numeric variables also carry formats and line numbers along, so a test with one is not cut up.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::head::Kind;
use super::outcome::{Checked, Status};
use super::segment::{Segment, segments};
use crate::text::Span;

type Names<'a> = FxHashSet<&'a [u8]>;

pub struct Blocks<'a> {
    test: &'a [u8],
    directives: &'a [Checked],
    /// The first directive of each block, and then their count. All blocks but the first start with a label.
    starts: Vec<usize>,
    /// For each block, whether it is to be run.
    pub is_due: Vec<bool>,
}

impl<'a> Blocks<'a> {
    /// None is due yet.
    pub fn new(test: &'a [u8], directives: &'a [Checked]) -> Option<Blocks<'a>> {
        if [b"[[#", b"[[@"].iter().any(|numeric| memmem::find(test, *numeric).is_some()) {
            return None;
        }
        let mut starts = vec![0];
        starts.extend((0..directives.len()).filter(|&index| directives[index].kind == Kind::Label));
        let is_due = vec![false; starts.len()];
        starts.push(directives.len());
        Some(Blocks { test, directives, starts, is_due })
    }

    pub fn directives(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    /// Makes due the blocks that use what a due one defines, or that use one of `gone`, whose definitions stood in the
    /// first that is due. Gives the part of the test from the first due directive to the last.
    pub fn add_users(&mut self, gone: Vec<&'a [u8]>) -> Span {
        let first = self.is_due.iter().position(|&it| it).unwrap_or(self.is_due.len());
        let (mut changed, mut last) = (Names::from_iter(gone), first);
        for block in first..self.is_due.len() {
            if !self.is_due[block] && !changed.is_empty() {
                let mut uses = false;
                self.each_mention(block, &mut |name, defines, checked| match defines {
                    true if checked.status == Status::Matched => _ = changed.remove(name),
                    true => {}
                    false => uses |= changed.contains(name),
                });
                self.is_due[block] = uses;
            }
            if self.is_due[block] {
                self.each_mention(block, &mut |name, defines, _| changed.extend(defines.then_some(name)));
                last = block;
            }
        }
        let due = self.starts.get(last + 1).map_or(&[][..], |&end| &self.directives[self.starts[first]..end]);
        due.first().zip(due.last()).map_or(Span::default(), |(first, last)| first.head.join(last.pattern))
    }

    /// Makes due the blocks whose definitions a due one may use.
    pub fn add_definers(&mut self) {
        let mut wanted = Names::default();
        for block in (0..self.is_due.len()).rev() {
            // What a block defines for certain is known only if it will do as it did.
            let (stands, mut is_wanted) = (!self.is_due[block], false);
            if stands && !wanted.is_empty() {
                self.each_mention(block, &mut |name, defines, checked| {
                    let is_certain = checked.status == Status::Matched;
                    is_wanted |= defines && if is_certain { wanted.remove(name) } else { wanted.contains(name) };
                });
            }
            if !stands || is_wanted {
                self.is_due[block] = true;
                let mut own = Names::default();
                self.each_mention(block, &mut |name, defines, checked| match defines {
                    true => own.extend((checked.kind != Kind::Not).then_some(name)),
                    false => wanted.extend((!own.contains(name)).then_some(name)),
                });
            }
        }
    }

    fn each_mention(&self, block: usize, visit: &mut dyn FnMut(&'a [u8], bool, &Checked)) {
        for checked in &self.directives[self.directives(block)] {
            each_mention(self.test, checked, &mut |name, defines| visit(name, defines, checked));
        }
    }
}

/// Each variable that a directive names, in order, with whether it defines it.
pub(super) fn each_mention<'a>(test: &'a [u8], checked: &Checked, visit: &mut dyn FnMut(&'a [u8], bool)) {
    if checked.status == Status::Matched {
        checked.bindings.iter().for_each(|binding| visit(&test[binding.name.range()], binding.defines));
    } else if !is_literal(test, checked.head) {
        for (_, segment) in segments(test, checked.pattern) {
            match segment {
                Ok(Segment::Define { name, .. }) => visit(&test[name.range()], true),
                Ok(Segment::Use { name }) => visit(&test[name.range()], false),
                _ => {}
            }
        }
    }
}

pub(super) fn is_literal(test: &[u8], head: Span) -> bool {
    test[head.range()].ends_with(b"}:")
}
