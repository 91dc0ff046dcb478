//! What ties the texts and their graphs to each other: directives to blocks, variables to their values, and one
//! version of a function to another.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Address, Analysis, Entry, GraphKey, Pane, Version};
use crate::cfg::relations::Element;
use crate::cfg::{self, Comparison, DirectiveMatch};
use crate::compare::{Ties, Versions};
use crate::filecheck::{self, Binding, Mention, Outline, Variable};
use crate::ir::{Coverage, Origin};
use crate::text::Span;

#[derive(Default)]
pub struct LastTies(RefCell<Option<([Address; 2], Rc<Ties>)>>);

impl Analysis {
    /// The directive, of any prefix, on the test's line at `offset`.
    pub fn directive_at(&self, offset: u32) -> Option<Outline> {
        let (outlines, row) = (&self.directives().outlines.raw, self.test.row(offset));
        let after = &outlines[outlines.partition_point(|outline| outline.head.start < row.start)..];
        after.first().copied().filter(|outline| outline.head.start < row.end)
    }

    /// The variables of the names in the `[[...]]` at `offset`, among the prefixes that run with its own.
    pub fn variables_at(&self, offset: u32) -> Option<Vec<Variable>> {
        let (source, directives, directive) = (&self.test.source, self.directives(), self.directive_at(offset)?);
        let own = filecheck::pieces(source.text(), &directive).into_iter().find(|it| it.span.contains(offset))?;
        let (defines, uses) = own.kind.names();
        let names: Vec<&str> = defines.iter().chain(uses).map(|&name| source.slice(name)).collect();
        names.first()?;
        let prefix = [source.slice(directive.prefix).to_owned()];
        let mut groups = [&self.check.prefixes].into_iter().chain(&directives.calls).map(|it| &it.check[..]);
        let prefixes = groups.find(|group| group.contains(&prefix[0])).unwrap_or(&prefix);
        let seen = directives.outlines.iter_enumerated();
        let seen = seen.filter(|(_, it)| prefixes.iter().any(|prefix| prefix == source.slice(it.prefix)));
        let pieces = seen.flat_map(|(id, _)| directives.pieces(source, id)).filter(|piece| {
            let (defines, uses) = piece.kind.names();
            defines.iter().chain(uses).any(|&name| names.contains(&source.slice(name)))
        });
        Some(filecheck::variables(source, pieces))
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

    /// Where the code or the pattern starts on the line with this number.
    pub fn start_of_line(&self, pane: Pane, number: u32) -> Option<u32> {
        let (document, lines) = (self.document(pane), self.document(pane).source.lines());
        let line = lines[lines.binary_search_by_key(&number, |line| line.number).ok()?].span;
        let outlines = &document.directives().outlines.raw;
        let directive = outlines
            .get(outlines.partition_point(|it| it.head.start < line.start))
            .filter(|it| line.contains(it.head.start));
        Some(
            directive
                .map_or(line.end - document.source.slice(line).trim_ascii_start().len() as u32, |it| it.pattern.start),
        )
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

    /// The entry to show beside another. An MLIR region goes with the one that has its operations, whatever its number.
    pub fn beside(&self, entry: &Entry, version: &Version) -> Option<&Entry> {
        let catalog = self.catalog();
        let body =
            catalog.version(&GraphKey { region: 0, ..entry.key.clone() }, version).filter(|_| entry.key.region > 0);
        let side = usize::from(entry.key.version > *version);
        let pair = |body: &Entry| if side == 0 { [entry.address, body.address] } else { [body.address, entry.address] };
        let Some((ties, body)) = body.and_then(|body| Some((self.ties(pair(body))?, body))) else {
            return catalog.version(&entry.key, version);
        };
        let pane = body.address.0;
        catalog.at((
            pane,
            ties.counterpart(
                side,
                self.function(entry.address),
                self.module(pane),
                &self.function(body.address).origin,
            )?,
        ))
    }

    /// Of two versions of a text, what stands to this one as the later to the earlier, or the other way round.
    pub fn other_version(&self, key: &GraphKey) -> Option<Version> {
        let wanted = match &key.version {
            Version::Input => Version::Actual,
            Version::Actual => Version::Input,
            Version::Expected(prefix) => Version::Revised(prefix.clone()),
            Version::Revised(prefix) => Version::Expected(prefix.clone()),
        };
        // A prefix may have been split, or merged with another.
        let all =
            self.catalog().versions(&GraphKey { region: 0, ..key.clone() }).into_iter().map(|entry| &entry.key.version);
        all.filter(|it| std::mem::discriminant(*it) == std::mem::discriminant(&wanted))
            .min_by_key(|it| **it != wanted)
            .cloned()
    }

    /// `None` unless the two are of a kind, so that they can be compared exactly.
    fn ties(&self, pair: [Address; 2]) -> Option<Rc<Ties>> {
        let [before, after] = pair.map(|address| self.function(address));
        let are_code = [before, after].map(|it| it.origin == Origin::Code);
        let are_whole = [before, after].iter().all(|it| it.coverage != Coverage::Excerpt);
        if before.language != after.language
            || are_code[0] != are_code[1]
            || !(self.is_pair() || are_code[0] && are_whole)
        {
            return None;
        }
        let mut last = self.known.ties.0.borrow_mut();
        last.take_if(|last| last.0 != pair);
        let tie = || Versions::new(pair.map(|(pane, _)| &***self.document(pane))).ties(pair.map(|address| address.1));
        Some(Rc::clone(&last.get_or_insert_with(|| (pair, Rc::new(tie()))).1))
    }

    /// Directives are paired with the output by what they matched.
    pub fn compare(&self, before: Address, after: Address) -> Comparison {
        if let Some(ties) = self.ties([before, after]) {
            return ties.comparison([before, after].map(|address| self.function(address)));
        }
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
