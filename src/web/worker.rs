//! The worker's side: a viewer for each view on the page. Actions and updates cross as postcard.

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::viewer::Viewer;
use crate::viewer::action::Action;

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(Viewer);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Engine {
        Engine::default()
    }

    /// Calls `reply(updates, isLast)` with whatever is known early, and then with the rest.
    pub fn serve(&mut self, batch: Vec<u8>, reply: &Function) {
        let actions: Vec<Action> = postcard::from_bytes(&batch).expect("the page runs this same module");
        drop(batch);
        self.0.serve(actions, &mut |updates, is_last| {
            let bytes = postcard::to_allocvec(&updates).expect("plain data always serialises");
            reply.call2(&JsValue::NULL, &Uint8Array::from(&bytes[..]), &is_last.into()).unwrap_throw();
        });
    }
}
