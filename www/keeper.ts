// When the hosted page saves its work, and what it opens with.

import type { View } from "./generated/phiscope";
import { type Recalled, Store } from "./store";

const SAVE_DELAY_MS = 400;

export class Keeper {
  private readonly store = new Store();
  private pending?: { title: string; listed: boolean };
  private timer?: number;
  private hasComplained = false;

  constructor(
    private readonly view: () => View,
    signal: AbortSignal,
  ) {
    addEventListener("pagehide", () => (this.flush(), void this.store.leave()), { signal });
    document.addEventListener("visibilitychange", () => this.flush(), { signal });
    addEventListener("hashchange", () => this.openAddress(), { signal });
  }

  /**
   * Finds what to open, and gives a function that opens it: the link in the address, else what this tab
   * had, else the link that a saved file holds, else the latest work, else the first example.
   */
  async findStart(ownLink: string): Promise<() => void> {
    let restore = () => false;
    try {
      const id = this.store.tabId ?? (ownLink ? undefined : (await this.store.entries()).at(0)?.id);
      const saved = id && (await this.store.read(id));
      if (saved) restore = () => this.restore(id, saved);
    } catch {
      // Saving fails for the same reason, and says so once there is something to lose.
    }
    return () => {
      if (!this.openAddress() && !restore() && !this.view().openLink(ownLink)) this.view().openExample();
    };
  }

  save(title: string, listed: boolean): void {
    document.title = listed ? `${title} · Phiscope` : "Phiscope";
    this.pending = { title, listed };
    this.timer ??= window.setTimeout(() => this.flush(), SAVE_DELAY_MS);
  }

  putAway(): void {
    this.flush();
    this.store.detach();
  }

  async list(): Promise<void> {
    this.flush();
    const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
    const entries = await this.store.entries();
    this.view().showSaved(entries.map(({ id, title, time }) => ({ id, title, when: dates.format(time) })));
  }

  async recall(id: string): Promise<void> {
    this.flush();
    if (await this.store.isOpen(id)) return;
    const saved = await this.store.read(id);
    if (!saved) throw new Error("another tab has deleted it");
    this.restore(id, saved);
  }

  async forget(id: string): Promise<void> {
    await this.store.forget(id);
    await this.list();
  }

  flush(): void {
    const { pending } = this;
    clearTimeout(this.timer);
    this.timer = this.pending = undefined;
    if (!pending) return;
    if (!pending.listed) return this.store.writeExample(this.view().snapshot());
    this.store.write(this.view().snapshot(), pending.title).then(
      () => (this.hasComplained = false),
      (error: unknown) => {
        if (!this.hasComplained) this.view().complain(whyNotSaved(error));
        this.hasComplained = true;
      },
    );
  }

  private restore(id: string, saved: Recalled): boolean {
    const opened = this.view().restore(saved.bytes, saved.isExample);
    if (opened) this.store.resume(id);
    return opened;
  }

  /** The link leaves the address once it is open, so that a reload brings back any edits. */
  private openAddress(): boolean {
    const opened = this.view().openLink(location.hash);
    if (opened) {
      this.flush();
      history.replaceState(null, "", location.pathname + location.search);
    }
    return opened;
  }
}

function whyNotSaved(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const [cause, remedy] = isFull ? ["is full", ", or delete something under Recent"] : ["is forbidden or broken", ""];
  const advice = `Closing the tab will lose it: use Save as HTML${remedy}.`;
  return `Your work is not saved, since the browser's storage ${cause}. ${advice}`;
}
