//! A parsed query.

use std::ops::ControlFlow;

use super::parser;
use super::scope::Scope;
use super::shape::Case;
use super::term::{Subject, Term};
use crate::text::Diagnostic;

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) root: Expression,
    /// Each after those that it holds.
    pub(super) scopes: Vec<Scope>,
}

/// The parser bounds its depth, so it may be walked by recursion.
#[derive(Clone, Debug)]
pub enum Expression {
    Term(Term),
    /// An index into the query's scopes.
    Within(usize),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

impl Query {
    /// A problem's span is of the query.
    pub fn parse(query: &str) -> Result<Query, Diagnostic> {
        parser::parse(query, Case::Kept)
    }

    pub fn parse_ignoring_case(query: &str) -> Result<Query, Diagnostic> {
        parser::parse(query, Case::Ignored)
    }

    /// All that [`Query::may_match`] could ask about.
    pub fn all_literals(&self) -> Vec<String> {
        let of_scope = |scope: &Scope| {
            if let Scope::Pass(name) | Scope::PhiOf(name) = scope { Some(name.literal()) } else { None }
        };
        self.terms()
            .into_iter()
            .map(|it| it.0.literal())
            .chain(self.scopes.iter().filter_map(of_scope))
            .filter(|it| !it.is_empty())
            .collect()
    }

    /// Whether a file could have a match. `may_hold` says whether it could have some lower-case text, in any case.
    pub fn may_match(&self, path: &str, may_hold: &dyn Fn(&str) -> bool) -> bool {
        self.can_be(&self.root, true, path, may_hold)
    }

    fn can_be(&self, expression: &Expression, value: bool, path: &str, may_hold: &dyn Fn(&str) -> bool) -> bool {
        let can_be = |part: &Expression, value| self.can_be(part, value, path, may_hold);
        match expression {
            Expression::Term(term) => !value || may_hold(&term.literal()),
            Expression::Within(scope) => match &self.scopes[*scope] {
                Scope::Path(pattern) => pattern.regex.is_match(path) == value,
                Scope::Has(inner) => !value || can_be(inner, true),
                Scope::Pass(name) | Scope::PhiOf(name) => !value || may_hold(&name.literal()),
                _ => true,
            },
            Expression::Not(inner) => can_be(inner, !value),
            Expression::All(parts) | Expression::Any(parts) if matches!(expression, Expression::All(_)) == value => {
                parts.iter().all(|part| can_be(part, value))
            }
            Expression::All(parts) | Expression::Any(parts) => parts.iter().any(|part| can_be(part, value)),
        }
    }

    /// Whether it asks for definitions, which only the IR's readers know.
    pub fn needs_module(&self) -> bool {
        self.terms().iter().any(|(term, _)| matches!(term, Term::Definition { .. }))
    }

    /// Each term, and whether it is sought rather than excluded.
    pub(super) fn terms(&self) -> Vec<(&Term, bool)> {
        let leaves = self.leaves(&self.root).into_iter();
        leaves
            .filter_map(
                |(leaf, is_sought)| if let Expression::Term(term) = leaf { Some((term, is_sought)) } else { None },
            )
            .collect()
    }

    /// The terms and the scopes under `root`, each with whether it is sought.
    pub(super) fn leaves<'a>(&'a self, root: &'a Expression) -> Vec<(&'a Expression, bool)> {
        let (mut leaves, mut pending) = (Vec::new(), vec![(root, true)]);
        while let Some((expression, is_sought)) = pending.pop() {
            match expression {
                Expression::Within(scope) if let Scope::Has(inner) = &self.scopes[*scope] => {
                    pending.push((inner, is_sought))
                }
                Expression::Term(_) | Expression::Within(_) => leaves.push((expression, is_sought)),
                Expression::Not(inner) => pending.push((inner, !is_sought)),
                Expression::All(parts) | Expression::Any(parts) => {
                    pending.extend(parts.iter().map(|part| (part, is_sought)));
                }
            }
        }
        leaves
    }
}

impl Expression {
    pub fn holds(&self, line: Subject) -> bool {
        match self {
            Expression::Term(term) => term.find(line, &mut |_| ControlFlow::Break(())).is_break(),
            Expression::Within(scope) => line.extents[*scope].holds_on(line.span),
            Expression::Not(inner) => !inner.holds(line),
            Expression::All(parts) => parts.iter().all(|part| part.holds(line)),
            Expression::Any(parts) => parts.iter().any(|part| part.holds(line)),
        }
    }

    /// Whether it could hold on some line, given only which scopes hold nowhere.
    pub fn is_possible(&self, extents: &[super::scope::Extent]) -> bool {
        match self {
            Expression::Within(scope) => !extents[*scope].is_empty(),
            Expression::All(parts) => parts.iter().all(|part| part.is_possible(extents)),
            Expression::Any(parts) => parts.iter().any(|part| part.is_possible(extents)),
            Expression::Term(_) | Expression::Not(_) => true,
        }
    }

    /// Lower-case literals of which every matching line holds at least one, where there are such.
    pub fn literals(&self) -> Option<Vec<String>> {
        match self {
            Expression::Term(term) => Some(term.literal()).filter(|text| !text.is_empty()).map(|text| vec![text]),
            Expression::Not(_) | Expression::Within(_) => None,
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
