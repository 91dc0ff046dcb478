//! Searches LLVM and MLIR test files, runs FileCheck's matching on them and draws their
//! control-flow graphs. [`api`] is the whole public interface.
//!
//! Data flows down the list of modules: each uses only those above it. See `docs/architecture.md`.

// Much of the engine serves the page alone. The wasm32 build uses all of it, so that build is the
// one that reports dead code.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]

mod text;

mod filecheck;

mod lit;

mod ir;

mod search;

mod cfg;

mod layout;

mod diagnose;

mod work;

#[cfg(any(target_arch = "wasm32", test))]
mod viewer;

pub mod api;

#[cfg(target_arch = "wasm32")]
mod ui;

#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;
