// The life of one embedded view. The element's attributes and children say what is wanted, and
// `update` brings the view into line with them. Until it has, and whenever it cannot, the children
// show as plain code. Out of the document, nothing is held but a snapshot of the reader's work.

import { Appearance } from "./appearance";
import type { SharedEngine } from "./engine";
import { failure } from "./failure";
import { type Assets, reasonOf } from "./files";
import { Host } from "./host";
import { type Source, readSource, sourcesOf } from "./sources";

/** What the work remembers, in the order in which one choice depends on another. */
const CHOICES = ["run", "function", "graph", "compare", "query", "select"];

export const ATTRIBUTES = ["src", "output-src", ...CHOICES, "panes", "editable", "theme", "height"];

/** A view starts a little before it comes into sight. */
const LEAD = "200px";

export class Embedding {
  private readonly appearance: Appearance;
  private presence?: AbortSignal;
  private isSeen = false;
  private isDue = false;
  private host?: Host;
  private message?: HTMLElement;
  /** The sources that are open or being opened, as JSON. */
  private wanted?: string;
  /** Set while they are being opened. */
  private opening?: AbortController;
  /** The attributes as the view was last told them. */
  private applied = new Map<string, string>();
  private kept?: { sources: string; work: Uint8Array; applied: Map<string, string> };

  constructor(
    private readonly root: ShadowRoot,
    private readonly engine: () => Promise<SharedEngine>,
    private readonly assets: Assets,
  ) {
    root.append(document.createElement("slot"));
    this.appearance = new Appearance(root);
  }

  /** Serves the element until `presence` is aborted. */
  attend(presence: AbortSignal): void {
    this.presence = presence;
    const sight = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        sight.disconnect();
        this.isSeen = true;
        this.changed();
      },
      { rootMargin: LEAD },
    );
    sight.observe(this.root.host);
    const children = new MutationObserver(() => this.changed());
    children.observe(this.root.host, { childList: true, characterData: true, subtree: true });
    document.addEventListener("readystatechange", () => this.changed(), { signal: presence });
    presence.addEventListener("abort", () => {
      sight.disconnect();
      children.disconnect();
      this.isSeen = false;
      this.keep();
      this.close();
    });
    this.changed();
  }

  /** Changes that are made together are applied together. */
  changed(): void {
    if (this.isDue) return;
    this.isDue = true;
    queueMicrotask(() => {
      this.isDue = false;
      // While the document is being parsed, the children may be incomplete.
      if (!this.presence?.aborted && document.readyState !== "loading") void this.update();
    });
  }

  private async update(): Promise<void> {
    let opening: AbortController | undefined;
    try {
      const sources = sourcesOf(this.root.host);
      this.appearance.fit(sources[0].text);
      if (!this.isSeen) return;
      if (JSON.stringify(sources) !== this.wanted) {
        this.opening?.abort();
        this.opening = opening = new AbortController();
        this.wanted = JSON.stringify(sources);
        await this.open(sources, opening.signal);
      }
      if (this.host && !this.opening) this.configure(this.host, true);
    } catch (error) {
      if (opening?.signal.aborted) return;
      this.close();
      this.say(reasonOf(error));
    }
  }

  private async open(sources: Source[], signal: AbortSignal): Promise<void> {
    const engine = await this.engine();
    const kept = this.kept?.sources === this.wanted ? this.kept : undefined;
    const files = kept ? [] : await Promise.all(sources.map((source) => readSource(source, signal)));
    signal.throwIfAborted();
    const host = (this.host ??= this.mount(engine));
    host.view.dismissErrors();
    if (kept) {
      host.restore(kept.work, false);
      this.applied = new Map(kept.applied);
    } else {
      host.view.open(files, "whole");
      // The query is the one choice that outlives an opening.
      for (const name of CHOICES) if (name !== "query") this.applied.delete(name);
    }
    this.configure(host, false);
    await host.settled();
    signal.throwIfAborted();
    this.kept = this.opening = undefined;
    this.say(undefined);
    this.appearance.fit(files.at(0)?.text);
    host.frame.classList.add("started");
  }

  private mount(engine: SharedEngine): Host {
    const host = new Host(this.root, engine, this.assets);
    // Documentation systems take `s`, `/` and the arrow keys for themselves.
    for (const type of ["keydown", "keypress", "keyup"]) {
      host.frame.addEventListener(type, (event) => event.stopPropagation());
    }
    return host;
  }

  /** Applies only what has changed, so as not to undo what the reader has chosen since. */
  private configure(host: Host, dismissesErrors: boolean): void {
    const element = this.root.host;
    const valueOf = (name: string) => element.getAttribute(name) ?? "";
    const changed = ["panes", ...CHOICES].filter((name) => valueOf(name) !== (this.applied.get(name) ?? ""));
    if (dismissesErrors && changed.length > 0) host.view.dismissErrors();
    for (const name of changed) {
      this.applied.set(name, valueOf(name));
      host.view.configure(name, valueOf(name));
    }
    for (const pane of [0, 1]) host.editor(pane).setEditable(element.hasAttribute("editable"));
  }

  private keep(): void {
    if (!this.host || !this.wanted || this.opening) return;
    // The snapshot lacks the panes, and any choice that the worker has not answered yet.
    const applied = new Map(this.host.isBusy ? [] : [...this.applied].filter(([name]) => name !== "panes"));
    this.kept = { sources: this.wanted, work: this.host.view.snapshot().bytes, applied };
  }

  private close(): void {
    this.opening?.abort();
    this.host?.destroy();
    this.host = this.opening = this.wanted = undefined;
    this.applied.clear();
  }

  private say(reason: string | undefined): void {
    this.message?.remove();
    this.message = reason === undefined ? undefined : failure(reason);
    if (this.message) this.root.prepend(this.message);
    this.appearance.holdRoom(reason === undefined);
  }
}
