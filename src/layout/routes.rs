//! Gives every y, and each wire its corners, one channel at a time from the top.
//!
//! A channel is the gap between two layers, and the only place where a downward wire runs sideways.
//! It holds, in order: the labels of ports, the tracks of upward wires, the ends of loops, the tracks
//! of downward wires, the labels of fanned wires, and the starts of loops. Wires share a track's stretch
//! only if they are of one net, which has one source or one target.

use index_vec::{IndexVec, index_vec};

use super::card::TITLE_HEIGHT;
use super::columns;
use super::geometry::{CELL, Point, Rect};
use super::graph::{FrameId, Graph, NodeId, WireId};
use super::layers::Layers;
use super::order::Order;
use super::ports::Ports;
use super::slot::Slot;
use super::tracks::{Link, Net, Tracks};
use crate::cfg::Adjacency;

const MARGIN: i32 = 12;
const TRACK_PITCH: i32 = 10;
/// From a node to the first track below it, with and without a label between them.
const LABELLED_STUB: i32 = 31;
const STUB: i32 = 14;
const LABEL_HEIGHT: i32 = 20;
const LOOP_FOOT: i32 = 9;
const LOOP_CAPTION: i32 = 26;
const ARROW_ROOM: i32 = 10;

#[derive(Clone, Debug, Default)]
pub struct Route {
    /// From the source's lower side to the target. Each stretch is horizontal or vertical.
    pub points: Vec<Point>,
    /// The middle of the label.
    pub label: Point,
}

impl Route {
    pub fn stretches(&self) -> impl Iterator<Item = Rect> {
        self.points.windows(2).map(|ends| Rect::between(ends[0], ends[1]))
    }

    pub fn bounds(&self) -> Rect {
        self.stretches().reduce(Rect::join).unwrap_or_default()
    }
}

/// Where everything in a [`Graph`] is.
#[derive(Debug, Default)]
pub struct Placement {
    pub nodes: IndexVec<NodeId, Rect>,
    pub frames: IndexVec<FrameId, Rect>,
    pub routes: IndexVec<WireId, Route>,
    pub size: (i32, i32),
}

struct Router<'a> {
    graph: &'a Graph,
    layers: &'a Layers,
    order: &'a Order,
    leaving: IndexVec<NodeId, Ports>,
    arriving: IndexVec<NodeId, Ports>,
    /// By [`Slot::index`].
    x: Vec<i32>,
    tracks: Tracks,
    /// For each lane, the corners from its foot to its target.
    tails: IndexVec<WireId, Vec<Point>>,
    /// The frames that end in each layer, innermost first.
    ending: Adjacency<usize, FrameId>,
    placement: Placement,
}

/// A picture with all decided but its coordinates.
pub struct Plan {
    pub graph: Graph,
    pub layers: Layers,
    pub order: Order,
    /// The least that each node needs.
    pub sizes: IndexVec<NodeId, (i32, i32)>,
}

/// Pictures that are routed together have one size, and each layer at one height.
pub fn route(plans: &[Plan]) -> Result<Vec<Placement>, String> {
    let mut routers: Vec<Router> = plans.iter().map(Router::new).collect();
    let width = routers.iter().map(|router| router.placement.size.0).max().unwrap_or_default();
    routers.iter_mut().for_each(|router| router.centre(width));
    let mut y = MARGIN;
    for layer in 0..plans.iter().map(|plan| plan.layers.count()).max().unwrap_or_default() {
        let mut deep: Vec<_> = routers.iter_mut().filter(|router| layer < router.layers.count()).collect();
        let opens_loop =
            deep.iter().any(|it| it.order.rows[layer].iter().any(|&node| it.graph.headed_by(node).is_some()));
        let top = y + if opens_loop { LOOP_CAPTION } else { 0 };
        for router in &mut deep {
            let foot = router.set_layer(layer, top);
            y = y.max(router.cross_channel(layer, foot)?);
        }
    }
    routers.iter_mut().for_each(|router| router.placement.size.1 = y - ARROW_ROOM);
    Ok(routers.into_iter().map(Router::finish).collect())
}

impl<'a> Router<'a> {
    fn new(Plan { graph, layers, order, sizes }: &'a Plan) -> Router<'a> {
        let (leaving, arriving) = (Ports::leaving(graph), Ports::arriving(graph, layers, order));
        let least = |node: NodeId| sizes[node].0.max(leaving[node].width()).max(arriving[node].width());
        let widths: IndexVec<NodeId, _> =
            sizes.indices().map(|node| (least(node) + 2 * CELL - 1) / (2 * CELL) * 2 * CELL).collect();
        let (x, width) = columns::place(graph, layers, order, &widths);
        let node =
            |id: NodeId| Rect { x: x[id.index()] - widths[id] / 2, y: 0, width: widths[id], height: sizes[id].1 };
        let frame =
            |id| Rect::between((x[Slot::LeftWall(id).index(graph)], 0), (x[Slot::RightWall(id).index(graph)], 0));
        let placement = Placement {
            nodes: sizes.indices().map(node).collect(),
            frames: graph.frames.indices().map(frame).collect(),
            routes: index_vec![Route::default(); graph.wires.len()],
            size: (width, 0),
        };
        let ending = Adjacency::new(layers.count(), layers.frame_end.iter().copied().zip(graph.frames.indices()));
        let (tracks, tails) = (Tracks::new(width), index_vec![Vec::new(); graph.wires.len()]);
        Router { graph, layers, order, leaving, arriving, x, tracks, tails, ending, placement }
    }

    fn centre(&mut self, width: i32) {
        let shift = (width - self.placement.size.0) / (2 * CELL) * CELL;
        self.x.iter_mut().for_each(|x| *x += shift);
        self.placement.nodes.iter_mut().chain(&mut self.placement.frames).for_each(|rect| rect.x += shift);
        (self.placement.size.0, self.tracks) = (width, Tracks::new(width));
    }

    fn x_of(&self, slot: Slot) -> i32 {
        self.x[slot.index(self.graph)]
    }

    /// Returns the y of the layer's foot.
    fn set_layer(&mut self, layer: usize, y: i32) -> i32 {
        let row = &self.order.rows[layer];
        let opening = row.iter().filter_map(|&node| self.graph.headed_by(node));
        opening.for_each(|frame| self.placement.frames[frame].y = y - LOOP_CAPTION);
        row.iter().for_each(|&node| self.placement.nodes[node].y = y);
        row.iter().map(|&node| self.placement.nodes[node].bottom()).max().unwrap_or(y)
    }

    /// Routes the channel under `layer`, which starts at `top`. Returns the y of its foot.
    fn cross_channel(&mut self, layer: usize, top: i32) -> Result<i32, String> {
        let graph = self.graph;
        let (mut upward, mut links, mut y) = self.depart(layer, top);
        y = self.lay(&mut upward, layer, y)?;
        y = self.end_frames(layer, y);
        self.arrive(layer + 1, &mut links);
        self.tracks.separate(&mut links);
        y = self.lay(&mut links, layer, y)?;

        let mut label_room = 0;
        for link in &links {
            let wire = &graph.wires[link.wire];
            if self.layers.of[wire.to] == layer + 1 {
                self.tails[link.wire].push((link.to, 0));
            } else if link.opens_lane {
                self.x[Slot::Lane(link.wire).index(graph)] = link.to;
            }
            if matches!(link.net, Net::From(_)) && !wire.label.is_empty() {
                self.placement.routes[link.wire].label = (link.to, y + LABEL_HEIGHT / 2 - 4);
                label_room = LABEL_HEIGHT - 4;
            }
        }
        Ok(y.max(top + 2 * ARROW_ROOM) + label_room + ARROW_ROOM)
    }

    /// Starts the wires of a layer. Returns the upward links, the downward ones, and the first track's y.
    fn depart(&mut self, layer: usize, top: i32) -> (Vec<Link>, Vec<Link>, i32) {
        let (graph, mut upward, mut downward, mut y) = (self.graph, Vec::new(), Vec::new(), top + STUB);
        for &node in &self.order.rows[layer] {
            let rect = self.placement.nodes[node];
            for (port, from) in self.leaving[node].place(rect, &|wire| self.x_of(self.next_slot(wire))) {
                for &wire in &port.wires {
                    let slot = self.next_slot(wire);
                    let net = match slot {
                        _ if graph.is_fanned(wire) => Net::From(node),
                        Slot::Return(target) => Net::To(target),
                        _ => Net::Lane(self.order.lane_of[wire]),
                    };
                    let link = Link { wire, net, from, to: self.x_of(slot), opens_lane: slot == Slot::Lane(wire) };
                    if graph.wires[wire].upward { &mut upward } else { &mut downward }.push(link);
                    let start = (from, rect.bottom());
                    self.placement.routes[wire] = Route { points: vec![start], label: (from, start.1 + 13) };
                    if !graph.is_fanned(wire) && !graph.wires[wire].label.is_empty() {
                        y = y.max(start.1 + LABELLED_STUB);
                    }
                }
            }
        }
        (upward, downward, y)
    }

    /// What a wire makes for when it has left its source.
    fn next_slot(&self, id: WireId) -> Slot {
        match &self.graph.wires[id] {
            wire if wire.upward => Slot::Return(wire.to),
            wire if self.layers.is_short(wire) => Slot::Node(wire.to),
            _ => Slot::Lane(self.order.lane_of[id]),
        }
    }

    /// Replaces the links that end in `layer` with ones that lead to their ports.
    fn arrive(&self, layer: usize, links: &mut Vec<Link>) {
        let graph = self.graph;
        links.retain(|link| self.layers.of[graph.wires[link.wire].to] != layer);
        let is_short = |wire: WireId| self.layers.is_short(&graph.wires[wire]);
        let from = |wire: WireId| match is_short(wire) {
            true => self.placement.routes[wire].points[0].0,
            false => self.x_of(Slot::Lane(wire)),
        };
        for &node in self.order.rows.get(layer).into_iter().flatten() {
            let rect = self.placement.nodes[node];
            let is_fanned = |wire: WireId| is_short(wire) && graph.is_fanned(wire);
            let is_alone = |wire: WireId| {
                self.arriving[node].is_single() && !(rect.x + CELL + 1..rect.right() - CELL).contains(&from(wire))
            };
            let wanted = |wire| if is_alone(wire) { self.x_of(Slot::Node(node)) } else { from(wire) };
            for (port, to) in self.arriving[node].place(rect, &wanted) {
                for &wire in &port.wires {
                    let net =
                        if is_fanned(wire) { Net::From(graph.wires[wire].from) } else { Net::Lane(port.wires[0]) };
                    links.push(Link { wire, net, from: from(wire), to, opens_lane: false });
                }
            }
        }
    }

    /// Puts links on tracks from `y` down. Returns the y that the next track would have.
    fn lay(&mut self, links: &mut [Link], layer: usize, y: i32) -> Result<i32, String> {
        let mut next = y;
        for (link, track) in links.iter().zip(self.tracks.assign(links)?).filter(|(link, _)| link.from != link.to) {
            let y = y + track * TRACK_PITCH;
            let is_leaving = self.layers.of[self.graph.wires[link.wire].from] == layer;
            let points =
                if is_leaving { &mut self.placement.routes[link.wire].points } else { &mut self.tails[link.wire] };
            points.extend([(link.from, y), (link.to, y)]);
            next = next.max(y + TRACK_PITCH);
        }
        Ok(next)
    }

    /// Returns the y below the last of them.
    fn end_frames(&mut self, layer: usize, y: i32) -> i32 {
        let (frames, mut next) = (&mut self.placement.frames, y);
        for &id in self.ending.of(layer) {
            let bottom = frames[id].bottom().max(y + 1);
            frames[id].height = bottom - frames[id].y;
            if let Some(parent) = self.graph.frames[id].parent {
                frames[parent].height = frames[parent].height.max(bottom + LOOP_FOOT - frames[parent].y);
            }
            next = next.max(bottom + LOOP_FOOT + 2);
        }
        next
    }

    fn finish(mut self) -> Placement {
        for (id, wire) in self.graph.wires.iter_enumerated() {
            let (target, lane) = (self.placement.nodes[wire.to], self.x_of(Slot::Return(wire.to)));
            let points = &mut self.placement.routes[id].points;
            if wire.upward {
                let y = target.y + TITLE_HEIGHT / 2;
                points.extend([(lane, y), (target.x, y)]);
            } else if let Some(((x, _), corners)) = self.tails[self.order.lane_of[id]].split_last() {
                points.extend(corners.iter().chain([&(*x, target.y)]));
            }
        }
        self.placement
    }
}
