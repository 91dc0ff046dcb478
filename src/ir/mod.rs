//! Reads LLVM IR, MLIR, MIR and assembly, as code or as directives spell it, into one model.

pub mod colour;
mod model;

pub use model::*;
