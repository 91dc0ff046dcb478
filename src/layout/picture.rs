//! A function laid out: runs the passes, and answers where things are.

use std::cell::OnceCell;

use index_vec::{IndexVec, index_vec};

use super::card::{Card, PartBox, Regions};
use super::geometry::Rect;
use super::graph::{Focus, Graph, Node, NodeId};
use super::layers::Layers;
use super::marks::text_of;
use super::order::Order;
use super::part::Part;
use super::roles::Roles;
use super::routes::{Placement, Plan, route};
use super::{level, too_large};
use crate::cfg::{Analysis, FunctionView};
use crate::ir::{BlockId, EdgeId, Function};
use crate::text::{SharedSort, Span};

const MAX_BLOCKS: usize = 150_000;
const MAX_EDGES: usize = 300_000;
const MAX_PHI_OPERANDS: usize = 500_000;
/// Of the markup of all blocks' text.
const MAX_TEXT_BYTES: usize = 128 << 20;

/// Borrows nothing, so it can be kept. Its methods must be given the [`FunctionView`] that it was made from.
#[derive(Debug)]
pub struct Picture {
    pub(super) graph: Graph,
    pub(super) placement: Placement,
    pub(super) cards: IndexVec<NodeId, Card>,
    pub(super) roles: IndexVec<BlockId, Roles>,
    /// For each block, the text that a mark must touch.
    pub(super) texts: IndexVec<BlockId, Vec<Span>>,
    pub(super) is_back_edge: IndexVec<EdgeId, bool>,
    /// In the text's order.
    tokens: OnceCell<Vec<(Span, Part)>>,
}

impl Picture {
    /// Fails past the limits of a drawing.
    pub fn new(view: FunctionView, analysis: &Analysis, focus: &Focus) -> Result<Picture, String> {
        Ok(Picture::side_by_side(&[(view, analysis, focus)], &[])?.remove(0))
    }

    /// One picture, or two in which each of `pairs` of blocks is level, and has its edges in the same order.
    pub fn side_by_side(
        sides: &[(FunctionView, &Analysis, &Focus)],
        pairs: &[[BlockId; 2]],
    ) -> Result<Vec<Picture>, String> {
        let graphs: Vec<Graph> =
            sides.iter().map(|(view, analysis, focus)| Graph::new(view.graph(), analysis, focus)).collect();
        sides.iter().zip(&graphs).try_for_each(|(side, graph)| check_size(side.0.graph(), graph))?;
        let node = |own: usize, block: BlockId| {
            graphs[own].node_of[block].filter(|&node| graphs[own].nodes[node].block == block)
        };
        let pairs: Vec<_> = pairs.iter().filter_map(|pair| Some([node(0, pair[0])?, node(1, pair[1])?])).collect();
        let floors =
            if let [one, other] = &graphs[..] { level::floors([one, other], &pairs) } else { Default::default() };
        let (mut plans, mut contents): (Vec<Plan>, _) = (Vec::new(), Vec::new());
        for ((graph, &(view, analysis, _)), floors) in graphs.into_iter().zip(sides).zip(floors) {
            let mut mirrored = vec![None; graph.nodes.len()];
            for (first, pair) in plans.first().into_iter().flat_map(|first| pairs.iter().map(move |pair| (first, pair)))
            {
                let is_alike = first.graph.downward(pair[0]).count() == graph.downward(pair[1]).count();
                mirrored[pair[1].index()] = is_alike.then(|| first.order.mirrored[pair[0]]);
            }
            let layers = Layers::new(&graph, &floors.raw)?;
            let order = Order::new(&graph, &layers, &mirrored)?;
            let roles = Roles::all(view, analysis);
            let cards = cards(view, &graph, &roles)?;
            plans.push(Plan { graph, layers, order, sizes: cards.iter().map(|card| card.size).collect() });
            contents.push((view.graph(), analysis, cards, roles));
        }
        let placed = route(&plans)?.into_iter().zip(plans).zip(contents);
        let pictures = placed.map(|((placement, Plan { graph, .. }), (function, analysis, cards, roles))| {
            let is_back_edge = function.edges.iter().map(|edge| analysis.is_back_edge(edge)).collect();
            let texts = function.blocks.iter().map(text_of).collect();
            Picture { graph, placement, cards, roles, texts, is_back_edge, tokens: OnceCell::new() }
        });
        Ok(pictures.collect())
    }

    pub fn size(&self) -> (i32, i32) {
        self.placement.size
    }

    /// Whether annotations are folded or names demangled anywhere.
    pub fn is_abridged(&self) -> bool {
        self.cards.iter().any(|card| card.is_abridged)
    }

    /// The block that is drawn nearest to the middle of `area`.
    pub fn block_near(&self, area: Rect) -> Option<BlockId> {
        let middle = |rect: Rect| (rect.x + rect.width / 2, rect.y + rect.height / 2);
        let distance = |rect: Rect| middle(rect).0.abs_diff(middle(area).0) + middle(rect).1.abs_diff(middle(area).1);
        self.graph
            .nodes
            .indices()
            .min_by_key(|&node| distance(self.placement.nodes[node]))
            .map(|it| self.graph.nodes[it].block)
    }

    /// For something that is hidden in a collapsed loop or a cut block, the box that stands for it.
    pub fn bounds(&self, part: Part) -> Option<Rect> {
        match part {
            Part::Block(block) => self.bounds_in(block, &|_| false),
            Part::Row(block, at) => self.bounds_in(
                block,
                &|shape| matches!(shape.part, Part::Row(_, first) if (first..first + shape.count).contains(&at)),
            ),
            Part::Incoming(block, ..) | Part::Token(block, ..) => self.bounds_in(block, &|shape| shape.part == part),
            Part::Fold(header) => match self.graph.headed_by((*self.graph.node_of.get(header)?)?) {
                Some(frame) => Some(self.placement.frames[frame]),
                None => self.bounds(Part::Block(header)),
            },
            Part::Edge(edge) => match self.graph.wire_of.get(edge)? {
                Some(wire) => Some(self.placement.routes[*wire].bounds()),
                None => self.graph.swallowed_by[edge].map(|node| self.placement.nodes[node]),
            },
            Part::Region(_) => {
                let node = self.cards.position(|card| card.boxes.iter().any(|shape| shape.part == part))?;
                self.bounds_in(self.graph.nodes[node].block, &|shape| shape.part == part)
            }
        }
    }

    fn bounds_in(&self, block: BlockId, is_wanted: &dyn Fn(&PartBox) -> bool) -> Option<Rect> {
        let node = (*self.graph.node_of.get(block)?)?;
        let rect = self.placement.nodes[node];
        Some(self.cards[node].boxes.iter().find(|shape| is_wanted(shape)).map_or(rect, |&PartBox { area, .. }| Rect {
            x: rect.x + area.x,
            y: rect.y + area.y,
            width: if area.width == 0 { rect.width } else { area.width },
            ..area
        }))
    }

    /// The tokens that are drawn for this name in the text.
    pub fn token_parts(&self, span: Span) -> Vec<Part> {
        let tokens = self.tokens.get_or_init(|| {
            let boxes = self.cards.iter().flat_map(|card| &card.boxes);
            let mut tokens: Vec<_> =
                boxes.filter(|it| matches!(it.part, Part::Token(..))).map(|it| (it.span, it.part)).collect();
            tokens.sort_stably_by(|(span, _)| span.start);
            tokens
        });
        let from_here = &tokens[tokens.partition_point(|token| token.0.end <= span.start)..];
        from_here.iter().take_while(|token| token.0.overlaps(span)).map(|token| token.1).collect()
    }

    pub fn token_span(&self, part: Part) -> Option<Span> {
        let Part::Token(block, ..) = part else { return None };
        let card = &self.cards[(*self.graph.node_of.get(block)?)?];
        card.boxes.iter().find(|shape| shape.part == part).map(|shape| shape.span)
    }
}

fn check_size(function: &Function, graph: &Graph) -> Result<(), String> {
    let edges = graph.wires.iter().map(|wire| wire.edges.len()).sum();
    let phis = graph.nodes.iter().flat_map(|node| &function.blocks[node.block].phis);
    let counts = [
        (graph.nodes.len(), MAX_BLOCKS, "blocks"),
        (edges, MAX_EDGES, "edges"),
        (phis.map(|phi| phi.incoming.len().max(1)).sum(), MAX_PHI_OPERANDS, "phi operands"),
    ];
    match counts.into_iter().find(|(count, limit, _)| count > limit) {
        Some((count, limit, things)) => Err(too_large(&format!("{count} {things}, and the limit is {limit}"))),
        None => Ok(()),
    }
}

fn cards(
    view: FunctionView,
    graph: &Graph,
    roles: &IndexVec<BlockId, Roles>,
) -> Result<IndexVec<NodeId, Card>, String> {
    let mut regions = index_vec![Regions::new(); roles.len()];
    for (id, function) in view.module.functions.iter_enumerated() {
        if let Some(parent) = function.parent.filter(|parent| parent.function == view.function) {
            regions[parent.block].push((parent.instruction, id));
        }
    }
    let mut bytes = 0;
    let card = |node: &Node| {
        let card = if node.folded_blocks > 0 {
            Card::of_collapsed_loop(view, graph, node.block, "loop".into(), node.folded_blocks)
        } else {
            let mut notes = roles[node.block].names();
            let hidden = format!("+{} edge{}", node.hidden_edges, if node.hidden_edges == 1 { "" } else { "s" });
            notes.extend((node.hidden_edges > 0).then_some(hidden.as_str()));
            Card::of_block(view, graph, node.block, notes.join(", "), &regions[node.block])
        };
        bytes += card.text.len();
        if bytes > MAX_TEXT_BYTES { Err(too_large("too much text")) } else { Ok(card) }
    };
    graph.nodes.iter().map(card).collect()
}
