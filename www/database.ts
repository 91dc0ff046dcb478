// Saved work in IndexedDB. Each piece has an entry and, under other keys, its bytes, which Rust alone reads, and
// its editors' undo histories.

import { createStore, delMany, get, getMany, keys, promisifyRequest } from "idb-keyval";

/** Entries of format version 1 have only the first three fields. */
export interface Entry {
  id: string;
  title: string;
  /** When it was last opened or its texts last changed. */
  time: number;
  details?: string;
  /** The same for two pieces of work with the same texts. */
  digest?: string;
  hasHistory?: boolean;
}

export interface Saved {
  entry: Entry;
  bytes: Uint8Array;
  /** JSON, from `Host.histories`. */
  histories?: string;
}

const ENTRY = "entry ";
const WORK = "work ";
const HISTORIES = "histories ";

/** Cloning more would hold up typing, so it goes in as a blob. Not every private window takes those. */
const MAX_CLONED_BYTES = 1 << 20;

const database = createStore("phiscope", "work");

export async function allEntries(): Promise<Entry[]> {
  const names = (await keys<string>(database)).filter((key) => key.startsWith(ENTRY));
  return (await getMany<Entry>(names, database)).filter((entry) => entry !== undefined);
}

export async function entryOf(id: string): Promise<Entry | undefined> {
  return get<Entry>(ENTRY + id, database);
}

export async function read(id: string): Promise<Saved | undefined> {
  const values = await getMany<unknown>([ENTRY + id, WORK + id, HISTORIES + id], database);
  const [entry, work, histories] = values as [Entry?, (Uint8Array | Blob)?, string?];
  const bytes = work instanceof Blob ? new Uint8Array(await work.arrayBuffer()) : work;
  return entry && bytes && { entry, bytes, histories };
}

export async function write({ entry, bytes, histories }: Saved): Promise<void> {
  return database("readwrite", (store) => {
    store.put(bytes.length > MAX_CLONED_BYTES ? new Blob([bytes as Uint8Array<ArrayBuffer>]) : bytes, WORK + entry.id);
    store.put(histories, HISTORIES + entry.id);
    store.put(entry, ENTRY + entry.id);
    // A page that is being closed does not live to see a transaction commit by itself.
    store.transaction.commit();
    return promisifyRequest(store.transaction);
  });
}

export async function remove(id: string): Promise<void> {
  return delMany([ENTRY + id, WORK + id, HISTORIES + id], database);
}
