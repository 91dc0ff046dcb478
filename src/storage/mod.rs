//! What is open and chosen, as links and saved bytes. Knows nothing of what the texts mean.
//!
//! [`work`] has the live types, which may change freely. Each released format has a module of its own,
//! which never changes: it is read by converting it to the next, and only the latest is written.

mod bytes;
mod link;
#[cfg(test)]
pub mod tests;
mod texts;
mod version_1;
mod version_2;
mod work;

pub use bytes::{Unreadable, from_bytes, to_bytes};
pub use link::{from_link, to_fragment};
pub use work::*;
