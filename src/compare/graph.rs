//! Which statement of a function became which, and what that means for its graphs.

use super::ChangeKind;
use super::changes::Paired;
use crate::cfg::{Change, Changes, Comparison, Counterpart, Pairing, key};
use crate::ir::{Block, BlockId, EdgeId, Function, FunctionId, Module};
use crate::text::{SharedSort, Span, counted};

#[derive(Clone, Debug)]
pub struct Tie {
    pub span: Span,
    pub other: Option<Span>,
    pub change: Option<ChangeKind>,
    is_label: bool,
    /// The words that differ.
    marks: Vec<Span>,
}

/// For each side, its statements in order.
#[derive(Clone, Debug)]
pub struct Ties([Vec<Tie>; 2]);

impl Ties {
    pub(super) fn new(paired: &Paired) -> Ties {
        Ties([0, 1].map(|own| {
            let tie = |(at, statement): (usize, &super::unit::Statement)| {
                let (other, change) = (paired.pairs.statements.other(own, at), paired.kind(own, at));
                let pair = other
                    .filter(|_| change == Some(ChangeKind::Changed))
                    .map(|other| if own == 0 { [at, other] } else { [other, at] });
                let runs = pair.into_iter().flat_map(|pair| paired.differing_runs(pair));
                let marks = runs.flat_map(|run| &statement.words[run[own].clone()]).map(|word| word.span).collect();
                let other = other.map(|other| paired.units[1 - own].statements[other].span);
                Tie { span: statement.span, other, change, is_label: statement.is_label, marks }
            };
            paired.units[own].statements.iter().enumerate().map(tie).collect()
        }))
    }

    /// The statement that holds an offset.
    pub fn at(&self, side: usize, offset: u32) -> Option<&Tie> {
        self.within(side, Span { start: offset, end: offset + 1 }).find(|tie| !tie.span.is_empty())
    }

    pub fn changes(&self) -> usize {
        self.0[1].iter().filter(|it| it.change.is_some()).count()
            + self.0[0].iter().filter(|it| it.other.is_none()).count()
    }

    fn within(&self, side: usize, span: Span) -> impl Iterator<Item = &Tie> {
        let ties = &self.0[side];
        ties[ties.partition_point(|tie| tie.span.end <= span.start && tie.span.start < span.start)..]
            .iter()
            .take_while(move |tie| tie.span.start < span.end)
    }

    /// The region of the other side that has the most of this one's own statements.
    pub fn counterpart(
        &self,
        side: usize,
        function: &Function,
        others: &Module,
        origin: &crate::ir::Origin,
    ) -> Option<FunctionId> {
        let instructions = function.blocks.iter().flat_map(|block| &block.instructions);
        let mut found: Vec<u32> =
            instructions.filter_map(|it| Some(self.at(side, it.span.start)?.other?.end)).collect();
        found.sort_stably();
        let share = |other: &Function| {
            let has = |span: Span| {
                found.get(found.partition_point(|&end| end <= span.start)).is_some_and(|&end| end <= span.end)
            };
            other.blocks.iter().flat_map(|block| &block.instructions).filter(|it| has(it.span)).count()
        };
        let candidates = others
            .functions
            .iter_enumerated()
            .filter(|(_, other)| other.name == function.name && other.origin == *origin);
        candidates.map(|(id, other)| (share(other), id)).filter(|it| it.0 > 0).max_by_key(|it| it.0).map(|it| it.1)
    }

    /// `functions` lie within the units that were tied.
    pub fn comparison(&self, functions: [&Function; 2]) -> Comparison {
        let blocks = self.pair_blocks(functions);
        let mut edges = Pairing::<EdgeId>::new(functions.map(|function| function.edges.len()));
        for with_label in [true, false] {
            edges.pair_in_order(&|own, id| {
                let edge = &functions[own].edges[id];
                Some(key(&(
                    blocks.id_before(own, edge.from)?,
                    blocks.id_before(own, edge.to)?,
                    with_label.then_some(&edge.label),
                )))
            });
        }
        let mut sides = [0, 1].map(|own| self.changes_of(own, functions, &blocks, &edges));
        for pair in blocks.pairs() {
            let differs = (0..2).any(|own| sides[own].blocks[pair[own]].change.is_some());
            (0..2).for_each(|own| sides[own].blocks[pair[own]].change = differs.then_some(Change::Changed));
        }
        let mut comparison = Comparison::new(sides);
        if comparison.is_empty() && self.changes() > 0 {
            let is_header = self.0[1].first().is_some_and(|first| first.change.is_some()) && self.changes() == 1;
            let elsewhere =
                format!("No block here differs, but the function does, in {}", counted(self.changes(), "line"));
            comparison.summary = if is_header { "Only the signature differs".into() } else { elsewhere };
        }
        comparison
    }

    fn label_of(&self, side: usize, block: &Block) -> Option<&Tie> {
        let start = block.label.or(block.instructions.first().map(|it| it.span))?.start;
        self.within(side, Span { start, end: start + 1 }).find(|tie| tie.is_label)
    }

    /// By their labels and, where directives leave those out, by their instructions.
    fn pair_blocks(&self, functions: [&Function; 2]) -> Pairing<BlockId> {
        let mut pairing = Pairing::<BlockId>::new(functions.map(|function| function.blocks.len()));
        let place = |own: usize, tie: &Tie| [tie.other, Some(tie.span)][own].map(|span| key(&span));
        pairing.pair_in_order(&|own, id| place(own, self.label_of(own, &functions[own].blocks[id])?));
        pairing.pair_in_order(&|own, id| {
            let mut ties = functions[own].blocks[id].instructions.iter().filter_map(|it| self.at(own, it.span.start));
            place(own, ties.find(|tie| tie.other.is_some())?)
        });
        pairing.pair([BlockId::ENTRY; 2]);
        // A block that is only named is known by nothing else.
        pairing.pair_unique(&|own, id| {
            let block: &Block = &functions[own].blocks[id];
            block.instructions.is_empty().then(|| key(&block.name))
        });
        pairing
    }

    fn changes_of(
        &self,
        own: usize,
        functions: [&Function; 2],
        blocks: &Pairing<BlockId>,
        edges: &Pairing<EdgeId>,
    ) -> Changes {
        let (function, lone) = (functions[own], [Change::Removed, Change::Added][own]);
        let mut changes = Changes::default();
        for (id, edge) in function.edges.iter_enumerated() {
            let other = edges.other(own, id);
            let is_spelled_alike = |other: EdgeId| {
                function.origin != crate::ir::Origin::Code || functions[1 - own].edges[other].label == edge.label
            };
            changes.edges.push(Counterpart {
                other,
                change: other.map_or(Some(lone), |other| (!is_spelled_alike(other)).then_some(Change::Changed)),
            });
        }
        for (id, block) in function.blocks.iter_enumerated() {
            let other = blocks.other(own, id);
            let others = other.map_or(&[][..], |other| &functions[1 - own].blocks[other].instructions);
            let row = |instruction: &crate::ir::Instruction| {
                let tie = self.at(own, instruction.span.start);
                let found = tie
                    .and_then(|tie| tie.other)
                    .map(|span| (span, others.partition_point(|it| it.span.end <= span.start)));
                // An operation has changed if anything in its regions has.
                let extent = instruction.continued.iter().fold(instruction.span, |all, &line| all.join(line));
                let is_changed =
                    self.within(own, extent).any(|tie| tie.change.is_some() && !(tie.is_label && tie.span.is_empty()));
                let change = match tie.and_then(|tie| tie.change) {
                    Some(ChangeKind::Added | ChangeKind::Removed) => Some(lone),
                    Some(ChangeKind::Moved) => Some(Change::Moved),
                    _ => is_changed.then_some(Change::Changed),
                };
                let is_there = |(span, at): &(Span, usize)| others.get(*at).is_some_and(|it| it.span.overlaps(*span));
                Counterpart { other: found.filter(is_there).map(|it| it.1), change: change.filter(|_| other.is_some()) }
            };
            let rows = changes.instructions.push(block.instructions.iter().map(row).collect());
            for (at, phi) in block.phis.iter().enumerate() {
                for (operand, incoming) in phi.incoming.iter().enumerate() {
                    let is_marked = self
                        .at(own, incoming.span.start)
                        .is_some_and(|tie| tie.marks.iter().any(|it| it.overlaps(incoming.span)));
                    let is_lone = incoming.edge.is_some_and(|edge| changes.edges[edge].other.is_none());
                    let change = if is_lone { lone } else { Change::Changed };
                    changes
                        .incoming
                        .extend(((is_marked || is_lone) && other.is_some()).then_some(((id, at, operand), change)));
                }
            }
            let differs = changes.instructions[rows].iter().any(|row| row.change.is_some())
                || self.label_of(own, block).is_some_and(|tie| tie.change.is_some() && tie.other.is_some())
                || changes.incoming.last().is_some_and(|last| last.0.0 == id);
            changes
                .blocks
                .push(Counterpart { other, change: other.map_or(Some(lone), |_| differs.then_some(Change::Changed)) });
        }
        changes
    }
}
