// `phiscope/element`, which defines the element for a page that a bundler builds. Bundlers know this
// spelling of an asset's address, and copy the file.

import { defineElement } from "./element";

const assets = {
  script: new URL("../dist/phiscope.js", import.meta.url).href,
  wasm: new URL("../dist/phiscope.wasm.lzma", import.meta.url).href,
  page: "",
};

/** Says where the hosted page is. Until it is called, embedded views have no link to the full page. */
export function setPageAddress(address: string): void {
  assets.page = address;
}

// A site's generator may also import this on the server.
if (typeof customElements !== "undefined") defineElement(assets);
