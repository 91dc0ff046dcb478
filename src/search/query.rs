//! A parsed query.

use std::ops::ControlFlow;

use super::parser;
use super::term::{Subject, Term};
use crate::text::Diagnostic;

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) root: Expression,
}

/// The parser bounds its depth, so it may be walked by recursion.
#[derive(Clone, Debug)]
pub enum Expression {
    Term(Term),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

impl Query {
    /// A problem's span is of the query.
    pub fn parse(query: &str) -> Result<Query, Diagnostic> {
        parser::parse(query).map(|root| Query { root })
    }

    /// Whether it asks for definitions, which only the IR's readers know.
    pub fn needs_module(&self) -> bool {
        self.terms().iter().any(|(term, _)| matches!(term, Term::Definition { .. }))
    }

    /// Each term, and whether it is sought rather than excluded.
    pub(super) fn terms(&self) -> Vec<(&Term, bool)> {
        let mut terms = Vec::new();
        let mut pending = vec![(&self.root, true)];
        while let Some((expression, is_sought)) = pending.pop() {
            match expression {
                Expression::Term(term) => terms.push((term, is_sought)),
                Expression::Not(inner) => pending.push((inner, !is_sought)),
                Expression::All(parts) | Expression::Any(parts) => {
                    pending.extend(parts.iter().map(|part| (part, is_sought)));
                }
            }
        }
        terms
    }
}

impl Expression {
    pub fn holds(&self, line: Subject) -> bool {
        match self {
            Expression::Term(term) => term.find(line, &mut |_| ControlFlow::Break(())).is_break(),
            Expression::Not(inner) => !inner.holds(line),
            Expression::All(parts) => parts.iter().all(|part| part.holds(line)),
            Expression::Any(parts) => parts.iter().any(|part| part.holds(line)),
        }
    }

    /// Lower-case literals of which every matching line holds at least one, where there are such.
    pub fn literals(&self) -> Option<Vec<String>> {
        match self {
            Expression::Term(term) => Some(term.literal()).filter(|text| !text.is_empty()).map(|text| vec![text]),
            Expression::Not(_) => None,
            Expression::All(parts) => {
                let shortest = |literals: &Vec<String>| literals.iter().map(String::len).min();
                parts.iter().filter_map(Expression::literals).max_by_key(shortest)
            }
            Expression::Any(parts) => {
                let mut literals = Vec::new();
                for part in parts {
                    literals.extend(part.literals()?);
                }
                literals.dedup();
                Some(literals)
            }
        }
    }
}
