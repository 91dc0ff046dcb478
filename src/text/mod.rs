//! Text as lines and spans. Knows no IR and no directive.
//!
//! Every offset in the engine counts UTF-8 bytes of the text as it was given. Readers never see
//! that text itself, but a cleaned copy of the same length, so a span is valid in both.

mod clean;
mod foreign;
mod listing;
mod source;
mod span;
mod units;

pub use foreign::refusal;
pub use source::{Line, Source};
pub use span::{Problem, Span};
pub use units::Units;

/// The size of the largest file that is read. Spans rely on it being below 4 GiB.
pub const MAX_BYTES: usize = 64 << 20;
