//! An edge as SVG markup: a line with rounded corners, an arrowhead and a label.

use super::geometry::Point;
use super::graph::WireId;
use super::marks::Mark;
use super::markup::{Escaped, SMALL_COLUMN, attribute_name, fitted_text, pill_width, put};
use super::paint::{Detail, Painter};
use super::part::Part;
use crate::ir::{EdgeId, Evidence};

const CORNER_RADIUS: i32 = 8;
/// The line stops this far short of its target, under the arrowhead.
const ARROW_LENGTH: i32 = 6;

impl Painter<'_> {
    pub fn edge(&self, out: &mut String, wire: WireId, id: EdgeId) {
        let (function, route) = (self.view.graph(), &self.picture.placement.routes[wire]);
        let is_fanned = self.picture.graph.is_fanned(wire);
        let (edge, wire) = (&function.edges[id], &self.picture.graph.wires[wire]);
        let mark = Mark { change: self.marks.changes.and_then(|changes| changes.edges[id].change), ..Mark::default() };
        let (class, kind) = match (self.picture.is_back_edge[id], wire.upward) {
            (true, _) => (" g-back", "Back edge"),
            (false, true) => (" g-upward", "Edge closing a cycle"),
            (false, false) => ("", "Edge"),
        };
        let (dashes, doubt) =
            if edge.evidence == Evidence::Inferred { (" g-inferred", ", inferred") } else { ("", "") };
        let (from, to) = (&function.blocks[edge.from], &function.blocks[edge.to]);
        put!(out, r#"<g class="g-edge{class}{dashes}{}" data-part="{}" "#, mark.classes(), Part::Edge(id));
        put!(out, r#"data-edge="{} -> {}" "#, Escaped(&attribute_name(&from.name)), Escaped(&attribute_name(&to.name)));
        put!(
            out,
            r#"role="img" aria-label="{kind} from {} to {}{doubt}"#,
            Escaped(&self.title(from)),
            Escaped(&self.title(to))
        );
        if !edge.label.is_empty() {
            put!(out, ", {}", Escaped(&attribute_name(&edge.label)));
        }
        mark.words().for_each(|word| put!(out, ", {word}"));
        out.push_str("\">");

        // A path starts at the end that it may share with others, so that their dashes fall together.
        let mut points = route.points.clone();
        let last = points.len() - 1;
        points[last] = towards(points[last], points[last - 1], ARROW_LENGTH);
        if !is_fanned {
            points.reverse();
        }
        let line = rounded(&points);
        if self.detail != Detail::Print {
            put!(out, r#"<path class="g-reach" d="{line}"/>"#);
        }
        let (x, y) = route.points[last];
        let head = if wire.upward { "l-7-4v8zm-6 0l-7-4v8z" } else { "l-4-8h8z" };
        put!(out, r#"<path class="g-line" d="{line}"/><path class="g-head" d="M{x} {y}{head}"/>"#);
        if self.detail != Detail::Labels {
            let (width, (x, y)) = (pill_width(&wire.label), route.label);
            let left = x - width / 2;
            if width > 0 {
                put!(out, r#"<rect class="g-pill" x="{left}" y="{}" width="{width}" height="14" rx="7"/>"#, y - 7);
                fitted_text(out, "g-case", (left + 5, y + 4), SMALL_COLUMN, &wire.label);
            }
            mark.write_sign(out, (left - 10, y + 3));
        }
        out.push_str("</g>");
    }
}

fn towards(from: Point, to: Point, by: i32) -> Point {
    (from.0 + (to.0 - from.0).signum() * by, from.1 + (to.1 - from.1).signum() * by)
}

fn rounded(points: &[Point]) -> String {
    let length = |a: Point, b: Point| (a.0 - b.0).abs() + (a.1 - b.1).abs();
    let mut path = format!("M{} {}", points[0].0, points[0].1);
    for corner in points.windows(3) {
        let (before, at, after) = (corner[0], corner[1], corner[2]);
        let radius = CORNER_RADIUS.min(length(before, at) / 2).min(length(at, after) / 2);
        let (start, end) = (towards(at, before, radius), towards(at, after, radius));
        put!(&mut path, "L{} {}Q{} {} {} {}", start.0, start.1, at.0, at.1, end.0, end.1);
    }
    let end = points[points.len() - 1];
    put!(&mut path, "L{} {}", end.0, end.1);
    path
}
