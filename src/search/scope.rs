//! The terms that hold for a stretch of a file and not for a word: its path, its passes, and its graphs' structure.
//!
//! A scope holds on every line of its stretch, so `depth:>=3 store` finds the stores in deep loops. Alone, it lists only
//! each stretch's *head*, such as a block's label. Only code has structure here: directives may skip any edge.

use std::ops::RangeInclusive;

use super::lexer::{Field, Spelling};
use super::pattern::Pattern;
use super::query::Expression;
use super::shape::{Case, Shape};
use super::term::as_regex;
use crate::cfg::Analysis;
use crate::ir::{Block, BlockId, Function, Origin, tokens};
use crate::test_file::TestFile;
use crate::text::Span;

pub const PROPERTIES: [(&str, Property); 4] = [
    ("irreducible", Property::Irreducible),
    ("unreachable", Property::Unreachable),
    ("critical-edge", Property::CriticalEdge),
    ("self-loop", Property::SelfLoop),
];

#[derive(Clone, Debug)]
pub enum Scope {
    Path(Pattern),
    Pass(Shape),
    /// The whole of a file in which some line matches.
    Has(Expression),
    Is(Property),
    Depth(RangeInclusive<usize>),
    Blocks(RangeInclusive<usize>),
    PhiOf(Shape),
}

#[derive(Clone, Copy, Debug)]
pub enum Property {
    Irreducible,
    Unreachable,
    CriticalEdge,
    SelfLoop,
}

/// Where a scope holds.
#[derive(Default)]
pub struct Extent {
    /// In order, and apart.
    spans: Vec<Span>,
    /// Offsets in the lines that stand for it, in order.
    heads: Vec<u32>,
}

impl Extent {
    pub fn new(found: Vec<(Span, u32)>) -> Extent {
        let (mut spans, mut heads): (Vec<Span>, Vec<u32>) = found.into_iter().unzip();
        spans.sort_unstable();
        spans.dedup_by(|next, kept| kept.overlaps(*next).then(|| *kept = kept.join(*next)).is_some());
        heads.sort_unstable();
        Extent { spans, heads }
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn holds_on(&self, line: Span) -> bool {
        self.spans
            .get(self.spans.partition_point(|span| span.end < line.start))
            .is_some_and(|span| span.start <= line.end)
    }

    pub fn has_head_on(&self, line: Span) -> bool {
        self.heads.get(self.heads.partition_point(|&head| head < line.start)).is_some_and(|&head| head <= line.end)
    }
}

impl Scope {
    /// `None` for a field of words.
    pub fn read(field: Field, spelling: &Spelling) -> Option<Result<Scope, String>> {
        let typed = if let Spelling::Text(glyphs) = spelling {
            glyphs.iter().map(|glyph| glyph.typed()).collect()
        } else {
            String::new()
        };
        let shape = || match spelling {
            Spelling::Text(glyphs) => Ok(Shape::spelled(glyphs)),
            Spelling::Regex(regex) => Pattern::whole(regex, Case::Ignored).map(Shape::Regex),
            Spelling::Near(word, edits) => Ok(Shape::Near(word.chars().collect(), *edits)),
        };
        Some(match (field, spelling) {
            (Field::Path, Spelling::Text(glyphs)) => {
                Pattern::anywhere(&as_regex(glyphs), Case::Ignored).map(Scope::Path)
            }
            (Field::Path, Spelling::Regex(regex)) => Pattern::anywhere(regex, Case::Ignored).map(Scope::Path),
            (Field::Path, Spelling::Near(..)) => Err("`path:` takes a regex or text, with no `~`".into()),
            (Field::Pass, _) => shape().map(Scope::Pass),
            (Field::PhiOf, _) => shape().map(Scope::PhiOf),
            (Field::Is, _) => {
                let known = || format!("`is:` takes `{}`", PROPERTIES.map(|it| it.0).join("`, `"));
                PROPERTIES.iter().find(|it| it.0 == typed).map(|it| Scope::Is(it.1)).ok_or_else(known)
            }
            (Field::Depth, _) => range(&typed).map(Scope::Depth),
            (Field::Blocks, _) => range(&typed).map(Scope::Blocks),
            _ => return None,
        })
    }

    pub fn needs_code(&self) -> bool {
        !matches!(self, Scope::Path(_) | Scope::Pass(_) | Scope::Has(_))
    }

    /// Of any scope but [`Scope::Has`].
    pub fn extent(&self, test: &TestFile) -> Extent {
        let (source, mut found) = (&test.source, Vec::new());
        let whole = Span::new(0, source.text().len());
        match self {
            Scope::Path(pattern) => {
                found.extend(pattern.regex.is_match(&test.name).then(|| (whole, source.line_at(0).span.start)))
            }
            Scope::Pass(name) => {
                let words = test.script().directives.iter().flat_map(|&line| passes(source.slice(line)));
                found.extend(
                    words
                        .filter(|word| name.fits(word, Case::Ignored))
                        .map(|word| (whole, Span::of(word, source.text()).start)),
                );
            }
            _ => test
                .code()
                .functions
                .iter()
                .filter(|it| it.origin == Origin::Code)
                .for_each(|it| self.find(it, test, &mut found)),
        }
        Extent::new(found)
    }

    fn find(&self, function: &Function, test: &TestFile, found: &mut Vec<(Span, u32)>) {
        let (blocks, edges) = (&function.blocks, &function.edges);
        let whole = |block: &Block| (block.span, block.span.start);
        let needs_analysis = matches!(self, Scope::Depth(_)) || matches!(self, Scope::Is(_)) && blocks.len() > 1;
        let analysis = needs_analysis.then(|| Analysis::new(function));
        let mut blocks_where = |holds: &dyn Fn(&Analysis, BlockId) -> bool| {
            let own = analysis.iter().flat_map(|analysis| blocks.indices().filter(|&id| holds(analysis, id)));
            found.extend(own.map(|id| whole(&blocks[id])));
        };
        let branch = |edge: &crate::ir::Edge| edge.branch.map(|at| blocks[edge.from].instructions[at].span);
        match self {
            Scope::Is(Property::Irreducible) => blocks_where(&|analysis, id| analysis.irreducible_cycle(id).is_some()),
            Scope::Is(Property::Unreachable) => blocks_where(&Analysis::is_unreachable),
            Scope::Depth(range) => blocks_where(&|analysis, id| range.contains(&(analysis.loop_depth(id) as usize))),
            Scope::Is(Property::SelfLoop) => {
                found.extend(edges.iter().filter(|it| it.from == it.to).map(|it| whole(&blocks[it.from])))
            }
            Scope::Is(Property::CriticalEdge) => {
                let is_critical = |edge: &&crate::ir::Edge| {
                    blocks[edge.from].successors.len() > 1
                        && analysis.as_ref().is_some_and(|it| it.predecessors(edge.to).len() > 1)
                };
                found.extend(
                    edges
                        .iter()
                        .filter(is_critical)
                        .filter_map(|edge| edge.target.or(branch(edge)))
                        .map(|span| (span, span.start)),
                );
            }
            Scope::Blocks(range) => {
                found.extend(range.contains(&blocks.len()).then_some((function.span, function.span.start)))
            }
            Scope::PhiOf(name) => {
                let is_such =
                    |span: Span| opcode(test.source.slice(span)).is_some_and(|opcode| name.fits(opcode, Case::Ignored));
                let phis = blocks.iter().flat_map(|block| &block.phis);
                let fed = phis.filter(|phi| phi.incoming.iter().filter_map(|it| branch(&edges[it.edge?])).any(is_such));
                found.extend(fed.map(|phi| (phi.name, phi.name.start)));
            }
            _ => {}
        }
    }
}

/// `3`, `>3`, `>=3`, `<3`, `<=3` or `2..4`.
fn range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (sign, digits) = text.split_at(text.len() - text.trim_start_matches(['<', '>', '=']).len());
    let range = || -> Option<RangeInclusive<usize>> {
        if let Some((first, last)) = text.split_once("..") {
            return Some(first.parse().ok()?..=last.parse().ok()?);
        }
        let number: usize = digits.parse::<u32>().ok()? as usize;
        match sign {
            "" | "=" => Some(number..=number),
            ">=" => Some(number..=usize::MAX),
            ">" => Some(number.checked_add(1)?..=usize::MAX),
            "<=" => Some(0..=number),
            "<" => Some(0..=number.checked_sub(1)?),
            _ => None,
        }
    };
    range().ok_or_else(|| "this takes a number, as in `3`, `>=3`, `<10` or `2..4`".into())
}

fn opcode(instruction: &str) -> Option<&str> {
    let operation =
        instruction.split_once(" = ").filter(|_| instruction.starts_with('%')).map_or(instruction, |it| it.1);
    tokens(operation.as_bytes()).map(|token| &operation[token]).find(|word| word.starts_with(char::is_alphabetic))
}

/// The passes that a RUN line names: in a pipeline, or as a flag of `opt` or its kin.
fn passes(line: &str) -> Vec<&str> {
    let (mut found, mut is_optimiser, mut quote, mut is_pipeline) = (Vec::new(), false, None, false);
    for word in line.split_ascii_whitespace().filter(|word| *word != "\\" && !word.ends_with("RUN:")) {
        let (flag, value) = word
            .trim_start_matches('-')
            .split_once('=')
            .map_or((word.trim_start_matches('-'), None), |it| (it.0, Some(it.1)));
        let takes_pipeline = word.starts_with('-')
            && ["passes", "p", "pass-pipeline", "run-pass", "start-before", "stop-after", "lto-newpm-passes"]
                .contains(&flag);
        let pipeline = if quote.is_some() || is_pipeline { Some(word) } else { value.filter(|_| takes_pipeline) };
        is_pipeline = takes_pipeline && value.is_none();
        match pipeline {
            Some(pipeline) => {
                quote = quote.or(pipeline.chars().next().filter(|it| "'\"".contains(*it)));
                quote.take_if(|quote| pipeline.ends_with(*quote));
                // What stands in `<>` or `{}` is a pass's options, unless the pass is `print` or `require`.
                let names =
                    pipeline.split([',', '(', ')', '\'', '"']).flat_map(|part| {
                        part.split(['<', '{', '>'])
                            .take(if part.starts_with("print<") || part.starts_with("require<") { 2 } else { 1 })
                    });
                found.extend(names.filter(|name| !name.is_empty()));
            }
            None if word.starts_with('-') => found.extend(is_optimiser.then_some(flag)),
            None if matches!(word, "|" | "&&" | "||") => is_optimiser = false,
            None => is_optimiser |= word == "opt" || word.ends_with("-opt"),
        }
    }
    found
}
