//! Searches LLVM and MLIR test files, runs FileCheck's matching on them and draws their
//! control-flow graphs. [`api`] is the whole public interface.
//!
//! Data flows down the list of modules: each uses only those above it. See `docs/architecture.md`.

// Much of the engine serves the page alone. The wasm32 build uses all of it, so that build is the
// one that reports dead code.
#![cfg_attr(not(all(target_arch = "wasm32", feature = "page")), allow(dead_code, unused_imports))]
#![warn(missing_docs, unnameable_types)]

mod text;

mod filecheck;

mod lit;

mod ir;

mod cfg;

mod test_file;

mod search;

mod compare;

mod layout;

mod diagnose;

mod repair;

mod triage;

mod review;

mod tree;

mod analysis;

mod storage;

mod viewer;

pub mod api;

#[cfg(all(target_arch = "wasm32", feature = "page"))]
mod ui;

#[cfg(all(target_arch = "wasm32", feature = "page"))]
#[allow(unnameable_types, reason = "these are named from JavaScript")]
mod web;

#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;
