//! What ties the texts and their graphs to each other: directives to blocks, variables to their values, and one
//! version of a function to another.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Address, Analysis, Pane};
use crate::cfg::relations::Element;
use crate::cfg::{self, Comparison, DirectiveMatch};
use crate::filecheck::{self, Binding, Mention, Outline, Variable};
use crate::ir::Origin;
use crate::text::Span;

/// For each set of prefixes that has been asked about.
#[derive(Default)]
pub struct Variables(RefCell<FxHashMap<Vec<String>, Rc<[Variable]>>>);

impl Analysis {
    /// The directive, of any prefix, on the test's line at `offset`.
    pub fn directive_at(&self, offset: u32) -> Option<Outline> {
        let (outlines, row) = (&self.directives().outlines.raw, self.test.row(offset));
        let after = &outlines[outlines.partition_point(|outline| outline.head.start < row.start)..];
        after.first().copied().filter(|outline| outline.head.start < row.end)
    }

    /// The variables that a directive sees: those of the prefixes that run with its own.
    pub fn variables(&self, directive: &Outline) -> Rc<[Variable]> {
        let (source, directives) = (&self.test.source, self.directives());
        let prefix = source.slice(directive.prefix).to_owned();
        let mut groups = [&self.check.prefixes].into_iter().chain(&directives.calls).map(|it| &it.check);
        let prefixes = groups.find(|group| group.contains(&prefix)).cloned().unwrap_or_else(|| vec![prefix]);
        let mut known = self.known.variables.0.borrow_mut();
        Rc::clone(known.entry(prefixes).or_insert_with_key(|prefixes| {
            let is_seen = |outline: &&Outline| prefixes.iter().any(|it| it == source.slice(outline.prefix));
            filecheck::variables(source, &directives.outlines.iter().filter(is_seen).copied().collect::<Vec<_>>())
                .into()
        }))
    }

    /// The value that a variable has where it is mentioned.
    pub fn binding(&self, mention: &Mention) -> Option<&Binding> {
        let mut bindings = self.matching()?.directives_in(mention.name).flat_map(|(_, it)| &it.bindings);
        bindings.find(|binding| binding.name.overlaps(mention.name))
    }

    /// The mention in the test whose value is at `offset` of the output.
    pub fn binding_of_output(&self, offset: u32) -> Option<&Binding> {
        let matching = self.matching()?;
        let matches = matching.matches_in(Span { start: offset, end: offset });
        let mut bindings = matches.flat_map(|it| &matching.outcome.directives[it.directive].bindings);
        bindings.find(|binding| binding.input.is_some_and(|input| input.contains(offset)))
    }

    /// Each function with text in `span`, the innermost first, with its labels and instructions there.
    pub fn elements_in(&self, pane: Pane, span: Span) -> impl Iterator<Item = (Address, Vec<Element>)> {
        let functions = self.module(pane).functions.iter_enumerated().rev();
        functions.filter(move |(_, function)| function.span.overlaps(span)).map(move |(id, function)| {
            let mut elements = Vec::new();
            for (block, it) in function.blocks.iter_enumerated().filter(|(_, block)| block.span.overlaps(span)) {
                elements.extend(it.label.filter(|label| label.overlaps(span)).map(|_| Element::Block(block)));
                let rows = it.instructions.iter().enumerate();
                let rows = rows.filter(|(_, row)| row.continued.iter().chain([&row.span]).any(|it| it.overlaps(span)));
                elements.extend(rows.map(|(row, _)| Element::Instruction(block, row)));
            }
            ((pane, id), elements)
        })
    }

    /// Where the text shows an element.
    pub fn span_of(&self, address: Address, element: Element) -> Option<Span> {
        let function = self.function(address);
        match element {
            Element::Block(block) => function.blocks[block].label,
            Element::Edge(edge) => function.edges[edge].target,
            Element::Instruction(block, row) => Some(function.blocks[block].instructions[row].span),
            Element::Incoming(block, phi, operand) => Some(function.blocks[block].phis[phi].incoming[operand].span),
            Element::Value(value) => self.module(address.0).values[value].definition,
        }
    }

    /// The patterns at fault in a function of the test, or what they stand for in one of the output.
    pub fn faults(&self, address: Address) -> Vec<Span> {
        let (Some(matching), within) = (self.matching(), self.function(address).span) else { return Vec::new() };
        match address.0 {
            Pane::Test => {
                matching.directives_in(within).filter(|it| matching.is_at_fault(it.0)).map(|it| it.1.pattern).collect()
            }
            Pane::Output => {
                matching.matches_in(within).filter(|it| matching.is_at_fault(it.directive)).map(|it| it.span).collect()
            }
        }
    }

    /// Directives are paired with the output by what they matched.
    pub fn compare(&self, before: Address, after: Address) -> Comparison {
        let function = self.function(before);
        let is_matched = before.0 == Pane::Test && function.origin != Origin::Code && after.0 == Pane::Output;
        let matches = self.matching().filter(|_| is_matched).into_iter().flat_map(|matching| {
            matching.directives_in(function.span).filter_map(|(id, directive)| {
                let holds = matching.mismatch(id).is_none();
                Some(DirectiveMatch { pattern: directive.pattern, found: matching.found(id)?, holds })
            })
        });
        cfg::compare(self.view(before), self.view(after), &matches.collect::<Vec<_>>())
    }
}
