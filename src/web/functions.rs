//! Functions that need no view.

use wasm_bindgen::prelude::*;

use crate::ir::colour;
use crate::text::{MAX_BYTES, Units};

/// `MarkedRange` in the glue.
#[derive(serde::Serialize)]
struct Range {
    from: u32,
    to: u32,
    kind: &'static str,
}

/// The syntax colours of one line, as ranges of UTF-16 units.
#[wasm_bindgen]
pub fn colours(line: &str) -> JsValue {
    let units = Units::new(line);
    let unit = |byte: usize| units.to_utf16(byte as u32);
    let ranges = colour::colours(line).into_iter();
    let ranges =
        ranges.map(|(range, colour)| Range { from: unit(range.start), to: unit(range.end), kind: colour.class() });
    crate::ui::to_js(&ranges.collect::<Vec<_>>())
}

#[wasm_bindgen(js_name = maxBytes)]
pub fn max_bytes() -> usize {
    MAX_BYTES
}
