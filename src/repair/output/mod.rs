//! A tool's output, line by line: which function each line is in, its tokens, and the names among them.
//! It arranges what `ir` has read, for those who change a line or write a pattern for it.

mod functions;
mod mentions;

use index_vec::{IndexVec, define_index_type};

pub use mentions::{Mention, Name};

use super::refusal::Refusal;
use crate::ir::{self, BlockId, FunctionId, Language, Module, Origin, Token, TokenKind};
use crate::test_file::TestFile;
use crate::text::Span;

define_index_type! {
    /// A line of the output.
    pub struct LineId = u32;
}

pub struct Output<'a> {
    pub text: &'a str,
    pub module: &'a Module,
    pub lines: IndexVec<LineId, Line>,
    /// In the text's order, without nested regions or the modules that hold functions.
    pub functions: Vec<Outermost>,
    /// In the text's order.
    mentions: Vec<Mention>,
}

pub struct Line {
    pub number: u32,
    /// Without its end.
    pub span: Span,
    /// Without its indentation and its comment. Empty where it has nothing else.
    pub code: Span,
    pub tokens: Vec<Token>,
    /// An index into [`Output::functions`].
    pub function: Option<usize>,
    /// The block of the instruction that this line holds, or holds a part of.
    pub block: Option<(FunctionId, BlockId)>,
    /// Whether an instruction starts here.
    pub starts_instruction: bool,
}

/// A function, with the regions nested in it.
pub struct Outermost {
    pub id: FunctionId,
    pub header: LineId,
    /// The first and the last line of its code. What lies between the header and these describes it.
    pub first: LineId,
    pub last: LineId,
}

impl<'a> Output<'a> {
    pub fn of(file: &'a TestFile) -> Result<Output<'a>, Refusal> {
        if let Some(limit) = &file.module().refusal {
            return Err(Refusal::Unusable(limit.clone()));
        }
        if file.source.lines().is_empty() {
            return Err(Refusal::Unusable("the output is empty".into()));
        }
        let line = |line: &crate::text::Line| Line {
            number: line.number,
            span: line.span,
            code: Span::of(file.source.slice(line.span).trim_ascii(), file.source.text()),
            tokens: Vec::new(),
            function: None,
            block: None,
            starts_instruction: false,
        };
        let lines = file.source.lines().iter().map(line).collect();
        let (text, module) = (file.source.given(), file.module());
        let mut output = Output { text, module, lines, functions: Vec::new(), mentions: Vec::new() };
        output.find_functions();
        let lex = ir::line_lexer(&file.source);
        for id in output.lines.indices() {
            output.set_tokens(id, lex(output.lines[id].span, output.language_at(id).unwrap_or(Language::Mlir)));
        }
        output.find_instructions();
        output.mentions = mentions::find(&output);
        Ok(output)
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// The last line that starts at or before `offset`, else the first.
    pub fn line_at(&self, offset: u32) -> LineId {
        LineId::new(self.lines.raw.partition_point(|line| line.span.start <= offset).saturating_sub(1))
    }

    /// `number` counts from 1.
    pub fn line_numbered(&self, number: u32) -> Option<LineId> {
        self.lines.raw.binary_search_by_key(&number, |line| line.number).ok().map(LineId::new)
    }

    pub fn lines_from(&self, first: LineId, last: LineId) -> impl Iterator<Item = LineId> + use<> {
        (first.index()..=last.index()).map(LineId::new)
    }

    pub fn function_at(&self, line: LineId) -> Option<&Outermost> {
        self.lines[line].function.map(|index| &self.functions[index])
    }

    /// Outside functions, that of the first function.
    pub fn language_at(&self, line: LineId) -> Option<Language> {
        let function = self.function_at(line).or(self.functions.first());
        self.module.functions.get(function.map_or(FunctionId::new(0), |it| it.id)).map(|function| function.language)
    }

    pub fn mentions_in(&self, span: Span) -> &[Mention] {
        let from = self.mentions.partition_point(|mention| mention.span.start < span.start);
        &self.mentions[from..from + self.mentions[from..].partition_point(|mention| mention.span.end <= span.end)]
    }

    /// The word that says what the instruction on this line does.
    pub fn opcode(&self, id: LineId) -> Option<Span> {
        let (line, language) = (&self.lines[id], self.language_at(id)?);
        let has_results = language != Language::Assembly && line.tokens.first()?.kind == TokenKind::Local;
        let results = line.tokens.iter().position(|token| token.is(b'=')).filter(|_| has_results).unwrap_or(0);
        let is_opcode = |token: &&Token| match (token.kind, language) {
            (TokenKind::Word, Language::Llvm) => {
                ir::is_opcode(self.slice(token.span)) && !self.slice(token.span).ends_with("tail")
            }
            (TokenKind::Word, Language::Mir) => self.slice(token.span).contains(|c: char| c.is_ascii_uppercase()),
            (TokenKind::Word, _) | (TokenKind::Quoted, Language::Mlir) => true,
            _ => false,
        };
        line.tokens[results..].iter().find(is_opcode).filter(|_| line.starts_instruction).map(|token| token.span)
    }

    /// Outside functions the whole line stays code, since a test may well check a comment there.
    fn set_tokens(&mut self, id: LineId, tokens: Vec<Token>) {
        let line = &mut self.lines[id];
        line.tokens = tokens;
        if line.function.is_some() {
            let ends = line.tokens.first().zip(line.tokens.last());
            line.code =
                ends.map_or(Span { end: line.code.start, ..line.code }, |(one, other)| one.span.join(other.span));
        }
    }

    fn find_instructions(&mut self) {
        for (function_id, function) in self.module.functions.iter_enumerated() {
            for (block_id, block) in function.blocks.iter_enumerated().filter(|_| function.origin == Origin::Code) {
                // Assembly names the blocks that are only fallen into in comments.
                if let Some(label) = block.label {
                    let id = self.line_at(label.start);
                    let line = &mut self.lines[id];
                    line.code.end = line.code.end.max((label.end + 1).min(line.span.end));
                }
                for instruction in &block.instructions {
                    for &span in std::iter::once(&instruction.span).chain(&instruction.continued) {
                        let id = self.line_at(span.start);
                        let is_header = self.function_at(id).is_none_or(|function| function.header == id);
                        let line = &mut self.lines[id];
                        if !is_header || line.function.is_none() && function.language == Language::Mlir {
                            line.block = Some((function_id, block_id));
                            line.starts_instruction |= span == instruction.span;
                        }
                    }
                }
            }
        }
    }
}
