//! What a place in the IR is, and what it relates to: which branch feeds which phi.
//!
//! There is no index. Each question scans the model once, which costs less than keeping an index
//! up to date under typing.

use crate::ir::{Block, BlockId, EdgeId, Function, FunctionId, Module, ValueId};
use crate::text::Span;

/// Something in one function's graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Block(BlockId),
    Edge(EdgeId),
    Instruction(BlockId, usize),
    /// A block's phi, and one of that phi's operands.
    Incoming(BlockId, usize, usize),
    Value(ValueId),
}

/// How a thing stands to what was asked about. The strongest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Focus,
    Definition,
    Related,
}

/// One thing to highlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Related {
    Element(Element),
    /// A name or an operand in the text.
    Name(Span),
}

/// The narrowest element at `offset`. Directives of a shared prefix belong to several functions;
/// `preferred` are tried first.
pub fn element_at(module: &Module, offset: u32, preferred: &[FunctionId]) -> Option<(FunctionId, Element)> {
    // A nested region comes after the operation that holds it, and is the narrower.
    let mut functions = preferred.iter().copied().chain(module.functions.indices().rev());
    let found = functions.find_map(|id| Some((id, structure_at(&module.functions[id], offset)?)));
    if found.is_some_and(|(_, element)| !matches!(element, Element::Instruction(..))) {
        return found;
    }
    let holds = |id: &FunctionId| module.functions[*id].span.contains(offset);
    let function = found.map(|(id, _)| id).or_else(|| module.functions.indices().rev().find(holds))?;
    let case = || match found? {
        (_, Element::Instruction(block, row)) => case_at(&module.functions[function], block, row, offset),
        _ => None,
    };
    let narrower = value_at(module, offset).map(Element::Value).or_else(|| case().map(Element::Edge));
    narrower.map(|element| (function, element)).or(found)
}

/// The edge whose case is written at `offset`. A case's value comes before its target, on the same line.
fn case_at(function: &Function, block: BlockId, row: usize, offset: u32) -> Option<EdgeId> {
    let instruction = &function.blocks[block].instructions[row];
    let further = instruction.continued.iter().find(|line| line.contains(offset));
    let line = further.unwrap_or(&instruction.span);
    let mut passed = None;
    for edge in taken_by(function, block, row) {
        let Some(target) = function.edges[edge].target.filter(|target| line.overlaps(*target)) else { continue };
        if offset < target.start {
            // What precedes the first target of the first line is the branch's own, as is all of a two-way one.
            let is_case = further.is_some() || passed.is_some() && !["", "F"].contains(&&*function.edges[edge].label);
            return is_case.then_some(edge);
        }
        passed = Some(edge);
    }
    further.and(passed)
}

pub fn value_at(module: &Module, offset: u32) -> Option<ValueId> {
    module.values.position(|value| value.definition.iter().chain(&value.uses).any(|span| span.contains(offset)))
}

fn structure_at(function: &Function, offset: u32) -> Option<Element> {
    let here = |span: &Span| span.contains(offset);
    let blocks = || function.blocks.iter_enumerated();
    let incoming = || {
        incomings(function)
            .find(|&(block, phi, operand)| here(&function.blocks[block].phis[phi].incoming[operand].span))
    };
    let label = || blocks().find(|(_, block)| block.label.iter().chain(&block.mentions).any(here));
    let instruction = || {
        blocks().find_map(|(id, block)| {
            let index = block.instructions.iter().position(|it| here(&it.span) || it.continued.iter().any(here))?;
            Some(Element::Instruction(id, index))
        })
    };
    (incoming().map(|(block, phi, operand)| Element::Incoming(block, phi, operand)))
        .or_else(|| function.edges.position(|edge| edge.target.iter().any(here)).map(Element::Edge))
        .or_else(|| label().map(|(id, _)| Element::Block(id)))
        .or_else(instruction)
}

fn incomings(function: &Function) -> impl Iterator<Item = (BlockId, usize, usize)> {
    function.blocks.iter_enumerated().flat_map(|(id, block)| {
        let phis = block.phis.iter().enumerate();
        phis.flat_map(move |(index, phi)| (0..phi.incoming.len()).map(move |operand| (id, index, operand)))
    })
}

/// The operand that `edge` selects in each phi of its target, as (phi, operand).
pub fn selected_by(function: &Function, edge: EdgeId) -> impl Iterator<Item = (usize, usize)> {
    let phis = function.blocks[function.edges[edge].to].phis.iter().enumerate();
    phis.filter_map(move |(index, phi)| Some((index, phi.incoming.iter().position(|it| it.edge == Some(edge))?)))
}

/// The edges that an instruction takes.
pub fn taken_by(function: &Function, block: BlockId, instruction: usize) -> impl Iterator<Item = EdgeId> {
    let successors = function.blocks[block].successors.iter().copied();
    successors.filter(move |&edge| function.edges[edge].branch == Some(instruction))
}

/// The edges between the same two blocks as `edge`, itself included. A picture draws them as one line.
pub fn parallel(function: &Function, edge: EdgeId) -> impl Iterator<Item = EdgeId> {
    let edge = &function.edges[edge];
    function.blocks[edge.from].successors.iter().copied().filter(|&other| function.edges[other].to == edge.to)
}

/// Of edges that leave one block, the first to each target.
pub fn lines_from(function: &Function, edges: impl Iterator<Item = EdgeId>) -> Vec<EdgeId> {
    let mut seen = index_vec::index_vec![false; function.blocks.len()];
    edges.filter(|&edge| !std::mem::replace(&mut seen[function.edges[edge].to], true)).collect()
}

/// The first edge into `block` from each of its predecessors.
pub fn lines_into(function: &Function, block: BlockId) -> Vec<EdgeId> {
    let first = |from: &Block| from.successors.iter().copied().find(|&edge| function.edges[edge].to == block);
    function.blocks.iter().filter_map(first).collect()
}

/// `element` itself, and all that it relates to. A thing may come twice.
pub fn related(module: &Module, function: FunctionId, element: Element) -> Vec<(Related, Relation)> {
    let mut found = Collector { module, function: &module.functions[function], list: Vec::new() };
    found.element(element, Relation::Focus);
    match element {
        Element::Block(block) => found.of_block(block),
        Element::Edge(edge) => found.of_edge(edge),
        Element::Instruction(block, instruction) => found.of_instruction(block, instruction),
        Element::Incoming(block, phi, operand) => found.of_incoming(block, phi, operand),
        Element::Value(value) => found.of_value(value),
    }
    found.list
}

struct Collector<'a> {
    module: &'a Module,
    function: &'a Function,
    list: Vec<(Related, Relation)>,
}

impl Collector<'_> {
    fn element(&mut self, element: Element, relation: Relation) {
        self.list.push((Related::Element(element), relation));
    }

    fn names(&mut self, spans: impl IntoIterator<Item = Span>, relation: Relation) {
        self.list.extend(spans.into_iter().map(|span| (Related::Name(span), relation)));
    }

    fn of_block(&mut self, block: BlockId) {
        self.names(self.function.blocks[block].mentions.iter().copied(), Relation::Related);
        for (id, edge) in self.function.edges.iter_enumerated().filter(|(_, edge)| edge.to == block) {
            self.element(Element::Edge(id), Relation::Related);
            self.element(Element::Block(edge.from), Relation::Related);
        }
    }

    fn of_edge(&mut self, id: EdgeId) {
        let to = self.function.edges[id].to;
        self.edge_with_branch(id);
        self.element(Element::Block(to), Relation::Related);
        for (phi, operand) in selected_by(self.function, id) {
            self.element(Element::Incoming(to, phi, operand), Relation::Related);
        }
    }

    fn edge_with_branch(&mut self, id: EdgeId) {
        let edge = &self.function.edges[id];
        self.element(Element::Edge(id), Relation::Related);
        // Where the text does not show the branch, its block stands in for it.
        let branch = edge.branch.map_or(Element::Block(edge.from), |index| Element::Instruction(edge.from, index));
        self.element(branch, Relation::Related);
    }

    fn of_instruction(&mut self, block: BlockId, instruction: usize) {
        for edge in taken_by(self.function, block, instruction) {
            self.of_edge(edge);
        }
        if let Some(phi) = self.function.blocks[block].phis.iter().position(|it| it.instruction == Some(instruction)) {
            self.operands(block, phi);
        }
    }

    fn operands(&mut self, block: BlockId, phi: usize) {
        for operand in 0..self.function.blocks[block].phis[phi].incoming.len() {
            self.element(Element::Incoming(block, phi, operand), Relation::Related);
            self.of_incoming(block, phi, operand);
        }
    }

    fn of_incoming(&mut self, block: BlockId, phi: usize, operand: usize) {
        let incoming = &self.function.blocks[block].phis[phi].incoming[operand];
        if let Some(edge) = incoming.edge {
            self.edge_with_branch(edge);
        }
        self.names(incoming.value.and_then(|value| self.module.values[value].definition), Relation::Definition);
    }

    fn of_value(&mut self, id: ValueId) {
        let value = &self.module.values[id];
        self.names(value.definition, Relation::Definition);
        self.names(value.uses.iter().copied(), Relation::Related);
        // A block's argument has no instruction to point at for its operands.
        for (block, own) in self.function.blocks.iter_enumerated() {
            if let Some(phi) = own.phis.iter().position(|phi| phi.instruction.is_none() && phi.value == Some(id)) {
                self.operands(block, phi);
            }
        }
    }
}
