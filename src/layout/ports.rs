//! Where wires leave a node's lower side and meet its upper side.
//!
//! A port slides along its side towards the other end of its wire, so that many wires need no corner.
//! Ports are on the grid, and in the order of those other ends.

use index_vec::IndexVec;

use super::geometry::{CELL, Rect, cells};
use super::graph::{Graph, NodeId, WireId};
use super::layers::Layers;
use super::markup::pill_width;
use super::order::Order;
use super::sort_ids;
use crate::cfg::Adjacency;

/// A node with more arriving wires than this takes them in at one port.
const MOST_SEPARATE_ARRIVALS: usize = 5;
/// The cells at the left of a loop's header that are kept clear for the loop's caption.
const CAPTION_CELLS: i32 = 3;

pub struct Port {
    pub wires: Vec<WireId>,
    /// The cells that it needs on each side.
    reach: i32,
}

/// The ports of one side of a node.
pub struct Ports {
    list: Vec<Port>,
    /// The cells that are kept clear at the left.
    indent: i32,
}

impl Ports {
    /// Those of each node's lower side.
    pub fn leaving(graph: &Graph) -> IndexVec<NodeId, Ports> {
        let of = |node: NodeId| {
            let (shared, own) = graph.leaving(node).partition(|&wire| graph.is_fanned(wire));
            Ports::new(shared, own, &|wire| &graph.wires[wire].label, 0)
        };
        graph.nodes.indices().map(of).collect()
    }

    /// Those of each node's upper side. A lane arrives as the wire that opened it.
    pub fn arriving(graph: &Graph, layers: &Layers, order: &Order) -> IndexVec<NodeId, Ports> {
        let wires = graph.wires.iter_enumerated().filter(|&(id, wire)| !wire.upward && order.lane_of[id] == id);
        let arrivals = Adjacency::new(graph.nodes.len(), wires.map(|(id, wire)| (wire.to, id)));
        let is_labelled = |wire: WireId| graph.is_fanned(wire) && layers.is_short(&graph.wires[wire]);
        let of = |node: NodeId| {
            let crowded = arrivals.of(node).len() > MOST_SEPARATE_ARRIVALS;
            let (shared, own) = arrivals.of(node).iter().partition(|&&wire| crowded && !is_labelled(wire));
            let indent = graph.headed_by(node).map_or(0, |_| CAPTION_CELLS);
            Ports::new(shared, own, &|wire| if is_labelled(wire) { &graph.wires[wire].label } else { "" }, indent)
        };
        graph.nodes.indices().map(of).collect()
    }

    fn new<'a>(shared: Vec<WireId>, own: Vec<WireId>, label: &dyn Fn(WireId) -> &'a str, indent: i32) -> Ports {
        let port = |wire| Port { wires: vec![wire], reach: cells(pill_width(label(wire)) / 2 + 2) };
        let mut list: Vec<_> = own.into_iter().map(port).collect();
        list.extend((!shared.is_empty()).then_some(Port { wires: shared, reach: 1 }));
        Ports { list, indent }
    }

    pub fn is_single(&self) -> bool {
        self.list.len() == 1
    }

    /// The narrowest that the node may be.
    pub fn width(&self) -> i32 {
        CELL * (2 + self.indent + self.list.iter().map(|port| 2 * port.reach).sum::<i32>())
    }

    /// Each port with its x, as near as may be to what `wanted` says. A shared port keeps to the middle.
    pub fn place(&self, node: Rect, wanted: &dyn Fn(WireId) -> i32) -> Vec<(&Port, i32)> {
        let wanted = |id: usize| match self.list[id].wires[..] {
            [only] => wanted(only) / CELL * CELL,
            _ => node.x + node.width / 2,
        };
        let mut ids: Vec<_> = (0..self.list.len()).collect();
        sort_ids(&mut ids, &|id| (wanted(id), 0));
        let mut placed = Vec::with_capacity(ids.len());
        let mut free = node.x + CELL * (1 + self.indent);
        for id in ids {
            let port = &self.list[id];
            let x = wanted(id).max(free + port.reach * CELL);
            free = x + port.reach * CELL;
            placed.push((port, x));
        }
        free = node.right() - CELL;
        for (port, x) in placed.iter_mut().rev() {
            *x = (*x).min(free - port.reach * CELL);
            free = *x - port.reach * CELL;
        }
        placed
    }
}
