//! Where functions and blocks start: at labels, at `%bb.N` comments and at sections.

use super::directive::{Follower, follower};
use super::instruction::Ending;
use super::labels::{Label, classify, function_of_section};
use super::{COMMENT_MARKS, Function, Reader};
use crate::ir::graph::Limit;
use crate::ir::input::{Kind, Line, Name, Token, after_phrase};
use crate::ir::{BlockId, Evidence, Language};
use crate::text::Span;

impl<'a> Reader<'a> {
    /// The name in a line like `# %bb.1:`, or like the `# BB#1:` of old versions.
    pub(super) fn block_marker(&self, line: Span, tokens: &[Token]) -> Option<Span> {
        let program = self.builder.program;
        let text = program.slice(line);
        let is_comment = tokens
            .first()
            .is_none_or(|first| self.text(first).starts_with("{{") || self.text(first).starts_with("%bb."));
        let start = text.find("%bb.").or_else(|| text.find("BB#")).filter(|_| is_comment)?;
        let before = text[..start].trim_matches(COMMENT_MARKS);
        let name = text[start..].split([' ', '\t']).next()?;
        let name = name.strip_suffix(':').or(Some(name).filter(|_| program.is_patterns()))?;
        (before.is_empty() || before.ends_with("}}")).then(|| Span::of(name, program.text))
    }

    pub(super) fn label(&mut self, name: &Token, comment: &'a str, later: &[Line]) {
        let (text, program) = (self.text(name), self.builder.program);
        // The comment has the name that the function has in the IR.
        let stated = after_phrase(comment, "-- Begin function").or_else(|| self.symbol_in(comment));
        let Function { marks_all_blocks, is_over, in_inline_assembly, .. } = self.function;
        let may_be_block = !marks_all_blocks && !is_over && !in_inline_assembly;
        let block = self.builder.block_id();
        self.function.tables.end_table();
        match classify(text) {
            Label::Block => self.start_block(name.span),
            _ if name.kind == Kind::Variable && self.builder.depth() > 0 => self.start_block(name.span),
            Label::JumpTable => self.function.tables.start_table(text, block.filter(|_| !is_over)),
            Label::FunctionEnd => self.function.is_over = true,
            Label::Symbol | Label::Local | Label::Numbered | Label::Section if stated.is_some() => {
                self.open(name.span, stated)
            }
            Label::Section if self.is_own_section(text) => self.start_section(name.span, follower(program, later)),
            Label::Symbol | Label::Section if !in_inline_assembly && !self.in_metadata => self.open(name.span, None),
            Label::Numbered | Label::Local if follower(program, later) == Follower::Data => {
                self.function.tables.start_table(text, block.filter(|_| !is_over));
            }
            Label::Numbered if may_be_block => self.start_block(name.span),
            Label::Local if may_be_block && block.is_some() => self.start_block(name.span),
            _ => block.into_iter().for_each(|block| self.function.tables.add_label(text, block)),
        }
    }

    /// Patterns may show a section without the label of its function.
    pub(super) fn is_own_section(&self, name: &str) -> bool {
        function_of_section(name) == Some(self.function.symbol) || self.function.symbol.is_empty()
    }

    /// Control never falls from one section into the next. gcc gives the first block a label of its own.
    fn start_section(&mut self, label: Span, follower: Follower) {
        self.builder.block().into_iter().for_each(|last| (last.falls_through, last.is_ended) = (None, true));
        (self.function.is_over, self.function.ending) = (false, Ending::default());
        if follower != Follower::NumberedLabel {
            self.start_block(label);
        }
    }

    /// The name in a comment like `# @name`, from which the marks have been trimmed.
    fn symbol_in(&self, comment: &'a str) -> Option<&'a str> {
        let text = self.builder.program.text;
        let is_marked = !comment.is_empty()
            && text[..Span::of(comment, text).start as usize]
                .strip_suffix('@')
                .is_some_and(|it| it.ends_with([' ', '\t']));
        is_marked.then(|| comment.trim_matches('"'))
    }

    pub(super) fn open(&mut self, label: Span, stated: Option<&str>) {
        self.close();
        let name = stated.map_or_else(|| self.builder.program.name(label), Name::plain).literal();
        self.builder.open(Some(name), label);
        self.builder.symbol(label);
        self.function.symbol = self.builder.program.slice(label).trim_matches('"');
    }

    pub(super) fn close(&mut self) {
        let (function, program) = (std::mem::take(&mut self.function), self.builder.program);
        if let Some(span) = self.builder.block().map(|block| block.block.span) {
            let draft = self.builder.function(span);
            let added = function.tables.add_edges(draft, program, function.marks_all_blocks);
            self.target.add_edges.into_iter().for_each(|add_edges| add_edges(draft, program));
            self.builder.count(Limit::References, added);
        }
        self.builder.close_all();
    }

    pub(super) fn start_block(&mut self, label: Span) {
        if self.function.is_over {
            self.close();
        }
        // PowerPC's global entry point comes before `%bb.0`, and is a part of that block.
        let is_first = self.builder.block_id() == Some(BlockId::ENTRY) && self.builder.program.slice(label) == "%bb.0";
        let name = self.builder.program.name(label);
        if let Some(entry) = self.builder.block().filter(|entry| is_first && entry.key.is_none()) {
            entry.block.label = Some(label);
            return entry.set_name(name, Language::Assembly);
        }
        self.builder.label(label).falls_through = Some(Evidence::Stated);
        self.function.ending = Ending::default();
        if std::mem::take(&mut self.function.next_is_taken) {
            self.builder.block_id().into_iter().for_each(|block| self.function.tables.take_address(block));
        }
    }
}
