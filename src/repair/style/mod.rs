//! How a test's author writes directives, so that new ones look like the old.

mod captures;
mod layout;
mod literal;
mod names;

pub use captures::CaptureStyle;
pub use layout::{Layout, comment_of, has_own_line, line_around, line_end, prefix_of};
pub use literal::{escaped, push_block, push_literal};
pub use names::FreshNames;

#[cfg(test)]
mod tests;
