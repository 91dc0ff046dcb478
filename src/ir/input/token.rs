//! Tokens, and the brackets and commas among them.

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, a number, or a name without a sigil.
    Word,
    /// `%name`.
    Local,
    /// `@name`.
    Global,
    /// `^name`.
    Caret,
    /// `!name` or `#name`.
    Attribute,
    Quoted,
    /// A FileCheck variable that shows no sigil, so that it could be anything.
    Variable,
    /// A regex that could be any number of tokens.
    Wild,
    /// `->`.
    Arrow,
    Mark(u8),
}

impl Kind {
    pub fn of_sigil(sigil: u8) -> Kind {
        match sigil {
            b'%' => Kind::Local,
            b'@' => Kind::Global,
            b'^' => Kind::Caret,
            _ => Kind::Attribute,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub starts_line: bool,
}

impl Token {
    pub fn is(&self, mark: u8) -> bool {
        self.kind == Kind::Mark(mark)
    }

    pub fn may_be_value(&self) -> bool {
        matches!(self.kind, Kind::Local | Kind::Variable)
    }

    pub fn opens(&self) -> bool {
        matches!(self.kind, Kind::Mark(b'(' | b'[' | b'{' | b'<'))
    }

    pub fn closes(&self) -> bool {
        matches!(self.kind, Kind::Mark(b')' | b']' | b'}' | b'>'))
    }

    /// How deep in brackets the text is after this token.
    pub fn depth_after(&self, before: usize) -> usize {
        (before + usize::from(self.opens())).saturating_sub(usize::from(self.closes()))
    }
}

pub fn span_of(tokens: &[Token]) -> Option<Span> {
    Some(tokens.first()?.span.join(tokens.last()?.span))
}

/// The index of the bracket that closes the one at `open`; the length where none does.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth = token.depth_after(depth);
        depth == 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |length| open + length)
}

/// The parts between the commas that stand outside brackets.
pub fn split_at_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut depth = 0;
    let separates = move |token: &Token| {
        depth = token.depth_after(depth);
        depth == 0 && token.is(b',')
    };
    tokens.split(separates).filter(|part| !part.is_empty())
}
