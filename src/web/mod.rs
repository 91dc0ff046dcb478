//! What the wasm module exports to the glue in `www/`. One module serves the page and its worker.

mod functions;
mod tree;
mod view;
mod worker;
