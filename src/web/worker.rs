//! The worker's side: a viewer for each view on the page. Actions and updates cross as postcard.

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::viewer::Viewer;
use crate::viewer::action::Action;
use crate::viewer::update::Update;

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
    pub fn serve(&mut self, batch: Vec<u8>, reply: &Function) -> Result<(), JsValue> {
        let actions: Vec<Action> = postcard::from_bytes(&batch).expect("the page runs this same module");
        drop(batch);
        let send = |updates: Vec<Update>, is_last: bool| {
            if updates.is_empty() && !is_last {
                return Ok(());
            }
            let bytes = postcard::to_allocvec(&updates).expect("plain data always serialises");
            reply.call2(&JsValue::NULL, &Uint8Array::from(&bytes[..]), &is_last.into()).map(drop)
        };
        for action in actions {
            send(self.0.apply(action), false)?;
        }
        send(self.0.early_verdict(), false)?;
        send(self.0.refresh(), true)
    }
}
