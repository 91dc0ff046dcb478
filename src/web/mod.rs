//! What the wasm module exports to the glue in `www/`. One module serves the page, its worker and the
//! npm package.

mod functions;
mod view;
mod worker;
