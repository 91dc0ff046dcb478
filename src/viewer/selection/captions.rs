//! A sentence on what is selected in the IR. It is also what a screen reader announces.

use crate::analysis::{Address, Document};
use crate::cfg::Analysis;
use crate::cfg::relations::{self, Element};
use crate::ir::{BlockId, EdgeId, Evidence, Function, Module, ValueId};
use crate::text::counted;
use crate::viewer::graphs::Shown;

/// How many things a sentence lists before it only counts.
const MAX_LISTED: usize = 4;

fn listed(items: Vec<String>) -> String {
    match items.len().saturating_sub(MAX_LISTED) {
        0 => items.join(", "),
        rest => format!("{} and {rest} more", items[..MAX_LISTED].join(", ")),
    }
}

struct Speaker<'a> {
    document: &'a Document,
    module: &'a Module,
    function: &'a Function,
    /// Only a graph that is on screen has been analysed.
    analysis: Option<&'a Analysis>,
}

impl Shown<'_> {
    fn speaker(&self, address: Address) -> Speaker<'_> {
        let analysis = self.side_of(address).map(|side| &self.graphs[side].analysis);
        let (document, module) = (self.analysis.document(address.0), self.analysis.module(address.0));
        Speaker { document, module, function: self.analysis.function(address), analysis }
    }

    pub(super) fn edges_caption(&self, address: Address, edges: &[EdgeId]) -> String {
        self.speaker(address).edges(edges)
    }

    pub(super) fn element_caption(&self, address: Address, element: Element) -> String {
        let speaker = self.speaker(address);
        match element {
            Element::Block(block) => speaker.block(block),
            Element::Edge(edge) => speaker.edges(&[edge]),
            Element::Instruction(block, row) => speaker.instruction(block, row),
            Element::Incoming(block, phi, operand) => speaker.incoming(block, phi, operand),
            Element::Value(value) => speaker.value(value),
        }
    }
}

impl Speaker<'_> {
    fn name(&self, block: BlockId) -> String {
        let name = &self.function.blocks[block].name;
        if name.is_empty() { "an unnamed block".to_owned() } else { format!("`{name}`") }
    }

    fn block(&self, block: BlockId) -> String {
        let edges = relations::lines_into(self.function, block);
        let mut facts =
            vec![match listed(edges.iter().map(|&edge| self.name(self.function.edges[edge].from)).collect()) {
                names if !names.is_empty() => format!("reached from {names}"),
                _ if block == 0 => "the entry".to_owned(),
                _ => "no predecessors".to_owned(),
            }];
        if let Some(analysis) = self.analysis {
            if let Some(it) = analysis.loop_of(block).map(|id| &analysis.loops()[id]) {
                let role = if it.header == block {
                    "heads a loop".into()
                } else {
                    format!("in the loop of {}", self.name(it.header))
                };
                facts.push(format!("{role} at depth {}", it.depth));
            }
            facts.extend(analysis.idom(block).map(|idom| format!("immediate dominator {}", self.name(idom))));
            let dominated =
                self.function.blocks.indices().filter(|&other| other != block && analysis.dominates(block, other));
            let reach = || format!("dominates {}", counted(dominated.count(), "other block"));
            facts.extend(analysis.is_reachable(block).then(reach));
            facts.extend(analysis.is_unreachable(block).then(|| "unreachable".to_owned()));
        }
        format!("{}: {}", self.name(block), facts.join("; "))
    }

    /// Edges that leave one block. Those that lead to the same place and set the same values are told as one.
    fn edges(&self, edges: &[EdgeId]) -> String {
        let effect = |id: EdgeId| (self.function.edges[id].to, self.selected(id));
        let first = effect(edges[0]);
        if edges[1..].iter().all(|&id| effect(id) == first) {
            return self.line(edges);
        }
        let mut lines: Vec<String> = edges.chunks(1).take(MAX_LISTED).map(|edge| self.line(edge)).collect();
        lines.extend((edges.len() > MAX_LISTED).then(|| format!("and {} more", edges.len() - MAX_LISTED)));
        lines.join("; ")
    }

    fn line(&self, edges: &[EdgeId]) -> String {
        let edge = &self.function.edges[edges[0]];
        let labels = edges.iter().map(|&id| self.function.edges[id].label.clone());
        let labels = listed(labels.filter(|label| !label.is_empty()).collect());
        let kinds = [
            (!labels.is_empty(), labels.as_str()),
            (self.analysis.is_some_and(|analysis| analysis.is_back_edge(edge)), "back edge"),
            (edge.evidence == Evidence::Inferred, "inferred"),
        ];
        let kinds: Vec<&str> = kinds.into_iter().filter_map(|(holds, kind)| holds.then_some(kind)).collect();
        let mut caption = format!("{} → {}", self.name(edge.from), self.name(edge.to));
        if !kinds.is_empty() {
            caption += &format!(" ({})", kinds.join(", "));
        }
        match self.selected(edges[0]) {
            nothing if nothing.is_empty() => caption,
            selected => format!("{caption} sets {selected}"),
        }
    }

    fn selected(&self, edge: EdgeId) -> String {
        let (source, to) = (&self.document.source, self.function.edges[edge].to);
        let selected = relations::selected_by(self.function, edge).map(|(phi, operand)| {
            let phi = &self.function.blocks[to].phis[phi];
            format!("`{} = {}`", source.slice(phi.name), source.slice(phi.incoming[operand].written))
        });
        listed(selected.collect())
    }

    fn instruction(&self, block: BlockId, row: usize) -> String {
        let edges: Vec<EdgeId> = relations::taken_by(self.function, block, row).collect();
        let phi = self.function.blocks[block].phis.iter().find(|phi| phi.instruction == Some(row));
        match (&edges[..], phi) {
            ([], None) => String::new(),
            ([], Some(phi)) => {
                format!(
                    "`{}` takes one of {}",
                    self.document.source.slice(phi.name),
                    counted(phi.incoming.len(), "operand")
                )
            }
            ([_] | [_, _], _) => self.edges(&edges),
            _ => {
                let lines = relations::lines_from(self.function, edges.iter().copied());
                let targets = lines.iter().map(|&edge| self.name(self.function.edges[edge].to));
                format!("Branches to {}", listed(targets.collect()))
            }
        }
    }

    fn incoming(&self, block: BlockId, phi: usize, operand: usize) -> String {
        let phi = &self.function.blocks[block].phis[phi];
        let (incoming, source) = (&phi.incoming[operand], &self.document.source);
        let choice = format!("`{}` is `{}`", source.slice(phi.name), source.slice(incoming.written));
        match (incoming.block, incoming.edge) {
            (Some(from), Some(edge)) => {
                let label = &self.function.edges[edge].label;
                let is_repeated = !label.is_empty() && relations::parallel(self.function, edge).count() > 1;
                let way = if is_repeated { format!(" ({label})") } else { String::new() };
                format!("{choice} when control comes from {}{way}", self.name(from))
            }
            (Some(from), None) => format!("{choice} after {}, which does not branch here", self.name(from)),
            (None, _) => format!("{choice} after a block that is not in the text"),
        }
    }

    fn value(&self, id: ValueId) -> String {
        let value = &self.module.values[id];
        let name = value.definition.or(value.uses.first().copied()).map_or("", |span| self.document.source.slice(span));
        let defined = value.definition.map(|span| format!("defined on line {}", self.document.line_number(span.start)));
        let defined = defined.unwrap_or_else(|| "its definition is not in the text".to_owned());
        format!("`{name}`: {defined}, {}", counted(value.uses.len(), "use"))
    }
}
