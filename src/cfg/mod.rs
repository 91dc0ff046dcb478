//! What follows from a graph: dominators, loops, relations and differences.

mod analysis;
mod dominators;
mod loops;
#[cfg(test)]
pub mod random;
pub mod relations;
mod walk;

pub use analysis::Analysis;
pub use loops::{Loop, LoopId};
pub use walk::{Adjacency, Walk};
