//! Where an operation ends, and which braces hold a region. MLIR leaves both to each dialect's
//! parser, so these are rules of thumb, none of which looks at indentation.

use super::Reader;
use crate::ir::Language;
use crate::ir::input::{Kind, Spacing, Token, lex};

/// How far into an operation its name is looked for at each of its braces.
const RESULTS_WITHIN: usize = 64;

/// The operations that are commonly written without their dialect.
pub fn is_bare_operation(word: &str) -> bool {
    matches!(word, "return" | "module" | "func" | "call" | "call_indirect" | "br" | "cond_br" | "yield" | "constant")
}

/// The words that carry on an operation from the line before.
fn is_clause(word: &str) -> bool {
    matches!(word, "attributes" | "else" | "do" | "case" | "default" | "ins" | "outs" | "iter_args" | "step")
        || matches!(word, "to" | "unwind" | "into" | "in" | "loc" | "threads" | "args" | "shared_outs")
}

/// How many tokens the `%a, %b:2 =` at the start of `tokens` takes; 0 where there is none.
pub fn results_length(tokens: &[Token]) -> usize {
    let mut after_colon = false;
    let is_part = |token: &&Token| {
        let is_count = std::mem::replace(&mut after_colon, token.is(b':')) && token.kind == Kind::Word;
        is_count || token.may_be_value() || matches!(token.kind, Kind::Wild | Kind::Mark(b',' | b':'))
    };
    let length = tokens.iter().take_while(is_part).count();
    if length > 0 && tokens.get(length).is_some_and(|token| token.is(b'=')) { length + 1 } else { 0 }
}

impl Reader<'_, '_> {
    /// Whether a line carries on the operation before it.
    pub(super) fn continues(&self, spacing: Spacing, tokens: &[Token]) -> bool {
        let Some(last) = self.operation.tokens.last() else { return false };
        let (first, depth) = (&tokens[0], self.operation.depth);
        let program = self.builder.program;
        if spacing == Spacing::Same || spacing == Spacing::Label || spacing == Spacing::Gap && program.is_listing {
            return spacing == Spacing::Same;
        }
        if program.is_patterns() {
            let is_case = depth > 0 && tokens.iter().skip(1).any(|token| token.kind == Kind::Caret);
            let is_clause = is_clause(self.word(first)) || matches!(first.kind, Kind::Mark(_) | Kind::Arrow);
            return is_clause && !first.is(b'}')
                || is_case && first.kind != Kind::Caret && !self.starts_operation(tokens);
        }
        let is_unfinished = matches!(last.kind, Kind::Arrow | Kind::Mark(b',' | b'=' | b':' | b'(' | b'[' | b'<'));
        if first.kind == Kind::Caret {
            let is_label = tokens[tokens.len() - 1].is(b':');
            let wants_successor = matches!(self.word(last), "to" | "unwind") || self.word(last).ends_with("br");
            return !is_label && (depth > 0 || is_unfinished || wants_successor);
        }
        if depth > 0 {
            // So that one bracket left open does not swallow the rest of the region.
            let is_assignment = results_length(tokens) > 0 || self.word(first) == "return";
            return !(is_assignment && !is_unfinished && self.starts_operation(tokens));
        }
        if self.starts_operation(tokens) {
            return last.is(b'=') && results_length(tokens) == 0;
        }
        match first.kind {
            Kind::Attribute => !tokens.get(1).is_some_and(|second| second.is(b'=')),
            Kind::Word => {
                let is_header = || self.operation.tokens.iter().take(4).any(|token| token.kind == Kind::Global);
                let is_followed_by_region = || tokens[tokens.len() - 1].is(b'{');
                is_unfinished || is_clause(self.word(first)) || is_header() || last.is(b'}') && is_followed_by_region()
            }
            _ => true,
        }
    }

    /// Whether `tokens` begin as only an operation does.
    fn starts_operation(&self, tokens: &[Token]) -> bool {
        let results = results_length(tokens);
        let second = tokens.get(results + 1);
        match tokens.get(results) {
            None => results > 0,
            Some(name) if name.kind == Kind::Quoted => second.is_some_and(|it| it.is(b'(')),
            Some(name) if results > 0 => matches!(name.kind, Kind::Word | Kind::Wild),
            Some(name) => {
                let word = self.word(name);
                let is_named = word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.contains('.');
                (is_named || is_bare_operation(word)) && !second.is_some_and(|it| it.is(b'='))
            }
        }
    }

    /// Whether the `{` before `rest` opens a region that is not empty.
    pub(super) fn opens_region(&self, rest: &[Token]) -> bool {
        let operation = &self.operation;
        let Some(last) = operation.tokens.last() else { return false };
        // The generic syntax has its regions in parentheses.
        let name =
            operation.tokens.get(results_length(&operation.tokens[..operation.tokens.len().min(RESULTS_WITHIN)]));
        let is_generic_dictionary =
            operation.depth == 0 && self.builder.program.is_whole() && name.is_some_and(|it| it.kind == Kind::Quoted);
        if operation.angles + operation.braces > 0 || self.word(last) == "attributes" || is_generic_dictionary {
            return false;
        }
        if let [first, after @ ..] = rest {
            // `{llvm.noalias}` is a dictionary, and `{ scf.yield }` a region.
            let is_alone = after.first().is_none_or(|second| second.is(b'}') || second.is(b','));
            let ends_block = || ["yield", "return", "terminator"].iter().any(|end| self.word(first).ends_with(end));
            let is_operation = self.starts_operation(rest) && (first.kind == Kind::Local || !is_alone || ends_block());
            return first.kind == Kind::Caret || is_operation;
        }
        let program = self.builder.program;
        let mut next = Vec::new();
        for line in self.later {
            if !program.is_whole() {
                return line.spacing != Spacing::Same;
            }
            lex(program, line.span, Language::Mlir, &mut next);
            match &next[..] {
                [] => {}
                [key, mark, ..] if matches!(key.kind, Kind::Word | Kind::Quoted) => {
                    let is_typed_operation = mark.is(b':') && self.starts_operation(&next);
                    return is_typed_operation || !matches!(mark.kind, Kind::Mark(b'=' | b',' | b':'));
                }
                [first, ..] => return !first.is(b'}'),
            }
        }
        true
    }
}
