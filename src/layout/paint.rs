//! A picture as SVG markup. `www/graph.css` gives all of its look.
//!
//! What can be pointed at is a shape under the text, which itself takes no pointer. The markup has no
//! ids and no `style` attributes, so it suits a strict content policy and several pictures on a page.

use std::borrow::Cow;

use super::card::{GUTTER, PartBox, RIGHT_PADDING, TITLE_HEIGHT, title};
use super::geometry::Rect;
use super::graph::{FrameId, NodeId};
use super::marks::{Mark, MarkKind, Marks};
use super::markup::{Escaped, SMALL_COLUMN, attribute_name, columns, fitted_text, put, shortened};
use super::part::Part;
use super::picture::Picture;
use super::typeset::LINE_HEIGHT;
use crate::cfg::FunctionView;
use crate::ir::{Block, EdgeId};

/// Loops deeper than this get no darker.
const DEEPEST_SHADE: u32 = 4;
/// How far labels, signs and outlines may reach beyond what they belong to.
const OVERHANG: i32 = 80;
/// The largest font of a name that is all that a block shows.
const LARGEST_LABEL: i32 = 96;
/// What can be read at a quarter of its size. A longer name is shortened to keep this.
const READABLE_LABEL: i32 = 30;
const SHORTEST_LABEL: i32 = 7;
const LABEL_MARGIN: i32 = 12;
const TOOLTIP_LENGTH: usize = 600;
/// The edges of one wire lie on each other, so the page gets no more of them than this.
const MOST_PARALLEL: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Names alone, for a picture seen from afar.
    Labels,
    /// Everything, and nothing to point with.
    Print,
    Interactive,
}

pub struct Painter<'a> {
    pub picture: &'a Picture,
    pub view: FunctionView<'a>,
    pub marks: Marks<'a>,
    pub detail: Detail,
}

impl Picture {
    /// One element for each loop, edge and block that overlaps `window`, in painting order.
    pub fn items(&self, view: FunctionView, marks: Marks, window: Option<Rect>, labels_only: bool) -> Vec<String> {
        let detail = if labels_only { Detail::Labels } else { Detail::Interactive };
        let mut items = Vec::new();
        Painter { picture: self, view, marks, detail }.paint(window, &mut |item| items.push(item.to_owned()));
        items
    }

    /// What is lit for a part: itself, or the last that [`Picture::items`] draws of many edges on one wire.
    pub fn stand_in(&self, part: Part) -> Part {
        let Part::Edge(edge) = part else { return part };
        let wire = self.graph.wire_of.get(edge).copied().flatten();
        let last = wire.and_then(|wire| self.graph.wires[wire].edges.get(MOST_PARALLEL - 1));
        Part::Edge(last.map_or(edge, |&last| last.min(edge)))
    }

    /// A few paths in the picture's coordinates: loops, blocks, and the blocks that are marked.
    pub fn minimap(&self, marks: Marks) -> String {
        let marks = self.node_marks(marks);
        let mut out = String::new();
        let mut path = |class: &str, rects: &mut dyn Iterator<Item = &Rect>| {
            put!(&mut out, r#"<path class="g-map-{class}" d=""#);
            rects.for_each(|rect| put!(&mut out, "M{} {}h{}v{}H{0}z", rect.x, rect.y, rect.width, rect.height));
            out.push_str("\"/>");
        };
        path("loops", &mut self.placement.frames.iter());
        path("blocks", &mut self.placement.nodes.iter());
        for kind in MarkKind::ALL {
            let marked = self.placement.nodes.iter().zip(&marks).filter(|(_, mark)| mark.kinds().any(|it| it == kind));
            path(kind.word(), &mut marked.map(|(rect, _)| rect));
        }
        out
    }
}

impl Painter<'_> {
    pub fn paint(&self, window: Option<Rect>, emit: &mut dyn FnMut(&str)) {
        let (graph, placement) = (&self.picture.graph, &self.picture.placement);
        let in_view = |rect: Rect| window.is_none_or(|window| window.overlaps(rect.grown(OVERHANG)));
        let mut out = String::new();
        let mut item = |write: &dyn Fn(&mut String)| {
            out.clear();
            write(&mut out);
            emit(&out);
        };
        for frame in graph.frames.indices().rev().filter(|&frame| in_view(placement.frames[frame])) {
            item(&|out| self.frame(out, frame));
        }
        for (wire, _) in placement.routes.iter_enumerated().filter(|(_, route)| route.stretches().any(in_view)) {
            let is_changed = |edge: EdgeId| self.marks.changes.is_some_and(|it| it.edges[edge].change.is_some());
            let (edges, most) =
                (&graph.wires[wire].edges, if self.detail == Detail::Print { usize::MAX } else { MOST_PARALLEL });
            let (first, others) = edges.split_at(edges.len().min(most));
            let drawn = first.iter().chain(others.iter().filter(|&&edge| is_changed(edge)).take(most));
            drawn.for_each(|&edge| item(&|out| self.edge(out, wire, edge)));
        }
        for (node, mark) in self.picture.node_marks(self.marks).into_iter_enumerated() {
            if in_view(placement.nodes[node]) {
                item(&|out| self.node(out, node, mark, window));
            }
        }
        if self.detail == Detail::Labels {
            let mut inner_tops = index_vec::index_vec![i32::MAX; graph.frames.len()];
            for (id, frame) in graph.frames.iter_enumerated() {
                frame
                    .parent
                    .into_iter()
                    .for_each(|outer| inner_tops[outer] = inner_tops[outer].min(placement.frames[id].y));
                if in_view(placement.frames[id]) {
                    item(&|out| self.loop_label(out, id, inner_tops[id]));
                }
            }
        }
    }

    pub fn title<'a>(&self, block: &'a Block) -> Cow<'a, str> {
        title(block, self.picture.graph.is_abridged(self.view.graph()))
    }

    fn frame(&self, out: &mut String, id: FrameId) {
        let (frame, rect) = (&self.picture.graph.frames[id], self.picture.placement.frames[id]);
        let header = self.picture.graph.nodes[frame.header].block;
        put!(out, r#"<g class="g-loop" transform="translate({} {})">"#, rect.x, rect.y);
        let class = if frame.depth > DEEPEST_SHADE { "g-shade g-deep" } else { "g-shade" };
        put!(out, r#"<rect class="{class}" width="{}" height="{}" rx="10"/>"#, rect.width, rect.height);
        if self.detail == Detail::Interactive {
            let name = self.title(&self.view.graph().blocks[header]);
            put!(out, r#"<g class="g-fold" data-part="{}" role="button" "#, Part::Fold(header));
            put!(out, r#"aria-label="Collapse the loop at {}"><title>Collapse this loop</title>"#, Escaped(&name));
            out.push_str(
                r#"<rect width="26" height="26"/><path d="M9 6h8q3 0 3 3v8q0 3-3 3H9q-3 0-3-3V9q0-3 3-3zm1 7h6"/></g>"#,
            );
        }
        if self.detail != Detail::Labels {
            let caption = if frame.depth == 1 { "loop".into() } else { format!("depth {}", frame.depth) };
            let x = if self.detail == Detail::Interactive { 25 } else { 11 };
            fitted_text(out, "g-caption", (x, 17), SMALL_COLUMN, &caption);
        }
        out.push_str("</g>");
    }

    /// Of a block that is taller than the window, only the lines in view are written.
    fn node(&self, out: &mut String, id: NodeId, mark: Mark, window: Option<Rect>) {
        let (node, card) = (&self.picture.graph.nodes[id], &self.picture.cards[id]);
        let Rect { x, y, width, height } = self.picture.placement.nodes[id];
        let (block, roles) = (&self.view.graph().blocks[node.block], self.picture.roles[node.block]);
        let shown =
            window.filter(|it| height > it.height).map_or(0..height, |it| it.y - y - LINE_HEIGHT..it.bottom() - y);
        let kinds = [(roles.inferred, " g-inferred"), (roles.unreachable, " g-dead"), (roles.irreducible, " g-tangle")];
        out.push_str(r#"<g class="g-block"#);
        out.extend(kinds.iter().filter(|kind| kind.0).map(|kind| kind.1));
        put!(out, r#"{}" transform="translate({x} {y})" data-part="{}" "#, mark.classes(), Part::Block(node.block));
        let name = attribute_name(&block.name);
        put!(out, r#"data-block="{}" role="group" aria-label="Block {}"#, Escaped(&name), Escaped(&self.title(block)));
        mark.words().chain([card.note.as_str()]).filter(|word| !word.is_empty()).for_each(|word| put!(out, ", {word}"));
        out.push_str("\">");
        if node.folded_blocks > 0 {
            put!(out, r#"<rect class="g-stack" x="4" y="4" width="{width}" height="{height}" rx="6"/>"#);
        }
        put!(out, r#"<rect class="g-paper" width="{width}" height="{height}" rx="6"/>"#);
        if self.detail != Detail::Labels {
            put!(
                out,
                r#"<path class="g-title" d="M0 {TITLE_HEIGHT}V6q0-6 6-6H{}q6 0 6 6V{TITLE_HEIGHT}z"/>"#,
                width - 6
            );
            let in_view = |it: &&PartBox| it.area.y < shown.end && it.area.bottom() > shown.start;
            card.boxes.iter().filter(in_view).for_each(|shape| self.part(out, shape, width));
        }
        put!(out, r#"<rect class="g-outline" width="{width}" height="{height}" rx="6"/>"#);
        if self.detail == Detail::Labels {
            self.label(out, id, mark);
        } else {
            out.push_str(card.text_between(shown));
            mark.write_sign(out, (5, 16));
            if !card.note.is_empty() {
                let x = width - RIGHT_PADDING - columns(&card.note) * SMALL_COLUMN;
                fitted_text(out, "g-note g-role", (x, 16), SMALL_COLUMN, &card.note);
            }
        }
        out.push_str("</g>");
    }

    fn label(&self, out: &mut String, id: NodeId, mark: Mark) {
        let Rect { width, height, .. } = self.picture.placement.nodes[id];
        let block = &self.view.graph().blocks[self.picture.graph.nodes[id].block];
        let name = format!("{}{}", mark.sign().map_or("", |sign| sign.1), self.title(block));
        write_label(out, "g-label", &name, Rect { x: 0, y: 0, width, height }, LARGEST_LABEL);
    }

    /// A loop's header, for a picture so small that its blocks' names cannot be read. It lies above any inner loop's.
    fn loop_label(&self, out: &mut String, id: FrameId, inner_top: i32) {
        let (graph, rect) = (&self.picture.graph, self.picture.placement.frames[id]);
        let header = &self.view.graph().blocks[graph.nodes[graph.frames[id].header].block];
        let height = (inner_top - rect.y).min(rect.height).min(rect.width / 4);
        write_label(
            out,
            "g-label g-loop-label",
            &format!("↻ {}", self.title(header)),
            Rect { height, ..rect },
            i32::MAX,
        );
    }

    fn part(&self, out: &mut String, shape: &PartBox, node_width: i32) {
        let (mark, function) = (self.marks.of_box(shape), self.view.graph());
        let (class, area) = match shape.part {
            Part::Row(..) => ("g-row", Rect { width: node_width, ..shape.area }),
            Part::Token(..) => ("g-token", shape.area),
            Part::Incoming(..) => ("g-operand", shape.area),
            _ => ("g-button", shape.area),
        };
        let is_plain =
            matches!(shape.part, Part::Row(..) | Part::Token(..)) && mark == Mark::default() && !shape.is_cut;
        if self.detail == Detail::Print && is_plain {
            return;
        }
        put!(out, r#"<rect class="{class}{}" data-part="{}" "#, mark.classes(), shape.part);
        put!(out, r#"x="{}" y="{}" width="{}" height="{}""#, area.x, area.y, area.width, area.height);
        match shape.part {
            Part::Incoming(block, phi, operand) => {
                let phi = &function.blocks[block].phis[phi];
                let incoming = &phi.incoming[operand];
                let name = attribute_name(self.view.source.slice(phi.name));
                let from = attribute_name(incoming.block.map_or("", |from| &function.blocks[from].name));
                let value = shortened(self.view.source.slice(incoming.written), 60);
                let (name, from, value) = (Escaped(&name), Escaped(&from), Escaped(&value));
                put!(
                    out,
                    r#" rx="4" data-incoming="{name} {from}" role="img" aria-label="{name} is {value} from {from}"#
                );
                mark.words().for_each(|word| put!(out, ", {word}"));
                out.push('"');
            }
            Part::Fold(_) => out.push_str(r#" rx="4" role="button" aria-label="Expand this loop""#),
            Part::Region(_) => out.push_str(r#" rx="4" role="button" aria-label="Open this region""#),
            Part::Token(..) => out.push_str(r#" rx="3""#),
            _ => {}
        }
        if shape.is_cut {
            put!(
                out,
                "><title>{}</title></rect>",
                Escaped(&shortened(self.view.source.slice(shape.span), TOOLTIP_LENGTH))
            );
        } else {
            out.push_str("/>");
        }
        match shape.part {
            Part::Row(..) => mark.write_sign(out, (GUTTER - 10, area.y + 13)),
            Part::Incoming(..) => mark.write_sign(out, (area.x - 8, area.y + 12)),
            _ => {}
        }
    }
}

/// The group's font size is the most that fits in `area`, and the style takes what the zoom needs.
fn write_label(out: &mut String, class: &str, name: &str, area: Rect, largest: i32) {
    // A column of the font is five eighths of its size.
    let room = (area.width - LABEL_MARGIN) * 8 / 5;
    let name = shortened(name, (room / READABLE_LABEL).max(SHORTEST_LABEL) as usize);
    let size = (room / columns(&name).max(1)).min(area.height * 5 / 6).min(largest);
    let (x, y) = (area.x + area.width / 2, area.y + area.height / 2);
    put!(out, r#"<g font-size="{size}"><text class="{class}" x="{x}" y="{y}">{}</text></g>"#, Escaped(&name));
}
