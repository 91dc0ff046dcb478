//! A query's regex, with classes and case that are ASCII's.
//!
//! The `regex` crate's own switch for ASCII would make `.` match a single byte. So Unicode stays on, and
//! the few parts that depend on it are respelled.

use regex::{Regex, RegexBuilder};
use regex_syntax::ast::{self, AssertionKind, Ast, ClassPerl, ClassPerlKind, ClassSetItem};
use regex_syntax::hir::{Hir, HirKind};

use super::shape::Case;

/// The most characters and classes in a query's regexes, with their counted repetitions written out.
pub const MAX_SIZE: usize = 20_000;
/// The room for the states of a query's automata.
pub const MAX_STATE_BYTES: usize = 16 << 20;
const MAX_DEPTH: u32 = 100;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub regex: Regex,
    pub hir: Hir,
    /// As [`MAX_SIZE`] counts it.
    pub size: usize,
}

impl Pattern {
    /// Matches any part of a text.
    pub fn anywhere(regex: &str, case: Case) -> Result<Pattern, String> {
        Pattern::compile(&in_ascii(regex)?, case)
    }

    /// Matches only the whole of a text.
    pub fn whole(regex: &str, case: Case) -> Result<Pattern, String> {
        Pattern::compile(&format!("^(?:{})$", in_ascii(regex)?), case)
    }

    fn compile(regex: &str, case: Case) -> Result<Pattern, String> {
        let regex = if case == Case::Ignored { format!("(?i){regex}") } else { regex.into() };
        let hir = regex_syntax::parse(&regex).map_err(|error| match error {
            regex_syntax::Error::Translate(error) => malformed(error.kind()),
            regex_syntax::Error::Parse(error) => malformed(error.kind()),
            other => malformed(other),
        })?;
        let size = size(&hir);
        if size > MAX_SIZE {
            return Err(too_large());
        }
        let regex = RegexBuilder::new(&regex).size_limit(32 << 20).dfa_size_limit(MAX_STATE_BYTES).build();
        Ok(Pattern { regex: regex.map_err(|_| too_large())?, hir, size })
    }
}

pub fn too_large() -> String {
    format!("with its repetitions written out, the query is longer than the limit of {MAX_SIZE} characters")
}

fn malformed(fault: impl std::fmt::Display) -> String {
    format!("this regex is malformed: {fault}")
}

/// The parser has bounded the depth.
fn size(hir: &Hir) -> usize {
    let inner = hir.kind().subs().iter().map(size).fold(0, usize::saturating_add);
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Repetition(repetition) => {
            inner.saturating_mul(repetition.max.unwrap_or(repetition.min).max(1) as usize)
        }
        _ => inner.max(1),
    }
}

fn in_ascii(regex: &str) -> Result<String, String> {
    let parsed = ast::parse::ParserBuilder::new().nest_limit(MAX_DEPTH).build().parse(regex);
    let respeller = Respeller { regex, respelled: String::new(), copied: 0 };
    ast::visit(&parsed.map_err(|error| malformed(error.kind()))?, respeller)
}

struct Respeller<'a> {
    regex: &'a str,
    respelled: String,
    /// How much of `regex` is in `respelled`.
    copied: usize,
}

impl Respeller<'_> {
    fn replace(&mut self, span: &ast::Span, spelling: &str) {
        self.respelled.extend([&self.regex[self.copied..span.start.offset], spelling]);
        self.copied = span.end.offset;
    }

    fn turn_off(&mut self, flag: char, span: &ast::Span) {
        self.replace(span, &format!("(?-{flag}:{})", &self.regex[span.start.offset..span.end.offset]));
    }

    fn replace_class(&mut self, class: &ClassPerl) {
        let name = match class.kind {
            ClassPerlKind::Digit => "digit",
            ClassPerlKind::Space => "space",
            ClassPerlKind::Word => "word",
        };
        self.replace(&class.span, &format!("[[:{}{name}:]]", if class.negated { "^" } else { "" }));
    }
}

const NO_UNICODE_CLASSES: &str = "classes are ASCII's, so there is no `\\p`";

impl ast::Visitor for Respeller<'_> {
    type Output = String;
    type Err = String;

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), String> {
        match ast {
            Ast::ClassPerl(class) => self.replace_class(class),
            Ast::ClassUnicode(_) => return Err(malformed(NO_UNICODE_CLASSES)),
            Ast::Assertion(it) if !matches!(it.kind, AssertionKind::StartLine | AssertionKind::EndLine) => {
                self.turn_off('u', &it.span)
            }
            // Unicode has a third form of these two: the Kelvin sign, and the long s.
            Ast::Literal(literal) if "KkSs".contains(literal.c) => self.turn_off('u', &literal.span),
            Ast::Literal(literal) if !literal.c.is_ascii() => self.turn_off('i', &literal.span),
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), String> {
        match item {
            ClassSetItem::Perl(class) => self.replace_class(class),
            ClassSetItem::Unicode(_) => return Err(malformed(NO_UNICODE_CLASSES)),
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<String, String> {
        Ok(self.respelled + &self.regex[self.copied..])
    }
}
