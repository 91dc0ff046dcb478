//! What the readers read: lines and tokens that look alike for code, directives and listings.

mod directives;
mod holes;
mod hosts;
mod language;
mod lexer;
mod name;
mod passage;
mod token;

pub use directives::for_each_prefix;
pub use hosts::Hosts;
pub use language::sections;
pub use lexer::lex;
pub use name::Name;
pub use passage::{Joint, Line, Passage};
pub use token::{Kind, Token, closing, span_of, split_at_commas};
