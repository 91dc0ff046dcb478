//! The functions that the rules about code may judge.
//!
//! A test that expects its tool to fail is invalid on purpose, and none of its functions is judged. Nor is
//! what looks like IR in a program of another language: a C block starts with `^`, and Python builds IR from strings.

use rustc_hash::FxHashSet;

use super::test::Test;
use crate::cfg::Adjacency;
use crate::ir::{BlockId, Evidence, Function, Language, Origin};
use crate::text::{SharedSort, Source, Span};

/// How many blocks a message names.
const MAX_NAMED: usize = 4;

const OTHER_SUFFIXES: &str = "c cc cl cpp cu cxx h hip hlsl hpp m mm py rs swift td";
const OTHER_TOOLS: [&str; 4] = ["%clang", "%flang", "%python", "%PYTHON"];

pub fn functions<'a>(test: &'a Test) -> impl Iterator<Item = &'a Function> {
    let expects_errors =
        |word: &str| word == "not" || word.ends_with("-diagnostics") || word.ends_with("disable-verify");
    let is_valid = !test.commands().flat_map(str::split_ascii_whitespace).any(expects_errors);
    let is_judged = is_valid && !is_in_other_language(test);
    // Any braces may read as a region, but only IR gives them a symbol.
    let is_ir = |it: &Function| it.origin == Origin::Code && it.language != Language::Assembly && !it.name.is_empty();
    is_judged.then(|| &test.file.code().functions).into_iter().flatten().filter(move |function| is_ir(function))
}

fn is_in_other_language(test: &Test) -> bool {
    let is_tool = |word: &str| OTHER_TOOLS.iter().any(|tool| word.starts_with(tool));
    match test.file.name.rsplit_once('.').map(|(_, suffix)| suffix) {
        Some("ll" | "mir" | "mlir") => false,
        suffix => {
            OTHER_SUFFIXES.split(' ').any(|other| suffix == Some(other))
                || test.commands().filter_map(|command| command.split_ascii_whitespace().nth(1)).any(is_tool)
        }
    }
}

/// Tells whether the reader had a problem within a span.
pub fn has_problem(test: &Test) -> impl Fn(Span) -> bool {
    let mut problems: Vec<u32> = test.file.code().problems.iter().map(|problem| problem.span.start).collect();
    problems.sort_stably();
    move |span| problems.get(problems.partition_point(|&at| at < span.start)).is_some_and(|&at| span.contains(at))
}

/// A function that has all its blocks, and was understood.
pub struct Whole<'a> {
    pub source: &'a Source<'a>,
    pub function: &'a Function,
    /// One for each edge.
    pub sources: Adjacency<BlockId, BlockId>,
}

pub fn whole_functions<'a>(test: &'a Test) -> impl Iterator<Item = Whole<'a>> {
    let has_problem = has_problem(test);
    let is_whole = move |function: &&Function| {
        !has_problem(function.span) && function.blocks.iter().all(|block| block.evidence == Evidence::Stated)
    };
    functions(test).filter(is_whole).map(|function| {
        let sources = Adjacency::new(function.blocks.len(), function.edges.iter().map(|edge| (edge.to, edge.from)));
        Whole { source: test.source, function, sources }
    })
}

impl Whole<'_> {
    /// Each once, in the order of the edges.
    pub fn predecessors(&self, block: BlockId) -> Vec<BlockId> {
        let mut known = FxHashSet::default();
        self.sources.of(block).iter().copied().filter(|&from| known.insert(from)).collect()
    }

    pub fn listed(&self, blocks: &mut dyn Iterator<Item = &BlockId>) -> String {
        let names: Vec<String> =
            (&mut *blocks).take(MAX_NAMED).map(|&id| format!("`{}`", self.reference(id))).collect();
        names.join(", ") + if blocks.next().is_some() { " and more" } else { "" }
    }

    /// The block as a branch would name it, with any quotes that its label has.
    pub fn reference(&self, id: BlockId) -> String {
        let block = &self.function.blocks[id];
        let label = block.label.map(|label| self.source.slice(label)).filter(|label| label.starts_with('"'));
        let sigil = if self.function.language == Language::Mlir { "" } else { "%" };
        format!("{sigil}{}", label.unwrap_or(&block.name))
    }
}
