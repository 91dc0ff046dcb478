//! The variables that a test has mentioned so far, and FileCheck's rules on mentioning them. Knows no value.

use rustc_hash::FxHashMap;

use super::malformed::Malformed;
use super::numeric::{Block, Format, LINE_VARIABLE, Term};
use crate::text::Span;

/// A variable's name, at one place in a text.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub span: Span,
    /// Counts the distinct names, from [`LINE_ID`].
    pub id: usize,
}

pub const LINE_ID: usize = 0;

/// A numeric block whose names and format are settled.
pub struct Numeric {
    pub format: Format,
    pub defines: Option<Name>,
    /// In postfix order. Empty where any number will do.
    pub expression: Vec<Term<Name>>,
}

#[derive(Clone, Copy, Default)]
struct Declaration {
    is_string: bool,
    /// Set by the first numeric mention, even if that is a use.
    format: Option<Format>,
    /// The line of that mention, if it is a definition.
    line: Option<u32>,
}

pub struct Names<'a> {
    ids: FxHashMap<&'a [u8], usize>,
    declarations: Vec<Declaration>,
}

impl<'a> Names<'a> {
    pub fn new() -> Names<'a> {
        let mut ids = FxHashMap::default();
        ids.insert(LINE_VARIABLE, LINE_ID);
        Names { ids, declarations: vec![Declaration::default()] }
    }

    pub fn count(&self) -> usize {
        self.declarations.len()
    }

    pub fn mention(&mut self, text: &'a [u8], span: Span) -> Name {
        let id = *self.ids.entry(&text[span.range()]).or_insert_with(|| {
            self.declarations.push(Declaration::default());
            self.declarations.len() - 1
        });
        Name { span, id }
    }

    pub fn define_string(&mut self, text: &'a [u8], span: Span) -> Result<Name, Malformed> {
        let name = self.mention(text, span);
        let declaration = &mut self.declarations[name.id];
        if declaration.format.is_some() {
            return Err(Malformed::new(span, "a numeric variable already has this name"));
        }
        declaration.is_string = true;
        Ok(name)
    }

    /// `line` is that of the directive, and `None` in a flag.
    pub fn settle(&mut self, text: &'a [u8], block: Block, line: Option<u32>) -> Result<Numeric, Malformed> {
        let mut format = block.format;
        let mut expression = Vec::with_capacity(block.expression.len());
        for term in block.expression {
            expression.push(match term {
                Term::Number(number) => Term::Number(number),
                Term::Operator(operator) => Term::Operator(operator),
                Term::Variable(span) => {
                    let name = self.mention(text, span);
                    let declaration = &mut self.declarations[name.id];
                    if line.is_some() && declaration.line == line {
                        return Err(Malformed::new(span, "a numeric variable cannot be used where it is defined"));
                    }
                    let own = *declaration.format.get_or_insert_default();
                    if block.format.is_none() && *format.get_or_insert(own) != own {
                        return Err(Malformed::new(span, "the variables differ in format: name one, as in `%x,`"));
                    }
                    Term::Variable(name)
                }
            });
        }
        let format = format.unwrap_or(Format { precision: block.precision, ..Format::default() });
        let defines = block.defines.map(|span| self.define_number(text, span, format, line)).transpose()?;
        Ok(Numeric { format, defines, expression })
    }

    fn define_number(
        &mut self,
        text: &'a [u8],
        span: Span,
        format: Format,
        line: Option<u32>,
    ) -> Result<Name, Malformed> {
        let name = self.mention(text, span);
        let declaration = &mut self.declarations[name.id];
        match declaration.format {
            _ if declaration.is_string => return Err(Malformed::new(span, "a string variable already has this name")),
            Some(earlier) if earlier != format => {
                return Err(Malformed::new(span, "the variable had another format before"));
            }
            Some(_) => {}
            None => (declaration.format, declaration.line) = (Some(format), line),
        }
        Ok(name)
    }
}
