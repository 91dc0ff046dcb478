//! Builds a query's expression by recursive descent, to a bounded depth.
//!
//! `NOT` binds tightest, then `AND`, which may be left out, then `OR`. As in OpenGrok, a `+` or `-`
//! clause holds for its whole group, unless an operator beside it says where it belongs.

use super::lexer::{Field, Lexeme, lexemes};
use super::pattern;
use super::query::{Expression, Query};
use super::scope::Scope;
use super::shape::Case;
use super::term::Term;
use crate::text::{Code, Diagnostic, Span};

const MAX_QUERY_BYTES: usize = 4096;
const MAX_TERMS: usize = 256;
const MAX_DEPTH: usize = 100;

struct Parser<'a> {
    query: &'a str,
    /// What is left to read, last first.
    pending: Vec<(Lexeme, Span)>,
    /// The span of the lexeme that was read last.
    latest: Span,
    /// The size of the regexes so far.
    regex_size: usize,
    scopes: Vec<Scope>,
    /// Of the fields that keep it by default.
    case: Case,
}

/// A pasted RUN line or directive is full of marks that are operators here, so it is also taken as one phrase.
pub fn parse(query: &str, case: Case) -> Result<Query, Diagnostic> {
    let head = query
        .trim_start_matches([';', '/', '#', '!', '*', ' ', '\t'])
        .split_once(": ")
        .map(|it| it.0.trim_end_matches("{LITERAL}"));
    let is_prefix = |head: &str| {
        head.starts_with(char::is_uppercase)
            && head.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let pasted =
        (head.is_some_and(is_prefix) && query.len() <= MAX_QUERY_BYTES).then(|| Expression::Term(Term::pasted(query)));
    match (parse_operators(query, case), pasted) {
        (Ok(Query { root, scopes }), Some(pasted)) => Ok(Query { root: Expression::Any(vec![pasted, root]), scopes }),
        (Err(_), Some(root)) => Ok(Query { root, scopes: Vec::new() }),
        (parsed, None) => parsed,
    }
}

fn parse_operators(query: &str, case: Case) -> Result<Query, Diagnostic> {
    if query.len() > MAX_QUERY_BYTES {
        let excess = Span::new(query.floor_char_boundary(MAX_QUERY_BYTES), query.len());
        return Err(Diagnostic::new(
            Code::Query,
            excess,
            format!("the query is longer than the limit of {MAX_QUERY_BYTES} bytes"),
        ));
    }
    let mut pending = lexemes(query)?;
    if let Some((_, span)) = pending.iter().filter(|(lexeme, _)| matches!(lexeme, Lexeme::Term(_))).nth(MAX_TERMS) {
        return Err(Diagnostic::new(
            Code::Query,
            *span,
            format!("the query has more than the limit of {MAX_TERMS} terms"),
        ));
    }
    if pending.is_empty() {
        return Err(Diagnostic::new(Code::Query, Span::default(), "the query is empty"));
    }
    pending.reverse();
    let mut parser = Parser { query, pending, latest: Span::default(), regex_size: 0, scopes: Vec::new(), case };
    let root = parser.group(Field::Full, 0)?;
    if parser.take().is_some() { Err(parser.stray_parenthesis()) } else { Ok(Query { root, scopes: parser.scopes }) }
}

impl Parser<'_> {
    fn peek(&self) -> Option<&Lexeme> {
        self.pending.last().map(|(lexeme, _)| lexeme)
    }

    fn take(&mut self) -> Option<Lexeme> {
        let (lexeme, span) = self.pending.pop()?;
        self.latest = span;
        Some(lexeme)
    }

    fn stray_parenthesis(&self) -> Diagnostic {
        Diagnostic::new(Code::Query, self.latest, "this `)` closes nothing; to search for it, put it in quotes")
    }

    /// Reads up to a `)` or the end.
    fn group(&mut self, field: Field, depth: usize) -> Result<Expression, Diagnostic> {
        let (mut throughout, mut alternatives, mut clauses) = (Vec::new(), Vec::new(), Vec::new());
        let mut follows_operator = false;
        loop {
            let is_signed = matches!(self.peek(), Some(Lexeme::Plus | Lexeme::Minus));
            let clause = self.clause(field, depth)?;
            let operator = self.peek().filter(|next| matches!(next, Lexeme::And | Lexeme::Or)).cloned();
            let stands_alone = is_signed && !follows_operator && operator.is_none();
            if stands_alone { &mut throughout } else { &mut clauses }.push(clause);
            follows_operator = operator.is_some();
            let is_last = matches!(self.peek(), None | Some(Lexeme::Close));
            if (is_last || operator == Some(Lexeme::Or)) && !clauses.is_empty() {
                alternatives.push(joined(std::mem::take(&mut clauses), Expression::All));
            }
            if is_last {
                throughout.extend((!alternatives.is_empty()).then(|| joined(alternatives, Expression::Any)));
                return Ok(joined(throughout, Expression::All));
            }
            if follows_operator {
                self.take();
            }
        }
    }

    fn clause(&mut self, field: Field, depth: usize) -> Result<Expression, Diagnostic> {
        let before = self.latest;
        if depth > MAX_DEPTH {
            return Err(Diagnostic::new(
                Code::Query,
                before,
                format!("the query is nested deeper than the limit of {MAX_DEPTH}"),
            ));
        }
        match self.take() {
            Some(Lexeme::Term(spelling)) if let Some(scope) = Scope::read(field, &spelling) => scope
                .map(|scope| self.within(scope))
                .map_err(|message| Diagnostic::new(Code::Query, self.latest, message)),
            Some(Lexeme::Field(Field::Has)) => {
                self.clause(Field::Full, depth + 1).map(|inner| self.within(Scope::Has(inner)))
            }
            Some(Lexeme::Term(spelling)) => {
                let terms = Term::readings(field, &spelling, self.case)
                    .map_err(|message| Diagnostic::new(Code::Query, self.latest, message))?;
                self.regex_size += terms.iter().filter_map(Term::pattern).map(|it| it.size).sum::<usize>();
                if self.regex_size > pattern::MAX_SIZE {
                    return Err(Diagnostic::new(Code::Query, self.latest, pattern::too_large()));
                }
                Ok(joined(terms.into_iter().map(Expression::Term).collect(), Expression::Any))
            }
            Some(Lexeme::Field(field)) => self.clause(field, depth + 1),
            Some(Lexeme::Plus) => self.clause(field, depth + 1),
            Some(Lexeme::Not | Lexeme::Minus) => Ok(Expression::Not(Box::new(self.clause(field, depth + 1)?))),
            Some(Lexeme::Open) => {
                let opening = self.latest;
                let inside = self.group(field, depth + 1)?;
                self.take()
                    .map(|_| inside)
                    .ok_or_else(|| Diagnostic::new(Code::Query, opening, "this `(` is never closed"))
            }
            Some(Lexeme::Close) if before.is_empty() => Err(self.stray_parenthesis()),
            Some(Lexeme::And | Lexeme::Or) if before.is_empty() => Err(self.lacks_term(self.latest, "before")),
            _ => Err(self.lacks_term(before, "after")),
        }
    }

    fn within(&mut self, scope: Scope) -> Expression {
        self.scopes.push(scope);
        Expression::Within(self.scopes.len() - 1)
    }

    fn lacks_term(&self, operator: Span, side: &str) -> Diagnostic {
        let written = &self.query[operator.range()];
        Diagnostic::new(
            Code::Query,
            operator,
            format!("`{written}` needs a term {side} it; to search for it, put it in quotes"),
        )
    }
}

fn joined(mut parts: Vec<Expression>, join: fn(Vec<Expression>) -> Expression) -> Expression {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}
