//! The one model that every reader builds. It knows no dialect: MLIR block arguments and MIR
//! `PHI`s are phis, and an MLIR region is a function. It holds spans of the source, not copies.

use index_vec::{IndexVec, define_index_type};

use crate::text::{Problem, Span};

define_index_type! { pub struct FunctionId = u32; DISPLAY_FORMAT = "{}"; }
define_index_type! { pub struct BlockId = u32; DISPLAY_FORMAT = "{}"; DEFAULT = BlockId::ENTRY; }
define_index_type! { pub struct EdgeId = u32; DISPLAY_FORMAT = "{}"; }
define_index_type! { pub struct ValueId = u32; }

impl BlockId {
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);
}

/// Everything that was understood in one text.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// In the order in which they open in the text.
    pub functions: IndexVec<FunctionId, Function>,
    /// Arguments and results. They live here because an MLIR region uses those of its ancestors.
    pub values: IndexVec<ValueId, Value>,
    /// The names of functions, globals, types and other symbols, where they are defined. In order, as
    /// the problems are.
    pub symbols: Vec<Span>,
    pub problems: Vec<Problem>,
    /// Which limit the text is past. It then has no functions, and this is its one problem too.
    pub refusal: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Llvm,
    Mlir,
    Mir,
    Assembly,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Written in the file, or quoted by a listing.
    Code,
    /// Spelled out by the directives of one prefix.
    Checks { prefix: String },
}

/// Whether the text says a thing or the reader worked it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Evidence {
    #[default]
    Stated,
    Inferred,
}

/// How much of a function the text is known to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    /// It is shown from its entry on, but edges may be missing: directives may skip lines, and assembly
    /// may lack its tables.
    FromEntry,
    /// Any part may be missing, as in a listing.
    Excerpt,
}

/// A function's body or an MLIR region: one graph.
#[derive(Clone, Debug)]
pub struct Function {
    /// Without `@` or quotes. A nested region has the name of the nearest enclosing symbol.
    pub name: String,
    pub language: Language,
    pub origin: Origin,
    pub coverage: Coverage,
    /// From where it opens to where it closes.
    pub span: Span,
    /// The operation that holds this region.
    pub parent: Option<Parent>,
    /// In the text's order, the entry first. Never empty.
    pub blocks: IndexVec<BlockId, Block>,
    pub edges: IndexVec<EdgeId, Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parent {
    pub function: FunctionId,
    pub block: BlockId,
    /// An index into [`Block::instructions`].
    pub instruction: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The label without `%`, quotes or colon; MLIR keeps the `^`. Empty where nothing names it.
    pub name: String,
    /// The IR block that llc or MIR says this one came from.
    pub source_name: Option<String>,
    /// The name where it is defined, without the colon.
    pub label: Option<Span>,
    /// From the label to the last instruction. For a block that is only named, its first mention.
    pub span: Span,
    /// `Inferred` for a block whose start the text does not show.
    pub evidence: Evidence,
    /// Each instruction, phis included, without its comment or directive prefix.
    pub instructions: Vec<Instruction>,
    pub phis: Vec<Phi>,
    /// In the terminator's order, with repeats kept.
    pub successors: Vec<EdgeId>,
    /// Where branches, phis and `preds` comments name this block.
    pub mentions: Vec<Span>,
    /// The comment that lists this block's predecessors.
    pub predecessor_comment: Option<PredecessorComment>,
}

#[derive(Clone, Debug, Default)]
pub struct Instruction {
    /// Its first line.
    pub span: Span,
    /// Its further lines, such as a `switch`'s cases. Those of a nested region are not among them.
    pub continued: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct PredecessorComment {
    pub span: Span,
    /// Each name in it, with the block if there is one of that name.
    pub names: Vec<(Span, Option<BlockId>)>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    /// `T`, `F`, a case's value, `default`, `unwind` and the like; empty where none is needed.
    pub label: String,
    pub evidence: Evidence,
    /// The instruction that takes this edge, as an index into `from`'s [`Block::instructions`].
    /// A fall-through has none, nor has an edge known only from a phi or a comment.
    pub branch: Option<usize>,
    /// Where that instruction names `to`.
    pub target: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Phi {
    /// The result as it is written.
    pub name: Span,
    pub value: Option<ValueId>,
    /// An index into [`Block::instructions`]; `None` for an MLIR block argument.
    pub instruction: Option<usize>,
    pub incoming: Vec<Incoming>,
}

/// One operand of a phi.
#[derive(Clone, Debug)]
pub struct Incoming {
    /// `None` where the operand names no block of this function.
    pub block: Option<BlockId>,
    /// `None` where that block has no edge to this one. Repeated operands take repeated edges in turn.
    pub edge: Option<EdgeId>,
    /// The whole operand: `[ %a, %left ]`. For a block argument, the value in the branch.
    pub span: Span,
    /// The value as it is written.
    pub written: Span,
    /// `None` for a constant, and for a value whose definition is not in the text.
    pub value: Option<ValueId>,
}

#[derive(Clone, Debug, Default)]
pub struct Value {
    /// The name where it is defined; `None` where the text only uses it.
    pub definition: Option<Span>,
    pub uses: Vec<Span>,
}
