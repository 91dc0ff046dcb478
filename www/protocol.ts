// Messages between the page and its worker. What they carry is Rust's: see `src/viewer`.

export type Request =
  | { module: WebAssembly.Module }
  | { view: number; actions: Uint8Array }
  /** The view has left the page. */
  | { view: number };

export type Reply = { view: number; updates: Uint8Array; isLast: boolean } | { failure: string };
