// The `<phi-scope>` element. With the attribute `page` it is the whole hosted page.

import { SharedEngine } from "./engine";
import { type Assets, reasonOf } from "./files";
import { Host } from "./host";
import { Keeper } from "./keeper";
import { styles } from "./styles";

export function defineElement(assets: Assets): void {
  let engine: Promise<SharedEngine> | undefined;

  class PhiScope extends HTMLElement {
    private readonly root = this.attachShadow({ mode: "open" });
    private connection?: AbortController;

    connectedCallback(): void {
      this.root.adoptedStyleSheets = [styles()];
      this.connection = new AbortController();
      this.start(this.connection.signal).catch((error: unknown) => {
        const message = `Phiscope could not load its WebAssembly module: ${reasonOf(error)}.`;
        this.root.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", className: "failure", textContent: message }));
      });
    }

    disconnectedCallback(): void {
      this.connection?.abort();
    }

    private async start(signal: AbortSignal): Promise<void> {
      const keeper: Keeper = new Keeper(() => host.view, signal);
      const [shared, open] = await Promise.all([(engine ??= SharedEngine.load(assets.wasm)), keeper.findStart(this.getAttribute("page") ?? "")]);
      if (signal.aborted) return;
      const host = new Host(this.root, shared, assets, keeper);
      signal.addEventListener("abort", () => host.destroy());
      open();
    }
  }

  if (!customElements.get("phi-scope")) customElements.define("phi-scope", PhiScope);
}
