//! Reads the assembly that llc prints.
//!
//! Blocks come from labels and `%bb.N` comments; edges from the labels that a block names, from
//! falling through, and from the tables after the code. A function therefore stays open until the
//! next symbol.

mod instruction;
mod labels;
mod mnemonics;
mod tables;

use super::graph::{Builder, Limit};
use super::input::{Kind, Line, Name, Spacing, Token, after_phrase, lex_joined};
use super::{BlockId, Evidence, Language};
use crate::text::Span;
use labels::{Label, classify};
use tables::Tables;

pub fn read(builder: Builder, lines: &[Line]) {
    let program = builder.program;
    let mut reader = Reader { builder, function: Function::default(), is_known_target: false, in_metadata: false };
    let mut tokens = Vec::new();
    for lines in lines.chunk_by(|_, next| next.spacing == Spacing::Same) {
        let comment = lex_joined(program, lines, Language::Assembly, &mut tokens);

        if lines[0].spacing >= Spacing::Gap {
            reader.builder.gap();
        }
        let comment = comment.map_or("", |comment| program.slice(comment).trim_start_matches(COMMENT_MARKS));
        reader.line(lines[0], &tokens, comment);
        if !reader.builder.goes_on(tokens.len()) {
            break;
        }
    }
    reader.close();
}

const COMMENT_MARKS: [char; 7] = ['#', '/', '@', ';', '!', ' ', '\t'];

struct Reader<'a> {
    builder: Builder<'a>,
    function: Function<'a>,
    /// Some instruction has shown a target whose jumps and returns are all known.
    is_known_target: bool,
    /// Inside the YAML that AMDGPU's assembly ends with.
    in_metadata: bool,
}

/// What is known of the open function.
#[derive(Default)]
struct Function<'a> {
    tables: Tables<'a>,
    /// It has `%bb.N` comments, so every block is marked.
    marks_all_blocks: bool,
    /// The block has had a branch, or an instruction that control never passes.
    has_branched: bool,
    has_left: bool,
    /// The address of the next block is taken.
    next_is_taken: bool,
    in_inline_assembly: bool,
    /// Only its tables may follow.
    is_over: bool,
}

impl<'a> Reader<'a> {
    fn text(&self, token: &Token) -> &'a str {
        self.builder.program.slice(token.span)
    }

    fn line(&mut self, line: Line, tokens: &[Token], comment: &'a str) {
        let mut tokens = &tokens[tokens.iter().take_while(|token| token.kind == Kind::Wild).count()..];
        let is_name = |token: &Token| matches!(token.kind, Kind::Word | Kind::Quoted | Kind::Variable);
        let is_alone = tokens.iter().skip(1).all(|token| token.kind == Kind::Wild);
        if let Some(marker) = self.block_marker(line.span, tokens) {
            self.function.marks_all_blocks = true;
            self.start_block(marker);
            let after = self.builder.program.slice(Span { start: marker.end, ..line.span });
            return self.comment(after.trim_start_matches(':').trim_start_matches(COMMENT_MARKS));
        }
        match tokens {
            // Hexagon's `r1:0` and `jump:t` are no labels.
            [name, colon, rest @ ..]
                if is_name(name)
                    && colon.is(b':')
                    && rest.first().is_none_or(|it| it.kind == Kind::Wild || it.span.start > colon.span.end) =>
            {
                self.label(name, comment);
                tokens = if self.builder.program.is_patterns() { &[] } else { rest };
            }
            [name, ..] if is_alone && (line.spacing == Spacing::Label || classify(self.text(name)) == Label::Block) => {
                self.label(name, comment);
                tokens = &[];
            }
            _ => {}
        }
        match tokens {
            [] => {}
            [first, rest @ ..]
                if self.text(first).starts_with('.')
                    || rest.first().is_some_and(|it| it.is(b'=')) && self.function.is_over =>
            {
                self.directive(tokens);
            }
            _ if self.function.is_over || self.in_metadata => {}
            _ => self.instruction(tokens, comment),
        }
        self.comment(comment);
    }

    /// The name in a line like `# %bb.1:`, or like the `# BB#1:` of old versions.
    fn block_marker(&self, line: Span, tokens: &[Token]) -> Option<Span> {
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

    fn label(&mut self, name: &Token, comment: &'a str) {
        let text = self.text(name);
        // The comment has the name that the function has in the IR.
        let stated = after_phrase(comment, "-- Begin function").or_else(|| self.symbol_in(comment));
        match classify(text) {
            Label::Block => self.start_block(name.span),
            _ if name.kind == Kind::Variable && self.builder.depth() > 0 => self.start_block(name.span),
            Label::JumpTable => {
                let block = self.builder.block_id().filter(|_| !self.function.is_over);
                self.function.tables.start_table(text, block);
            }
            Label::FunctionEnd => self.function.is_over = true,
            Label::Symbol | Label::Local if stated.is_some() => self.open(name.span, stated),
            Label::Symbol if !self.function.in_inline_assembly && !self.in_metadata => self.open(name.span, None),
            Label::Local
                if !self.function.marks_all_blocks && !self.function.is_over && self.builder.block().is_some() =>
            {
                self.start_block(name.span)
            }
            Label::Temporary | Label::Local | Label::Symbol => {
                self.builder.block_id().into_iter().for_each(|block| self.function.tables.add_label(text, block));
            }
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

    fn open(&mut self, label: Span, stated: Option<&str>) {
        self.close();
        let name = stated.map_or_else(|| self.builder.program.name(label), Name::plain).literal();
        self.builder.open(Some(name), label);
        self.builder.symbol(label);
    }

    fn close(&mut self) {
        let (function, program) = (std::mem::take(&mut self.function), self.builder.program);
        if let Some(span) = self.builder.block().map(|block| block.block.span) {
            let draft = self.builder.function(span);
            let added = function.tables.add_edges(draft, program);
            for evidence in draft.blocks.iter_mut().flat_map(|block| &mut block.falls_through) {
                *evidence = if self.is_known_target { *evidence } else { Evidence::Inferred };
            }
            self.builder.count(Limit::References, added);
        }
        self.builder.close_all();
    }

    fn start_block(&mut self, label: Span) {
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
        (self.function.has_branched, self.function.has_left) = (false, false);
        if std::mem::take(&mut self.function.next_is_taken) {
            self.builder.block_id().into_iter().for_each(|block| self.function.tables.take_address(block));
        }
    }

    fn directive(&mut self, tokens: &[Token]) {
        let find = |wanted| tokens.iter().skip(1).find(|token| classify(self.text(token)) == wanted);
        match self.text(&tokens[0]) {
            ".cfi_endproc" | ".seh_endproc" | ".fnend" => self.function.is_over = true,
            name if name.ends_with("_metadata") => self.in_metadata = !name.starts_with(".end"),
            // ARM's trap.
            ".inst" | ".inst.n"
                if tokens.get(1).is_some_and(|it| ["0xe7ffdefe", "0xdefe"].contains(&self.text(it))) =>
            {
                self.builder.instruction(tokens).falls_through = None;
            }
            _ => {
                if let Some(entry) = find(Label::Block) {
                    self.function.tables.add_entry(entry.span, find(Label::JumpTable).map(|table| self.text(table)));
                }
            }
        }
    }

    fn comment(&mut self, text: &'a str) {
        let is = |phrase| after_phrase(text, phrase) == Some("");
        match text {
            "" => {}
            _ if is("APP") || is("InlineAsm Start") => self.function.in_inline_assembly = true,
            _ if is("NO_APP") || is("InlineAsm End") => self.function.in_inline_assembly = false,
            _ if is("Block address taken") => self.function.next_is_taken = true,
            _ if is("-- End function") => self.function.is_over = true,
            _ => self.function.tables.comment(text),
        }
        let block = self.builder.block().map(|it| &mut it.block).filter(|block| block.instructions.is_empty());
        if let (Some(name), Some(block)) = (text.strip_prefix('%'), block) {
            block.source_name.get_or_insert_with(|| name.trim_matches('"').into());
        }
    }
}
