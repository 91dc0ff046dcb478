//! Layers for two pictures in which like blocks are level: those of the one graph in which each pair is one node.

use index_vec::IndexVec;

use super::graph::{Graph, NodeId};
use super::layers::arcs;
use crate::cfg::{Adjacency, Walk};

/// For each side, the highest layer that each node may have. Where two blocks have changed places, no layers suit both
/// sides, and each keeps to its own edges.
pub fn floors(graphs: [&Graph; 2], pairs: &[[NodeId; 2]]) -> [IndexVec<NodeId, usize>; 2] {
    let counts = graphs.map(|graph| graph.nodes.len() + graph.frames.len());
    let mut merged = [(0..counts[0]).collect::<Vec<_>>(), (counts[0]..counts[0] + counts[1]).collect()];
    pairs.iter().for_each(|pair| merged[1][pair[1].index()] = pair[0].index());
    let all: Vec<usize> = (0..counts[0] + counts[1]).collect();
    let is_node =
        |id: usize| if id < counts[0] { id < graphs[0].nodes.len() } else { id - counts[0] < graphs[1].nodes.len() };
    let of_side = |own: usize| {
        arcs(graphs[own]).into_iter().map(|(upper, lower)| (merged[own][upper], merged[own][lower])).collect::<Vec<_>>()
    };
    let below = Adjacency::new(all.len(), [of_side(0), of_side(1)].concat().into_iter());
    let (mut layer, mut is_set) = (vec![0; all.len()], vec![false; all.len()]);
    for &upper in Walk::new(&below, &all).postorder.iter().rev() {
        is_set[upper] = true;
        for &lower in below.of(upper).iter().filter(|&&lower| !is_set[lower]) {
            layer[lower] = layer[lower].max(layer[upper] + usize::from(is_node(lower)));
        }
    }
    [0, 1].map(|own| graphs[own].nodes.indices().map(|node| layer[merged[own][node.index()]]).collect())
}
