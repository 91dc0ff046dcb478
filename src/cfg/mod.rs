//! What follows from a graph: dominators, loops, relations and differences.

mod analysis;
mod compare;
mod dominators;
mod loops;
#[cfg(test)]
pub mod random;
pub mod relations;
mod view;
mod walk;

pub use analysis::Analysis;
pub use compare::{Change, Changes, Comparison, Counterpart, DirectiveMatch, Pairing, compare, key};
pub use loops::{Loop, LoopId};
pub use view::FunctionView;
pub use walk::{Adjacency, Walk};
