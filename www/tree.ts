// An open folder: its list of files, and the workers that share them. No text is kept here but the suites' settings.

import type { SharedEngine } from "./engine";
import { type GivenFile, readFile } from "./files";
import { type Folder, type FolderFile, fileOf } from "./folders";
import type { View } from "./generated/phiscope";
import type { TreeQuestion, TreeReply, TreeRequest } from "./protocol";

const MAX_WORKERS = 4;
/** How often the list is drawn again while answers come in. */
const REDRAW_MS = 120;
const SETTINGS = /(^|\/)lit\.(site\.|local\.)?cfg(\.py)?$/;

const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

export class Tree {
  private readonly files: (FolderFile | undefined)[] = [];
  private readonly settings: GivenFile[] = [];
  private workers: Worker[] = [];
  private question?: TreeQuestion;
  private isListed = false;
  private isClosed = false;
  private redraw?: number;
  private hasDrawnHits = false;

  constructor(
    private readonly engine: SharedEngine,
    private readonly view: View,
  ) {}

  async list(folder: Folder): Promise<void> {
    for await (const batch of folder.batches) {
      if (this.isClosed) return;
      const first = this.files.length;
      for (const file of batch) this.files.push(file);
      this.share(first);
      for (const file of batch) if (file && SETTINGS.test(file.path)) await this.addSettings(file);
      this.drawSoon();
    }
    this.isListed = true;
    this.broadcast({ isListed: true });
    this.drawSoon();
  }

  ask(question: TreeQuestion): void {
    [this.question, this.hasDrawnHits] = [question, false];
    if (this.workers.length === 0) this.start();
    this.broadcast({ question });
  }

  /** Ends the workers, which lose their filters. The next question starts others. */
  stop(closes: boolean): void {
    for (const worker of this.workers.splice(0)) worker.terminate();
    this.isClosed ||= closes;
  }

  /** A file, and then the settings that lie above it. */
  async withSettings(id: number): Promise<GivenFile[]> {
    const file = this.files[id];
    if (!file) return [];
    const above = this.settings.filter(({ name }) => name !== file.path && file.path.startsWith(folderOf(name)));
    return [await readFile(file.path, await fileOf(file)), ...above];
  }

  private start(): void {
    const count = Math.min(MAX_WORKERS, navigator.hardwareConcurrency || 1);
    this.workers = Array.from({ length: count }, () => {
      const worker = this.engine.spawn();
      worker.onmessage = ({ data }: MessageEvent<TreeReply>) => this.workers.includes(worker) && this.receive(data);
      return worker;
    });
    for (const { name, text } of this.settings) this.broadcast({ settings: [name, text] });
    this.share(0);
    if (this.isListed) this.broadcast({ isListed: true });
  }

  private receive(reply: TreeReply): void {
    if ("failure" in reply) {
      this.stop(false);
      return this.view.treeStopped(reply.failure);
    }
    this.view.treeReceive(reply.serial, reply.done, reply.results);
    if (reply.hasHits && reply.serial === this.question?.serial && !this.hasDrawnHits) {
      this.hasDrawnHits = true;
      this.draw();
    }
    this.drawSoon();
  }

  /** Deals out the files from `first` on. */
  private share(first: number): void {
    const count = this.workers.length;
    this.workers.forEach((worker, own) => {
      const files = this.files.slice(first).map((file, at) => ({ id: first + at, file }));
      worker.postMessage({ tree: { files: files.filter(({ id }) => id % count === own) } });
    });
  }

  private async addSettings(file: FolderFile): Promise<void> {
    const given = await fileOf(file)
      .then((it) => readFile(file.path, it))
      .catch(() => undefined);
    if (!given) return;
    this.settings.push(given);
    this.broadcast({ settings: [given.name, given.text] });
  }

  private broadcast(tree: TreeRequest): void {
    for (const worker of this.workers) worker.postMessage({ tree });
  }

  private drawSoon(): void {
    this.redraw ??= window.setTimeout(() => this.draw(), REDRAW_MS);
  }

  private draw(): void {
    clearTimeout(this.redraw);
    this.redraw = undefined;
    if (!this.isClosed) this.view.treeProgress(this.files.length, this.isListed);
  }
}
