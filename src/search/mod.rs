//! OpenGrok's query language, applied to lines.
//!
//! A query is a Boolean expression over terms, and is evaluated on one line at a time. A scan for
//! the literals that any matching line must hold picks the lines to try; it never decides a match.

mod candidates;
mod cost;
mod definitions;
mod lexer;
mod lines;
mod parser;
mod pattern;
mod query;
mod scope;
mod shape;
mod suggestions;
mod term;
mod tokens;

pub use lines::{listing, marks, search, search_within_limits, shown};
pub use query::Query;
pub use shape::is_one_edit_from;
pub use suggestions::suggestions;

#[cfg(test)]
mod tests;
