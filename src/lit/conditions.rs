//! `XFAIL:`, `REQUIRES:` and `UNSUPPORTED:`: where a test is run, and where it is expected to fail.
//!
//! Only the suite knows which features hold, so an expression is kept as text and never evaluated.

use super::directives::{Directive, Keyword};
use crate::text::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    /// The test is expected to fail if any of these holds.
    pub xfail: Vec<Condition>,
    /// It is run only if all of these hold.
    pub requires: Vec<Condition>,
    /// It is not run if any of these holds.
    pub unsupported: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The directive that lists it.
    pub span: Span,
    /// One of lit's Boolean expressions, or `*`.
    pub expression: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExpectedFailure {
    Always,
    /// Only where this expression holds.
    If(String),
}

impl Conditions {
    pub fn all(&self) -> impl Iterator<Item = &Condition> {
        self.xfail.iter().chain(&self.requires).chain(&self.unsupported)
    }

    pub(super) fn add(&mut self, directive: &Directive) {
        let list = match directive.keyword {
            Keyword::Xfail => &mut self.xfail,
            Keyword::Requires => &mut self.requires,
            Keyword::Unsupported => &mut self.unsupported,
            Keyword::Run | Keyword::Define | Keyword::Redefine | Keyword::End => return,
        };
        let expressions = directive.text.split(',').map(str::trim_ascii).filter(|it| !it.is_empty());
        list.extend(expressions.map(|it| Condition { span: directive.span, expression: it.into() }));
    }

    /// It is the test that is expected to fail: one failing call is enough, and the others may pass.
    pub fn expected_failure(&self) -> Option<ExpectedFailure> {
        let expressions: Vec<&str> = self.xfail.iter().map(|condition| condition.expression.as_str()).collect();
        if expressions.iter().any(|&expression| expression == "*" || expression == "true") {
            return Some(ExpectedFailure::Always);
        }
        (!expressions.is_empty()).then(|| ExpectedFailure::If(expressions.join(" || ")))
    }
}
