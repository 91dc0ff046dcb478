// One piece of work in session storage, which belongs to the tab, outlives a reload, and takes a write at once.
// Where it is full or forbidden nothing is stashed: the database's errors are the ones that the user is told of.

import type { Entry, Saved } from "./database";

/** Session storage takes some five million characters, and a byte may need four. */
const MAX_BYTES = 1 << 20;

export function readItem(key: string): string | undefined {
  try {
    return sessionStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeItem(key: string, value: string | undefined): void {
  try {
    sessionStorage.removeItem(key);
    if (value !== undefined) sessionStorage.setItem(key, value);
  } catch {
    // See above.
  }
}

export function stash(key: string, saved: Saved | undefined): void {
  const fits = saved && saved.bytes.length <= MAX_BYTES;
  writeItem(key, fits ? JSON.stringify([saved.entry, [...saved.bytes], saved.histories ?? ""]) : undefined);
}

export function unstash(key: string): Saved | undefined {
  const [entry, bytes, histories] = JSON.parse(readItem(key) ?? "[]") as [Entry?, number[]?, string?];
  return entry && { entry, bytes: new Uint8Array(bytes ?? []), histories };
}
