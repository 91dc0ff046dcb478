// The `<phi-scope>` element: an embedded view or, with the attribute `page`, the whole hosted page.

import { ATTRIBUTES, Embedding } from "./embedding";
import { SharedEngine } from "./engine";
import { failure } from "./failure";
import { watchFences } from "./fences";
import { type Assets, reasonOf } from "./files";
import { Host } from "./host";
import { Storage } from "./storage";
import { styles } from "./styles";

/** Defines the element, and makes one of each marked code block. A second call does nothing. */
export function defineElement(assets: Assets): void {
  if (customElements.get("phi-scope")) return;

  let loading: Promise<SharedEngine> | undefined;
  const engine = () =>
    (loading ??= SharedEngine.load(assets.wasm).catch((error: unknown) => {
      loading = undefined;
      throw new Error(`Phiscope could not load its WebAssembly module: ${reasonOf(error)}`);
    }));

  class PhiScope extends HTMLElement {
    static readonly observedAttributes = ATTRIBUTES;

    readonly #root = this.attachShadow({ mode: "open" });
    #embedding?: Embedding;
    #presence?: AbortController;

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [styles()];
    }

    connectedCallback(): void {
      if (this.#presence) return;
      const { signal } = (this.#presence = new AbortController());
      if (this.hasAttribute("page")) {
        this.#showPage(signal).catch((error: unknown) => this.#root.replaceChildren(failure(reasonOf(error))));
      } else {
        (this.#embedding ??= new Embedding(this.#root, engine, assets)).attend(signal);
      }
    }

    disconnectedCallback(): void {
      // An element that is only being moved is back by then, and keeps all that it has.
      queueMicrotask(() => {
        if (this.isConnected) return;
        this.#presence?.abort();
        this.#presence = undefined;
      });
    }

    attributeChangedCallback(): void {
      this.#embedding?.changed();
    }

    async #showPage(signal: AbortSignal): Promise<void> {
      const storage: Storage = new Storage(() => host, this.getAttribute("page") ?? "", signal);
      const [shared, open] = await Promise.all([engine(), storage.findStart()]);
      if (signal.aborted) return;
      const host = new Host(this.#root, shared, assets, storage);
      signal.addEventListener("abort", () => host.destroy());
      open();
    }
  }

  customElements.define("phi-scope", PhiScope);
  watchFences();
}
