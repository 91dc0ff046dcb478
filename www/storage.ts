// When the hosted page saves its work, what it opens with, and how earlier work comes back.

import type { Entry, Saved } from "./database";
import type { Host } from "./host";
import { heldIds } from "./locks";
import { Recent } from "./recent";
import { Row, type Work, newId, savedOf } from "./row";
import { readItem, stash, unstash, writeItem } from "./stash";

const SAVE_DELAY_MS = 400;

/** The id of an example that the user has not changed, or of a blank page. It is kept only for this tab. */
const UNLISTED = "example";

export class Storage {
  private readonly recent = new Recent();
  /** Says which work this tab shows, so that a reload brings back the same. */
  private readonly tabKey: string;
  private row = new Row(this.recent);
  private timer?: number;
  private last?: Saved;
  /** What the last opening replaced. */
  private previous?: Work;
  private hasComplained = false;

  /** `ownLink` is the work that a saved file holds. */
  constructor(
    private readonly host: () => Host,
    private readonly ownLink: string,
    signal: AbortSignal,
  ) {
    // A link ends in its checksum, so a file that is overwritten is not taken for the one before.
    this.tabKey = `phiscope ${location.pathname}${ownLink.slice(-16)}`;
    // The database may drop a write from a page that is going.
    addEventListener("pagehide", () => (this.flush(), this.last && stash(this.stashKey, this.last)), { signal });
    addEventListener("beforeunload", (event) => this.recent.isAtRisk && event.preventDefault(), { signal });
    addEventListener("hashchange", () => this.openAddress(), { signal });
    document.addEventListener("visibilitychange", () => this.flush(), { signal });
    signal.addEventListener("abort", () => (this.flush(), this.row.leave()));
  }

  /**
   * Finds what to open, and gives a function that opens it: the link in the address, else what this tab
   * had, else the link that a saved file holds, else the latest work, else the first example.
   */
  async findStart(): Promise<() => void> {
    const tabId = readItem(this.tabKey);
    const id = tabId ?? (this.ownLink ? undefined : (await this.recent.entries()).at(0)?.id);
    const [stashed, stored] = [unstash(this.stashKey), id ? await this.recent.read(id).catch(() => {}) : undefined];
    const isStashLater = stashed && stashed.entry.id === id && stashed.entry.time >= (stored?.entry.time ?? 0);
    const saved = isStashLater ? stashed : stored;
    return () => {
      const { view } = this.host();
      if (this.openAddress()) return;
      const isRestored = saved && this.restore(saved, stored?.entry, id === tabId);
      if (!isRestored && !view.openLink(this.ownLink)) view.openExample();
      // An opening takes down the refusals before it, so those of the links are made again.
      for (const link of [location.hash, isRestored ? "" : this.ownLink]) view.checkLink(link);
    };
  }

  saveSoon(): void {
    this.timer ??= window.setTimeout(() => this.flush(), SAVE_DELAY_MS);
  }

  /** `old` was open until now. With `putAway` it stays under Recent, and what is saved next is other work. */
  replaced(old: Work, putAway: boolean): void {
    this.previous = old;
    if (!putAway) return;
    if (old.isListed) this.watch(this.row.save(old, true)[1]);
    this.row.leave();
    this.row = new Row(this.recent);
  }

  /** Puts work under Recent without opening it. */
  keep(work: Work): void {
    // What is open is to stay the latest.
    this.watch(this.recent.add(savedOf(work, newId(), Date.now() - 1)));
    this.row.touch();
    this.saveSoon();
  }

  /** Goes back to what the last opening replaced. */
  back(): void {
    const { previous } = this;
    if (previous) this.host().restore(previous.bytes, !previous.isListed, previous.histories);
    this.previous = undefined;
  }

  async list(): Promise<void> {
    this.flush();
    const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
    const [rows, held] = await Promise.all([this.recent.rows(), heldIds()]);
    const shown = rows.map((row) => {
      const [{ id, title, details, time }] = row;
      const when = [this.whereOpen(row, held), dates.format(time), details].filter(Boolean).join(" · ");
      return { id, title, details: when };
    });
    this.host().view.showRecent({ rows: shown, deleted: this.recent.deleted?.entry.title });
  }

  async recall(id: string): Promise<void> {
    this.flush();
    const saved = await this.recent.read(id);
    if (!saved) throw new Error("another tab has deleted it");
    const isOpen = id === this.row.id && saved.entry.digest === this.last?.entry.digest;
    if (!isOpen && this.restore(saved, saved.entry, false)) this.row.touch();
  }

  async delete(id: string): Promise<void> {
    const [rows, held] = await Promise.all([this.recent.rows(), heldIds()]);
    const row = rows.find((row) => row.some((entry) => entry.id === id));
    const where = row && this.whereOpen(row, held);
    if (where) throw new Error(`it is ${where}. Open something else in its place first`);
    if (row) await this.recent.delete(row);
    await this.list();
  }

  async undelete(): Promise<void> {
    this.watch(this.recent.undelete());
    await this.list();
  }

  private get stashKey(): string {
    return `${this.tabKey} stash`;
  }

  private whereOpen(row: Entry[], held: Set<string>): string | undefined {
    if (row.some(({ id, digest }) => id === this.row.id && digest === this.last?.entry.digest)) return "open here";
    return row.some(({ id }) => held.has(id)) ? "open in another tab" : undefined;
  }

  private flush(): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    const work = this.host().snapshot();
    document.title = work.isListed ? `${work.title} · Phiscope` : "Phiscope";
    const [saved, written] = work.isListed ? this.row.save(work, false) : [savedOf(work, UNLISTED)];
    this.last = saved;
    writeItem(this.tabKey, saved.entry.id);
    if (written) this.watch(written);
    else stash(this.stashKey, saved);
  }

  private watch(written: Promise<void>): void {
    written.then(
      () => (this.hasComplained &&= this.recent.isAtRisk),
      (error: unknown) => {
        if (!this.hasComplained) this.host().view.complain(whyNotSaved(error));
        this.hasComplained = true;
      },
    );
  }

  /** `stored` is the database's entry for it, which `saved` may be later than. */
  private restore(saved: Saved, stored: Entry | undefined, hadIt: boolean): boolean {
    if (!this.host().restore(saved.bytes, saved.entry.id === UNLISTED, saved.histories)) return false;
    this.row = new Row(this.recent, stored);
    void this.row.claim(hadIt).then((isOwn) => isOwn && this.saveSoon());
    return true;
  }

  /** The link leaves the address once it is open, so that a reload brings back any edits. */
  private openAddress(): boolean {
    const isOpened = this.host().view.openLink(location.hash);
    if (isOpened) {
      this.flush();
      history.replaceState(null, "", location.pathname + location.search);
    }
    return isOpened;
  }
}

function whyNotSaved(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const [cause, remedy] = isFull ? ["is full", ", or delete something under Recent"] : ["is forbidden or broken", ""];
  const advice = `Closing the tab will lose it: use Save as HTML${remedy}.`;
  return `Your work is not saved, since the browser's storage ${cause}. ${advice}`;
}
