//! Gives each node a layer, by longest path. A downward wire always goes to a later layer, and one
//! that leaves a loop goes below the whole loop. What a full layer cannot hold, as the cases of a wide
//! switch, goes to the next.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::graph::{FrameId, Graph, NodeId, Wire};
use super::too_large;
use crate::cfg::{Adjacency, Walk};
use crate::ir::BlockId;

const MAX_LOOP_DEPTH: u32 = 4_000;
/// So many blocks fit in one layer of a small graph.
const LEAST_ROW: usize = 8;

#[derive(Debug)]
pub struct Layers {
    pub of: IndexVec<NodeId, usize>,
    /// For each frame, the layer of its lowest node.
    pub frame_end: IndexVec<FrameId, usize>,
    /// For each node, the number of layers that must lie below it.
    pub height: IndexVec<NodeId, i32>,
    /// The nodes of each layer, in the text's order.
    pub members: Adjacency<usize, NodeId>,
    /// How many nodes fill a layer.
    row: usize,
}

impl Layers {
    /// `floors` has the highest layer that each node may have, or is empty.
    pub fn new(graph: &Graph, floors: &[usize]) -> Result<Layers, String> {
        if graph.frames.iter().any(|frame| frame.depth > MAX_LOOP_DEPTH) {
            return Err(too_large(&format!("loops nested more than {MAX_LOOP_DEPTH} deep")));
        }
        let nodes = graph.nodes.len();
        let arcs = arcs(graph);
        let all: Vec<_> = (0..nodes + graph.frames.len()).collect();
        let below = Adjacency::new(all.len(), arcs.iter().rev().copied());
        let bottom_up = Walk::new(&below, &all).postorder;

        let mut of = floors.to_vec();
        of.resize(all.len(), 0);
        let row = (nodes.isqrt() / 3).max(LEAST_ROW);
        // In a large graph many switches stand side by side, so each gets half of a layer at most.
        let cases = if row > LEAST_ROW { row.div_ceil(2) } else { row };
        // For each layer, how many nodes it has of each tree, and how many under each dominator.
        let mut filled: FxHashMap<(Option<BlockId>, Option<NodeId>, usize), usize> = FxHashMap::default();
        for &upper in bottom_up.iter().rev() {
            if let Some(node) = graph.nodes.get(upper).filter(|node| node.dominator.is_some()) {
                let quotas = |layer| [((node.root, None, layer), row), ((node.root, node.dominator, layer), cases)];
                while quotas(of[upper]).iter().any(|(key, most)| filled.get(key) == Some(most)) {
                    of[upper] += 1;
                }
                quotas(of[upper]).into_iter().for_each(|(key, _)| *filled.entry(key).or_default() += 1);
            }
            for &lower in below.of(upper) {
                of[lower] = of[lower].max(of[upper] + usize::from(lower < nodes));
            }
        }
        let mut height = vec![0; all.len()];
        for &node in &bottom_up {
            height[node] =
                below.of(node).iter().map(|&lower| height[lower] + i32::from(lower < nodes)).max().unwrap_or(0);
            // Nothing holds an unreachable block up, so it sinks to just above what it leads to.
            if graph.nodes.get(node).is_some_and(|node| node.root != Some(BlockId::ENTRY) && node.frame.is_none()) {
                of[node] = below.of(node).iter().map(|&lower| of[lower] - 1).min().unwrap_or(of[node]);
            }
        }
        let count = stack_components(&arcs, &all, &mut of);
        let frame_end = of.split_off(nodes);
        height.truncate(nodes);
        let members = Adjacency::new(count, of.iter().copied().zip(graph.nodes.indices()));
        Ok(Layers { of: of.into(), frame_end: frame_end.into(), height: height.into(), members, row })
    }

    pub fn count(&self) -> usize {
        self.members.nodes()
    }

    /// Whether what would stand beside the node may have gone below it.
    pub fn is_crowded(&self, node: NodeId) -> bool {
        self.members.of(self.of[node]).len() >= self.row
    }

    /// Whether the wire goes straight to the next layer.
    pub fn is_short(&self, wire: &Wire) -> bool {
        self.of[wire.to] == self.of[wire.from] + 1
    }
}

/// What must lie above what. The end of each frame is numbered after the nodes.
pub fn arcs(graph: &Graph) -> Vec<(usize, usize)> {
    let end = |frame: FrameId| graph.nodes.len() + frame.index();
    let mut arcs = Vec::new();
    for wire in graph.wires.iter().filter(|wire| wire.from != wire.to) {
        if wire.upward {
            arcs.push((wire.to.index(), wire.from.index()));
        } else {
            arcs.push((outermost_left(graph, wire.from, wire.to).map_or(wire.from.index(), end), wire.to.index()));
        }
    }
    arcs.extend(graph.nodes.iter().enumerate().filter_map(|(id, node)| Some((id, end(node.frame?)))));
    arcs.extend(graph.frames.iter_enumerated().filter_map(|(id, frame)| Some((end(id), end(frame.parent?)))));
    arcs
}

/// Within one tree a loop is entered at its header alone, so the depths of a wire's ends tell which loops it leaves.
pub fn outermost_left(graph: &Graph, from: NodeId, to: NodeId) -> Option<FrameId> {
    let depth = graph.nodes[to].frame.map_or(0, |frame| graph.frames[frame].depth);
    let is_same_tree = graph.nodes[from].root == graph.nodes[to].root;
    let shared_depth = if is_same_tree { depth - u32::from(graph.headed_by(to).is_some()) } else { 0 };
    let around = std::iter::successors(graph.nodes[from].frame, |&frame| graph.frames[frame].parent);
    around.take_while(|&frame| graph.frames[frame].depth > shared_depth).last()
}

/// Puts unconnected parts one under another, which keeps the picture narrow. Returns the number of layers.
fn stack_components(arcs: &[(usize, usize)], all: &[usize], layer: &mut [usize]) -> usize {
    let both_ways = arcs.iter().flat_map(|&(upper, lower)| [(upper, lower), (lower, upper)]);
    let walk = Walk::new(&Adjacency::new(all.len(), both_ways), all);
    let (mut start, mut count) = (0, 0);
    for &node in &walk.preorder {
        if walk.parent(node).is_none() {
            start = count;
        }
        layer[node] += start;
        count = count.max(layer[node] + 1);
    }
    count
}
