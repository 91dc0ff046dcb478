// Messages between the page and its worker. What they carry is Rust's: see `src/viewer`.

import type { FolderFile } from "./folders";

export type Request =
  | { tree: TreeRequest }
  | { module: WebAssembly.Module }
  | { view: number; actions: Uint8Array }
  /** The view has left the page. */
  | { view: number };

export type Reply = { view: number; updates: Uint8Array; isLast: boolean } | { failure: string };

export interface TreeQuestion {
  serial: number;
  bytes: Uint8Array;
  lints: boolean;
}

export type TreeRequest =
  /** One with no `file` cannot be read. */
  | { files: { id: number; file?: FolderFile }[] }
  | { settings: [path: string, text: string] }
  | { isListed: true }
  | { question: TreeQuestion };

/** `done` more files have been passed. */
export type TreeReply = { serial: number; done: number; hasHits: boolean; results: Uint8Array } | { failure: string };
