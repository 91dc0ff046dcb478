//! What the readers read: lines and tokens that look alike for code, directives and listings.

mod directives;
mod holes;
mod hosts;
mod language;
mod lexer;
mod name;
mod passage;
mod phrase;
mod scan;
mod token;

pub use directives::for_each_prefix;
pub use hosts::{Extent, Hosts};
pub use language::sections;
pub use lexer::{MAX_TOKENS, lex, lex_joined};
pub use name::Name;
pub use passage::{Joint, Line, Passage};
pub use phrase::after_phrase;
pub use scan::{first_token, name_length, tokens};
pub use token::{Kind, Token, closing, span_of, split_at_commas};
