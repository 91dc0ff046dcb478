// The page's saved work, in IndexedDB. Each piece of work has an entry and, under another key, its
// bytes; Rust alone reads those. Nothing is ever deleted but by the user.

import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";

export interface Entry {
  id: string;
  title: string;
  time: number;
}

export interface Recalled {
  bytes: Uint8Array;
  isExample: boolean;
}

/** The id of an example that the user has not changed. It has no entry. */
const EXAMPLE = "example";
const ENTRY = "entry ";
const WORK = "work ";

const database = createStore("phiscope", "work");

export class Store {
  /** Which work this tab shows, so that a reload brings back the same. */
  private readonly tabKey = `phiscope ${location.pathname}`;
  private id?: string;
  private release?: () => void;

  async entries(): Promise<Entry[]> {
    const names = (await keys<string>(database)).filter((key) => key.startsWith(ENTRY));
    const entries = await getMany<Entry>(names, database);
    return entries.filter((entry) => entry !== undefined).sort((a, b) => b.time - a.time);
  }

  /** What this tab showed before it was reloaded. */
  get tabId(): string | null {
    return sessionStorage.getItem(this.tabKey);
  }

  async read(id: string): Promise<Recalled | undefined> {
    const bytes = await get<Uint8Array>(WORK + id, database);
    return bytes && { bytes, isExample: id === EXAMPLE };
  }

  /** Goes on saving under `id`, unless another tab does: then this tab saves a copy of its own. */
  async resume(id: string): Promise<void> {
    this.detach();
    if (id !== EXAMPLE && (await this.lock(id))) this.id = id;
  }

  /** What is saved next is other work. */
  detach(): void {
    this.release?.();
    this.id = undefined;
  }

  async write(bytes: Uint8Array, title: string, listed: boolean): Promise<void> {
    if (listed && this.id === undefined) {
      this.id = crypto.getRandomValues(new Uint32Array(3)).join("-");
      void this.lock(this.id);
    }
    const id = (listed && this.id) || EXAMPLE;
    const records: [string, unknown][] = [[WORK + id, bytes]];
    if (listed) records.push([ENTRY + id, { id, title, time: Date.now() } satisfies Entry]);
    sessionStorage.setItem(this.tabKey, id);
    await setMany(records, database);
  }

  async forget(id: string): Promise<void> {
    await delMany([ENTRY + id, WORK + id], database);
  }

  /** Locks exist only on secure origins. Elsewhere a tab can be sure only of the work that it had. */
  private lock(id: string): Promise<boolean> {
    if (!window.isSecureContext) return Promise.resolve(id === this.tabId);
    return new Promise((resolve) => {
      const hold = (lock: Lock | null) => {
        resolve(lock !== null);
        return lock && new Promise<void>((release) => (this.release = release));
      };
      navigator.locks.request(this.tabKey + id, { ifAvailable: true }, hold).catch(() => resolve(id === this.tabId));
    });
  }
}
