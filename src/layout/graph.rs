//! What a picture shows of a function: its nodes, the wires between them and the frames of its loops.
//!
//! A node is a block or a collapsed loop. A wire is all the edges from one node to another. With its
//! upward wires turned round, the graph has no cycle but self-loops.

use std::ops::Range;

use index_vec::{IndexVec, define_index_type, index_vec};

use super::markup::shortened;
use crate::cfg::{Adjacency, Analysis, Walk};
use crate::ir::{BlockId, EdgeId, Function, Origin};

define_index_type! { pub struct NodeId = u32; DEFAULT = NodeId::new(0); }
define_index_type! { pub struct WireId = u32; DEFAULT = WireId::new(0); }
define_index_type! { pub struct FrameId = u32; }

/// The most characters in a wire's label.
const LABEL_LENGTH: usize = 16;
/// A node with more downward wires than this sends them along one line.
const MOST_SEPARATE_WIRES: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Focus {
    /// The headers of collapsed loops.
    pub folded: Vec<BlockId>,
    /// Shows only this block and its neighbours.
    pub around: Option<BlockId>,
    /// Shows debug records, metadata, attributes and mangled names as they are written.
    pub is_verbatim: bool,
}

#[derive(Debug, Default)]
pub struct Node {
    /// For a collapsed loop, its header.
    pub block: BlockId,
    /// For a collapsed loop, how many blocks it holds; otherwise 0.
    pub folded_blocks: usize,
    /// How many of its edges have their other end outside the picture.
    pub hidden_edges: usize,
    /// The innermost frame around it.
    pub frame: Option<FrameId>,
    /// The root of its dominator tree. Only wires within one tree enter each loop at its header.
    pub root: Option<BlockId>,
    pub dominator: Option<NodeId>,
    pub wires: Range<WireId>,
    /// Whether its downward wires leave as one line, and are labelled where they part from it.
    pub fans_out: bool,
}

#[derive(Debug, Default)]
pub struct Wire {
    pub from: NodeId,
    pub to: NodeId,
    pub edges: Vec<EdgeId>,
    pub label: String,
    pub upward: bool,
}

/// A loop that is drawn open.
#[derive(Debug)]
pub struct Frame {
    pub header: NodeId,
    pub parent: Option<FrameId>,
    pub depth: u32,
}

#[derive(Debug, Default)]
pub struct Graph {
    /// In the text's order.
    pub nodes: IndexVec<NodeId, Node>,
    pub wires: IndexVec<WireId, Wire>,
    /// Each before its parent.
    pub frames: IndexVec<FrameId, Frame>,
    pub node_of: IndexVec<BlockId, Option<NodeId>>,
    pub wire_of: IndexVec<EdgeId, Option<WireId>>,
    /// For each edge, the collapsed loop that holds both its ends.
    pub swallowed_by: IndexVec<EdgeId, Option<NodeId>>,
    pub is_verbatim: bool,
}

impl Graph {
    pub fn new(function: &Function, analysis: &Analysis, focus: &Focus) -> Graph {
        let mut graph = Graph {
            node_of: index_vec![None; function.blocks.len()],
            is_verbatim: focus.is_verbatim,
            ..Graph::default()
        };
        match focus.around.filter(|&block| block < function.blocks.len()) {
            Some(block) => graph.add_neighbourhood(function, analysis, block),
            None => graph.add_all(analysis, &focus.folded),
        }
        graph.add_wires(function);
        graph.find_upward_wires(function, analysis);
        graph
    }

    /// Whether annotations are folded and names demangled. What a directive spells out, its author meant.
    pub fn is_abridged(&self, function: &Function) -> bool {
        !self.is_verbatim && function.origin == Origin::Code
    }

    pub fn leaving(&self, node: NodeId) -> impl Iterator<Item = WireId> {
        (self.nodes[node].wires.start.index()..self.nodes[node].wires.end.index()).map(WireId::new)
    }

    pub fn downward(&self, node: NodeId) -> impl Iterator<Item = WireId> {
        self.leaving(node).filter(|&wire| !self.wires[wire].upward)
    }

    /// The frame that this node is the header of.
    pub fn headed_by(&self, node: NodeId) -> Option<FrameId> {
        self.nodes[node].frame.filter(|&frame| self.frames[frame].header == node)
    }

    pub fn is_fanned(&self, wire: WireId) -> bool {
        !self.wires[wire].upward && self.nodes[self.wires[wire].from].fans_out
    }

    fn add_node(&mut self, block: BlockId) {
        self.node_of[block] = Some(self.nodes.push(Node { block, ..Node::default() }));
    }

    fn add_neighbourhood(&mut self, function: &Function, analysis: &Analysis, centre: BlockId) {
        let mut near = index_vec![false; function.blocks.len()];
        let successors = function.blocks[centre].successors.iter().map(|&edge| &function.edges[edge].to);
        successors.chain(analysis.predecessors(centre)).chain([&centre]).for_each(|&block| near[block] = true);
        near.indices().filter(|&block| near[block]).for_each(|block| self.add_node(block));
    }

    fn add_all(&mut self, analysis: &Analysis, folded: &[BlockId]) {
        let (loops, blocks) = (analysis.loops(), self.node_of.indices());
        let mut is_folded = index_vec![false; blocks.len()];
        folded.iter().filter(|block| **block < blocks.len()).for_each(|&block| is_folded[block] = true);
        // For each loop, the header of the outermost collapsed loop that holds it.
        let mut fold_of = index_vec![None; loops.len()];
        for (id, each) in loops.iter_enumerated().rev() {
            let own = is_folded[each.header].then_some(each.header);
            fold_of[id] = each.parent.and_then(|parent| fold_of[parent]).or(own);
        }
        let fold = |block| analysis.loop_of(block).and_then(|id| fold_of[id]);
        blocks.clone().filter(|&block| fold(block).unwrap_or(block) == block).for_each(|block| self.add_node(block));
        for block in blocks {
            if let Some(node) = fold(block).and_then(|header| self.node_of[header]) {
                self.node_of[block] = Some(node);
                self.nodes[node].folded_blocks += 1;
            }
        }

        let open = || loops.indices().filter(|&id| fold_of[id].is_none());
        let mut frame_of = index_vec![None; loops.len()];
        open().enumerate().for_each(|(frame, id)| frame_of[id] = Some(FrameId::new(frame)));
        for each in open().map(|id| &loops[id]) {
            let parent = each.parent.and_then(|parent| frame_of[parent]);
            self.frames.extend(self.node_of[each.header].map(|header| Frame { header, parent, depth: each.depth }));
        }
        for node in &mut self.nodes {
            let innermost = analysis.loop_of(node.block);
            node.frame = innermost.and_then(|id| frame_of[id].or_else(|| frame_of[loops[id].parent?]));
            node.root = analysis.dominator_forest().root(node.block);
            node.dominator = analysis.dominator_forest().parent(node.block).and_then(|block| self.node_of[block]);
        }
    }

    fn add_wires(&mut self, function: &Function) {
        let mut shown = Vec::new();
        self.swallowed_by = index_vec![None; function.edges.len()];
        for (id, edge) in function.edges.iter_enumerated() {
            match (self.node_of[edge.from], self.node_of[edge.to]) {
                (Some(from), Some(to)) if from == to && self.nodes[from].folded_blocks > 0 => {
                    self.swallowed_by[id] = Some(from)
                }
                (Some(from), Some(_)) => shown.push((from, id)),
                (Some(end), None) | (None, Some(end)) => self.nodes[end].hidden_edges += 1,
                (None, None) => {}
            }
        }
        let leaving = Adjacency::new(self.nodes.len(), shown.into_iter());
        let mut latest_to: IndexVec<NodeId, Option<WireId>> = index_vec![None; self.nodes.len()];
        self.wire_of = index_vec![None; function.edges.len()];
        for from in self.nodes.indices() {
            let first = self.wires.next_idx();
            for &edge in leaving.of(from) {
                let Some(to) = self.node_of[function.edges[edge].to] else { continue };
                let wire = latest_to[to]
                    .filter(|&wire| wire >= first)
                    .unwrap_or_else(|| self.wires.push(Wire { from, to, ..Wire::default() }));
                self.wires[wire].edges.push(edge);
                (latest_to[to], self.wire_of[edge]) = (Some(wire), Some(wire));
            }
            self.nodes[from].wires = first..self.wires.next_idx();
        }
        self.wires.iter_mut().for_each(|wire| wire.label = merged_label(function, &wire.edges));
    }

    /// Back edges run upward, and so does one wire of each other cycle.
    fn find_upward_wires(&mut self, function: &Function, analysis: &Analysis) {
        let is_back = |wire: &&Wire| analysis.is_back_edge(&function.edges[wire.edges[0]]);
        let forward = self.wires.iter().filter(|wire| !is_back(wire)).map(|wire| (wire.from, wire.to));
        // These come last, so that they lead the walk only to latches whose path is not shown.
        let turned = self.wires.iter().filter(is_back).map(|wire| (wire.to, wire.from));
        let all: Vec<_> = self.nodes.indices().collect();
        let roots = analysis.dominator_forest().preorder.iter().filter_map(|&block| self.node_of[block]);
        let roots: Vec<_> = roots.filter(|&node| self.nodes[node].root.is_some()).chain(all.iter().copied()).collect();
        let walk = Walk::new(&Adjacency::new(all.len(), forward.chain(turned)), &roots);
        for wire in &mut self.wires {
            let goes_back = is_back(&&*wire) && !walk.is_ancestor(wire.from, wire.to);
            wire.upward = goes_back || walk.is_ancestor(wire.to, wire.from);
        }
        for node in all {
            self.nodes[node].fans_out = self.downward(node).count() > MOST_SEPARATE_WIRES;
        }
    }
}

/// `1, 2, 3`, with a count in place of the labels that do not fit.
fn merged_label(function: &Function, edges: &[EdgeId]) -> String {
    let mut labels = edges.iter().map(|&edge| function.edges[edge].label.as_str()).filter(|label| !label.is_empty());
    let mut merged = shortened(labels.next().unwrap_or_default(), LABEL_LENGTH).into_owned();
    while let Some(label) = labels.next() {
        if merged.len() + label.len() + 2 > LABEL_LENGTH {
            return format!("{merged} +{}", 1 + labels.count());
        }
        merged = format!("{merged}, {label}");
    }
    merged
}
