//! A folder's worker, as `www/tree-worker.ts` drives it.

use wasm_bindgen::prelude::*;

use crate::viewer::tree::reader::{FileResult, Reader};

#[wasm_bindgen]
#[derive(Default)]
pub struct TreeReader {
    reader: Reader,
    results: Vec<FileResult>,
}

#[wasm_bindgen]
impl TreeReader {
    #[wasm_bindgen(constructor)]
    pub fn new() -> TreeReader {
        TreeReader::default()
    }

    #[wasm_bindgen(js_name = addSettings)]
    pub fn add_settings(&mut self, path: String, text: String) {
        self.reader.add_settings(path, text);
    }

    pub fn ask(&mut self, question: &[u8]) {
        self.reader.ask(&postcard::from_bytes(question).expect("the page runs this same module"));
    }

    pub fn wants(&mut self, id: u32, path: &str) -> bool {
        self.reader.wants(id, path)
    }

    pub fn read(&mut self, id: u32, path: &str, text: &str) {
        self.results.extend(self.reader.read(id, path, text));
    }

    pub fn skip(&mut self, id: u32, why: String) {
        self.results.push(FileResult { id, skipped: Some(why), ..FileResult::default() });
    }

    #[wasm_bindgen(getter, js_name = hasResults)]
    pub fn has_results(&self) -> bool {
        !self.results.is_empty()
    }

    /// What has been found since the last time.
    pub fn take(&mut self) -> Vec<u8> {
        postcard::to_allocvec(&std::mem::take(&mut self.results)).expect("plain data always serialises")
    }
}
