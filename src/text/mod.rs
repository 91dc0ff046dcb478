//! Text as lines and spans. Knows no IR and no directive.
//!
//! Every offset in the engine counts UTF-8 bytes of the text as it was given. Readers never see
//! that text itself, but a cleaned copy of the same length, so a span is valid in both.

mod clean;
mod counted;
mod diagnostic;
pub mod diff;
mod edit;
mod foreign;
mod listing;
#[cfg(test)]
mod readings;
pub mod regex;
mod sorting;
mod source;
mod span;
mod splice;
mod units;

pub use counted::counted;
pub use diagnostic::{Code, Diagnostic, Place, Severity};
pub use edit::{Edit, apply_edits};
pub use foreign::{foreign_pair, is_binary, refusal};
#[cfg(test)]
pub use readings::Readings;
pub use sorting::SharedSort;
pub use source::{Line, Source};
pub use span::{Problem, Span};
pub use splice::Splice;
pub use units::Units;

/// The size of the largest file that is read. Spans rely on it being below 4 GiB.
pub const MAX_BYTES: usize = 64 << 20;

/// `str::contains` for a test that every line or name goes through. In wasm the standard library first prepares
/// a two-way search, which costs far more than looking through a short text.
pub fn holds(text: &str, part: &str) -> bool {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    part.first().is_none_or(|&first| memchr::memchr_iter(first, text).any(|at| text[at..].starts_with(part)))
}

/// The last few parts of a path.
pub fn path_end(path: &str, parts: usize) -> &str {
    path.rmatch_indices('/').nth(parts - 1).map_or(path, |(at, _)| &path[at + 1..])
}
