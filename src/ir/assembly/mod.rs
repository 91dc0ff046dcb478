//! Reads the assembly that llc and gcc print, and disassembly.
//!
//! Blocks come from labels and `%bb.N` comments; edges from the labels that a block names, from
//! falling through, and from the tables after the code. A function therefore stays open until the
//! next symbol. Code for a target that is not known gets no graph.

mod detect;
mod directive;
mod disassembly;
mod instruction;
mod labels;
mod tables;
mod targets;

pub use detect::is_typical;
pub use disassembly::is_disassembly;

use super::graph::{Builder, Limit};
use super::input::{Kind, Line, Name, Program, Spacing, Token, after_phrase, lex_joined, span_of};
use super::{BlockId, Evidence, Language};
use crate::text::Span;
use directive::{Follower, follower};
use instruction::Ending;
use labels::{Label, classify, function_of_section};
use tables::Tables;
use targets::Target;

/// How many lines are looked through for a disassembler's.
const LINES_SAMPLED: usize = 50;

pub fn read(builder: Builder, lines: &[Line]) {
    let program = builder.program;
    let texts = detect::lines(program, lines);
    let mut reader = Reader { builder, target: &Target::PLAIN, function: Function::default(), in_metadata: false };
    let is_disassembly = texts.clone().take(LINES_SAMPLED).any(is_disassembly);
    let functions = if is_disassembly { disassembly::functions(texts.clone()) } else { Vec::new() };
    let rows = functions.iter().flat_map(|function| &function.rows).map(|row| row.text);
    match if is_disassembly { detect::target(program, rows) } else { detect::target(program, texts.clone()) } {
        // A block of disassembly is known only by all the branches of its function.
        _ if is_disassembly && !program.is_whole() => return,
        _ if is_disassembly && functions.is_empty() => {
            return reader.builder.refuse(lines[0].span, "No graph is drawn: this disassembly shows no addresses.");
        }
        Some(target) => reader.target = target,
        None if is_disassembly || may_branch(program, texts) => {
            return reader.builder.refuse(lines[0].span, "No graph is drawn: the target of this assembly is unknown.");
        }
        None => {}
    }
    if is_disassembly {
        functions.iter().for_each(|function| reader.disassembled(function, functions[0].is_at_zero()));
    } else {
        reader.lines(lines);
    }
    reader.close();
}

/// Patterns that name no block, and a function of a line or two, are one block on any target.
fn may_branch<'a>(program: &Program, lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let words = lines.clone().flat_map(|line| line.split([' ', '\t', ',', ':', ';']));
    let is_block = |word: &str| classify(word).is_block() || word.starts_with("%bb.") && word != "%bb.0";
    let is_label = |line: &str| line.split_ascii_whitespace().next().is_some_and(|first| first.ends_with(':'));
    let code = lines.clone().filter(|line| line.starts_with(char::is_alphabetic) && !is_label(line));
    words.clone().any(is_block) || program.is_whole() && lines.clone().any(is_label) && code.count() > 2
}

const COMMENT_MARKS: [char; 7] = ['#', '/', '@', ';', '!', ' ', '\t'];

struct Reader<'a> {
    builder: Builder<'a>,
    target: &'static Target,
    function: Function<'a>,
    /// Inside the YAML that AMDGPU's assembly ends with.
    in_metadata: bool,
}

/// What is known of the open function.
#[derive(Default)]
struct Function<'a> {
    /// Its label, without quotes.
    symbol: &'a str,
    tables: Tables<'a>,
    /// It has `%bb.N` comments, so every block is marked.
    marks_all_blocks: bool,
    ending: Ending,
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

    fn lines(&mut self, mut later: &[Line]) {
        let (program, mut tokens) = (self.builder.program, Vec::new());
        while self.builder.goes_on(tokens.len())
            && let Some(lines) = later.chunk_by(|_, next| next.spacing == Spacing::Same).next()
        {
            later = &later[lines.len()..];
            let comment = lex_joined(program, lines, Language::Assembly, &mut tokens);
            if lines[0].spacing >= Spacing::Gap {
                self.builder.gap();
            }
            let comment = comment.map_or("", |comment| program.slice(comment).trim_start_matches(COMMENT_MARKS));
            self.line(lines[0], &tokens, comment, later);
        }
    }

    fn line(&mut self, line: Line, tokens: &[Token], comment: &'a str, later: &[Line]) {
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
            // The `f::` of a demangled name is no label.
            [name, colon, rest @ ..]
                if is_name(name)
                    && colon.is(b':')
                    && rest.first().is_none_or(|it| it.kind == Kind::Wild || it.span.start > colon.span.end) =>
            {
                self.label(name, comment, later);
                tokens = if self.builder.program.is_patterns() { &[] } else { rest };
            }
            [name, ..] if is_alone && (line.spacing == Spacing::Label || classify(self.text(name)) == Label::Block) => {
                self.label(name, comment, later);
                tokens = &[];
            }
            // A demangled name, such as `A::f(int) const:`.
            [name @ .., colon] if colon.is(b':') && !self.builder.program.is_patterns() => {
                let name = span_of(name).map(|span| Token { kind: Kind::Word, span, starts_line: true });
                name.into_iter().for_each(|name| self.label(&name, comment, later));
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

    fn label(&mut self, name: &Token, comment: &'a str, later: &[Line]) {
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
    fn is_own_section(&self, name: &str) -> bool {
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

    fn open(&mut self, label: Span, stated: Option<&str>) {
        self.close();
        let name = stated.map_or_else(|| self.builder.program.name(label), Name::plain).literal();
        self.builder.open(Some(name), label);
        self.builder.symbol(label);
        self.function.symbol = self.builder.program.slice(label).trim_matches('"');
    }

    fn close(&mut self) {
        let (function, program) = (std::mem::take(&mut self.function), self.builder.program);
        if let Some(span) = self.builder.block().map(|block| block.block.span) {
            let draft = self.builder.function(span);
            let added = function.tables.add_edges(draft, program, function.marks_all_blocks);
            self.target.add_edges.into_iter().for_each(|add_edges| add_edges(draft, program));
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
        self.function.ending = Ending::default();
        if std::mem::take(&mut self.function.next_is_taken) {
            self.builder.block_id().into_iter().for_each(|block| self.function.tables.take_address(block));
        }
    }
}
