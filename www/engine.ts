// The one compiled module and the one worker that every view on a page shares.

import { decompress } from "lzma1";

import { fetchAsset } from "./files";
import load from "./generated/phiscope";
import type { Reply, Request } from "./protocol";

/** A worker that has not answered for this long is taken to hang. */
const PATIENCE_SECONDS = 30;

export interface Client {
  receive(updates: Uint8Array, isLast: boolean): void;
  /** The worker is gone, with all that it held. The next request starts another. */
  stopped(reason: string): void;
}

/** The first byte of an LZMA stream with the usual settings. A server's error page is no such stream. */
const LZMA_SETTINGS = 0x5d;

function unpacked(packed: ArrayBuffer): Uint8Array<ArrayBuffer> {
  if (new Uint8Array(packed)[0] !== LZMA_SETTINGS) throw new Error("the file is not the packed module");
  return decompress(packed) as Uint8Array<ArrayBuffer>;
}

export class SharedEngine {
  private readonly clients = new Map<number, Client>();
  private readonly waiting = new Set<number>();
  // A blob worker starts from any origin, and from `file://`.
  private readonly source = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  private worker?: Worker;
  private watchdog?: number;
  private lastView = 0;

  private constructor(private readonly module: WebAssembly.Module) {}

  static async load(url: string): Promise<SharedEngine> {
    const module = await WebAssembly.compile(unpacked(await (await fetchAsset(url)).arrayBuffer()));
    await load({ module_or_path: module });
    return new SharedEngine(module);
  }

  join(client: Client): number {
    this.clients.set(++this.lastView, client);
    return this.lastView;
  }

  leave(view: number): void {
    this.clients.delete(view);
    this.worker?.postMessage({ view } satisfies Request);
    // Wasm memory never shrinks, so only ending the worker gives it back.
    if (this.clients.size === 0) this.stop("");
  }

  post(view: number, actions: Uint8Array): void {
    if (this.waiting.size === 0) this.watch();
    this.waiting.add(view);
    this.worker ??= this.start();
    this.worker.postMessage({ view, actions } satisfies Request, [actions.buffer]);
  }

  isWorkingFor(view: number): boolean {
    return this.waiting.has(view);
  }

  stop(reason: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.waiting.clear();
    clearTimeout(this.watchdog);
    for (const client of this.clients.values()) client.stopped(reason);
  }

  /** A worker that has the module, and is the caller's to end. */
  spawn(): Worker {
    const worker = new Worker(this.source, { name: "Phiscope" });
    worker.postMessage({ module: this.module } satisfies Request);
    return worker;
  }

  private start(): Worker {
    const worker = this.spawn();
    worker.onerror = () =>
      this.stop("The engine could not start. A Content-Security-Policy must allow `worker-src blob:`.");
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (worker === this.worker) this.receive(data);
    };
    return worker;
  }

  private receive(reply: Reply): void {
    if ("failure" in reply) return this.stop(`The engine failed or ran out of memory (${reply.failure}).`);
    if (reply.isLast) this.waiting.delete(reply.view);
    clearTimeout(this.watchdog);
    if (this.waiting.size > 0) this.watch();
    this.clients.get(reply.view)?.receive(reply.updates, reply.isLast);
  }

  private watch(): void {
    const giveUp = () => this.stop(`The engine gave no answer in ${PATIENCE_SECONDS} seconds, and was stopped.`);
    this.watchdog = window.setTimeout(giveUp, PATIENCE_SECONDS * 1000);
  }
}
