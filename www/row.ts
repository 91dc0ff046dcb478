// The open work's place under Recent. A tab writes only to an id whose lock it holds. While it shows another
// tab's work unchanged, it writes nothing, so that it neither adds a row nor makes an old copy the latest.

import { type Entry, type Saved, entryOf } from "./database";
import type { Snapshot } from "./generated/phiscope";
import { lock } from "./locks";
import type { Recent } from "./recent";

export type Work = Snapshot & { histories?: string };

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

export function savedOf({ bytes, histories, title, details, digest }: Work, id: string, time = Date.now()): Saved {
  return { entry: { id, title, time, details, digest, hasHistory: !!histories }, bytes, histories };
}

export class Row {
  private holding = new AbortController();
  private isOwn = false;

  /** `entry` is what the database holds, where the work came from there. */
  constructor(
    private readonly recent: Recent,
    private entry?: Entry,
  ) {}

  get id(): string | undefined {
    return this.entry?.id;
  }

  /**
   * Takes the entry over, now or when the tab that has it is closed, unless that tab changed it. Without locks,
   * a tab can be sure only of what it had before a reload. Tells whether it did.
   */
  async claim(hadIt: boolean): Promise<boolean> {
    const { entry, holding } = this;
    if (!entry) return false;
    const isLocked = await lock(entry.id, holding.signal).then(
      () => true,
      () => hadIt,
    );
    const now = await entryOf(entry.id).catch(() => undefined);
    if (holding.signal.aborted) return false;
    this.isOwn = isLocked && (!now || now.time <= entry.time || now.digest === entry.digest);
    if (!this.isOwn) holding.abort();
    return this.isOwn;
  }

  /** Makes it the latest work, as opening it does. */
  touch(): void {
    if (this.entry) this.entry = { ...this.entry, time: Date.now() };
  }

  /** What is to come back on a reload, and the write. `isLast` makes sure that it is under Recent. */
  save(work: Work, isLast: boolean): [Saved, Promise<void>] {
    const { entry } = this;
    const isSame = entry?.digest === work.digest;
    if (entry && (this.isOwn || (isSame && !isLast))) {
      const saved = savedOf(work, entry.id, isSame ? entry.time : undefined);
      this.entry = saved.entry;
      return [saved, this.isOwn ? this.recent.write(saved) : Promise.resolve()];
    }
    const saved = savedOf(work, newId(), isSame ? entry?.time : undefined);
    this.leave();
    [this.entry, this.isOwn, this.holding] = [saved.entry, true, new AbortController()];
    lock(saved.entry.id, this.holding.signal).catch(() => {});
    return [saved, this.recent.add(saved)];
  }

  leave(): void {
    this.holding.abort();
  }
}
