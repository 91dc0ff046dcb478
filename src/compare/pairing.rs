//! Pairs the statements and the names of two units.
//!
//! Names pair as their definitions do, so a changed instruction does not change its users. Three pairings are tried,
//! and the one that leaves the fewest changes is taken: by the text's order, by the names that people gave, and by
//! role. A poor pairing can only show more changes than there are, since every pair is then compared word by word.

use std::collections::VecDeque;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use rustc_hash::FxHashMap;

use super::unit::{NameId, Term, Unit};
use crate::cfg::{Adjacency, Pairing, key};
use crate::text::SharedSort;

/// How many steps from a statement its role is looked for, through its operands and its users.
const ROLE_DEPTH: usize = 3;
/// A statement with more words is not looked at again for each of its operands.
const LONG_STATEMENT: usize = 256;

pub struct Pairs {
    pub statements: Pairing,
    pub names: Pairing<NameId>,
    /// For each statement before, whether its counterpart stands elsewhere among the others.
    pub is_moved: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Order,
    Spelling,
    Role,
}

impl Pairs {
    pub fn new(units: [&Unit; 2]) -> Pairs {
        let sides = units.map(Side::new);
        let mut best: Option<(usize, Pairs)> = None;
        for evidence in [Evidence::Order, Evidence::Spelling, Evidence::Role] {
            let pairs = Pairer::new(&sides).run(evidence);
            let changes = pairs.count_changes(units);
            best = best.filter(|best| best.0 <= changes).or(Some((changes, pairs)));
            // Units that differ at all have one change at least, and the text's order finds those that do not.
            if changes <= 1 {
                break;
            }
        }
        best.expect("a pairing was tried").1
    }

    /// The same for a name and its counterpart, and for no other two.
    pub fn resolve(&self, side: usize, name: NameId) -> NameId {
        NameId::new(self.names.id_before(side, name).map_or(name.index() * 3 + side, |name| name.index() * 3 + 2))
    }

    pub fn agree(&self, units: [&Unit; 2], pair: [usize; 2]) -> bool {
        let [before, after] = [0, 1].map(|own| units[own].statements[pair[own]].terms(|it| self.resolve(own, it)));
        before == after
    }

    fn count_changes(&self, units: [&Unit; 2]) -> usize {
        let differs = |pair: [usize; 2]| self.is_moved[pair[0]] || !self.agree(units, pair);
        let saved: usize = self.statements.pairs().map(|pair| 2 - usize::from(differs(pair))).sum();
        units[0].statements.len() + units[1].statements.len() - saved
    }
}

/// What every pairing needs to know of one unit.
struct Side<'a> {
    unit: &'a Unit<'a>,
    shapes: Vec<u64>,
    users: Adjacency<NameId, usize>,
    /// For each statement, the label before it.
    labels: Vec<Option<usize>>,
}

impl<'a> Side<'a> {
    fn new(unit: &'a Unit<'a>) -> Side<'a> {
        let statements = || unit.statements.iter().enumerate();
        let uses = statements().flat_map(|(at, statement)| statement.names().map(move |name| (name, at)));
        let users = Adjacency::new(unit.names.len(), uses.filter(|&(name, at)| unit.names[name].definer != Some(at)));
        let labels = statements().scan(None, |last, (at, statement)| {
            *last = statement.is_label.then_some(at).or(*last);
            Some(*last)
        });
        Side { unit, shapes: unit.statements.iter().map(|it| it.shape()).collect(), users, labels: labels.collect() }
    }

    /// Colours, as in Weisfeiler and Leman's test: each takes in those of the operands' definitions and of the users.
    fn refine(&self, colours: &[u64]) -> Vec<u64> {
        let colour = |(at, statement): (usize, &super::unit::Statement)| {
            let definers = statement.names().filter_map(|name| self.unit.names[name].definer);
            let users = statement.defines.iter().flat_map(|&name| self.users.of(name));
            let operands = definers.fold(0, |sum, definer| key(&(sum, colours[definer])));
            key(&(colours[at], operands, users.fold(0u64, |sum, &user| sum.wrapping_add(colours[user]))))
        };
        self.unit.statements.iter().enumerate().map(colour).collect()
    }
}

struct Pairer<'a> {
    sides: &'a [Side<'a>; 2],
    statements: Pairing,
    names: Pairing<NameId>,
    /// The names that have been paired, and whose users have not been looked at since.
    fresh: VecDeque<[NameId; 2]>,
}

impl<'a> Pairer<'a> {
    fn new(sides: &'a [Side<'a>; 2]) -> Pairer<'a> {
        let statements = Pairing::new(sides.each_ref().map(|side| side.shapes.len()));
        Pairer {
            sides,
            statements,
            names: Pairing::new(sides.each_ref().map(|side| side.unit.names.len())),
            fresh: VecDeque::new(),
        }
    }

    fn run(mut self, evidence: Evidence) -> Pairs {
        let sides = self.sides;
        let statement = |own: usize, at: usize| &sides[own].unit.statements[at];
        let shape = |own: usize, at: usize| Some(sides[own].shapes[at]);
        let subject = |own: usize, at: usize| statement(own, at).subject.as_ref().map(key);
        let is_unordered = sides.iter().all(|side| side.unit.is_unordered);
        self.names.pair_in_order(&|own, id| {
            let name = &sides[own].unit.names[id];
            (name.definer.is_none() && !name.is_counted).then(|| key(&name.spelling))
        });
        self.fresh.extend(self.names.pairs());
        if is_unordered {
            self.pair_all(|pairing| pairing.pair_unique(&shape));
        } else if sides.iter().all(|side| !side.shapes.is_empty())
            && subject(0, 0) == subject(1, 0)
            && subject(0, 0).is_some()
            && statement(0, 0).defines.len() > 1
        {
            self.pair([0, 0]);
        }
        if evidence == Evidence::Spelling {
            let spelling = |own: usize, at: usize| {
                let name = &sides[own].unit.names[*statement(own, at).defines.first()?];
                (!name.is_counted).then(|| key(&(name.spelling, subject(own, at))))
            };
            self.pair_all(|pairing| pairing.pair_unique(&spelling));
        }
        if evidence != Evidence::Order {
            self.pair_by_role();
        }
        self.pair_between_pairs(&|_, own, at| shape(own, at));
        if evidence != Evidence::Order || is_unordered {
            let meanings =
                [0, 1].map(|own| (0..sides[own].shapes.len()).map(|at| self.meaning(own, at)).collect::<Vec<_>>());
            self.pair_all(|pairing| {
                pairing.pair_in_order(&|own, at| (!statement(own, at).is_label).then(|| meanings[own][at]))
            });
            self.pair_labels();
        }
        self.pair_definers(&|_| true);
        if is_unordered {
            self.pair_all(|pairing| pairing.pair_unique(&subject));
        }
        self.pair_between_pairs(&|_, own, at| subject(own, at).or(shape(own, at)));
        for [before, after] in self.gaps().into_iter().filter(|_| !is_unordered) {
            if let (&[before], &[after]) = (&before[..], &after[..]) {
                self.pair([before, after]);
            }
        }
        self.pair_free_names();
        let mut is_moved = vec![false; sides[0].shapes.len()];
        self.statements.pairs().for_each(|pair| is_moved[pair[0]] = !is_unordered);
        self.in_order().into_iter().for_each(|pair| is_moved[pair[0]] = false);
        Pairs { statements: self.statements, names: self.names, is_moved }
    }

    /// From the arguments and from unique statements outwards.
    fn pair_by_role(&mut self) {
        let sides = self.sides;
        let first = sides.each_ref().map(|side| side.shapes.clone());
        let refined = |last: &[Vec<u64>; 2]| Some([0, 1].map(|own| sides[own].refine(&last[own])));
        let colours: Vec<_> = std::iter::successors(Some(first), refined).skip(1).take(ROLE_DEPTH).collect();
        self.spread();
        for colours in colours.iter().rev() {
            self.pair_all(|pairing| pairing.pair_unique(&|own, at| Some(colours[own][at])));
            self.spread();
        }
        self.pair_labels();
        self.spread();
        self.pair_between_pairs(&|pairer, own, at| Some(pairer.meaning(own, at)));
        self.spread();
        self.pair_definers(&|pair| sides[0].shapes[pair[0]] == sides[1].shapes[pair[1]]);
        self.spread();
    }

    fn pair(&mut self, pair: [usize; 2]) {
        let [before, after] = [0, 1].map(|own| &self.sides[own].unit.statements[pair[own]]);
        if before.is_label != after.is_label || !self.statements.pair(pair) {
            return;
        }
        // Where an argument has come or gone, the uses of the others tell which is which.
        let count = if before.defines.len() == after.defines.len() { usize::MAX } else { usize::from(before.is_label) };
        let names = before.defines.iter().zip(&after.defines).take(count).map(|(&before, &after)| [before, after]);
        self.fresh.extend(names.filter(|&names| self.names.pair(names)));
    }

    /// Takes the pairs that `choose` makes.
    fn pair_all(&mut self, choose: impl FnOnce(&mut Pairing)) {
        let mut chosen = self.statements.clone();
        choose(&mut chosen);
        chosen.pairs().for_each(|pair| self.pair(pair));
    }

    /// A statement's shape, with those of its names that are paired.
    fn meaning(&self, side: usize, at: usize) -> u64 {
        let resolve = |name| self.names.id_before(side, name).map_or(NameId::new(0), |name| name + 1);
        let terms: Vec<Term> = self.sides[side].unit.statements[at].terms(resolve);
        key(&terms)
    }

    /// Pairs the users of paired names that do the same with them, where both sides have as many.
    fn spread(&mut self) {
        while let Some(names) = self.fresh.pop_front() {
            let mut alike: FxHashMap<u64, [Vec<usize>; 2]> = FxHashMap::default();
            for (own, side) in self.sides.iter().enumerate() {
                let is_due = |&&at: &&usize| {
                    self.statements.other(own, at).is_none() && side.unit.statements[at].words.len() < LONG_STATEMENT
                };
                for &user in side.users.of(names[own]).iter().filter(is_due) {
                    let users = &mut alike.entry(self.meaning(own, user)).or_default()[own];
                    users.extend((users.last() != Some(&user)).then_some(user));
                }
            }
            let is_sure = |[before, after]: &[Vec<usize>; 2]| before.len() == 1 && after.len() == 1;
            let mut pairs: Vec<_> = alike.into_values().filter(is_sure).map(|users| users.map(|it| it[0])).collect();
            pairs.sort_stably();
            pairs.into_iter().for_each(|pair| self.pair(pair));
        }
    }

    /// A block goes where the first of its paired statements does.
    fn pair_labels(&mut self) {
        for pair in self.statements.pairs().collect::<Vec<_>>() {
            if let [Some(before), Some(after)] = [0, 1].map(|own| self.sides[own].labels[pair[own]]) {
                self.pair([before, after]);
            }
        }
    }

    /// The unpaired names that stand in the same place of paired statements, the commonest first.
    fn votes(&self) -> Vec<[NameId; 2]> {
        let mut votes: FxHashMap<[NameId; 2], usize> = FxHashMap::default();
        for pair in self.statements.pairs() {
            let [before, after] = [0, 1].map(|own| &self.sides[own].unit.statements[pair[own]]);
            if before.names().count() == after.names().count() {
                let names = before.names().zip(after.names()).map(<[NameId; 2]>::from);
                names
                    .filter(|&names| self.names.are_free(names))
                    .for_each(|names| *votes.entry(names).or_default() += 1);
            }
        }
        let is_respelled = |names: [NameId; 2]| {
            self.sides[0].unit.names[names[0]].spelling != self.sides[1].unit.names[names[1]].spelling
        };
        let mut votes: Vec<_> =
            votes.into_iter().map(|(names, count)| (usize::MAX - count, is_respelled(names), names)).collect();
        votes.sort_stably();
        votes.into_iter().map(|vote| vote.2).collect()
    }

    fn definers(&self, names: [NameId; 2]) -> [Option<usize>; 2] {
        [0, 1].map(|own| self.sides[own].unit.names[names[own]].definer)
    }

    /// Pairs the statements whose results the same users have.
    fn pair_definers(&mut self, may_pair: &dyn Fn([usize; 2]) -> bool) {
        for names in self.votes() {
            if let [Some(before), Some(after)] = self.definers(names)
                && may_pair([before, after])
            {
                self.pair([before, after]);
            }
        }
    }

    fn pair_free_names(&mut self) {
        for names in self.votes() {
            let may_pair = match self.definers(names) {
                [Some(before), Some(after)] => self.statements.other(0, before) == Some(after),
                // A header that gains a `-SAME` defines what its first uses did.
                definers => definers.iter().flatten().all(|&definer| definer == 0),
            };
            if may_pair {
                self.names.pair(names);
            }
        }
    }

    /// The most pairs that are in the same order on both sides, by patience sorting.
    fn in_order(&self) -> Vec<[usize; 2]> {
        let pairs: Vec<_> = self.statements.pairs().collect();
        let (mut ends, mut previous): (Vec<usize>, _) = (Vec::new(), Vec::new());
        for (index, pair) in pairs.iter().enumerate() {
            let length = ends.partition_point(|&end| pairs[end][1] < pair[1]);
            previous.push(length.checked_sub(1).map(|at| ends[at]));
            ends.resize(ends.len().max(length + 1), index);
            ends[length] = index;
        }
        let mut kept: Vec<_> =
            std::iter::successors(ends.last().copied(), |&at| previous[at]).map(|at| pairs[at]).collect();
        kept.reverse();
        kept
    }

    /// The unpaired statements between each two pairs that are in order, where both sides have some.
    fn gaps(&self) -> Vec<[Vec<usize>; 2]> {
        let mut start = [0, 0];
        let gap = |end: [usize; 2]| {
            let gap = [0, 1].map(|own| {
                (start[own]..end[own]).filter(|&at| self.statements.other(own, at).is_none()).collect::<Vec<_>>()
            });
            start = end.map(|at| at + 1);
            gap
        };
        let ends = self.in_order().into_iter().chain([self.sides.each_ref().map(|side| side.shapes.len())]);
        ends.map(gap).filter(|gap| gap.iter().all(|side| !side.is_empty())).collect()
    }

    /// Among statements that are alike, the text's order decides.
    fn pair_between_pairs(&mut self, key_of: &dyn Fn(&Self, usize, usize) -> Option<u64>) {
        for gap in self.gaps() {
            let keys = [0, 1].map(|own| gap[own].iter().map(|&at| key_of(self, own, at)).collect::<Vec<_>>());
            for pair in common(&keys[0], &keys[1]) {
                self.pair([gap[0][pair[0]], gap[1][pair[1]]]);
            }
        }
    }
}

/// The indexes of a long common subsequence.
pub fn common<T: Eq + std::hash::Hash>(before: &[T], after: &[T]) -> Vec<[usize; 2]> {
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(before.len()) };
    input.update_before(before.iter());
    input.update_after(after.iter());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let before = (0..before.len()).filter(|&at| !diff.is_removed(at as u32));
    before.zip((0..after.len()).filter(|&at| !diff.is_added(at as u32))).map(Into::into).collect()
}
