//! POSIX extended regexes over bytes, as LLVM's engine reads and matches them. Knows no directive.
//!
//! A match is the leftmost (but see [`late_start`]), and of those the longest. Within it each element of the outermost
//! sequence takes the longest share that it can, from left to right; groups are transparent to this.
//!
//! A [`Program`] is put together from a pattern's texts and regexes for each search. A fragment such
//! as `%.*` becomes two instructions in less time than a cache would take to find it, and no
//! automaton is built. [`Searcher`] looks for the program's longest literal, and runs the program
//! only on the lines that hold it.

mod anchors;
mod backtrack;
mod bracket;
mod explore;
mod late_start;
#[cfg(test)]
mod obvious;
mod program;
mod search;
mod syntax;
mod trigrams;

pub use program::{Capture, Program};
pub use search::{Haystack, Searcher};
pub use syntax::MAX_SIZE;
pub use trigrams::LiteralFinder;
