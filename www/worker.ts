// A worker: one engine for each view on the page, or else a share of a folder.

import load, { Engine } from "./generated/phiscope";
import type { Reply, Request } from "./protocol";
import { TreeShare } from "./tree-worker";

const engines = new Map<number, Engine>();
let share: TreeShare | undefined;
let ready: Promise<unknown> = Promise.resolve();

async function serve(request: Request): Promise<void> {
  if ("module" in request) ready = load({ module_or_path: request.module });
  await ready;
  if ("tree" in request) {
    await (share ??= new TreeShare()).serve(request.tree);
  } else if ("actions" in request) {
    const { view, actions } = request;
    const engine = engines.get(view) ?? new Engine();
    engines.set(view, engine);
    engine.serve(actions, (updates: Uint8Array, isLast: boolean) => {
      postMessage({ view, updates, isLast } satisfies Reply, { transfer: [updates.buffer] });
    });
  } else if ("view" in request) {
    engines.get(request.view)?.free();
    engines.delete(request.view);
  }
}

onmessage = ({ data }: MessageEvent<Request>) => {
  serve(data).catch((error: unknown) => postMessage({ failure: String(error) } satisfies Reply));
};
