//! A terminator's successors, and the values that it passes to their arguments.

use super::Reader;
use crate::ir::input::{Kind, Token, closing, split_at_commas};
use crate::text::Span;

fn is_return(name: &str) -> bool {
    ["return", "Return", "ReturnValue", "unreachable", "resume"].iter().any(|end| name.ends_with(end))
}

impl<'a> Reader<'a, '_> {
    pub(super) fn successors(&mut self, tokens: &[Token]) {
        let name = self.operation.name.unwrap_or_default();
        let count = tokens.iter().filter(|token| token.kind == Kind::Caret).count();
        // Code labels all its blocks, so there an operation after a terminator starts none.
        let is_ended = !self.builder.program.is_whole() && (count > 0 || is_return(name));
        self.builder.block().into_iter().for_each(|block| block.is_ended = is_ended);
        if count == 0 {
            return;
        }
        let is_generic = tokens[0].kind == Kind::Quoted;
        let is_switch = name.ends_with("switch") || name.ends_with("Switch");
        let is_test = count == 2
            && (name.ends_with("cond_br") || name.ends_with("Conditional") || name.starts_with("pdl_interp.check"));
        let mut cases = self.case_values(tokens).into_iter();
        let (mut index, mut seen, mut has_arguments) = (0, 0, false);
        while let Some(found) = tokens[index..].iter().position(|token| token.kind == Kind::Caret) {
            let (before, successor) = (&tokens[..index + found], tokens[index + found]);
            let label = match before {
                [.., value, colon] if colon.is(b':') && is_switch => self.builder.program.slice(value.span),
                _ if is_switch && seen == 0 => "default",
                _ if is_switch => cases.next().unwrap_or_default(),
                _ if is_test => ["T", "F"][seen],
                _ if name.ends_with("invoke") && seen == 1 => "unwind",
                _ => "",
            };
            let (values, after) = arguments(tokens, index + found + 1);
            has_arguments |= !values.is_empty();
            (index, seen) = (after, seen + 1);
            self.builder.target(successor.span, label, values);
        }
        if let Some(block) = self.builder.block().filter(|_| is_generic && !has_arguments) {
            block.passed = arguments(tokens, 1).0;
        }
    }

    /// The numbers of a generic switch's `case_values = dense<[1, 2]>`.
    fn case_values(&self, tokens: &[Token]) -> Vec<&'a str> {
        let attribute = tokens.iter().skip_while(|token| self.word(token) != "case_values");
        let values = attribute.skip_while(|token| !token.is(b'<')).take_while(|token| !token.is(b'>'));
        values.map(|token| self.word(token)).filter(|word| !word.is_empty()).collect()
    }
}

/// The values in the parentheses that open at `open`, if any do, and the index after them. Their
/// types may follow them all, or each its own.
fn arguments(tokens: &[Token], open: usize) -> (Vec<Span>, usize) {
    if !tokens.get(open).is_some_and(|token| token.is(b'(')) {
        return (Vec::new(), open);
    }
    let close = closing(tokens, open);
    let mut in_types = false;
    let value = |part: &[Token]| {
        let is_value = part[0].kind == Kind::Local || !in_types && matches!(part[0].kind, Kind::Variable | Kind::Wild);
        in_types |= part.iter().any(|token| token.is(b':'));
        // `%pair#1` is one of several results.
        let result = part.get(1).filter(|it| it.kind == Kind::Attribute).unwrap_or(&part[0]);
        is_value.then_some(part[0].span.join(result.span))
    };
    (split_at_commas(&tokens[open + 1..close]).filter_map(value).collect(), close)
}
