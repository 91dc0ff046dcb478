// The list under Recent: the database's entries, and what the database has not taken. Nothing is deleted but by
// the user, or because another row holds the same texts.

import * as database from "./database";
import type { Entry, Saved } from "./database";
import { heldIds } from "./locks";
import { stash, unstash } from "./stash";

const DELETED = "phiscope deleted";

export class Recent {
  /** It can be recalled for as long as the page lives. */
  private readonly unsaved = new Map<string, Saved>();
  private hasFailed = false;
  /** What the user deleted last. */
  deleted = unstash(DELETED);

  /** Whether leaving the page would lose something. */
  get isAtRisk(): boolean {
    return this.hasFailed && this.unsaved.size > 0;
  }

  /** The latest first. */
  async entries(): Promise<Entry[]> {
    const unsaved = new Map([...this.unsaved].map(([id, { entry }]) => [id, entry]));
    const saved = (await database.allEntries().catch(() => [])).filter((entry) => !unsaved.has(entry.id));
    return [...saved, ...unsaved.values()].sort((a, b) => b.time - a.time);
  }

  /** One group for each row, of the entries that hold the same texts. */
  async rows(): Promise<Entry[][]> {
    const rows = new Map<string, Entry[]>();
    for (const entry of await this.entries()) {
      const key = entry.digest ?? entry.id;
      rows.set(key, [...(rows.get(key) ?? []), entry]);
    }
    return [...rows.values()];
  }

  async read(id: string): Promise<Saved | undefined> {
    return this.unsaved.get(id) ?? (await database.read(id));
  }

  async write(saved: Saved): Promise<void> {
    const { id } = saved.entry;
    this.unsaved.set(id, saved);
    try {
      await database.write(saved);
    } catch (error) {
      this.hasFailed = true;
      throw error;
    }
    if (this.unsaved.get(id) === saved) this.unsaved.delete(id);
    this.hasFailed &&= this.unsaved.size > 0;
  }

  /** Writes under a new id, and then drops what that makes needless. */
  async add(saved: Saved): Promise<void> {
    await this.write(saved);
    const [entries, held] = await Promise.all([database.allEntries(), heldIds()]);
    const kept = entries.find(({ id }) => id === saved.entry.id);
    const isNeedless = (other: Entry) =>
      kept && other.digest === kept.digest && other.time < kept.time && (kept.hasHistory || !other.hasHistory);
    await Promise.all(entries.filter((it) => isNeedless(it) && !held.has(it.id)).map(({ id }) => database.remove(id)));
  }

  async delete(row: Entry[]): Promise<void> {
    this.setDeleted(await this.read(row[0].id));
    for (const { id } of row) {
      const wasUnsaved = this.unsaved.delete(id);
      await database.remove(id).catch((error: unknown) => wasUnsaved || Promise.reject(error as Error));
    }
    // There may now be room for what did not fit.
    await Promise.allSettled([...this.unsaved.values()].map((saved) => this.write(saved)));
  }

  async undelete(): Promise<void> {
    const { deleted } = this;
    this.setDeleted(undefined);
    if (deleted) await this.write(deleted);
  }

  private setDeleted(saved: Saved | undefined): void {
    this.deleted = saved;
    stash(DELETED, saved);
  }
}
