//! A shell command as pipelines of stages. Knows no program.
//!
//! `&&`, `||`, `&` and `;` all just end a pipeline: whether one runs is not known until it is run.

use super::words::{self, TokenKind};
use crate::text::Span;

/// Spans are of the command.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub span: Span,
    pub words: Vec<String>,
    /// The file after `<`.
    pub reads: Option<String>,
    /// The files after `>`.
    pub writes: Vec<String>,
    /// The files after `>>`.
    pub appends: Vec<String>,
    /// Whether `|&` follows it.
    pub pipes_errors: bool,
}

/// Never empty. Where the first stage closes a `( )` or `{ }` group, its span is the whole group's.
pub type Pipeline = Vec<Stage>;

#[derive(Default)]
struct Parser {
    pipelines: Vec<Pipeline>,
    pipeline: Pipeline,
    stage: Stage,
    /// Where each open group starts.
    groups: Vec<u32>,
}

pub fn parse(command: &str) -> Result<Vec<Pipeline>, String> {
    let mut parser = Parser::default();
    let mut tokens = words::tokens(command).map_err(|problem| problem.message)?.into_iter();
    while let Some(token) = tokens.next() {
        match token.kind {
            TokenKind::Word(word) => parser.add_word(word, token.span, &command[token.span.range()]),
            TokenKind::Operator(pipe @ ("|" | "|&")) => parser.pipe(pipe)?,
            TokenKind::Operator("&&" | "||" | "&" | ";") => parser.end_pipeline()?,
            TokenKind::Operator(operator) => match tokens.next().map(|target| (target.kind, target.span)) {
                Some((TokenKind::Word(file), span)) => parser.redirect(operator, file, token.span.join(span)),
                _ => return Err(format!("`{operator}` needs a file after it")),
            },
        }
    }
    parser.end_pipeline()?;
    Ok(parser.pipelines)
}

impl Parser {
    fn add_word(&mut self, mut word: String, mut span: Span, written: &str) {
        if self.stage.words.is_empty() && (written.starts_with('(') || written == "{") {
            self.groups.push(span.start);
            word.remove(0);
            span.start += 1;
        }
        let closes = written == "}" || (written.ends_with(')') && !word.contains('(') && !written.ends_with("\\)"));
        if let Some(start) = self.groups.pop_if(|_| closes) {
            word.pop();
            span.start = start;
        }
        if !span.is_empty() {
            self.cover(span);
        }
        if !word.is_empty() || written.starts_with(['"', '\'']) {
            self.stage.words.push(word);
        }
    }

    fn redirect(&mut self, operator: &str, file: String, span: Span) {
        self.cover(span);
        match operator {
            "<" => self.stage.reads = Some(file),
            ">>" | "&>>" => self.stage.appends.push(file),
            // `2>&1` names a descriptor, and `>& log` a file.
            ">" | "&>" | ">&" if file.parse::<u8>().is_err() => self.stage.writes.push(file),
            _ => {}
        }
    }

    fn cover(&mut self, span: Span) {
        self.stage.span = if self.stage.span.is_empty() { span } else { self.stage.span.join(span) };
    }

    fn pipe(&mut self, operator: &str) -> Result<(), String> {
        if self.stage.span.is_empty() {
            return Err(format!("`{operator}` needs a command before it"));
        }
        self.stage.pipes_errors = operator == "|&";
        self.pipeline.push(std::mem::take(&mut self.stage));
        Ok(())
    }

    fn end_pipeline(&mut self) -> Result<(), String> {
        if !self.stage.span.is_empty() {
            self.pipeline.push(std::mem::take(&mut self.stage));
            self.pipelines.push(std::mem::take(&mut self.pipeline));
        }
        if self.pipeline.is_empty() { Ok(()) } else { Err("`|` needs a command after it".into()) }
    }
}
