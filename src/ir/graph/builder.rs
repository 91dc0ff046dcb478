//! What the readers call as they go: open a function, start a block, add an instruction.

use super::unit::{Output, Unit, shared_name};
use super::values::Occurrence;
use super::{Draft, DraftBlock, Limit, Reference, Role, Successor};
use crate::ir::input::{Program, Token};
use crate::ir::{BlockId, Evidence, Incoming, Instruction, Language, Parent, Phi, PredecessorComment, Sink};
use crate::text::Span;

pub struct Builder<'a> {
    pub program: &'a Program<'a>,
    language: Language,
    output: &'a mut Output,
    sink: Sink<'a>,
    unit: Unit<'a>,
    /// The drafts that are open, outermost first.
    open: Vec<usize>,
    /// Lines may be missing since the last label or instruction.
    after_gap: bool,
}

impl<'a> Builder<'a> {
    pub fn new(program: &'a Program<'a>, language: Language, output: &'a mut Output, sink: Sink<'a>) -> Builder<'a> {
        Builder { program, language, output, sink, unit: Unit::default(), open: Vec::new(), after_gap: false }
    }

    /// How many functions and regions are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Opens a function or, inside one, a region of its latest instruction. Returns its number, for
    /// [`Self::rename`].
    pub fn open(&mut self, name: Option<String>, span: Span) -> usize {
        let parent = self.open.last().and_then(|&function| {
            let blocks = &self.unit.drafts[function].blocks;
            let instruction = blocks.last()?.block.instructions.len().checked_sub(1)?;
            Some(Parent { function: function.into(), block: blocks.last_idx(), instruction })
        });
        let number = self.unit.drafts.len();
        self.open.push(number);
        self.unit.drafts.push(Draft {
            name,
            language: self.language,
            span,
            parent,
            has_header: true,
            blocks: Default::default(),
        });
        self.occurs(Role::Open, span);
        self.after_gap = false;
        number
    }

    pub fn rename(&mut self, number: usize, name: &str) {
        if let Some(draft) = self.unit.drafts.get_mut(number) {
            draft.name = Some(shared_name(name));
        }
    }

    /// The innermost open function. Where there is none, one without a header begins at `span`.
    pub fn function(&mut self, span: Span) -> &mut Draft<'a> {
        if self.open.is_empty() {
            let number = self.open(None, span);
            self.unit.drafts[number].has_header = false;
        }
        let draft = &mut self.unit.drafts[self.open[self.open.len() - 1]];
        draft.span = draft.span.join(span);
        draft
    }

    pub fn has_header(&self) -> bool {
        self.open.last().is_some_and(|&number| self.unit.drafts[number].has_header)
    }

    /// The first line of the innermost open function.
    pub fn open_span(&self) -> Span {
        let span = self.open.last().map_or(Span::default(), |&number| self.unit.drafts[number].span);
        Span::of(self.program.slice(span).lines().next().unwrap_or(self.program.slice(span)), self.program.text)
    }

    /// Closes the innermost function, at its closing brace if it has one.
    pub fn close(&mut self, brace: Option<Span>) {
        let Some(number) = self.open.pop() else { return };
        let span = &mut self.unit.drafts[number].span;
        *span = span.join(brace.unwrap_or(*span));
        let span = *span;
        self.occurs(Role::Close, Span { start: span.end, ..span });
        if self.open.is_empty() {
            self.output.add(&mut self.unit, self.program, self.sink);
        } else {
            self.function(span);
        }
    }

    pub fn close_all(&mut self) {
        (0..self.depth()).for_each(|_| self.close(None));
    }

    pub fn gap(&mut self) {
        self.after_gap = true;
    }

    /// The innermost function's latest block.
    pub fn block(&mut self) -> Option<&mut DraftBlock<'a>> {
        self.unit.drafts[*self.open.last()?].blocks.last_mut()
    }

    pub fn block_id(&self) -> Option<BlockId> {
        self.unit.drafts[*self.open.last()?].blocks.indices().next_back()
    }

    /// Starts a block with no label.
    pub fn start_block(&mut self, span: Span, evidence: Evidence) -> &mut DraftBlock<'a> {
        // A gap before a label may hide a jump and, in a listing, whole blocks.
        let is_listing = self.program.is_listing;
        if std::mem::take(&mut self.after_gap)
            && let Some(last) = self.block()
        {
            last.falls_through = last.falls_through.filter(|_| !is_listing).map(|_| Evidence::Inferred);
        }
        self.count(Limit::Blocks, 1);
        let blocks = &mut self.function(span).blocks.raw;
        // Most regions have one block, and a block is large.
        blocks.reserve_exact(usize::from(blocks.is_empty()));
        blocks.push_mut(DraftBlock::new(span, evidence))
    }

    pub fn label(&mut self, label: Span) -> &mut DraftBlock<'a> {
        let (name, language) = (self.program.name(label), self.language);
        let block = self.start_block(label, Evidence::Stated);
        block.block.label = Some(label);
        block.set_name(name, language);
        block
    }

    /// Whether the next instruction starts a block. In a listing, whatever follows a gap is a fragment
    /// of an unknown block until `excerpt` finds its place.
    pub fn needs_block(&mut self) -> bool {
        self.after_gap && self.program.is_listing || self.block().is_none_or(|block| block.is_ended)
    }

    /// Adds an instruction, which `tokens` must not be empty for, and returns its block.
    pub fn instruction(&mut self, tokens: &[Token]) -> &mut DraftBlock<'a> {
        let span = tokens[0].span;
        if self.needs_block() {
            let is_shown = !self.after_gap && self.has_header() || self.block().is_none() && !self.program.is_listing;
            self.start_block(span, if is_shown { Evidence::Stated } else { Evidence::Inferred });
        }
        let after_gap = std::mem::take(&mut self.after_gap);
        let whole = span.join(tokens[tokens.len() - 1].span);
        let mut instruction = Instruction { span: whole, continued: Vec::new() };
        if let Some(second) = tokens.iter().skip(1).position(|token| token.starts_line) {
            instruction = Instruction {
                span: span.join(tokens[second].span),
                continued: lines_of(&tokens[second + 1..]).collect(),
            };
        }
        let block = self.function(whole).blocks.last_mut().expect("a block was started");
        block.has_gap |= after_gap;
        block.block.span = block.block.span.join(whole);
        block.block.instructions.push(instruction);
        block
    }

    /// Adds lines to the latest instruction, which a region interrupted.
    pub fn resume_instruction(&mut self, tokens: &[Token]) {
        for line in lines_of(tokens) {
            if let Some(DraftBlock { block, .. }) = self.function(line).blocks.last_mut() {
                block.span = block.span.join(line);
                block.instructions.last_mut().into_iter().for_each(|last| last.continued.push(line));
            }
        }
    }

    /// Adds a branch from the latest instruction, with the values for its target's arguments.
    pub fn target(&mut self, name: Span, label: &str, arguments: Vec<Span>) {
        self.count(Limit::References, 1 + arguments.len());
        if self.output.module.refusal.is_none()
            && let Some(block) = self.block()
        {
            let branch = block.block.instructions.len().checked_sub(1);
            block.targets.push(Successor { to: Reference::new(name), label: label.into(), branch, arguments });
        }
    }

    /// Records a block's name that makes no edge.
    pub fn mention(&mut self, name: Span) {
        self.block().into_iter().for_each(|block| block.other_mentions.push(Reference::new(name)));
    }

    /// Makes the latest instruction a phi. Each operand is its whole span, its value and its block.
    pub fn phi(&mut self, name: Span, operands: &[[Span; 3]]) {
        self.count(Limit::References, operands.len());
        let Some(block) = self.block() else { return };
        let incoming =
            |&[span, written, _]: &[Span; 3]| Incoming { block: None, edge: None, span, written, value: None };
        let instruction = block.block.instructions.len().checked_sub(1);
        block.block.phis.push(Phi {
            name,
            value: None,
            instruction,
            incoming: operands.iter().map(incoming).collect(),
        });
        block.sources.extend(operands.iter().map(|&[_, _, from]| Reference::new(from)));
    }

    /// Records the comment that lists the predecessors of a block that has just started.
    pub fn predecessors(&mut self, comment: Span, names: impl Iterator<Item = Span>) {
        if let Some(block) = self.block().filter(|block| block.sources.is_empty()) {
            block.sources.extend(names.map(Reference::new));
            let names = block.sources.iter().map(|source| (source.span, None)).collect();
            block.block.predecessor_comment = Some(PredecessorComment { span: comment, names });
            let count = block.sources.len();
            self.count(Limit::References, count);
        }
    }

    /// Records a value's name, in the text's order.
    pub fn occurs(&mut self, role: Role, span: Span) {
        if self.wants_values() {
            self.count(Limit::Values, 1);
            self.unit.occurrences.push(Occurrence { role, span });
        }
    }

    /// Records where code defines a symbol. A pattern only expects one.
    pub fn symbol(&mut self, name: Span) {
        if !self.program.is_patterns() {
            self.output.module.symbols.push(name);
        }
    }

    /// Reports a mistake inside a function. Outside, a tool's output may hold anything.
    /// Patterns and listings leave things out on purpose, so they have none.
    pub fn problem(&mut self, span: Span, message: &str) {
        if self.program.is_whole() && self.open.iter().take(2).any(|&number| self.unit.drafts[number].has_header) {
            self.output.problem(span, message);
        }
    }

    /// Says, once for the text, why some of it gets no graph.
    pub fn refuse(&mut self, span: Span, message: &str) {
        if self.output.module.problems.iter().all(|problem| problem.message != message) {
            self.output.problem(span, message);
        }
    }

    /// A listing's values tell its functions apart, so they are always wanted.
    pub fn wants_values(&self) -> bool {
        !self.output.graphs_only || !self.program.is_whole()
    }

    pub fn count(&mut self, limit: Limit, more: usize) {
        self.output.count(limit, more);
    }

    /// Whether the text is still within the limits, with this many tokens in the current instruction.
    pub fn goes_on(&mut self, tokens: usize) -> bool {
        self.output.check(Limit::Tokens, tokens);
        self.output.module.refusal.is_none()
    }
}

fn lines_of(tokens: &[Token]) -> impl Iterator<Item = Span> {
    tokens.chunk_by(|_, next| !next.starts_line).filter_map(crate::ir::input::span_of)
}
