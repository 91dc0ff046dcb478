//! A function in Graphviz's DOT. Nodes are numbered, and all text is in plain quoted labels, so that
//! nothing in it can be taken for syntax.

use super::annotations::is_debug_record;
use super::card::title;
use super::graph::{Focus, Graph};
use super::markup::{put, shortened, visible};
use super::roles::Roles;
use super::typeset::Row;
use crate::cfg::{Analysis, FunctionView};
use crate::ir::{Block, BlockId, Evidence, Origin};
use crate::text::counted;

/// Graphviz refuses a node wider than 65,535 points, and some versions a quoted string of 16 KiB.
const LINE_LENGTH: usize = 120;
const MOST_LINES: usize = 200;

pub fn dot(view: FunctionView, analysis: &Analysis, focus: &Focus) -> String {
    let (function, graph) = (view.graph(), Graph::new(view.graph(), analysis, focus));
    let drawn_as = |block: BlockId| graph.node_of[block].map(|node| &graph.nodes[node]);
    let mut out = format!("digraph \"{}\" {{\n", quoted(&function.name));
    out.push_str(
        "  node [shape=box, fontname=\"Courier\", fontsize=10];\n  edge [fontname=\"Courier\", fontsize=10];\n",
    );
    for ((id, block), roles) in function.blocks.iter_enumerated().zip(Roles::all(view, analysis)) {
        let Some(node) = drawn_as(id).filter(|node| node.block == id) else { continue };
        put!(&mut out, "  b{id} [label=\"{}:", quoted(&title(block, false)));
        if !roles.names().is_empty() {
            put!(&mut out, "  ({})", roles.names().join(", "));
        }
        out.push_str("\\l\"");
        let lines = match node.folded_blocks {
            0 => lines(view, block, !focus.is_verbatim && function.origin == Origin::Code),
            count => vec![format!("a loop of {}", counted(count, "block"))],
        };
        lines.iter().for_each(|line| put!(&mut out, "\n    + \"  {line}\\l\""));
        out.push_str(if roles.inferred { ", style=dashed" } else { "" });
        out.push_str(if roles.unreachable { ", color=gray60, fontcolor=gray40];\n" } else { "];\n" });
    }
    for (_, edge) in function.edges.iter_enumerated().filter(|&(id, _)| graph.wire_of[id].is_some()) {
        let [Some(from), Some(to)] = [edge.from, edge.to].map(drawn_as) else { continue };
        let label = (!edge.label.is_empty()).then(|| format!("label=\"{}\"", quoted(&edge.label)));
        let inferred = (edge.evidence == Evidence::Inferred).then_some("style=dashed");
        let back = analysis.is_back_edge(edge).then_some("color=purple, arrowhead=normalnormal");
        let attributes: Vec<_> = [label.as_deref(), inferred, back].into_iter().flatten().collect();
        put!(&mut out, "  b{} -> b{}", from.block, to.block);
        if !attributes.is_empty() {
            put!(&mut out, " [{}]", attributes.join(", "));
        }
        out.push_str(";\n");
    }
    out + "}\n"
}

/// A block's arguments and instructions, quoted. A very long block loses its middle.
fn lines(view: FunctionView, block: &Block, is_abridged: bool) -> Vec<String> {
    let arguments = block.phis.iter().filter(|phi| phi.instruction.is_none()).map(|phi| view.phi_head(block, phi));
    let instructions =
        block.instructions.iter().filter(|it| !(is_abridged && is_debug_record(view.source.slice(it.span))));
    let line = |span| {
        let mut row = Row::default();
        let is_changed = is_abridged && row.code(view.source, span, Some(view.graph().language));
        if is_changed { quoted(&row.text()) } else { quoted(view.source.slice(span)) }
    };
    let spans = instructions.flat_map(|it| std::iter::once(&it.span).chain(&it.continued));
    let mut lines: Vec<_> = arguments.chain(spans.copied()).map(line).collect();
    if lines.len() > MOST_LINES + 1 {
        let note = format!("… {} more lines", lines.len() - MOST_LINES);
        lines.splice(MOST_LINES / 2..lines.len() - MOST_LINES / 2, [note]);
    }
    lines
}

/// Graphviz reads entities even in plain labels.
fn quoted(text: &str) -> String {
    let mut out = String::new();
    for character in shortened(text, LINE_LENGTH).chars().map(visible) {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '&' => out.push_str("&amp;"),
            _ => out.push(character),
        }
    }
    out
}
