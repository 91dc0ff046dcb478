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
mod starts;
mod tables;
mod targets;

pub use detect::is_typical;
pub use disassembly::is_disassembly;

use super::Language;
use super::graph::Builder;
use super::input::{Kind, Line, Program, Spacing, Token, lex_joined, span_of};
use crate::text::Span;
use instruction::Ending;
use labels::{Label, classify};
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
}
