// The page's saved work, in IndexedDB. Each piece of work has an entry and, under another key, its
// bytes; Rust alone reads those. Nothing is ever deleted but by the user, and a tab writes only to an
// id whose lock it holds.

import { createStore, delMany, get, getMany, keys, promisifyRequest } from "idb-keyval";

export interface Entry {
  id: string;
  title: string;
  time: number;
}

export interface Recalled {
  bytes: Uint8Array;
  isExample: boolean;
}

interface Written {
  entry: Entry;
  bytes: Uint8Array;
}

/** The id of an example that the user has not changed. It has no entry, and is kept only for this tab. */
const EXAMPLE = "example";
const ENTRY = "entry ";
const WORK = "work ";

/** Session storage takes some five million characters, and a byte may need four. */
const MAX_STASHED_BYTES = 1 << 20;

/** Cloning more would hold up typing, so it goes in as a blob. Not every private window takes those. */
const MAX_CLONED_BYTES = 1 << 20;

const database = createStore("phiscope", "work");

export class Store {
  /** Which work this tab shows, so that a reload brings back the same. */
  private readonly tabKey = `phiscope ${location.pathname}`;
  private readonly stashKey = `${this.tabKey} stash`;
  /** What the database has not taken, so that it can be recalled for as long as the tab lives. */
  private readonly unsaved = new Map<string, Written>();
  private id?: Promise<string>;
  /** The id that the latest write waits for. Until it comes, that work is on no list. */
  private writing?: Promise<string>;
  private release?: () => void;

  /** The latest first. */
  async entries(): Promise<Entry[]> {
    await this.writing;
    const unsaved = new Map([...this.unsaved].map(([id, { entry }]) => [id, entry]));
    const saved = (await savedEntries().catch(() => [])).filter((entry) => !unsaved.has(entry.id));
    return [...saved, ...unsaved.values()].sort((a, b) => b.time - a.time);
  }

  /** What this tab showed before it was reloaded. */
  get tabId(): string | null {
    return sessionStorage.getItem(this.tabKey);
  }

  async isOpen(id: string): Promise<boolean> {
    return id === (await this.id);
  }

  async read(id: string): Promise<Recalled | undefined> {
    const unsaved = this.unsaved.get(id) ?? (await this.unstash(id));
    const value = unsaved?.bytes ?? (await get<Uint8Array | Blob>(WORK + id, database));
    const bytes = value instanceof Blob ? new Uint8Array(await value.arrayBuffer()) : value;
    return bytes && { bytes, isExample: id === EXAMPLE };
  }

  /** Goes on saving under `id`, unless another tab does: then this tab saves a copy of its own. */
  resume(id: string): void {
    this.detach();
    if (id !== EXAMPLE) this.id = this.claim(id);
  }

  /** What is saved next is other work. */
  detach(): void {
    this.release?.();
    this.id = undefined;
  }

  writeExample(bytes: Uint8Array): void {
    this.stash({ entry: { id: EXAMPLE, title: "", time: Date.now() }, bytes });
  }

  /** The database may drop a write from a page that is going. Session storage takes one at once. */
  async leave(): Promise<void> {
    const record = this.unsaved.get((await this.id) ?? "");
    if (record) this.stash(record);
  }

  async write(bytes: Uint8Array, title: string): Promise<void> {
    this.writing = this.id ??= this.claim();
    const id = await this.writing;
    const record = { entry: { id, title, time: Date.now() }, bytes };
    this.unsaved.set(id, record);
    sessionStorage.setItem(this.tabKey, id);
    await this.put(record);
  }

  async forget(id: string): Promise<void> {
    const wasUnsaved = this.unsaved.delete(id);
    try {
      await delMany([ENTRY + id, WORK + id], database);
      if (id === this.tabId) sessionStorage.removeItem(this.stashKey);
    } catch (error) {
      if (!wasUnsaved) throw error;
    }
    // There may now be room for what did not fit.
    await Promise.allSettled([...this.unsaved.values()].map((record) => this.put(record)));
  }

  private stash({ entry, bytes }: Written): void {
    if (bytes.length > MAX_STASHED_BYTES) return;
    try {
      sessionStorage.setItem(this.tabKey, entry.id);
      sessionStorage.setItem(this.stashKey, JSON.stringify([entry, [...bytes]]));
    } catch {
      // An example has nothing to lose, and `write` reports on any other work.
    }
  }

  /** What was stashed under `id`, unless the database has something as late. */
  private async unstash(id: string): Promise<Written | undefined> {
    const [entry, bytes] = JSON.parse(sessionStorage.getItem(this.stashKey) ?? "[]") as [Entry?, number[]?];
    if (entry?.id !== id) return undefined;
    const saved = await get<Entry>(ENTRY + id, database);
    return saved && saved.time >= entry.time ? undefined : { entry, bytes: new Uint8Array(bytes ?? []) };
  }

  private async put(record: Written): Promise<void> {
    const [{ id }, bytes] = [record.entry, record.bytes as Uint8Array<ArrayBuffer>];
    await database("readwrite", (store) => {
      store.put(bytes.length > MAX_CLONED_BYTES ? new Blob([bytes]) : bytes, WORK + id);
      store.put(record.entry, ENTRY + id);
      // A page that is being closed does not live to see a transaction commit by itself.
      store.transaction.commit();
      return promisifyRequest(store.transaction);
    });
    if (this.unsaved.get(id) === record) this.unsaved.delete(id);
  }

  /** Gives `wanted` if no other tab has it, and else a new id. Either is this tab's until `detach`. */
  private async claim(wanted?: string): Promise<string> {
    const released = new Promise<void>((release) => (this.release = release));
    // Without locks, as on an origin that is not secure, a tab can be sure only of the work that it had.
    const hadIt = () => wanted !== undefined && (this.unsaved.has(wanted) || wanted === this.tabId);
    if (
      wanted &&
      (await lock(wanted, released)
        .catch(hadIt)
        .catch(() => false))
    )
      return wanted;
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    lock(id, released).catch(() => {});
    return id;
  }
}

async function savedEntries(): Promise<Entry[]> {
  const names = (await keys<string>(database)).filter((key) => key.startsWith(ENTRY));
  return (await getMany<Entry>(names, database)).filter((entry) => entry !== undefined);
}

/** Tells whether the lock was free. It is then held until `released`. */
function lock(id: string, released: Promise<void>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const hold = (held: Lock | null) => (resolve(held !== null), held && released);
    navigator.locks.request(`phiscope ${id}`, { ifAvailable: true }, hold).catch(reject);
  });
}
