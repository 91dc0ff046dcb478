//! Reads machine IR: the YAML documents of a `.mir` file, and the dumps of `-print-after-all`.
//!
//! It goes line by line. Of the YAML it needs only `name` and `body`; the LLVM IR that a file embeds
//! is a section of its own, which the LLVM reader takes.

mod instruction;
mod opcodes;

use super::graph::{Builder, Limit, Reference};
use super::input::{Kind, Line, Spacing, Token, after_phrase, lex, lex_joined};
use super::{Evidence, Language};
use crate::text::Span;

pub fn read(builder: Builder, lines: &[Line]) {
    let program = builder.program;
    let mut reader = Reader { builder, part: Part::Outside, in_bundle: false };
    let mut tokens = Vec::new();
    for lines in lines.chunk_by(|_, next| next.spacing == Spacing::Same) {
        let line = lines[0];
        if line.spacing >= Spacing::Gap {
            reader.builder.gap();
        }
        if reader.document_line(line.span) {
            continue;
        }
        let comment = lex_joined(program, lines, Language::Mir, &mut tokens);

        reader.body_line(line.spacing, &tokens);
        if let Some(comment) = comment.filter(|_| tokens.is_empty()) {
            reader.comment(comment);
        }
        if !reader.builder.goes_on(tokens.len()) {
            break;
        }
    }
    reader.builder.close_all();
}

struct Reader<'a> {
    builder: Builder<'a>,
    part: Part,
    /// Between the braces of a bundle, where any instruction may be the one that leaves the block.
    in_bundle: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Outside,
    /// The keys between a function's `name` and its `body`.
    Properties,
    Body,
    /// A dump's blocks list all their successors.
    Dump,
}

impl<'a> Reader<'a> {
    fn word(&self, token: &Token) -> &'a str {
        if token.kind == Kind::Word { self.builder.program.slice(token.span) } else { "" }
    }

    /// Takes a line that belongs to the YAML or to a dump's frame. Returns whether it is one.
    fn document_line(&mut self, line: Span) -> bool {
        let text = self.builder.program.slice(line).trim_ascii();
        if let Some(rest) = after_phrase(text, "# Machine code for function") {
            self.open(rest.rsplit_once(':').map_or(rest, |(name, _)| name), text, Part::Dump);
        } else if let Some(name) = text.strip_prefix("name:") {
            if self.part != Part::Properties || self.builder.program.is_patterns() {
                self.open(
                    name.split(" #").next().unwrap_or(name).trim_ascii().trim_matches(['\'', '"']),
                    text,
                    Part::Properties,
                );
            }
        } else if text.starts_with("body:") {
            self.part = Part::Body;
        } else if text.starts_with("---")
            || text.starts_with("...")
            || after_phrase(text, "# End machine code").is_some()
        {
            self.builder.close_all();
            self.part = Part::Outside;
        } else {
            return text.starts_with('#');
        }
        true
    }

    fn open(&mut self, name: &str, line: &str, part: Part) {
        let program = self.builder.program;
        let name = Span::of(name, program.text);
        self.builder.close_all();
        self.builder.open(Some(program.name(name).literal()), Span::of(line, program.text));
        self.builder.symbol(name);
        self.part = part;
    }

    fn body_line(&mut self, spacing: Spacing, tokens: &[Token]) {
        // A dump may number its instructions: `16B`.
        let is_index = |token: &Token| self.word(token).strip_suffix('B').is_some_and(|it| it.parse::<u32>().is_ok());
        let tokens = &tokens[usize::from(tokens.first().is_some_and(is_index))..];
        let Some(first) = tokens.first() else { return };
        let word = self.word(first);
        let is_key = tokens.get(1).is_some_and(|colon| colon.is(b':'));
        let is_whole = self.builder.program.is_whole();
        if word.starts_with("bb.") || first.kind == Kind::Variable && is_key && tokens.len() == 2 {
            self.label(tokens);
        } else if word == "successors" && is_key {
            self.successors(tokens);
        } else if first.is(b'}') {
            self.in_bundle = false;
        } else if first.kind == Kind::Word && is_key || matches!(word, "-" | "Function" | "Frame" | "Jump" | "Constant")
        {
            // Another key, `liveins` or a dump's preamble.
        } else if spacing == Spacing::Label
            && tokens.len() == 1
            && (first.kind == Kind::Global || word.contains(|c: char| c.is_ascii_lowercase()))
        {
            let name = self.builder.program.slice(first.span);
            self.open(name, name, Part::Body);
        } else if !is_whole || self.builder.block().is_some() {
            self.instruction(tokens);
        } else if self.part == Part::Body {
            self.builder.problem(first.span, "A function's body begins with a label, such as `bb.0:`.");
        }
    }

    /// Of `bb.1.loop` or `%bb.1.loop`, the part that identifies the block.
    fn numbered_part(&self, name: Span) -> Span {
        let program = self.builder.program;
        let Some((_, rest)) = program.slice(name).split_once("bb.") else { return name };
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count() as u32;
        let start = name.end - rest.len() as u32;
        let hole = program.holes_from(start).first().filter(|hole| hole.span.start == start);
        let is_inside_hole = digits == 0 && hole.is_none();
        if is_inside_hole { name } else { Span { end: hole.map_or(start + digits, |hole| hole.span.end), ..name } }
    }

    fn label(&mut self, tokens: &[Token]) {
        let program = self.builder.program;
        let (whole, numbered) = (tokens[0].span, self.numbered_part(tokens[0].span));
        let suffix = program.slice(Span { start: numbered.end, ..whole }).strip_prefix('.');
        let attribute = tokens.iter().find_map(|token| program.slice(token.span).strip_prefix("%ir-block."));
        let source_name = suffix.or(attribute).filter(|name| !name.is_empty() && !name.contains("{{"));
        let is_dump = self.part == Part::Dump && program.is_whole();
        self.in_bundle = false;
        let block = self.builder.label(numbered);
        block.falls_through = (!is_dump).then_some(Evidence::Inferred);
        block.block.name = program.name(whole).literal().trim_end_matches('.').into();
        (block.block.label, block.block.span) = (Some(whole), whole);
        block.block.source_name = source_name.map(String::from);
        self.builder.function(whole);
    }

    fn references(&self, tokens: &[Token]) -> Vec<Span> {
        let mut depth = 0;
        let is_name = |token: &&Token| {
            depth = token.depth_after(depth);
            depth == 0 && token.may_be_value()
        };
        tokens.iter().filter(is_name).map(|token| self.numbered_part(token.span)).collect()
    }

    fn successors(&mut self, tokens: &[Token]) {
        let names = self.references(tokens);
        let span = tokens[0].span.join(tokens[tokens.len() - 1].span);
        if self.builder.needs_block() {
            self.builder.start_block(span, Evidence::Inferred);
        }
        self.builder.count(Limit::References, names.len());
        // A regex may stand for the whole list.
        let is_vague = names.is_empty() && tokens.len() > 2;
        if let Some(block) = self.builder.function(span).blocks.last_mut().filter(|_| !is_vague) {
            block.listed.get_or_insert_default().extend(names.into_iter().map(Reference::new));
            block.block.span = block.block.span.join(span);
        }
    }

    fn comment(&mut self, comment: Span) {
        let program = self.builder.program;
        if let Some(names) = after_phrase(program.slice(comment), "; predecessors:") {
            let mut tokens = Vec::new();
            lex(program, Span::of(names, program.text), Language::Mir, &mut tokens);
            self.builder.predecessors(comment, self.references(&tokens).into_iter());
        }
    }
}
