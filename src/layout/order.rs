//! Decides what stands left of what, in one sweep from the top.
//!
//! A layer is a row of slots. The next row is the same with each node replaced by its wires, and one
//! of the wires to each of the next layer's nodes replaced by that node. So nothing that spans layers
//! ever changes sides, a long wire is one straight lane, and a loop's nodes stay between its walls.
//!
//! The one free choice is the order of a node's wires. The way on goes left and longer wires go right,
//! unless a wire can join another, or a look ahead shows that the mirror image crosses less.

use index_vec::{IndexVec, index_vec};

use super::graph::{Graph, NodeId, WireId};
use super::idle::Idle;
use super::layers::Layers;
use super::slot::Slot;
use super::{sort_ids, too_large};

/// The most slots in all rows together.
const MAX_SLOTS: usize = 100_000_000;
/// How many slots a wire may pass to join a lane to the same node.
const JOINING_REACH: usize = 6;
/// The same for a long wire from a full layer, which may also pass nodes.
const CROWDED_REACH: usize = 200;
/// Looking ahead takes time in the square of a row's length, so longer rows go without.
const LONGEST_ROW_TRIED: usize = 48;

#[derive(Debug, Default)]
pub struct Order {
    /// The slots that are side by side in some row, left one first.
    pub neighbours: Vec<(Slot, Slot)>,
    /// The nodes of each layer, from the left.
    pub rows: Vec<Vec<NodeId>>,
    /// For each wire, the wire whose lane it takes: itself, unless it joins another.
    pub lane_of: IndexVec<WireId, WireId>,
    /// For each wire, whether it reaches its target without crossing anything.
    pub direct: IndexVec<WireId, bool>,
    /// For each node, whether its wires are in the mirror image of their usual order.
    pub mirrored: IndexVec<NodeId, bool>,
}

impl Order {
    /// `given` says of some nodes whether they are mirrored, as their like in another picture is.
    pub fn new(graph: &Graph, layers: &Layers, given: &[Option<bool>]) -> Result<Order, String> {
        let mut sweep = Sweep::new(graph, layers);
        sweep.mirrored.iter_mut().zip(given).for_each(|(mirrored, given)| *mirrored = *given == Some(true));
        let mut right_of = vec![None; Slot::count(graph)];
        let (mut row, mut idle, mut slots) = (Vec::new(), Idle::default(), 0);
        for layer in 0..layers.count() {
            idle.renew(&mut row, layer, |slot| sweep.end_of(slot));
            if idle.count == 0 {
                sweep.choose_mirrors(&row, layer, given);
            }
            row = sweep.next_row(&row, layer).0;
            for pair in row.windows(2) {
                if right_of[pair[0].index(graph)].replace(pair[1]) != Some(pair[1]) {
                    sweep.order.neighbours.push((pair[0], pair[1]));
                }
            }
            sweep.order.rows.push(nodes_in(&row).collect());
            slots += row.len() + idle.count;
            if slots > MAX_SLOTS {
                return Err(too_large("too many long edges side by side"));
            }
        }
        Ok(Order { mirrored: sweep.mirrored, ..sweep.order })
    }
}

fn nodes_in(row: &[Slot]) -> impl Iterator<Item = NodeId> {
    row.iter().filter_map(|slot| if let Slot::Node(node) = slot { Some(*node) } else { None })
}

/// Where things that lead to one node were last met. Each is a reading of [`Sweep::clock`].
#[derive(Clone, Copy, Default)]
struct LastSeen {
    lane: usize,
    strand: usize,
    return_lane: usize,
}

struct Sweep<'a> {
    graph: &'a Graph,
    layers: &'a Layers,
    order: Order,
    /// For each node, the lowest layer from which a wire runs up to it.
    return_end: IndexVec<NodeId, Option<usize>>,
    mirrored: IndexVec<NodeId, bool>,
    /// What passes between two rows, from the left. `None` is a wire that has moved aside.
    strands: Vec<Option<Slot>>,
    /// For each node of the coming row, its places in `strands`.
    arrivals: IndexVec<NodeId, Vec<(usize, WireId)>>,
    /// Counts places over all rows, so that `seen` never needs clearing. It reads the row's start.
    clock: usize,
    next_clock: usize,
    seen: IndexVec<NodeId, LastSeen>,
}

impl<'a> Sweep<'a> {
    fn new(graph: &'a Graph, layers: &'a Layers) -> Sweep<'a> {
        let (nodes, wires) = (graph.nodes.len(), graph.wires.len());
        let mut return_end = index_vec![None; nodes];
        for wire in graph.wires.iter().filter(|wire| wire.upward) {
            return_end[wire.to] = return_end[wire.to].max(Some(layers.of[wire.from]));
        }
        let order =
            Order { lane_of: graph.wires.indices().collect(), direct: index_vec![false; wires], ..Order::default() };
        let (mirrored, arrivals, seen) =
            (index_vec![false; nodes], index_vec![Vec::new(); nodes], index_vec![LastSeen::default(); nodes]);
        Sweep {
            graph,
            layers,
            order,
            return_end,
            mirrored,
            strands: Vec::new(),
            arrivals,
            clock: 0,
            next_clock: 1,
            seen,
        }
    }

    /// The first layer in which a slot of the row above is gone.
    fn end_of(&self, slot: Slot) -> usize {
        match slot {
            Slot::Node(_) => 0,
            Slot::Lane(wire) => self.layers.of[self.graph.wires[wire].to],
            Slot::Return(node) => self.return_end[node].map_or(0, |last| last + 1),
            Slot::LeftWall(frame) | Slot::RightWall(frame) => self.layers.frame_end[frame] + 1,
        }
    }

    fn choose_mirrors(&mut self, row: &[Slot], layer: usize, given: &[Option<bool>]) {
        let graph = self.graph;
        let mut fewest = None;
        let is_open =
            |node: NodeId| graph.downward(node).count() > 1 && given.get(node.index()).is_none_or(Option::is_none);
        for node in nodes_in(row).filter(|&node| row.len() <= LONGEST_ROW_TRIED && is_open(node)) {
            let unmirrored = *fewest.get_or_insert_with(|| self.crossings_ahead(row, layer, usize::MAX));
            self.mirrored[node] = true;
            let mirrored = self.crossings_ahead(row, layer, unmirrored);
            self.mirrored[node] = mirrored < unmirrored;
            fewest = Some(mirrored.min(unmirrored));
        }
    }

    /// Stops counting at `enough`.
    fn crossings_ahead(&mut self, row: &[Slot], first: usize, enough: usize) -> usize {
        let horizon = if self.graph.nodes.len() <= 300 { 40 } else { 8 };
        let (mut row, mut total) = (row.to_vec(), 0);
        for layer in first..self.layers.count().min(first + horizon) {
            if total >= enough || row.len() > 4 * LONGEST_ROW_TRIED {
                break;
            }
            let (next, crossings) = self.next_row(&row, layer);
            (row, total) = (next, total + crossings);
        }
        total
    }

    /// The row of `layer`, and roughly how many crossings lie between it and the row above.
    fn next_row(&mut self, above: &[Slot], layer: usize) -> (Vec<Slot>, usize) {
        let mut crossings = self.spread(above, layer);
        for &node in self.layers.members.of(layer) {
            crossings += self.seat(node);
        }
        let mut row = Vec::with_capacity(self.strands.len() + 3);
        for place in 0..self.strands.len() {
            match self.strands[place] {
                Some(Slot::Node(node)) => {
                    let frame = self.graph.headed_by(node);
                    row.extend(frame.map(Slot::LeftWall));
                    row.extend(self.return_end[node].map(|_| Slot::Return(node)));
                    row.push(Slot::Node(node));
                    row.extend(frame.map(Slot::RightWall));
                }
                Some(Slot::Lane(wire)) if self.starts_above(wire, layer) => {
                    let (lane, passed) = self.lane_to_join(wire, &row, place, layer).unwrap_or((wire, 0));
                    self.order.lane_of[wire] = lane;
                    row.extend((lane == wire).then_some(Slot::Lane(wire)));
                    crossings += passed;
                }
                other => row.extend(other),
            }
        }
        (row, crossings)
    }

    fn starts_above(&self, wire: WireId, layer: usize) -> bool {
        self.layers.of[self.graph.wires[wire].from] + 1 == layer
    }

    /// Fills `strands` with all that leaves a row. Returns the crossings of its upward wires.
    fn spread(&mut self, row: &[Slot], layer: usize) -> usize {
        let (graph, mut crossings, mut wires) = (self.graph, 0, Vec::new());
        self.clock = self.next_clock;
        self.strands.clear();
        for (place, slot) in row.iter().enumerate() {
            if let Slot::Lane(wire) = *slot {
                self.seen[graph.wires[wire].to].lane = self.clock + place;
            }
        }
        for (place, &slot) in row.iter().enumerate() {
            let now = self.clock + self.strands.len();
            match slot {
                Slot::Node(node) => {
                    for wire in graph.wires[graph.nodes[node].wires.clone()].iter().filter(|wire| wire.upward) {
                        let lane = self.seen[wire.to].return_lane;
                        crossings += if lane >= self.clock { now - lane } else { 0 };
                    }
                    wires.clear();
                    wires.extend(graph.downward(node));
                    sort_ids(&mut wires, &|wire| self.preferred_place(wire, place));
                    if self.mirrored[node] {
                        wires.reverse();
                    }
                    wires.iter().for_each(|&wire| self.add_strand(wire, layer));
                }
                Slot::Lane(wire) => self.add_strand(wire, layer),
                Slot::Return(node) => {
                    self.strands.extend((self.return_end[node] >= Some(layer)).then_some(Some(slot)));
                    self.seen[node].return_lane = self.clock + self.strands.len();
                }
                Slot::LeftWall(frame) | Slot::RightWall(frame) => {
                    self.strands.extend((self.layers.frame_end[frame] >= layer).then_some(Some(slot)));
                }
            }
        }
        self.next_clock = self.clock + row.len().max(self.strands.len()) + 1;
        crossings
    }

    fn preferred_place(&self, wire: WireId, source_place: usize) -> (i32, i32) {
        let to = self.graph.wires[wire].to;
        let (seen, depth) = (self.seen[to], self.layers.of[to] as i32);
        match (seen.strand >= self.clock, seen.lane > self.clock + source_place) {
            (true, false) => (-depth, 0),
            (false, true) => (self.layers.count() as i32 + depth, 0),
            _ if self.graph.is_fanned(wire) => (depth, 0),
            _ => (depth, -self.layers.height[to]),
        }
    }

    fn add_strand(&mut self, wire: WireId, layer: usize) {
        let to = self.graph.wires[wire].to;
        self.seen[to].strand = self.clock;
        if self.layers.of[to] == layer {
            self.arrivals[to].push((self.strands.len(), wire));
        }
        self.strands.push(Some(Slot::Lane(wire)));
    }

    /// Puts a node in the place of the middle one of its wires. Returns the crossings of the others.
    fn seat(&mut self, node: NodeId) -> usize {
        let (graph, arrivals) = (self.graph, &mut self.arrivals[node]);
        // A wire from an unreachable block may be outside the node's loop.
        let eligible = || {
            let all = arrivals.iter().enumerate();
            all.filter(|(_, (_, wire))| {
                graph.nodes[graph.wires[*wire].from].root == graph.nodes[node].root
                    || graph.nodes[node].dominator.is_none()
            })
        };
        let is_short = |(_, (_, wire)): &(usize, &(usize, WireId))| self.layers.is_short(&graph.wires[*wire]);
        let count = eligible().count();
        let (low, high) = (eligible().nth(count.saturating_sub(1) / 2), eligible().nth(count / 2));
        let Some((rank, &(place, _))) = low.filter(is_short).or(high.filter(is_short)).or(low) else {
            self.strands.push(Some(Slot::Node(node)));
            return 0;
        };
        let mut crossings = 0;
        for (other_rank, (other_place, wire)) in arrivals.drain(..).enumerate() {
            let passed = (other_place - other_rank).abs_diff(place - rank);
            self.order.direct[wire] = passed == 0;
            self.strands[other_place] = None;
            crossings += passed;
        }
        self.strands[place] = Some(Slot::Node(node));
        crossings
    }

    /// A lane to the same node that is within reach, and how many slots stand in the way.
    fn lane_to_join(&self, wire: WireId, left: &[Slot], place: usize, layer: usize) -> Option<(WireId, usize)> {
        let graph = self.graph;
        // Beside wrapped cases, each long lane is a wall that the next cases cannot get under.
        let is_far = self.layers.is_crowded(graph.wires[wire].from) && self.layers.of[graph.wires[wire].to] > layer + 2;
        let reach = if is_far { CROWDED_REACH } else { JOINING_REACH };
        let course = |wire: WireId| (graph.wires[wire].to, graph.nodes[graph.wires[wire].from].root);
        let search = |slots: &mut dyn Iterator<Item = &Slot>, new_lanes_too: bool| {
            slots.take_while(|slot| is_far || !matches!(slot, Slot::Node(_))).enumerate().find_map(|(passed, slot)| {
                let Slot::Lane(lane) = *slot else { return None };
                // The top of a fanned wire's lane carries its label, so nothing else may meet it there.
                let open = !self.starts_above(lane, layer) || (new_lanes_too && !graph.is_fanned(lane));
                (open && course(lane) == course(wire)).then_some((lane, passed))
            })
        };
        let on_left = search(&mut left.iter().rev().take(reach), true);
        let on_right = search(&mut self.strands[place + 1..].iter().take(reach).flatten(), false);
        on_left.into_iter().chain(on_right).min_by_key(|found| found.1).filter(|_| !graph.is_fanned(wire))
    }
}
