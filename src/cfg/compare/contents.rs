//! Judges the instructions and phi operands of paired blocks.

use rustc_hash::FxHashMap;

use super::align::align;
use super::atoms::{Atom, Version};
use super::fit::{Equivalence, Shapes, either_fits};
use super::matches::Matches;
use super::pairing::{Pairing, key};
use super::{Change, Changes, Counterpart};
use crate::ir::{BlockId, Language};
use crate::text::SharedSort;

/// For each side, each result of an instruction, with that of the instruction's counterpart.
type Results<'a> = [FxHashMap<Atom<'a>, Option<Atom<'a>>>; 2];

/// Values agree if their definitions are paired.
struct Values<'a> {
    results: &'a Results<'a>,
    own: usize,
    /// Whether the tool keeps the names of arguments.
    keeps_names: bool,
}

impl Equivalence for Values<'_> {
    fn is_open(&self, atom: Atom) -> bool {
        Shapes.is_open(atom) && !self.results[self.own].contains_key(&atom)
    }

    fn agree(&self, own: Atom, other: Atom) -> bool {
        let is_numbered = |name: &str| name[1..].parse::<u32>().is_ok();
        match (self.results[self.own].get(&own), self.results[1 - self.own].get(&other), own, other) {
            (Some(Some(counterpart)), ..) => *counterpart == other,
            (_, Some(Some(_)), ..) => false,
            (None, None, Atom::Name(a), Atom::Name(b)) => {
                a == b || !self.keeps_names || is_numbered(a) || is_numbered(b)
            }
            _ => own == other,
        }
    }
}

struct Differ<'a> {
    versions: &'a [Version<'a>; 2],
    blocks: &'a Pairing<BlockId>,
    matches: &'a Matches<'a>,
    equivalences: [&'a dyn Equivalence; 2],
}

pub fn compare(versions: &[Version; 2], blocks: &Pairing<BlockId>, matches: &Matches, sides: &mut [Changes; 2]) {
    let aligned: Vec<_> = blocks.pairs().map(|pair| (pair, align(versions, pair, matches))).collect();
    let results = pair_results(versions, &aligned);
    let keeps_names = versions[0].view.graph().language != Language::Mlir;
    let equivalences = [0, 1].map(|own| Values { results: &results, own, keeps_names });
    let differ = Differ { versions, blocks, matches, equivalences: [&equivalences[0], &equivalences[1]] };
    for (pair, instructions) in &aligned {
        differ.instructions(*pair, instructions, sides);
        differ.phis(*pair, instructions, sides);
    }
    sides.iter_mut().for_each(|side| side.incoming.sort_stably_by(|entry| entry.0));
}

fn pair_results<'a>(versions: &[Version<'a>; 2], aligned: &[([BlockId; 2], Pairing)]) -> Results<'a> {
    let mut results: Results = versions.each_ref().map(|version| {
        version
            .lines
            .iter()
            .flatten()
            .filter(|line| !line.is_confirmed)
            .flat_map(|line| line.results())
            .map(|result| (result, None))
            .collect()
    });
    for (blocks, instructions) in aligned {
        for pair in instructions.pairs() {
            let [before, after] = [0, 1].map(|own| versions[own].lines[blocks[own]][pair[own]].results());
            for (before, after) in before.zip(after) {
                results[0].insert(before, Some(after));
                results[1].insert(after, Some(before));
            }
        }
    }
    results
}

impl Differ<'_> {
    fn instructions(&self, blocks: [BlockId; 2], pairing: &Pairing, sides: &mut [Changes; 2]) {
        let lines = [0, 1].map(|own| &self.versions[own].lines[blocks[own]]);
        for own in 0..2 {
            let other_version = &self.versions[1 - own];
            // Nothing stops lines from following a block's last directive.
            let mut may_be_skipped =
                other_version.is_partial || (other_version.is_pattern() && !self.matches.is_empty());
            for (at, line) in lines[own].iter().enumerate().rev() {
                let other = pairing.other(own, at);
                may_be_skipped =
                    other.map_or(may_be_skipped, |next| other_version.is_partial && lines[1 - own][next].may_skip);
                let is_lone = other.is_none() && !may_be_skipped && !line.is_confirmed;
                sides[own].instructions[blocks[own]][at] =
                    Counterpart { other, change: is_lone.then_some(Change::ONLY_IN[own]) };
            }
        }
        for pair in pairing.pairs().filter(|pair| !lines[0][pair[0]].is_confirmed) {
            if !either_fits(self.versions, [0, 1].map(|own| lines[own][pair[own]].atoms.as_slice()), self.equivalences)
            {
                (0..2).for_each(|own| sides[own].instructions[blocks[own]][pair[own]].change = Some(Change::Changed));
            }
        }
    }

    /// Phis pair as their instructions do, and block arguments by position.
    fn phis(&self, blocks: [BlockId; 2], instructions: &Pairing, sides: &mut [Changes; 2]) {
        let phis = [0, 1].map(|own| &self.versions[own].view.graph().blocks[blocks[own]].phis);
        let mut pairing = <Pairing>::new(phis.map(Vec::len));
        pairing.pair_in_order(&|own, phi| match phis[own][phi].instruction {
            Some(at) => instructions.id_before(own, at).map(|at| key(&at)),
            None => Some(u64::MAX),
        });
        for pair in pairing.pairs() {
            if self.operands(blocks, pair, sides) {
                for own in 0..2 {
                    let at = phis[own][pair[own]].instruction;
                    at.into_iter()
                        .for_each(|at| sides[own].instructions[blocks[own]][at].change = Some(Change::Changed));
                }
            }
        }
        for own in (0..2).filter(|own| !self.versions[1 - own].is_partial) {
            for (id, phi) in phis[own].iter().enumerate() {
                if phi.instruction.is_none() && pairing.other(own, id).is_none() {
                    let operands = (0..phi.incoming.len()).map(|operand| (blocks[own], id, operand));
                    sides[own].incoming.extend(operands.map(|operand| (operand, Change::ONLY_IN[own])));
                }
            }
        }
    }

    /// Operands pair as the blocks that they come from do. Returns whether any differs.
    fn operands(&self, blocks: [BlockId; 2], phis: [usize; 2], sides: &mut [Changes; 2]) -> bool {
        let operands = [0, 1].map(|own| &self.versions[own].view.graph().blocks[blocks[own]].phis[phis[own]].incoming);
        let mut pairing = <Pairing>::new(operands.map(Vec::len));
        pairing.pair_in_order(&|own, id| Some(key(&self.blocks.id_before(own, operands[own][id].block?)?)));
        // A directive may not say which block an operand comes from.
        for id in
            (0..operands[0].len().min(operands[1].len())).filter(|&id| operands.iter().any(|it| it[id].block.is_none()))
        {
            pairing.pair([id, id]);
        }
        if !operands[0].is_empty() && operands[0].iter().all(|operand| self.matches.confirm(0, operand.span)) {
            return false;
        }
        let mut differs = false;
        let mut mark = |own: usize, operand, change| {
            sides[own].incoming.push(((blocks[own], phis[own], operand), change));
            differs = true;
        };
        for pair in pairing.pairs() {
            let [before, after] = [0, 1].map(|own| self.versions[own].atoms(operands[own][pair[own]].written));
            if !either_fits(self.versions, [&before, &after], self.equivalences) {
                (0..2).for_each(|own| mark(own, pair[own], Change::Changed));
            }
        }
        for own in (0..2).filter(|own| !self.versions[1 - own].is_partial && !operands[1 - own].is_empty()) {
            let lone = (0..operands[own].len()).filter(|&id| pairing.other(own, id).is_none());
            lone.for_each(|id| mark(own, id, Change::ONLY_IN[own]));
        }
        differs
    }
}
