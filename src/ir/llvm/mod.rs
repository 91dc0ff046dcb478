//! Reads LLVM IR, old and new.
//!
//! It does not parse types or constants. This file cuts the tokens into headers, labels and
//! instructions; `header` and `instruction` take from each only what the model holds.

mod boundaries;
mod header;
mod instruction;
mod skim;
mod words;

pub use words::{is_call_marker, is_opcode, is_terminator, is_type, precedes_type};

use rustc_hash::FxHashSet;

use super::graph::Builder;
use super::input::{BANNER, Kind, Line, Name, Spacing, Token, after_phrase, lex, span_of};
use super::{Evidence, Language};
use crate::text::Span;

pub fn read(builder: Builder, lines: &[Line]) {
    let program = builder.program;
    let mut reader = Reader {
        builder,
        statement: Statement::default(),
        next_slot: None,
        dumped: None,
        targeted: FxHashSet::default(),
    };
    let mut tokens = Vec::new();
    let skims = !reader.builder.wants_values();
    // Where the latest `/*` ends; `None` once there is no further `*/`.
    let mut commented_to = Some(0);
    for (index, line) in lines.iter().enumerate() {
        let start = commented_to.unwrap_or(0).clamp(line.span.start, line.span.end);
        let line = &Line { span: Span { start, ..line.span }, ..*line };
        if line.span.is_empty() && line.spacing == Spacing::Next
            || skims && lines.get(index + 1).is_some_and(|next| reader.skim(line, next))
        {
            continue;
        }
        let text = program.slice(line.span).trim_ascii_start();
        if text.starts_with(BANNER) {
            reader.banner(text);
            continue;
        }
        let comment = lex(program, line.span, Language::Llvm, &mut tokens);
        reader.line(line.spacing, &tokens);
        match comment {
            Some(comment) if program.slice(comment).starts_with(';') => reader.comment(comment, tokens.is_empty()),
            Some(comment) if program.is_whole() && commented_to.is_some() => {
                let rest = &program.text.as_bytes()[comment.end as usize..];
                commented_to = memchr::memmem::find(rest, b"*/").map(|inside| comment.end + inside as u32 + 2);
            }
            _ => {}
        }
        // Outside functions, a long initialiser is cut short and does no harm.
        let held = if reader.builder.has_header() { reader.statement.tokens.len() } else { 0 };
        if !reader.builder.goes_on(held) {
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
    /// The header has come to the end of its parameters, or the call to that of its arguments.
    has_parameters: bool,
    /// The header has `prefix` or `prologue` data, which may be in braces.
    has_data: bool,
}

impl<'a> Reader<'a> {
    fn word(&self, token: &Token) -> &'a str {
        if token.kind == Kind::Word { self.builder.program.slice(token.span) } else { "" }
    }

    fn line(&mut self, spacing: Spacing, tokens: &[Token]) {
        if spacing >= Spacing::Gap || !tokens.is_empty() {
            if tokens.is_empty() || !self.continues(spacing, tokens) {
                self.finish_statement();
                self.statement.is_header = self.opens_function(spacing, tokens);
            }
            if spacing >= Spacing::Gap && self.statement.tokens.is_empty() {
                self.next_slot = None;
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
        if statement.is_header {
            return 1;
        }
        // Names, commas and the like open nothing and start nothing.
        let is_inert = |pair: &&[Token]| match pair[0].kind {
            Kind::Local => !pair[1].is(b'='),
            kind => matches!(kind, Kind::Mark(b',' | b'=' | b'*') | Kind::Global),
        };
        let inert = rest[1..].windows(2).take_while(is_inert).count();
        self.statement.tokens.extend_from_slice(&rest[1..=inert]);
        1 + inert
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
        let name = self.builder.program.slice(name);
        let digits = name.strip_prefix('%').unwrap_or(name);
        if let (Some(next), Ok(slot)) = (&mut self.next_slot, digits.parse::<u32>()) {
            *next = slot.saturating_add(1);
        }
    }

    fn comment(&mut self, comment: Span, is_alone: bool) {
        let program = self.builder.program;
        let text = program.slice(comment)[1..].trim_ascii_start();
        if is_alone && after_phrase(text, "*** IR Dump").is_some() {
            return self.banner(text);
        }
        let mut tokens = Vec::new();
        if let Some(rest) = text.strip_prefix("<label>:").filter(|_| is_alone) {
            self.finish_statement();
            lex(program, Span::of(rest, program.text), Language::Llvm, &mut tokens);
            // In code the comment may be stale, and the block's real number is its slot.
            if self.next_slot.is_some() && self.builder.needs_block() {
                self.start_unlabelled_block(comment);
            } else if let Some(name) = tokens.first().filter(|name| self.next_slot.is_none() && !name.is(b':')) {
                self.label(name.span);
            }
        }
        let is_at_start = self.builder.block().is_some_and(|block| block.block.instructions.is_empty());
        // In a whole function the comment adds no edge.
        let matters = self.builder.wants_values() || !self.builder.has_header();
        if is_at_start
            && matters
            && self.statement.tokens.is_empty()
            && (!is_alone || text.starts_with("<label>"))
            && let Some(names) = text.split_once("preds").and_then(|(_, rest)| after_phrase(rest, "="))
        {
            lex(program, Span::of(names, program.text), Language::Llvm, &mut tokens);
            self.builder.predecessors(comment, tokens.iter().filter(|it| it.may_be_value()).map(|it| it.span));
        }
    }

    fn banner(&mut self, text: &'a str) {
        self.finish_statement();
        if !self.builder.has_header() {
            self.builder.close(None);
        }
        let after = |keyword| text.split_ascii_whitespace().skip_while(move |&word| word != keyword).nth(1);
        // `[module]` and a call graph's `(f, g)` do not say which function follows.
        self.dumped = after("function").or(after("on")).filter(|name| !name.starts_with(['[', '(']));
    }

    fn start_unlabelled_block(&mut self, span: Span) {
        let Some(slot) = self.next_slot else { return };
        self.next_slot = Some(slot.saturating_add(1));
        let name = Name::plain(slot.to_string());
        self.builder.start_block(span, Evidence::Stated).set_name(name, Language::Llvm);
    }

    fn finish_statement(&mut self) {
        if self.statement.tokens.is_empty() {
            self.statement.is_header = false;
            return;
        }
        let Statement { mut tokens, is_header, depth, .. } = std::mem::take(&mut self.statement);
        if let Some(span) = span_of(&tokens) {
            if depth > 0 {
                self.builder.problem(span, "A bracket here is never closed.");
            }
            if is_header {
                self.header(&tokens)
            } else {
                self.instruction_or_declaration(&tokens)
            }
            // A listing may leave out a `switch`'s cases.
            if depth > 0 && self.builder.program.is_listing {
                self.builder.block().into_iter().for_each(|block| block.has_gap = true);
            }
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
