//! Where a statement ends. LLVM's parser ignores line ends, so an instruction may take several lines
//! and a line may hold several. A line that only a new statement could begin always begins one, so
//! that a half-typed instruction spoils no other.

use super::{Reader, Statement, is_opcode, words};
use crate::ir::input::{Kind, Spacing, Token};
use crate::text::Span;

/// How far into a header its name is looked for.
const NAME_WITHIN: usize = 1000;

impl Reader<'_> {
    pub(super) fn opens_body(&self, rest: &[Token]) -> bool {
        let Statement { tokens, has_parameters, has_data, .. } = &self.statement;
        let is_metadata = tokens.last().is_some_and(|last| last.kind == Kind::Attribute && last.span.len() == 1);
        let follows_name = || tokens.iter().take(NAME_WITHIN).any(|token| token.kind == Kind::Global);
        rest[0].is(b'{') && !is_metadata && (rest.len() == 1 || *has_parameters && !has_data && follows_name())
    }

    /// Whether a line carries on the statement before it.
    pub(super) fn continues(&self, spacing: Spacing, tokens: &[Token]) -> bool {
        let Some(last) = self.statement.tokens.last() else { return false };
        let program = self.builder.program;
        let word = self.word(&tokens[0]);
        if spacing == Spacing::Same {
            return true;
        }
        let starts_anew = spacing == Spacing::Label
            || spacing == Spacing::Gap && program.is_listing
            || self.label_at(tokens).is_some_and(|(_, length)| self.statement.depth == 0 || length == tokens.len())
            || tokens[0].kind != Kind::Quoted && tokens.get(1).is_some_and(|second| second.is(b'='))
            || tokens[0].is(b'}') && self.statement.braces == 0
            || words::is_statement(word) && !last.is(b'=') && !words::is_call_marker(self.word(last))
            || matches!(word, "define" | "declare");
        if starts_anew {
            return false;
        }
        if program.is_patterns() {
            let is_case = self.statement.depth > 0 && tokens.iter().any(|token| self.word(token) == "label");
            return words::is_clause(word) || tokens[0].is(b']') || is_case;
        }
        if self.statement.depth > 0 || last.is(b',') || last.is(b'=') || words::is_clause(word) {
            return true;
        }
        if self.statement.is_header {
            return !is_opcode(word) && !self.is_debug_record(&tokens[0]);
        }
        self.builder.has_header() && (self.is_operand(&tokens[0], last) || self.is_more_of_call(tokens))
    }

    /// Attributes may stand before a callee and after its arguments. Each version has new ones, so they
    /// are known by their form: words, with no type or value after them as a misspelt opcode would have.
    fn is_more_of_call(&self, tokens: &[Token]) -> bool {
        let statement = &self.statement.tokens;
        let is_call = statement.iter().take(4).any(|token| matches!(self.word(token), "call" | "invoke" | "callbr"));
        let is_attribute = |token: &Token| match token.kind {
            Kind::Word => !words::is_type(self.word(token)),
            kind => matches!(kind, Kind::Quoted | Kind::Attribute | Kind::Mark(b'(' | b'[' | b',')),
        };
        is_call
            && tokens[0].kind == Kind::Word
            && !is_opcode(self.word(&tokens[0]))
            && (!self.statement.has_parameters || tokens.get(1).is_none_or(is_attribute))
    }

    /// Whether a line that begins with `token` can only be more operands.
    fn is_operand(&self, token: &Token, last: &Token) -> bool {
        let word = self.word(token);
        let lacks_operands = is_opcode(self.word(last)) && self.word(last) != "unreachable";
        words::is_type(word)
            || words::is_modifier(word)
            || lacks_operands
            || token.kind != Kind::Word && !self.is_debug_record(token)
    }

    pub(super) fn is_debug_record(&self, token: &Token) -> bool {
        token.kind == Kind::Attribute && self.builder.program.slice(token.span).starts_with("#dbg_")
    }

    /// Whether another statement starts in the middle of a line.
    pub(super) fn interrupts(&self, rest: &[Token]) -> bool {
        let follows = |mark| rest.get(1).is_some_and(|next| next.is(mark));
        let starts = match rest[0].kind {
            Kind::Mark(b'}') => true,
            Kind::Local => follows(b'='),
            Kind::Word if follows(b':') => true,
            Kind::Word if words::is_statement(self.word(&rest[0])) => {
                self.statement.tokens.last().is_some_and(|it| !it.is(b'=') && !words::is_call_marker(self.word(it)))
            }
            _ => false,
        };
        starts && !self.statement.is_header && !self.builder.program.is_patterns() && self.builder.has_header()
    }

    /// The name of the label that `tokens` begin with, and how many tokens it takes.
    pub(super) fn label_at(&self, tokens: &[Token]) -> Option<(Span, usize)> {
        let is_name = |token: &Token| matches!(token.kind, Kind::Word | Kind::Quoted | Kind::Variable | Kind::Wild);
        if !self.builder.program.is_patterns() {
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
            (name, None, _) if is_name(name) && self.targeted.contains(&self.builder.program.name(name.span)) => name,
            _ => return None,
        };
        Some((name.span, tokens.len()))
    }
}
