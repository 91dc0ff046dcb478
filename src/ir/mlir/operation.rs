//! What the model takes from an operation, a label or an alias: its symbol and its values.

use super::Reader;
use super::boundaries::results_length;
use crate::ir::graph::Role;
use crate::ir::input::{Kind, Token, closing, span_of, split_at_commas};
use crate::ir::{Evidence, Phi};

impl<'a> Reader<'a, '_> {
    /// The name of the operation whose results have been cut from `tokens`, without quotes.
    pub(super) fn operation_name(&self, tokens: &[Token]) -> &'a str {
        let name =
            tokens.iter().find(|it| it.kind != Kind::Wild).filter(|it| matches!(it.kind, Kind::Word | Kind::Quoted));
        name.map_or("", |name| self.builder.program.slice(name.span).trim_matches('"'))
    }

    /// Records the tokens of the current operation up to its end or to the brace of its next region.
    pub(super) fn record(&mut self, tokens: &[Token], opens_region: bool) {
        let is_first = self.operation.name.is_none();
        let (results, operands) = tokens.split_at(if is_first { results_length(tokens) } else { 0 });
        if is_first {
            self.start_operation(tokens, operands);
            results.iter().filter(|it| it.may_be_value()).for_each(|it| self.builder.occurs(Role::Definition, it.span));
        } else {
            self.builder.resume_instruction(tokens);
        }
        self.successors(operands);
        let symbol = self.symbol(operands, is_first && results.is_empty(), opens_region);
        if let Some(symbol) = symbol {
            self.operation.symbol = Some(self.builder.program.name(symbol.span).text.into());
            self.builder.symbol(symbol.span);
        }
        if opens_region {
            // The first region holds its operation's header, where its arguments are.
            let span = span_of(if is_first { tokens } else { &tokens[tokens.len() - 1..] }).unwrap_or_default();
            self.operation.regions.push(self.builder.open(None, span));
        }
        // A declaration's arguments are no values.
        if opens_region || symbol.is_none() || !results.is_empty() {
            self.values(operands, opens_region, symbol.is_some());
        }
    }

    fn start_operation(&mut self, tokens: &[Token], operands: &[Token]) {
        let name = self.operation_name(operands);
        self.operation.name = Some(name);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            self.builder.problem(span_of(tokens).unwrap_or_default(), "This is not an MLIR operation.");
        }
        let is_entry = self.builder.block().is_none();
        let block = &mut self.builder.instruction(tokens).block;
        if is_entry && block.evidence == Evidence::Stated {
            block.name = "^bb0".into();
        }
    }

    /// The symbol that the operation defines: `func.func private @name`, or `sym_name = "name"`.
    pub(super) fn symbol(&self, tokens: &[Token], is_header: bool, has_region: bool) -> Option<Token> {
        let is_key = |token: &Token| matches!(self.builder.program.slice(token.span), "sym_name" | "\"sym_name\"");
        let is_name = |three: &&[Token]| three[2].kind == Kind::Quoted && three[1].is(b'=') && is_key(&three[0]);
        // Some operations put their attributes before their symbol.
        let start = if tokens.get(1).is_some_and(|it| it.is(b'{')) { closing(tokens, 1) + 1 } else { 1 };
        let spelled = tokens.iter().skip(start).find(|it| !matches!(it.kind, Kind::Word | Kind::Quoted | Kind::Wild));
        let name = self.operation_name(tokens);
        let declares =
            || ["func", "global", "module", "Variable"].iter().any(|end| name.ends_with(end)) && !name.contains('_');
        let spelled = spelled.filter(|it| it.kind == Kind::Global && is_header && (has_region || declares()));
        spelled.copied().or_else(|| tokens.windows(3).find(is_name).map(|three| three[2]))
    }

    /// Records the values among the operands. Before a region, some of them are its arguments.
    pub(super) fn values(&mut self, tokens: &[Token], opens_region: bool, is_symbol: bool) {
        let is_whole = self.builder.program.is_whole();
        let is_generic = tokens.first().is_some_and(|name| name.kind == Kind::Quoted);
        let mut depth = 0;
        // The end of a group like the `(%i, %j) in` of a parallel loop.
        let mut bound_until = 0;
        for (index, token) in tokens.iter().enumerate() {
            if opens_region && depth == 0 && token.is(b'(') {
                let close = closing(tokens, index);
                let binds = tokens.get(close + 1).is_some_and(|next| next.is(b'=') || self.word(next) == "in");
                bound_until = if binds { close } else { 0 };
            }
            depth = token.depth_after(depth);
            if !token.may_be_value() {
                continue;
            }
            let follows = |mark| tokens.get(index + 1).is_some_and(|next| next.is(mark));
            let role = match token.kind {
                _ if opens_region && (follows(b'=') || index < bound_until || is_symbol && follows(b':')) => {
                    Role::Definition
                }
                Kind::Variable => Role::PossibleUse,
                _ if opens_region && is_whole && !is_generic && depth > 0 => Role::FirstDefinition,
                _ => Role::Use,
            };
            self.builder.occurs(role, token.span);
        }
    }

    pub(super) fn label(&mut self, tokens: &[Token]) {
        let span = span_of(tokens).unwrap_or_default();
        if !tokens[tokens.len() - 1].is(b':') {
            self.builder.problem(span, "A block's label ends with a colon.");
        }
        let name = self.builder.program.name(tokens[0].span).text;
        if self.builder.program.is_patterns() {
            self.open_region_left_out(&name, tokens);
        }
        // An excerpt may begin at any block.
        let is_later = name.strip_prefix("bb").is_some_and(|number| number.parse::<u32>().is_ok_and(|it| it > 0));
        let is_whole = self.builder.program.is_whole() && self.builder.has_header();
        let is_entry = self.builder.block().is_none() && (is_whole || !is_later);
        let has_arguments = tokens.get(1).is_some_and(|open| open.is(b'('));
        let arguments = split_at_commas(if has_arguments { &tokens[2..closing(tokens, 1)] } else { &[] });
        let arguments: Vec<_> = arguments.filter(|it| it[0].may_be_value() || it.len() > 1).map(|it| it[0]).collect();
        let block = &mut self.builder.label(tokens[0].span).block;
        block.span = span;
        let phi = |name: &Token| Phi { name: name.span, value: None, instruction: None, incoming: Vec::new() };
        block.phis.extend(arguments.iter().filter(|_| !is_entry).map(phi));
        self.builder.function(span);
        arguments.iter().filter(|it| it.may_be_value()).for_each(|it| self.builder.occurs(Role::Definition, it.span));
    }

    /// Records `#name = ...` or `!name = ...`. Returns whether `tokens` are one.
    pub(super) fn alias(&mut self, tokens: &[Token]) -> bool {
        let [name, equals, value, ..] = tokens else { return false };
        let is_attribute = name.kind == Kind::Attribute
            || name.kind == Kind::Variable
                && (self.word(value).starts_with("affine_") || value.kind == Kind::Attribute);
        if is_attribute && equals.is(b'=') {
            self.builder.symbol(name.span);
        }
        is_attribute && equals.is(b'=')
    }
}
