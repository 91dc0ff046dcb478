//! A function as it was read, before its names are looked up.

use index_vec::IndexVec;

use crate::ir::input::Name;
use crate::ir::{Block, BlockId, Evidence, Language, Parent};
use crate::text::Span;

pub struct Draft<'a> {
    /// `None` takes the name of the parent.
    pub name: Option<String>,
    pub language: Language,
    pub span: Span,
    /// Its `function` is an index among the drafts of one unit.
    pub parent: Option<Parent>,
    /// False for blocks that come without the line that opens their function.
    pub has_header: bool,
    pub blocks: IndexVec<BlockId, DraftBlock<'a>>,
}

#[derive(Default)]
pub struct DraftBlock<'a> {
    /// All but the successors and the mentions, and whatever else needs a name looked up.
    pub block: Block,
    /// What branches call it.
    pub key: Option<Name<'a>>,
    pub targets: Vec<Successor>,
    /// MIR's `successors:`, which overrules what the instructions name.
    pub listed: Option<Vec<Reference>>,
    /// The predecessors that it names: one for each name of its comment, then for each phi operand.
    pub sources: Vec<Reference>,
    /// Names of blocks that make no edge, such as one whose address is taken.
    pub other_mentions: Vec<Reference>,
    /// The operands of a terminator that does not show which successor gets which.
    pub passed: Vec<Span>,
    /// Whether it runs on into the next block.
    pub falls_through: Option<Evidence>,
    /// Its terminator was seen.
    pub is_ended: bool,
    /// Lines may be missing between its start and its last instruction.
    pub has_gap: bool,
}

/// A place that names a block.
#[derive(Clone, Copy)]
pub struct Reference {
    pub span: Span,
    pub block: Option<BlockId>,
    pub evidence: Evidence,
    /// The span is not in the branch but in a table, or is the label itself.
    pub is_elsewhere: bool,
}

pub struct Successor {
    pub to: Reference,
    pub label: String,
    /// An index into the block's instructions.
    pub branch: Option<usize>,
    /// The values for the block's arguments.
    pub arguments: Vec<Span>,
}

impl Reference {
    pub fn new(span: Span) -> Reference {
        Reference { span, block: None, evidence: Evidence::Stated, is_elsewhere: false }
    }
}

impl<'a> DraftBlock<'a> {
    pub fn new(span: Span, evidence: Evidence) -> DraftBlock<'a> {
        DraftBlock { block: Block { span, evidence, ..Block::default() }, ..DraftBlock::default() }
    }

    pub fn set_name(&mut self, name: Name<'a>, language: Language) {
        self.block.name =
            if language == Language::Mlir { format!("^{}", name.text) } else { name.text.as_ref().into() };
        self.key = Some(name);
    }

    /// The places that name its successors.
    pub fn onward(&mut self) -> impl Iterator<Item = &mut Reference> {
        self.listed.iter_mut().flatten().chain(self.targets.iter_mut().map(|target| &mut target.to))
    }

    pub fn references(&mut self) -> impl Iterator<Item = &mut Reference> {
        let onward = self.listed.iter_mut().flatten().chain(self.targets.iter_mut().map(|target| &mut target.to));
        self.sources.iter_mut().chain(onward).chain(&mut self.other_mentions)
    }

    /// Takes in a later fragment of the same block.
    pub fn absorb(&mut self, mut fragment: DraftBlock<'a>) {
        let before = self.block.instructions.len();
        fragment.targets.iter_mut().flat_map(|target| &mut target.branch).for_each(|branch| *branch += before);
        fragment.block.phis.iter_mut().flat_map(|phi| &mut phi.instruction).for_each(|index| *index += before);
        self.block.span = self.block.span.join(fragment.block.span);
        self.block.instructions.append(&mut fragment.block.instructions);
        self.block.phis.append(&mut fragment.block.phis);
        self.targets.append(&mut fragment.targets);
        self.sources.append(&mut fragment.sources);
        self.other_mentions.append(&mut fragment.other_mentions);
        self.listed = self.listed.take().or(fragment.listed);
        (self.passed, self.falls_through) = (fragment.passed, fragment.falls_through);
        (self.is_ended, self.has_gap) = (fragment.is_ended, true);
    }
}
