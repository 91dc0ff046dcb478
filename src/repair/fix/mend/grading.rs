//! Says of each change whether it is cosmetic. Whatever is not known to be so changes what is tested.

use rustc_hash::FxHashSet;

use super::Scene;
use super::order::Entry;
use super::pass::Verdict;
use super::renaming::renamed;
use super::rewrite::Rewritten;
use super::variables::text_of;
use crate::diagnose::engine::{Filled, HOLE, is_operand, opcode};
use crate::diagnose::{Cause, Change, Fate};
use crate::filecheck::Kind;
use crate::ir::Language;
use crate::repair::fix::grade::{Concern, Grade, Remark};
use crate::repair::fix::syntax::{has_effect, is_commutative, is_respelled};

pub struct Grader<'a> {
    scene: &'a Scene<'a>,
    entries: &'a [Entry],
    verdicts: &'a [Verdict],
    /// With its section, each spelled-out name or register that has another spelling throughout.
    renamed: FxHashSet<(usize, &'a [u8])>,
    /// The line of each directive that stays.
    lines: Vec<Option<usize>>,
}

impl<'a> Grader<'a> {
    pub fn new(scene: &'a Scene<'a>, entries: &'a [Entry], verdicts: &'a [Verdict]) -> Grader<'a> {
        let mut lines = vec![None; scene.directives().len()];
        entries.iter().filter_map(|it| Some((it.staying()?, it.line))).for_each(|(at, line)| lines[at] = Some(line));
        Grader { scene, entries, verdicts, renamed: renamed(scene, entries, verdicts), lines }
    }

    pub fn of_entry(&self, at: usize) -> Vec<Remark> {
        let (entry, output) = (&self.entries[at], self.scene.output);
        let opcode = output.opcode(entry.line);
        let Some(index) = entry.directive else {
            let is_remark = output.is_blank(entry.line) || output.is_remark(entry.line);
            let change = if output.is_blank(entry.line) {
                Change::ExtraEmptyLines
            } else {
                Change::Lines(Fate::Extra, opcode.map(Box::from))
            };
            return vec![Remark::of(&change, is_remark)];
        };
        let mut remarks = Vec::new();
        if entry.is_moved {
            let (before, after) = self.lines.split_at(index);
            let neighbours = before.iter().rev().flatten().take(1).chain(after.iter().flatten().take(1));
            let keeps_block = neighbours.into_iter().any(|&line| output.share_block(line, entry.line));
            let is_cosmetic = self.is_ir(entry.line)
                && (output.function(entry.line).is_none() || keeps_block && !opcode.is_none_or(has_effect));
            remarks.push(Remark::of(&Change::Lines(Fate::Moved, opcode.map(Box::from)), is_cosmetic));
        }
        match (self.scene.directives()[index].kind, entry.kind) {
            (Kind::Count(old), new) if new != Kind::Count(old) => {
                remarks.push(Remark::of(&Change::TooFewMatches, false))
            }
            (old, new)
                if old.line_breaks_before().is_some() && new.line_breaks_before().is_none() && !entry.is_moved =>
            {
                let follows_blank = old == Kind::Next && output.is_blank(entry.line.saturating_sub(1));
                let grade = if follows_blank { Grade::Cosmetic } else { Grade::Substantive };
                remarks.push(Remark { grade, concern: Concern::Untied });
            }
            _ => {}
        }
        if let Verdict::Rewritten(rewritten) = &self.verdicts[at] {
            let is_cosmetic = |change| self.is_cosmetic(change, rewritten, index, entry.line);
            remarks.extend(
                rewritten.topics.iter().map(|it| Remark::of(told(&it.narrow, rewritten), is_cosmetic(&it.narrow))),
            );
            let pattern = &self.scene.directives()[index].pattern;
            let is_respaced = || {
                text_of(pattern, pattern.span).replace([' ', '\t'], "") == rewritten.pattern.replace([' ', '\t'], "")
            };
            let concern =
                || if is_respaced() { Concern::Change(Change::Cause(Cause::WhiteSpace)) } else { Concern::Rebound };
            let rebound = || Remark { grade: Grade::Cosmetic, concern: concern() };
            remarks.extend(rewritten.topics.is_empty().then(rebound));
        }
        remarks
    }

    /// Of a directive that goes.
    pub fn of_loss(&self, index: usize) -> Remark {
        let directive = &self.scene.directives()[index];
        match directive.kind {
            Kind::Empty => Remark::of(&Change::MissingEmptyLine, true),
            Kind::Same => Remark::of(&Change::ShortLine, false),
            _ => {
                let filled = Filled::new(&directive.pattern, None);
                Remark::of(&Change::Lines(Fate::Missing, opcode(&filled.text).map(Box::from)), false)
            }
        }
    }

    fn is_ir(&self, line: usize) -> bool {
        matches!(self.scene.output.language(line), Some(Language::Llvm | Language::Mlir))
    }

    fn is_cosmetic(&self, change: &Change, rewritten: &Rewritten, index: usize, line: usize) -> bool {
        match change {
            _ if rewritten.is_in_comment => true,
            Change::TypedPointers | Change::PhiOrder | Change::Cause(Cause::WhiteSpace) => true,
            Change::SwappedOperands => self.is_ir(line) && self.scene.output.opcode(line).is_some_and(is_commutative),
            Change::Tokens { expected, found } => {
                let is_renamed = self.renamed.contains(&(self.scene.sections.index_of(index), expected));
                let whole = self.scene.output.bytes(self.scene.output.lines.span(line));
                is_renamed && !rewritten.displaces_variable || is_respelled(expected, found, whole)
            }
            _ => false,
        }
    }
}

/// The names that variables stand for mean nothing to a reader of the test.
fn told<'c>(change: &'c Change, rewritten: &Rewritten) -> &'c Change {
    let is_value = |text: &[u8]| is_operand(text) || text == [HOLE];
    match change {
        Change::Tokens { expected, found } if rewritten.displaces_variable && is_value(expected) && is_value(found) => {
            &Change::Operands
        }
        _ => change,
    }
}
