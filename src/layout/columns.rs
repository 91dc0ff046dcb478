//! Gives each slot its x.
//!
//! A node and the successor that carries on from it share a column, so the main path is a straight
//! line. Columns never cross. They are packed to the left, then drawn towards what they are wired to.

use index_vec::IndexVec;

use super::geometry::{CELL, cells};
use super::graph::{Graph, NodeId, WireId};
use super::layers::{Layers, outermost_left};
use super::markup::pill_width;
use super::order::Order;
use super::settle::{Constraint, settle};
use super::slot::Slot;

/// Where nothing else decides, a node is best under the entry: that keeps the picture narrow.
const ENTRY_PULL: i32 = 1;
const WIRE_PULL: i32 = 4;
/// Stronger than two wires, or each loop that is left from its header would move the path sideways.
const DOMINATOR_PULL: i32 = 10;
const WALL_PULL: i32 = 6;

/// The x of each slot's middle, by [`Slot::index`], and the width that they take from 0.
pub fn place(graph: &Graph, layers: &Layers, order: &Order, widths: &IndexVec<NodeId, i32>) -> (Vec<i32>, i32) {
    let column_of = align(graph, layers, order);
    let column = |slot: Slot| column_of[slot.index(graph)];
    let reach = |slot| match slot {
        Slot::Node(node) => widths[node] / 2 / CELL,
        Slot::Lane(wire) if graph.is_fanned(wire) => cells(pill_width(&graph.wires[wire].label) / 2 - 4),
        _ => 0,
    };
    let mut constraints = Vec::new();
    for &(left, right) in &order.neighbours {
        constraints.push((
            column(left),
            column(right),
            Constraint::Apart(reach(left) + gap(left, right) + reach(right)),
        ));
    }
    let mut pull = |a, b, weight| constraints.push((column(a), column(b), Constraint::Pull(weight)));
    let mut placed: Vec<_> = graph.nodes.indices().map(Slot::Node).collect();
    for (id, wire) in graph.wires.iter_enumerated() {
        let (from, to, lane) = (Slot::Node(wire.from), Slot::Node(wire.to), Slot::Lane(order.lane_of[id]));
        if wire.upward {
            pull(Slot::Return(wire.to), to, WIRE_PULL);
        } else if layers.is_short(wire) {
            pull(from, to, WIRE_PULL);
        } else {
            pull(from, lane, if layers.is_crowded(wire.from) { 0 } else { WIRE_PULL });
            if order.lane_of[id] == id {
                pull(lane, to, WIRE_PULL / 2);
            }
        }
    }
    for (id, node) in graph.nodes.iter_enumerated() {
        if let Some(dominator) = node.dominator.filter(|&dominator| layers.of[dominator] + 1 < layers.of[id]) {
            pull(Slot::Node(dominator), Slot::Node(id), DOMINATOR_PULL);
        }
        pull(Slot::Node(NodeId::new(0)), Slot::Node(id), ENTRY_PULL);
    }
    graph.frames.indices().for_each(|frame| pull(Slot::LeftWall(frame), Slot::RightWall(frame), WALL_PULL));

    let position = settle(column_of.iter().max().map_or(0, |last| last + 1), constraints);
    placed.extend(order.neighbours.iter().flat_map(|&(left, right)| [left, right]));
    let left = placed.iter().map(|&slot| position[column(slot)] - reach(slot)).min().unwrap_or(0) - 1;
    let right = placed.iter().map(|&slot| position[column(slot)] + reach(slot)).max().unwrap_or(0) + 1;
    (column_of.iter().map(|&column| (position[column] - left) * CELL).collect(), (right - left) * CELL)
}

/// In cells.
fn gap(left: Slot, right: Slot) -> i32 {
    match (left, right) {
        (Slot::Node(_), _) | (_, Slot::Node(_)) => 2,
        _ => 1,
    }
}

/// Each slot's column. Columns are numbered as they start, so the main path's is the lowest.
/// Slots that are in no row have column 0.
fn align(graph: &Graph, layers: &Layers, order: &Order) -> Vec<usize> {
    let mut column_of = vec![None; Slot::count(graph)];
    let mut count = 0;
    let mut ensure = |column: &mut Option<usize>| {
        count += usize::from(column.is_none());
        *column.get_or_insert(count - 1)
    };
    for &node in order.rows.iter().flatten() {
        let column = ensure(&mut column_of[node.index()]);
        if let Some(slot) = aligned_below(graph, layers, order, node) {
            let inherited = &mut column_of[slot.index(graph)];
            *inherited = Some(inherited.map_or(column, |other| other.min(column)));
        }
    }
    for slot in order.neighbours.iter().flat_map(|&(left, right)| [left, right]) {
        ensure(&mut column_of[slot.index(graph)]);
    }
    column_of.into_iter().map(Option::unwrap_or_default).collect()
}

/// What goes straight below a node.
fn aligned_below(graph: &Graph, layers: &Layers, order: &Order, node: NodeId) -> Option<Slot> {
    let is_next = |wire: &WireId| order.direct[*wire] && layers.is_short(&graph.wires[*wire]);
    let mut next: Vec<_> = graph.downward(node).filter(is_next).map(|wire| graph.wires[wire].to).collect();
    // The place under a loop is for the exit by which the function goes on, whichever block leads to it.
    next.retain(|&to| layers.height[to] + 1 >= layers.height[node] || outermost_left(graph, node, to).is_none());
    if !graph.nodes[node].fans_out {
        let tallest = next.iter().map(|&to| layers.height[to]).max();
        next.retain(|&to| Some(layers.height[to]) == tallest);
    }
    if let Some(&middle) = next.get(next.len().saturating_sub(1) / 2) {
        return Some(Slot::Node(middle));
    }
    // A lane under each node of a full layer would leave no room there for the next.
    let only = graph.downward(node).next().filter(|_| graph.leaving(node).count() == 1 && !layers.is_crowded(node))?;
    (order.lane_of[only] == only && !layers.is_short(&graph.wires[only])).then_some(Slot::Lane(only))
}
