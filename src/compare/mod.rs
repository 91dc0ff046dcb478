//! What differs in meaning between two versions of a text: in its code, its directives and its RUN lines.
//!
//! Each version is cut into [`unit`]s, one for each function and one for all else. Units pair by name, and their
//! statements by [`pairing`]. Only then are the pairs compared, word by word. Nothing but a comment, a name or one of
//! [`llvm`]'s spellings is ever taken for no change, and what is so hidden is counted.
//!
//! Directives are compared as each call reads them, so a prefix that is split or merged is no change.
//! Where directives are held against code, or IR against assembly, `cfg::compare` does it: that can only say
//! whether one fits the other.

mod aliases;
mod calls;
mod cause;
mod changes;
mod code;
mod diagnostics;
mod differences;
mod directives;
mod graph;
mod llvm;
mod pairing;
mod parts;
#[cfg(test)]
mod tests;
mod unit;
mod weakening;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cfg::{Pairing, key};
use crate::filecheck::Outline;
use crate::ir::{FunctionId, Origin};
use crate::test_file::TestFile;
use crate::text::{Line, SharedSort};
use aliases::Aliases;
pub use cause::Cause;
use changes::Paired;
use code::{Code, Context};
pub use differences::{Change, ChangeKind, Differences, Hidden, HiddenKind, Subject, Weakening};
pub use graph::Ties;
use parts::Owner;
use unit::Unit;

/// Two versions, ready to be compared.
pub struct Versions<'a> {
    files: [&'a TestFile<'a>; 2],
    code: [Code<'a>; 2],
    contexts: [Context<'a>; 2],
}

/// The members of each unit of one side, with its owner.
type Groups<'a, T> = Vec<(Owner<'a>, Vec<T>)>;

impl<'a> Versions<'a> {
    pub fn new(files: [&'a TestFile<'a>; 2]) -> Versions<'a> {
        let code = files.map(Code::new);
        let ([old, new], [old_layout, new_layout]) =
            (Aliases::of_both(code.each_ref()), llvm::Layout::of_both(code.each_ref()));
        Versions {
            files,
            code,
            contexts: [Context { aliases: old, layout: old_layout }, Context { aliases: new, layout: new_layout }],
        }
    }

    /// All that differs.
    pub fn compare(&self) -> Differences {
        let mut all = Differences::default();
        let commands = self.files.map(calls::unit);
        self.paired(&commands).report(Subject::Commands, None, None, &mut all);
        all.weakenings.extend(weakening::of_conditions(self.files));
        self.compare_code(&mut all);
        self.compare_checks(&mut all);
        let diagnostics = self.files.map(|file| diagnostics::unit(&file.source));
        let diagnostics = self.paired(&diagnostics);
        diagnostics.report(Subject::Checks, None, None, &mut all);
        all.weakenings.extend(weakening::of_diagnostics(&diagnostics));
        self.compare_comments(&mut all);
        let (mut changed, mut weakened) = (FxHashSet::default(), FxHashSet::default());
        let numbers = |lines: &[Option<Line>; 2]| lines.map(|line| line.map(|line| line.number));
        all.changes.retain(|it| changed.insert((it.subject, numbers(&it.lines))));
        all.weakenings.retain(|it| weakened.insert((it.side, it.line.number, it.message.clone())));
        all.hidden.retain(|it| changed.insert((Subject::Checks, numbers(&it.lines))));
        all
    }

    /// What differs in the code alone, as between a test and its output.
    pub fn compare_only_code(&self) -> Differences {
        let mut all = Differences::default();
        self.compare_code(&mut all);
        all
    }

    /// How the statements of a function stand to those of another. Both are code, or both directives.
    pub fn ties(&self, functions: [FunctionId; 2]) -> Ties {
        let units = [0, 1].map(|own| {
            let (file, code) = (self.files[own], &self.code[own]);
            let function = &file.module().functions[functions[own]];
            let Origin::Checks { prefix } = &function.origin else {
                let at =
                    code.parts.partition_point(|part| part.span.end <= function.span.start).min(code.parts.len() - 1);
                return code.unit(&[at], &self.contexts[own]);
            };
            let readings = calls::readings(file);
            let prefixes = readings.iter().find(|it| it.prefixes.contains(prefix)).map_or(&[][..], |it| it.prefixes);
            let groups = self.directives(own, prefixes).into_iter().map(|group| group.1);
            let held =
                |outlines: &Vec<Outline>| outlines.iter().filter(|it| it.pattern.overlaps(function.span)).count();
            directives::unit(&file.source, &groups.max_by_key(held).unwrap_or_default(), false)
        });
        Ties::new(&self.paired(&units))
    }

    fn paired<'b>(&'b self, units: &'b [Unit<'a>; 2]) -> Paired<'b> {
        Paired::new(self.files.map(|file| &file.source), units.each_ref())
    }

    fn compare_code(&self, all: &mut Differences) {
        let groups = self
            .code
            .each_ref()
            .map(|code| grouped(code.parts.iter().map(|part| part.owner).zip(0..), |_| !code.file.source.is_listing()));
        let unit = |own: usize, at: usize| self.code[own].unit(&groups[own][at].1, &self.contexts[own]);
        for places in pair_groups(&groups, &unit) {
            let units = [0, 1].map(|own| places[own].map_or_else(Unit::default, |at| unit(own, at)));
            let (owner, lone) = describe(&groups, places, self.files[0].source.is_listing());
            self.paired(&units).report(Subject::Code, owner.name(), lone, all);
        }
    }

    /// The directives that a call with these prefixes reads, by function.
    fn directives(&self, side: usize, prefixes: &[String]) -> Groups<'a, Outline> {
        let (source, outlines) = (&self.files[side].source, &self.files[side].directives().outlines.raw);
        let owners = self.code[side].owners_of_directives();
        let is_read = |outline: &Outline| prefixes.iter().any(|prefix| prefix == source.slice(outline.prefix));
        grouped(owners.iter().copied().zip(outlines.iter().copied()).filter(|it| is_read(&it.1)), |_| false)
    }

    fn compare_checks(&self, all: &mut Differences) {
        let readings = self.files.map(calls::readings);
        let pairing = calls::pair(&readings);
        let has_gaps = self.files[0].source.is_listing();
        let mut done = FxHashSet::default();
        let mut compared: [FxHashSet<u32>; 2] = Default::default();
        for calls in everything(&pairing, readings.each_ref().map(Vec::len), true) {
            let reading = |own: usize| calls[own].map(|at| &readings[own][at]);
            all.weakenings.extend(reading(0).iter().flat_map(|old| weakening::of_call(self.files, old, reading(1))));
            let mut groups = [0, 1].map(|own| self.directives(own, reading(own).map_or(&[], |it| it.prefixes)));
            let is_lone = calls.contains(&None);
            for (own, (_, outlines)) in
                (0..2).zip(&mut groups).flat_map(|(own, all)| all.iter_mut().map(move |it| (own, it)))
            {
                outlines.retain(|outline| compared[own].insert(outline.head.start) || !is_lone);
            }
            let flags = (0..2).filter_map(|own| reading(own)?.call).flat_map(|call| &call.flags);
            let is_strict = flags.into_iter().any(|flag| flag.ends_with("-strict-whitespace"));
            let unit = |own: usize, at: usize| directives::unit(&self.files[own].source, &groups[own][at].1, is_strict);
            for places in pair_groups(&groups, &unit) {
                let outlines = [0, 1].map(|own| places[own].map_or(&[][..], |at| &groups[own][at].1));
                let (owner, lone) = describe(&groups, places, has_gaps || is_lone);
                if let (Some(name), Some(old), [[first, ..], []]) =
                    (owner.name(), reading(0).filter(|_| lone.is_some()), outlines)
                    && self.may_define(1, name)
                {
                    all.weakenings.push(weakening::of_lost_checks(
                        &self.files[0].source,
                        first.head,
                        name,
                        old.prefixes,
                    ));
                }
                if !done.insert((is_strict, outlines.map(|all| all.iter().map(|it| it.head.start).collect::<Vec<_>>())))
                {
                    continue;
                }
                let units = [0, 1].map(|own| directives::unit(&self.files[own].source, outlines[own], is_strict));
                let paired = self.paired(&units);
                let of_call = (0..2).find(|&own| is_lone && reading(own).is_some_and(|it| it.call.is_some()));
                let lone = lone.or(of_call.map(|own| Cause::Call(ChangeKind::ONLY_IN[own])));
                if lone.is_none() {
                    all.weakenings.extend(weakening::of_directives(&paired, owner.name()));
                }
                paired.report(Subject::Checks, owner.name(), lone, all);
            }
        }
    }

    /// Of a test whose code is not IR, all that is known is whether the name is still there.
    fn may_define(&self, side: usize, function: &str) -> bool {
        let code = &self.code[side];
        let mut names = code.parts.iter().filter_map(|part| part.owner.name()).peekable();
        if names.peek().is_none() {
            code.file.source.text().contains(function)
        } else {
            names.any(|name| name == function)
        }
    }

    fn compare_comments(&self, all: &mut Differences) {
        let comments = self.code.each_ref().map(|code| {
            code.file.source.lines().iter().copied().filter(|line| code.is_comment(line.span)).collect::<Vec<_>>()
        });
        let mut pairing = <Pairing>::new(comments.each_ref().map(Vec::len));
        pairing.pair_in_order(&|own, at| Some(key(&self.code[own].text(comments[own][at].span).trim_ascii())));
        let lone =
            everything(&pairing, comments.each_ref().map(Vec::len), false).into_iter().filter(|it| it.contains(&None));
        let lines = |places: [Option<usize>; 2]| [0, 1].map(|own| places[own].map(|at| comments[own][at]));
        all.hidden.extend(lone.map(|places| Hidden { kind: HiddenKind::Comment, lines: lines(places) }));
    }
}

/// A function's members are those in a row or, unless `starts_anew`, all that have its name.
fn grouped<'a, T>(members: impl Iterator<Item = (Owner<'a>, T)>, starts_anew: impl Fn(Owner) -> bool) -> Groups<'a, T> {
    let (mut groups, mut latest): (Groups<T>, FxHashMap<Owner, usize>) = Default::default();
    let mut last = None;
    for (owner, member) in members {
        let is_another = owner.name().is_some()
            && (starts_anew(owner) || last.is_some_and(|last: Owner| last != owner && last.name().is_some()));
        if is_another || !latest.contains_key(&owner) {
            latest.insert(owner, groups.len());
            groups.push((owner, Vec::new()));
        }
        groups[latest[&owner]].1.push(member);
        last = Some(owner);
    }
    groups
}

/// By name, and then the functions that have another name and the same body.
fn pair_groups<'a, T>(groups: &[Groups<T>; 2], unit: &dyn Fn(usize, usize) -> Unit<'a>) -> Vec<[Option<usize>; 2]> {
    let counts = groups.each_ref().map(Vec::len);
    let mut pairing = <Pairing>::new(counts);
    pairing.pair_in_order(&|own, at| Some(key(&groups[own][at].0)));
    if (0..2).all(|own| pairing.pairs().count() < counts[own]) {
        let body = |own, at| {
            unit(own, at).statements.iter().skip(1).map(|it| it.shape()).reduce(|sum, shape| key(&(sum, shape)))
        };
        pairing.pair_unique(&|own, at| groups[own][at].0.name().and_then(|_| body(own, at)));
    }
    everything(&pairing, counts, false)
}

/// The new side's things, each with its counterpart, and then the old side's that have none.
fn everything(pairing: &Pairing, counts: [usize; 2], pairs_first: bool) -> Vec<[Option<usize>; 2]> {
    let new = (0..counts[1]).map(|at| [pairing.other(1, at), Some(at)]);
    let mut all: Vec<_> =
        new.chain((0..counts[0]).filter(|&at| pairing.other(0, at).is_none()).map(|at| [Some(at), None])).collect();
    all.sort_stably_by(|places| pairs_first && places.contains(&None));
    all
}

/// The owner of a pair of groups, and the cause if only one side has that function. A part of a text does not tell.
fn describe<'a, T>(
    groups: &[Groups<'a, T>; 2],
    places: [Option<usize>; 2],
    is_partial: bool,
) -> (Owner<'a>, Option<Cause>) {
    let side = usize::from(places[1].is_some());
    let owner = groups[side][places[side].expect("one side has it")].0;
    let is_lone = places.contains(&None) && owner.name().is_some() && !is_partial;
    (owner, is_lone.then_some(Cause::Function(ChangeKind::ONLY_IN[side])))
}

/// The directives that belong to a function.
pub fn directives_of(file: &TestFile, function: &str) -> Vec<Outline> {
    let outlines = &file.directives().outlines.raw;
    let owners = parts::owners_of_directives(&file.source, &parts::parts(file), outlines);
    outlines.iter().zip(owners).filter(|(_, owner)| owner.name() == Some(function)).map(|it| *it.0).collect()
}
