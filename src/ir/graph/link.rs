//! Makes the edges of a draft whose names have been looked up, and ties each phi operand to one.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::values::Scopes;
use super::{Draft, DraftBlock, Reference, Successor};
use crate::ir::input::Program;
use crate::ir::{Block, BlockId, Coverage, Edge, EdgeId, Evidence, Function, Incoming, Language};
use crate::text::Span;

/// Without `scopes`, the blocks get no mentions and the phis no values.
pub fn function(mut draft: Draft, program: &Program, scopes: Option<&Scopes>) -> Function {
    let mut blocks: IndexVec<BlockId, Block> =
        draft.blocks.iter_mut().map(|it| std::mem::take(&mut it.block)).collect();
    for reference in draft.blocks.iter_mut().filter(|_| scopes.is_some()).flat_map(DraftBlock::references) {
        let block = reference
            .block
            .map(|block| &mut blocks[block])
            .filter(|it| it.label != Some(reference.span) && !reference.span.is_empty());
        block.into_iter().for_each(|block| block.mentions.push(reference.span));
    }
    let is_machine_code = matches!(draft.language, Language::Mir | Language::Assembly);
    // After a gap, a branch may be that of a block which is not shown. We trust it where the graph
    // has no loose end, as in generated tests that never use `-NEXT`.
    let is_doubtful = blocks.iter().any(|block| block.evidence == Evidence::Inferred);
    let mut linker = Linker {
        edges: IndexVec::with_capacity(draft.blocks.iter().map(|block| block.targets.len()).sum()),
        latest: index_vec![None; blocks.len()],
        blocks: &mut blocks,
    };
    for (id, block) in draft.blocks.iter_mut_enumerated() {
        let first = linker.edges.next_idx();
        if is_machine_code {
            linker.distinct_edges(id, block);
        } else {
            linker.repeated_edges(id, block);
        }
        if is_doubtful && block.has_gap && !program.is_listing {
            linker.edges[first..].iter_mut().for_each(|edge| edge.evidence = Evidence::Inferred);
        }
    }
    if !program.is_whole() || !draft.has_header {
        linker.edges_from_sources(&draft.blocks);
    }
    linker.tie_sources(&draft.blocks);
    let edges = linker.edges;
    for phi in blocks.iter_mut().flat_map(|block| &mut block.phis) {
        let Some(scopes) = scopes else { break };
        phi.value = scopes.value_in(phi.name);
        phi.incoming.iter_mut().for_each(|incoming| incoming.value = scopes.value_in(incoming.written));
    }
    let coverage = if program.is_listing || !draft.has_header {
        Coverage::Excerpt
    } else if program.is_patterns() || draft.language == Language::Assembly {
        Coverage::FromEntry
    } else {
        Coverage::Whole
    };
    let Draft { name, language, span, parent, .. } = draft;
    Function {
        name: name.unwrap_or_default(),
        language,
        origin: program.origin.clone(),
        coverage,
        span,
        parent,
        blocks,
        edges,
    }
}

struct Linker<'a> {
    blocks: &'a mut IndexVec<BlockId, Block>,
    edges: IndexVec<EdgeId, Edge>,
    /// For each block, the latest edge to it.
    latest: IndexVec<BlockId, Option<EdgeId>>,
}

impl Linker<'_> {
    fn add(&mut self, from: BlockId, to: BlockId, evidence: Evidence) -> EdgeId {
        let id = self.edges.push(Edge { from, to, label: String::new(), evidence, branch: None, target: None });
        self.blocks[from].successors.push(id);
        self.latest[to] = Some(id);
        id
    }

    fn set_branch(&mut self, id: EdgeId, target: &mut Successor) {
        let edge = &mut self.edges[id];
        edge.label = std::mem::take(&mut target.label);
        edge.branch = target.branch;
        edge.target = (!target.to.is_elsewhere).then_some(target.to.span);
    }

    /// An edge for each target, with the values that it passes to block arguments.
    fn repeated_edges(&mut self, from: BlockId, block: &mut DraftBlock) {
        let arity = |target: &Successor| target.to.block.map_or(0, |to| self.blocks[to].phis.len());
        // Operands for successors come last, in the successors' order.
        let wanted = if block.passed.is_empty() { 0 } else { block.targets.iter().map(arity).sum() };
        let mut passed = block.passed.len().checked_sub(wanted).map_or(&[][..], |own| &block.passed[own..]);
        for target in &mut block.targets {
            let Some(to) = target.to.block else { continue };
            let id = self.add(from, to, target.to.evidence);
            self.set_branch(id, target);
            let phis = &mut self.blocks[to].phis;
            let arguments = passed.split_off(..phis.len()).unwrap_or(&target.arguments);
            for (phi, &span) in phis.iter_mut().zip(arguments) {
                phi.incoming.push(Incoming { block: Some(from), edge: Some(id), span, written: span, value: None });
            }
        }
    }

    fn existing(&self, from: BlockId, to: BlockId) -> Option<EdgeId> {
        self.latest[to].filter(|&id| self.edges[id].from == from)
    }

    /// One edge to each block that is listed or, where there is no list, named or fallen into.
    fn distinct_edges(&mut self, from: BlockId, block: &mut DraftBlock) {
        for &Reference { block: to, evidence, .. } in block.listed.iter().flatten() {
            if let Some(to) = to.filter(|&to| self.existing(from, to).is_none()) {
                self.add(from, to, evidence);
            }
        }
        for target in &mut block.targets {
            let Some(to) = target.to.block else { continue };
            let unlisted = || block.listed.is_none().then_some(target.to.evidence);
            let id = self.existing(from, to).or_else(|| unlisted().map(|evidence| self.add(from, to, evidence)));
            if let Some(id) = id.filter(|&id| self.edges[id].branch.is_none()) {
                self.set_branch(id, target);
            }
        }
        // A block that is only named has no place in the text.
        let is_shown = |block: &Block| block.label.is_some() || !block.instructions.is_empty();
        let next = || (from.index() + 1..self.blocks.len()).map(BlockId::new).find(|&id| is_shown(&self.blocks[id]));
        if let (None, Some(evidence)) = (&block.listed, block.falls_through)
            && let Some(next) = next()
            && self.existing(from, next).is_none()
        {
            self.add(from, next, evidence);
        }
        if let [first, second] = self.blocks[from].successors[..]
            && self.edges[first].label == "T"
            && self.edges[second].label.is_empty()
        {
            self.edges[second].label = "F".into();
        }
    }

    /// The edges that phis and comments state, where the text does not show the branch.
    fn edges_from_sources(&mut self, drafts: &IndexVec<BlockId, DraftBlock>) {
        let mut known: FxHashSet<_> = self.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        let is_open = |block: &DraftBlock| {
            block.has_gap || block.targets.is_empty() || block.targets.iter().any(|target| target.to.block.is_none())
        };
        let is_open: IndexVec<BlockId, bool> = drafts.iter().map(is_open).collect();
        for (to, block) in drafts.iter_enumerated() {
            for source in &block.sources {
                if let Some(from) = source.block.filter(|&from| is_open[from] && known.insert((from, to))) {
                    self.add(from, to, source.evidence);
                }
            }
        }
    }

    /// Gives comments' names and phis' operands their blocks. Repeated operands take repeated edges in turn.
    fn tie_sources(&mut self, drafts: &IndexVec<BlockId, DraftBlock>) {
        if drafts.iter().all(|block| block.sources.is_empty()) {
            return;
        }
        let mut entering: Vec<_> = self.edges.iter_enumerated().map(|(id, edge)| (edge.to, id)).collect();
        entering.sort_unstable();
        let mut entering = entering.into_iter().peekable();
        // For each edge, the next between the same blocks; for each block, its first edge to this one.
        let mut repeat = index_vec![None; self.edges.len()];
        self.latest.raw.fill(None);
        let mut taken: IndexVec<BlockId, (Span, Option<EdgeId>)> = index_vec![Default::default(); drafts.len()];
        for (to, draft) in drafts.iter_enumerated() {
            while let Some((_, id)) = entering.next_if(|&(block, _)| block == to) {
                let from = self.edges[id].from;
                match self.latest[from].filter(|&first| self.edges[first].to == to) {
                    Some(_) => taken[from].1.into_iter().for_each(|previous| repeat[previous] = Some(id)),
                    None => self.latest[from] = Some(id),
                }
                taken[from].1 = Some(id);
            }
            let mut sources = draft.sources.iter().map(|source| source.block);
            let block = &mut self.blocks[to];
            let names = block.predecessor_comment.iter_mut().flat_map(|comment| &mut comment.names);
            names.zip(&mut sources).for_each(|(name, from)| name.1 = from);
            for phi in block.phis.iter_mut().filter(|phi| phi.instruction.is_some()) {
                for (incoming, from) in phi.incoming.iter_mut().zip(&mut sources) {
                    incoming.block = from;
                    let Some(from) = from else { continue };
                    incoming.edge = match taken[from] {
                        (name, Some(previous)) if name == phi.name => repeat[previous].or(Some(previous)),
                        _ => self.latest[from].filter(|&first| self.edges[first].to == to),
                    };
                    taken[from] = (phi.name, incoming.edge);
                }
            }
        }
    }
}
