//! Reads MLIR, in custom and generic syntax, of any dialect.
//!
//! A dialect may spell its operations as it likes, so the reader relies on what all have in common:
//! results come before `=`, a `^name` among the operands is a successor, and a `{` opens either a
//! region or a dictionary. This file cuts the tokens into labels and operations, keeping those
//! whose regions are open on a stack of its own.

mod boundaries;
mod operation;
mod patterns;
mod successors;

use std::cell::OnceCell;

use super::Language;
use super::graph::Builder;
use super::input::{Kind, Line, Spacing, Token, lex, span_of};
use crate::text::Span;

pub fn read(builder: Builder, lines: &[Line]) {
    let program = builder.program;
    let mut reader =
        Reader { builder, operation: Operation::default(), outer: Vec::new(), later: lines, is_split: OnceCell::new() };
    let mut tokens = Vec::new();
    let mut in_metadata = false;
    while reader.builder.goes_on(reader.operation.tokens.len())
        && let Some(line) = reader.later.split_off_first()
    {
        let text = program.slice(line.span).trim_ascii();
        if in_metadata || text.starts_with("{-#") {
            in_metadata = !text.ends_with("#-}") && line.spacing < Spacing::Gap;
            continue;
        }
        let comment = lex(program, line.span, Language::Mlir, &mut tokens);
        reader.line(line.spacing, &tokens);
        if let Some(comment) = comment {
            reader.comment(comment, tokens.is_empty());
        }
    }
    reader.end_document();
}

struct Reader<'a, 'l> {
    builder: Builder<'a>,
    operation: Operation<'a>,
    /// The operations whose regions are open, outermost first.
    outer: Vec<Operation<'a>>,
    /// The lines after the one that is being read.
    later: &'l [Line],
    is_split: OnceCell<bool>,
}

/// Whether a RUN line cuts the file at each `// -----`. Otherwise that is a comment like any other.
fn is_split(text: &str) -> bool {
    let splits = |line: &str| line.split("-split-input-file").skip(1).any(|rest| !rest.starts_with('='));
    text.lines().any(|line| line.contains("RUN:") && splits(line))
}

/// The operation, label or alias that is being gathered.
#[derive(Default)]
struct Operation<'a> {
    /// Those since its start, or since its latest region.
    tokens: Vec<Token>,
    /// Known once its first tokens have been recorded.
    name: Option<&'a str>,
    starts_at_label: bool,
    /// Open brackets of any kind; and how many of them are braces and angles.
    depth: usize,
    braces: usize,
    angles: usize,
    symbol: Option<String>,
    /// The builder's number for each of its regions.
    regions: Vec<usize>,
}

impl<'a> Reader<'a, '_> {
    fn word(&self, token: &Token) -> &'a str {
        if token.kind == Kind::Word { self.builder.program.slice(token.span) } else { "" }
    }

    fn line(&mut self, spacing: Spacing, tokens: &[Token]) {
        if !tokens.is_empty() && !self.continues(spacing, tokens) {
            self.finish_operation();
            if !self.builder.program.is_whole() {
                self.close_regions_left_open(tokens);
            }
            self.operation.starts_at_label = spacing == Spacing::Label;
        }
        if spacing >= Spacing::Gap && self.operation.tokens.is_empty() {
            self.builder.gap();
        }
        for index in 0..tokens.len() {
            if self.builder.goes_on(tokens.len()) {
                self.take(&tokens[index..]);
            }
        }
    }

    fn take(&mut self, rest: &[Token]) {
        let token = rest[0];
        if token.is(b'}') && self.operation.braces == 0 {
            self.finish_operation();
            return self.close_region(token);
        }
        let opens_region = token.is(b'{') && self.opens_region(&rest[1..]);
        let operation = &mut self.operation;
        operation.tokens.push(token);
        if opens_region {
            return self.open_region();
        }
        operation.depth = token.depth_after(operation.depth);
        match token.kind {
            Kind::Mark(b'{') => operation.braces += 1,
            Kind::Mark(b'}') => operation.braces -= 1,
            Kind::Mark(b'<') => operation.angles += 1,
            Kind::Mark(b'>') => operation.angles = operation.angles.saturating_sub(1),
            Kind::Mark(b':') if operation.depth == 0 && operation.tokens[0].kind == Kind::Caret => {
                self.finish_operation()
            }
            _ => {}
        }
    }

    fn open_region(&mut self) {
        let tokens = std::mem::take(&mut self.operation.tokens);
        if self.opens_function(&tokens) {
            return self.open_function(&tokens);
        }
        if self.builder.program.is_listing {
            // A listing seldom shows where a region ends.
            self.operation.tokens = tokens;
            return self.finish_operation();
        }
        self.record(&tokens, true);
        self.outer.push(std::mem::take(&mut self.operation));
    }

    fn close_region(&mut self, brace: Token) {
        if let Some(operation) = self.outer.pop() {
            self.builder.close(Some(brace.span));
            self.operation = operation;
            self.operation.tokens.push(brace);
        } else if self.builder.block().is_some_and(|block| block.is_ended) || self.builder.program.is_whole() {
            // In patterns, an earlier brace may be that of a region whose start they leave out.
            self.builder.close(Some(brace.span));
        }
    }

    fn finish_operation(&mut self) {
        let mut tokens = std::mem::take(&mut self.operation.tokens);
        if let Some(span) = span_of(&tokens) {
            if self.operation.depth > 0 {
                self.builder.problem(span, "A bracket here is never closed.");
            }
            if tokens[0].kind == Kind::Caret {
                self.label(&tokens);
            } else if self.opens_function(&tokens) {
                self.open_function(&tokens);
            } else if !self.alias(&tokens) {
                self.record(&tokens, false);
            }
        }
        tokens.clear();
        let finished = std::mem::replace(&mut self.operation, Operation { tokens, ..Operation::default() });
        // The generic syntax may name a symbol after its regions.
        if let Some(symbol) = finished.symbol {
            finished.regions.into_iter().for_each(|region| self.builder.rename(region, &symbol));
        }
    }

    fn comment(&mut self, comment: Span, is_alone: bool) {
        let program = self.builder.program;
        let text = program.slice(comment)[2..].trim_ascii_start();
        if is_alone && text.starts_with("-----") {
            let is_between_operations = self.outer.is_empty() && self.operation.depth == 0;
            if is_between_operations || text.len() == 5 && *self.is_split.get_or_init(|| is_split(program.text)) {
                self.end_document();
            }
            return;
        }
        let counted = text.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_ascii_whitespace());
        let Some(names) = counted.strip_prefix("pred:").or(counted.strip_prefix("preds:")) else { return };
        let is_at_label = self.builder.block().is_some_and(|block| block.block.instructions.is_empty());
        if is_at_label && !is_alone && self.operation.tokens.is_empty() {
            let mut tokens = Vec::new();
            lex(program, Span::of(names, program.text), Language::Mlir, &mut tokens);
            self.builder.predecessors(comment, tokens.iter().filter(|it| it.kind == Kind::Caret).map(|it| it.span));
        }
    }

    /// Ends the text, or a part of it that `// -----` sets apart.
    fn end_document(&mut self) {
        self.finish_operation();
        if !self.outer.is_empty() {
            let span = self.builder.open_span();
            self.builder.problem(span, "This region has no closing `}`.");
        }
        while self.leave_region() {}
        self.builder.close_all();
    }

    /// Closes the innermost region, if there is one, where the text has no brace for it.
    fn leave_region(&mut self) -> bool {
        let Some(operation) = self.outer.pop() else { return false };
        self.builder.close(None);
        self.operation = Operation { depth: 0, ..operation };
        self.finish_operation();
        true
    }
}
