//! The `cfg` request: the control-flow graphs in a text.

use serde::Serialize;

use super::Error;
use super::error::{admit_test, within_limits};
use crate::cfg::Analysis;
use crate::ir;
use crate::text::Source;

/// The graphs in a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CfgReport {
    /// In the order in which they open in the text.
    pub graphs: Vec<Graph>,
    /// What was not understood.
    pub problems: Vec<ReadingProblem>,
}

/// A function's body, or an MLIR region.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Graph {
    /// Without `@` or quotes. A nested region has the name of the nearest enclosing symbol.
    pub name: String,
    /// Whether the file holds this IR or its directives spell it out.
    pub origin: GraphOrigin,
    /// The check prefix of those directives.
    pub prefix: Option<String>,
    /// Where it opens, counted from 1.
    pub line: u32,
    /// In the text's order, the entry first. Blocks are referred to by their index here.
    pub blocks: Vec<Block>,
    /// The blocks of each cycle that has more than one way in.
    pub irreducible_cycles: Vec<Vec<usize>>,
}

/// Where a graph comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GraphOrigin {
    /// Written in the file, or quoted by a listing.
    Code,
    /// Spelled out by directives.
    Checks,
}

/// A basic block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Block {
    /// The label without `%`, quotes or colon; MLIR keeps the `^`. Empty where nothing names it.
    pub name: String,
    /// Where it starts or, if the text only names it, where it is first named.
    pub line: u32,
    /// In the terminator's order, with repeats kept.
    pub successors: Vec<usize>,
    /// The immediate dominator; `None` for the entry and for unreachable blocks.
    pub idom: Option<usize>,
    /// How many natural loops hold the block.
    pub loop_depth: u32,
    /// Its phis or, in MLIR, its arguments.
    pub phis: Vec<Phi>,
}

/// A value that depends on the edge by which its block was entered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Phi {
    /// As it is written.
    pub name: String,
    /// In the phi's order; in MLIR, in the order of the branches.
    pub incoming: Vec<Incoming>,
}

/// One operand of a phi.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Incoming {
    /// `None` where the operand names no block of the graph.
    pub block: Option<usize>,
    /// As it is written.
    pub value: String,
}

/// A place in the code that was not understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ReadingProblem {
    /// Counted from 1.
    pub line: u32,
    /// A sentence for the user.
    pub message: String,
}

/// Finds the graphs of LLVM IR, MLIR, MIR or assembly, of the directives that spell such code, or
/// of a "Lines Matching" listing. Only a text that is past a limit, or is no text, is an error.
///
/// ```
/// let found = phiscope::api::cfg("define void @spin() {\nentry:\n  br label %top\ntop:\n  br label %top\n}")?;
/// assert_eq!(found.graphs[0].blocks[1].loop_depth, 1);
/// # Ok::<(), phiscope::api::Error>(())
/// ```
pub fn cfg(text: &str) -> Result<CfgReport, Error> {
    let test = admit_test("", text)?;
    let source = &test.source;
    let mut graphs = Vec::new();
    let mut keep = |function: ir::Function| graphs.push((function.span.start, graph(source, function)));
    let module = ir::read_graphs(source, test.directives(), &mut keep);
    within_limits(&module)?;
    graphs.sort_by_key(|&(start, _)| start);
    let problem = |problem: crate::text::Problem| ReadingProblem {
        line: source.line_at(problem.span.start).number,
        message: problem.message,
    };
    Ok(CfgReport {
        graphs: graphs.into_iter().map(|(_, graph)| graph).collect(),
        problems: module.problems.into_iter().map(problem).collect(),
    })
}

fn graph(source: &Source, function: ir::Function) -> Graph {
    let analysis = Analysis::new(&function);
    let incoming = |operand: &ir::Incoming| Incoming {
        block: operand.block.map(usize::from),
        value: source.slice(operand.written).into(),
    };
    let phi = |phi: &ir::Phi| Phi {
        name: source.slice(phi.name).into(),
        incoming: phi.incoming.iter().map(incoming).collect(),
    };
    let block = |(id, block): (ir::BlockId, ir::Block)| Block {
        name: block.name,
        line: source.line_at(block.span.start).number,
        successors: block.successors.into_iter().map(|edge| function.edges[edge].to.index()).collect(),
        idom: analysis.idom(id).map(usize::from),
        loop_depth: analysis.loop_depth(id),
        phis: block.phis.iter().map(phi).collect(),
    };
    let (origin, prefix) = match function.origin {
        ir::Origin::Code => (GraphOrigin::Code, None),
        ir::Origin::Checks { prefix } => (GraphOrigin::Checks, Some(prefix)),
    };
    let line = source.line_at(function.span.start).number;
    let mut cycles = std::collections::BTreeMap::<_, Vec<usize>>::new();
    for id in function.blocks.indices() {
        analysis.irreducible_cycle(id).into_iter().for_each(|first| cycles.entry(first).or_default().push(id.index()));
    }
    Graph {
        irreducible_cycles: cycles.into_values().collect(),
        name: function.name,
        origin,
        prefix,
        line,
        blocks: function.blocks.into_iter_enumerated().map(block).collect(),
    }
}
