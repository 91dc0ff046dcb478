//! A call's output as the matcher sees it: its lines, and the names in them that a compiler is free to change.
//!
//! Where `ir` has read the output, it says which mentions are one value. Elsewhere, as in what an analysis
//! prints, equal names are one value. Spans are of the folded input.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnose::engine::{Lines, opcode, tokens};
use crate::filecheck::engine::Input;
use crate::ir::Language;
use crate::repair::output::{LineId, Name, Output};
use crate::text::Span;

pub struct OutputLines<'a> {
    pub input: &'a Input,
    pub lines: Lines<'a>,
    model: Option<Output<'a>>,
    /// For each name that an instruction assigns to, the lines that do, in order.
    results: FxHashMap<&'a [u8], Vec<usize>>,
    names: OnceCell<FxHashSet<Box<[u8]>>>,
}

#[derive(Clone, Copy)]
pub struct Named {
    pub span: Span,
    /// Without the sigil, which a block's label lacks anyway.
    pub bare: Span,
    pub role: Role,
    identity: Option<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Result,
    Argument,
    Block,
    /// An attribute group or a metadata node.
    Numbered,
    /// MLIR's `#map`, or one of LLVM's named types.
    Alias,
}

impl<'a> OutputLines<'a> {
    pub fn new(input: &'a Input, model: Option<Output<'a>>) -> OutputLines<'a> {
        let mut output = OutputLines {
            input,
            lines: Lines::new(input.bytes()),
            model,
            results: FxHashMap::default(),
            names: OnceCell::new(),
        };
        for line in 0..output.lines.count() {
            for result in output.results_of(line) {
                output.results.entry(output.bytes(result)).or_default().push(line);
            }
        }
        output
    }

    pub fn bytes(&self, span: Span) -> &'a [u8] {
        &self.input.bytes()[span.range()]
    }

    pub fn text(&self, span: Span) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes(span))
    }

    pub fn line_at(&self, span: Span) -> usize {
        self.lines.index_at(span.start)
    }

    pub fn trimmed(&self, span: Span) -> Span {
        let start = span.end - self.bytes(span).trim_ascii_start().len() as u32;
        Span { start, end: start + self.bytes(span).trim_ascii().len() as u32 }
    }

    pub fn tokens(&self, span: Span) -> Vec<Span> {
        let start = span.start as usize;
        tokens(self.bytes(span)).into_iter().map(|token| Span::new(start + token.start, start + token.end)).collect()
    }

    /// The number of blanks that a line starts with, as it was given.
    pub fn indentation(&self, line: usize) -> usize {
        let line = self.lines.span(line);
        self.input.given(Span { end: self.trimmed(line).start, ..line }).len()
    }

    pub fn is_blank(&self, line: usize) -> bool {
        self.trimmed(self.lines.span(line)).is_empty()
    }

    /// What a directive for the whole line spells: all but a block's list of predecessors.
    pub fn spelled(&self, line: usize) -> Span {
        let whole = self.trimmed(self.lines.span(line));
        let remarks: [&[u8]; 5] =
            [b" ; preds = ", b" ; No predecessors", b" // pred: ", b" // no pred", b" // 2 preds"];
        let remark = remarks.iter().find_map(|remark| memchr::memmem::find(self.bytes(whole), remark));
        remark.map_or(whole, |at| self.trimmed(Span { end: whole.start + at as u32, ..whole }))
    }

    pub fn opcode(&self, line: usize) -> Option<&'a [u8]> {
        opcode(self.bytes(self.lines.span(line)))
    }

    /// The names before the `=` of an instruction.
    pub fn results_of(&self, line: usize) -> Vec<Span> {
        let whole = self.trimmed(self.lines.span(line));
        let text = self.bytes(whole);
        let equals = text.starts_with(b"%").then(|| memchr::memmem::find(text, b" = ")).flatten();
        let Some(equals) = equals.filter(|&at| !text[at..].starts_with(b" = type ")) else { return Vec::new() };
        let mut results = self.tokens(Span { end: whole.start + equals as u32, ..whole });
        results.retain(|&token| self.bytes(token).starts_with(b"%"));
        results
    }

    /// Whether this word, with its sigil, is anywhere in the output.
    pub fn has_name(&self, name: &[u8]) -> bool {
        let words =
            || (0..self.lines.count()).flat_map(|line| self.tokens(self.lines.span(line))).map(|it| self.bytes(it));
        self.names
            .get_or_init(|| words().filter(|word| b"%^#!".contains(&word[0])).map(Box::from).collect())
            .contains(name)
    }

    pub fn is_result(&self, name: &[u8]) -> bool {
        self.results.contains_key(name)
    }

    /// The name that starts where `token` does.
    pub fn name_at(&self, token: Span) -> Option<Named> {
        let (line, text) = (self.line_at(token), self.bytes(token));
        let language = self.language(line);
        let mention = self.in_model(line).and_then(|(model, id)| {
            let given = Span { start: self.input.given(token).start, end: model.lines[id].span.end };
            model.mentions_in(given).first().copied().filter(|mention| mention.span.start == given.start)
        });
        let role = match (mention.map(|mention| mention.name), language) {
            (_, Some(Language::Assembly)) => return None,
            (Some(Name::Value(_)), Some(Language::Mir)) => Role::Result,
            (Some(Name::Block(..)), Some(Language::Mir)) => return None,
            (Some(Name::Block(..)), _) => Role::Block,
            (Some(Name::Numbered(_)), _) => Role::Numbered,
            (Some(Name::Alias(_)), _) => Role::Alias,
            (None, Some(Language::Mlir))
                if matches!(text, [b'#', b'a'..=b'z', .., b'0'..=b'9']) && !text.contains(&b'.') =>
            {
                Role::Alias
            }
            _ if text.len() < 2 || text[0] != b'%' => return None,
            _ if self.is_result(text) => Role::Result,
            (None, Some(Language::Mir)) if !text[1].is_ascii_digit() => return None,
            (None, Some(Language::Llvm)) if self.function(line).is_some() => Role::Alias,
            _ => Role::Argument,
        };
        let (span, bare) = match mention {
            Some(mention) => (self.input.folded(mention.span), self.input.folded(mention.bare)),
            None => (token, Span { start: token.start + 1, ..token }),
        };
        Some(Named { span, bare, role, identity: mention.map(|mention| mention.name) })
    }

    /// The name that a variable took, with or without its sigil, if it took nothing else.
    pub fn name_captured(&self, capture: Span) -> Option<Named> {
        let capture = self.trimmed(capture);
        let has_sigil_before =
            self.input.bytes()[..capture.start as usize].last().is_some_and(|it| b"%^#!".contains(it));
        let whole = Span { start: capture.start - u32::from(has_sigil_before), ..capture };
        self.name_at(*self.tokens(whole).first()?).filter(|name| name.span.end == whole.end)
    }

    pub fn is_same(&self, one: Named, other: Named) -> bool {
        let function = |name: Named| self.function(self.line_at(name.span));
        let is_alike = self.bytes(one.bare) == self.bytes(other.bare) && self.sigil(one) == self.sigil(other);
        is_alike
            && match (one.identity, other.identity) {
                (Some(Name::Numbered(_)), _) => true,
                (Some(one @ (Name::Value(_) | Name::Alias(_))), Some(other @ (Name::Value(_) | Name::Alias(_)))) => {
                    one == other
                }
                _ => function(one) == function(other),
            }
    }

    pub fn sigil(&self, name: Named) -> u8 {
        if name.span == name.bare { b'%' } else { self.bytes(name.span)[0] }
    }

    /// The line that assigns to a result: the last one before in its function, or else the first one after.
    pub fn defining_line(&self, name: Named) -> Option<usize> {
        let (line, lines) = (self.line_at(name.span), self.results.get(self.bytes(name.span))?);
        let (before, after) = lines.split_at(lines.partition_point(|&other| other <= line));
        before.last().into_iter().chain(after.first()).copied().find(|&it| self.function(it) == self.function(line))
    }

    pub fn language(&self, line: usize) -> Option<Language> {
        self.in_model(line).and_then(|(model, id)| model.language_at(id))
    }

    /// A number that the lines of one function share.
    pub fn function(&self, line: usize) -> Option<usize> {
        self.in_model(line).and_then(|(model, id)| model.lines[id].function)
    }

    /// The last line of code of this line's function.
    pub fn function_end(&self, line: usize) -> Option<usize> {
        let (model, id) = self.in_model(line)?;
        Some(self.line_at(self.input.folded(model.lines[model.function_at(id)?.last].span)))
    }

    /// Whether both lines are known to be in one basic block.
    pub fn share_block(&self, one: usize, other: usize) -> bool {
        let block = |line| self.in_model(line).and_then(|(model, id)| model.lines[id].block);
        block(one).is_some() && block(one) == block(other)
    }

    /// Whether a line of a function holds only a comment.
    pub fn is_remark(&self, line: usize) -> bool {
        self.in_model(line)
            .is_some_and(|(model, id)| model.lines[id].function.is_some() && model.lines[id].code.is_empty())
    }

    /// Whether this is within a remark that follows an instruction.
    pub fn is_in_comment(&self, span: Span) -> bool {
        self.in_model(self.line_at(span)).is_some_and(|(model, id)| {
            !model.lines[id].code.is_empty() && self.input.given(span).start > model.lines[id].code.end
        })
    }

    fn in_model(&self, line: usize) -> Option<(&Output<'a>, LineId)> {
        let (model, span) = (self.model.as_ref()?, self.input.given(self.lines.span(line)));
        Some((model, model.line_at(span.start))).filter(|&(_, id)| model.lines[id].span.start == span.start)
    }
}
