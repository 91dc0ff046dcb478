//! What the readers read: lines and tokens that look alike for code, directives and listings.

mod diff;
mod directives;
mod enclosing;
mod holes;
mod language;
mod lexer;
mod name;
mod phrase;
mod program;
mod scan;
mod token;

pub use diff::BANNER;
pub use directives::for_each_prefix;
pub use enclosing::{EnclosingFunctions, Extent};
pub use language::sections;
pub use lexer::{MAX_TOKENS, lex, lex_joined};
pub use name::Name;
pub use phrase::after_phrase;
pub use program::{Captures, Line, Program, Spacing};
pub use scan::{first_token, name_length, tokens};
pub use token::{Kind, Token, closing, span_of, split_at_commas};
