//! Reads LLVM IR, old and new.
//!
//! It does not parse types or constants. This file cuts the tokens into headers, labels and
//! instructions; `header` and `instruction` take from each only what the model holds.

mod header;
mod instruction;
mod words;

pub use words::is_opcode;

use rustc_hash::FxHashSet;

use super::graph::Builder;
use super::input::{Joint, Kind, Line, Name, Token, lex, span_of};
use super::{Evidence, Language};
use crate::text::Span;

pub fn read(builder: Builder, lines: &[Line]) {
    let passage = builder.passage;
    let mut reader = Reader {
        builder,
        statement: Statement::default(),
        next_slot: None,
        dumped: None,
        targeted: FxHashSet::default(),
    };
    let mut tokens = Vec::new();
    for line in lines {
        let comment = lex(passage, line.span, Language::Llvm, &mut tokens);
        reader.line(line.joint, &tokens);
        if let Some(comment) = comment {
            reader.comment(comment, tokens.is_empty());
        }
        if reader.builder.is_past_limit() {
            break;
        }
    }
    reader.finish_statement();
    reader.end_unclosed_function();
}

struct Reader<'a> {
    builder: Builder<'a>,
    statement: Statement,
    /// The number of the next unnamed value or block, where the text shows all of them.
    next_slot: Option<u32>,
    /// The function that the latest `IR Dump` banner names. A loop pass prints blocks alone.
    dumped: Option<&'a str>,
    /// The names that the function's patterns have branched to.
    targeted: FxHashSet<Name<'a>>,
}

/// The header, instruction or declaration that is being gathered.
#[derive(Default)]
struct Statement {
    tokens: Vec<Token>,
    is_header: bool,
    /// Open brackets of any kind, and how many of them are braces.
    depth: usize,
    braces: usize,
    /// The header has come to the end of its parameters.
    has_parameters: bool,
    /// The header has `prefix` or `prologue` data, which may be in braces.
    has_data: bool,
}

impl<'a> Reader<'a> {
    fn word(&self, token: &Token) -> &'a str {
        if token.kind == Kind::Word { self.builder.passage.slice(token.span) } else { "" }
    }

    fn line(&mut self, joint: Joint, tokens: &[Token]) {
        if joint >= Joint::Gap || !tokens.is_empty() {
            if tokens.is_empty() || !self.continues(joint, tokens) {
                self.finish_statement();
                self.statement.is_header = self.opens_function(joint, tokens);
            }
            if joint >= Joint::Gap && self.statement.tokens.is_empty() {
                self.builder.gap();
            }
        }
        let mut rest = tokens;
        while !rest.is_empty() {
            rest = &rest[self.take(rest)..];
        }
    }

    /// Takes one token or more, and says how many.
    fn take(&mut self, rest: &[Token]) -> usize {
        let token = rest[0];
        if self.statement.depth == 0 && !self.statement.tokens.is_empty() {
            if self.statement.is_header && self.opens_body(rest) {
                self.statement.tokens.push(token);
                self.finish_statement();
                return 1;
            }
            if !token.starts_line && self.interrupts(rest) {
                self.finish_statement();
            }
        }
        if self.statement.tokens.is_empty() && !self.statement.is_header {
            if let Some((name, length)) = self.label_at(rest) {
                self.label(name);
                return length;
            }
            if token.is(b'}') {
                self.check_terminator();
                self.builder.close(Some(token.span));
                return 1;
            }
            self.statement.is_header = self.word(&token) == "define";
        }
        let has_data = self.statement.is_header && matches!(self.word(&token), "prefix" | "prologue");
        let statement = &mut self.statement;
        statement.has_data |= has_data;
        statement.depth = token.depth_after(statement.depth);
        statement.braces = (statement.braces + usize::from(token.is(b'{'))).saturating_sub(usize::from(token.is(b'}')));
        statement.has_parameters |= statement.depth == 0 && token.is(b')');
        statement.tokens.push(token);
        1
    }

    fn opens_body(&self, rest: &[Token]) -> bool {
        let Statement { tokens, has_parameters, has_data, .. } = &self.statement;
        let is_metadata = tokens.last().is_some_and(|last| last.kind == Kind::Attribute && last.span.len() == 1);
        let follows_name = || tokens.iter().any(|token| token.kind == Kind::Global);
        rest[0].is(b'{') && !is_metadata && (rest.len() == 1 || *has_parameters && !has_data && follows_name())
    }

    /// Whether a line carries on the statement before it.
    fn continues(&self, joint: Joint, tokens: &[Token]) -> bool {
        let Some(last) = self.statement.tokens.last() else { return false };
        let passage = self.builder.passage;
        let word = self.word(&tokens[0]);
        if joint == Joint::Same {
            return true;
        }
        let starts_anew = joint == Joint::Label
            || joint == Joint::Gap && passage.is_listing
            || self.label_at(tokens).is_some() && self.statement.depth == 0
            || self.label_at(tokens).is_some_and(|(_, length)| length == tokens.len())
            || tokens[0].kind != Kind::Quoted && tokens.get(1).is_some_and(|second| second.is(b'='))
            || tokens[0].is(b'}') && self.statement.braces == 0
            || words::is_statement(word) && !last.is(b'=') && !words::is_call_marker(self.word(last))
            || matches!(word, "define" | "declare");
        if starts_anew {
            return false;
        }
        if passage.is_patterns() {
            let is_case = self.statement.depth > 0 && tokens.iter().any(|token| self.word(token) == "label");
            return words::is_clause(word) || tokens[0].is(b']') || is_case;
        }
        if self.statement.depth > 0 || last.is(b',') || last.is(b'=') || words::is_clause(word) {
            return true;
        }
        if self.statement.is_header {
            return !is_opcode(word) && !self.is_debug_record(&tokens[0]);
        }
        self.builder.has_header() && self.is_operand(&tokens[0], last)
    }

    /// Whether a line that begins with `token` can only be more operands.
    fn is_operand(&self, token: &Token, last: &Token) -> bool {
        let word = self.word(token);
        let is_type = word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
            || matches!(word, "ptr" | "void" | "float" | "double" | "half" | "align" | "nounwind");
        let lacks_operands = is_opcode(self.word(last)) && self.word(last) != "unreachable";
        is_type || lacks_operands || token.kind != Kind::Word && !self.is_debug_record(token)
    }

    fn is_debug_record(&self, token: &Token) -> bool {
        token.kind == Kind::Attribute && self.builder.passage.slice(token.span).starts_with("#dbg_")
    }

    /// Whether another statement starts in the middle of a line.
    fn interrupts(&self, rest: &[Token]) -> bool {
        let follows = |mark| rest.get(1).is_some_and(|next| next.is(mark));
        if self.statement.is_header || self.builder.passage.is_patterns() || !self.builder.has_header() {
            return false;
        }
        match rest[0].kind {
            Kind::Mark(b'}') => true,
            Kind::Local => follows(b'='),
            Kind::Word if follows(b':') => true,
            Kind::Word if words::is_statement(self.word(&rest[0])) => {
                self.statement.tokens.last().is_some_and(|it| !it.is(b'=') && !words::is_call_marker(self.word(it)))
            }
            _ => false,
        }
    }

    /// The name of the label that `tokens` begin with, and how many tokens it takes.
    fn label_at(&self, tokens: &[Token]) -> Option<(Span, usize)> {
        let is_name = |token: &Token| matches!(token.kind, Kind::Word | Kind::Quoted | Kind::Variable | Kind::Wild);
        if !self.builder.passage.is_patterns() {
            let is_label = is_name(&tokens[0]) && tokens.get(1)?.is(b':');
            let is_prose = || !self.builder.has_header() && tokens.len() > 2;
            return (is_label && !is_prose()).then_some((tokens[0].span, 2));
        }
        let mut solid = tokens.iter().take(8).filter(|token| token.kind != Kind::Wild);
        let name = match (solid.next()?, solid.next(), solid.next()) {
            (name, Some(colon), None) if colon.is(b':') && (is_name(name) || name.kind == Kind::Local) => name,
            (colon, None, _) if colon.is(b':') && tokens.len() > 1 => &tokens[0],
            // Tests often leave out the colon.
            (name, None, _) if words::is_usual_label(self.word(name)) => name,
            (name, None, _) if is_opcode(self.word(name)) => return None,
            (name, None, _) if is_name(name) && self.targeted.contains(&self.builder.passage.name(name.span)) => name,
            _ => return None,
        };
        Some((name.span, tokens.len()))
    }

    fn label(&mut self, name: Span) {
        self.check_terminator();
        self.enter_function(name);
        self.count_slot(name);
        self.builder.label(name);
    }

    /// Opens a function without a header, unless one is open.
    fn enter_function(&mut self, span: Span) {
        if self.builder.depth() == 0 {
            self.next_slot = None;
            self.builder.function(span).name = self.dumped.map(String::from);
        }
    }

    fn count_slot(&mut self, name: Span) {
        let digits = self.builder.passage.slice(name).trim_start_matches('%');
        if let (Some(next), Ok(slot)) = (&mut self.next_slot, digits.parse::<u32>()) {
            *next = slot.saturating_add(1);
        }
    }

    fn comment(&mut self, comment: Span, is_alone: bool) {
        let passage = self.builder.passage;
        let text = passage.slice(comment)[1..].trim_ascii_start();
        if is_alone && text.starts_with("*** IR Dump") {
            return self.banner(text);
        }
        let mut tokens = Vec::new();
        if let Some(rest) = text.strip_prefix("<label>:").filter(|_| is_alone) {
            self.finish_statement();
            lex(passage, Span::of(rest, passage.text), Language::Llvm, &mut tokens);
            // In code the comment may be stale, and the block's real number is its slot.
            if self.next_slot.is_some() && self.builder.needs_block() {
                self.start_unlabelled_block(comment);
            } else if let Some(name) = tokens.first().filter(|name| self.next_slot.is_none() && !name.is(b':')) {
                self.label(name.span);
            }
        }
        let is_at_start = self.builder.block().is_some_and(|block| block.block.instructions.is_empty());
        if let Some((_, names)) = text.split_once("preds = ").filter(|_| !is_alone || text.starts_with("<label>"))
            && is_at_start
            && self.statement.tokens.is_empty()
        {
            lex(passage, Span::of(names, passage.text), Language::Llvm, &mut tokens);
            self.builder.predecessors(comment, tokens.iter().filter(|it| it.may_be_value()).map(|it| it.span));
        }
    }

    fn banner(&mut self, text: &'a str) {
        self.finish_statement();
        if !self.builder.has_header() {
            self.builder.close(None);
        }
        self.dumped = text.split_once(" in function ").and_then(|(_, rest)| rest.split(' ').next());
    }

    fn start_unlabelled_block(&mut self, span: Span) {
        let Some(slot) = self.next_slot else { return };
        self.next_slot = Some(slot.saturating_add(1));
        let name = Name::plain(slot.to_string());
        self.builder.start_block(span, Evidence::Stated).set_name(name, Language::Llvm);
    }

    fn finish_statement(&mut self) {
        let Statement { mut tokens, is_header, depth, .. } = std::mem::take(&mut self.statement);
        if let Some(span) = span_of(&tokens) {
            if depth > 0 {
                self.builder.problem(span, "A bracket here is never closed.");
            }
            if is_header { self.header(&tokens) } else { self.instruction_or_declaration(&tokens) }
        }
        tokens.clear();
        self.statement.tokens = tokens;
    }

    fn check_terminator(&mut self) {
        let has_header = self.builder.has_header();
        if let Some(block) = self.builder.block().filter(|block| has_header && !block.is_ended) {
            let span = block.block.instructions.last().map_or(block.block.span, |last| last.span);
            self.builder.problem(span, "The block ends here without a terminator, such as `br` or `ret`.");
        }
    }

    fn end_unclosed_function(&mut self) {
        if self.builder.has_header() {
            let span = self.builder.open_span();
            self.builder.problem(span, "This function has no closing `}`.");
        }
        self.builder.close_all();
    }
}
