// The classic script that a page loads. It finds the wasm module and the hosted page beside itself,
// unless its tag says otherwise with `data-wasm` or `data-page`.

import { defineElement } from "./element";

const script = document.currentScript as HTMLScriptElement;

defineElement({
  script: script.src,
  wasm: script.dataset.wasm ?? new URL("phiscope.wasm.lzma", script.src).href,
  page: script.dataset.page ?? new URL(".", script.src).href,
});
