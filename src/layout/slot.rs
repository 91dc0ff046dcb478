//! The things that take up width in a layer.

use super::graph::{FrameId, Graph, NodeId, WireId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Node(NodeId),
    /// The vertical stretch of this downward wire, and of those that join it.
    Lane(WireId),
    /// The vertical stretch of the upward wires to this node.
    Return(NodeId),
    LeftWall(FrameId),
    RightWall(FrameId),
}

impl Slot {
    pub fn count(graph: &Graph) -> usize {
        Slot::LeftWall(graph.frames.next_idx()).index(graph)
    }

    /// Numbers the slots from 0. A node keeps its id.
    pub fn index(self, graph: &Graph) -> usize {
        let (nodes, wires) = (graph.nodes.len(), graph.wires.len());
        match self {
            Slot::Node(node) => node.index(),
            Slot::Return(node) => nodes + node.index(),
            Slot::Lane(wire) => 2 * nodes + wire.index(),
            Slot::LeftWall(frame) => 2 * nodes + wires + 2 * frame.index(),
            Slot::RightWall(frame) => 2 * nodes + wires + 2 * frame.index() + 1,
        }
    }
}
