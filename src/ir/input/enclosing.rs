//! The functions of a test's code, as a guide to its directives.
//!
//! A test that a person wrote often has no label for a function. Its directives just stand inside
//! the function that they are about. Such patterns get the name in the code as their first line.

use super::{Line, Spacing};
use crate::ir::{Function, Language};
use crate::text::Span;

pub struct EnclosingFunctions {
    /// In the text's order. One may lie inside another, as a function in a module does.
    functions: Vec<Enclosing>,
    /// That of the last function.
    pub language: Option<Language>,
}

struct Enclosing {
    name: Span,
    span: Span,
}

/// Where a function is.
pub struct Extent {
    span: Span,
    body_start: u32,
    language: Language,
}

impl Extent {
    pub fn of(function: &Function) -> Extent {
        Extent { span: function.span, body_start: function.blocks[0].span.start, language: function.language }
    }
}

impl EnclosingFunctions {
    /// `code` must hold nothing that directives spell.
    pub fn of(code: &[Extent], symbols: &[Span]) -> EnclosingFunctions {
        let mut symbols: Vec<_> = symbols.iter().map(|symbol| (symbol.start, symbol.end)).collect();
        symbols.sort_unstable();
        let outer = |function: &Extent| {
            let &(start, end) = symbols.get(symbols.partition_point(|&(start, _)| start < function.span.start))?;
            let in_header = function.span.contains(start) && start < function.body_start;
            in_header.then_some(Enclosing { name: Span { start, end }, span: function.span })
        };
        let functions = code.iter().filter_map(outer).collect();
        EnclosingFunctions { functions, language: code.last().map(|function| function.language) }
    }

    /// Makes sure that a label comes before the first pattern inside each function.
    pub fn add_labels(&self, lines: Vec<Line>, text: &str) -> Vec<Line> {
        let mut labelled: Vec<Line> = Vec::with_capacity(lines.len());
        let mut current = None;
        // The first of `labelled` that is in no function yet.
        let mut unassigned = 0;
        for line in lines {
            let index = self.functions.partition_point(|outer| outer.name.end <= line.span.start).checked_sub(1);
            let outer = index.map(|index| &self.functions[index]).filter(|outer| outer.span.contains(line.span.start));
            labelled.push(line);
            let Some(outer) = outer else { continue };
            let candidates = std::mem::replace(&mut unassigned, labelled.len())..labelled.len();
            if std::mem::replace(&mut current, index) == index {
                continue;
            }
            let name = text[outer.name.range()].trim_start_matches('@').trim_matches('"');
            let mut is_introduced = line.spacing < Spacing::Gap;
            for earlier in &mut labelled[candidates] {
                let pattern = &text[earlier.span.range()];
                if pattern.trim_start_matches('@').split('(').next() == Some(name) && earlier.spacing == Spacing::Gap {
                    earlier.spacing = Spacing::Label;
                }
                is_introduced |= introduces(pattern, earlier.spacing, name);
            }
            let follows_all = labelled.iter().rev().nth(1).is_none_or(|last| last.span.end <= outer.name.start);
            if !is_introduced && follows_all {
                labelled.insert(labelled.len() - 1, Line { span: outer.name, spacing: Spacing::Label, is_own: false });
            }
        }
        labelled
    }
}

/// Whether a pattern may be the header of the function. A label that ends in a colon may be a block's.
fn introduces(pattern: &str, spacing: Spacing, name: &str) -> bool {
    let is_header = pattern.contains("define") || pattern.contains("func") || pattern.starts_with("name:");
    let is_block = pattern.ends_with(':') || pattern.starts_with('^');
    let is_named = || pattern.len() >= name.len() && pattern.contains(name);
    is_header && pattern.contains(['@', ':'])
        || spacing == Spacing::Label && !is_block
        || pattern.contains(':') && is_named()
}
