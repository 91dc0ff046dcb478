// A worker's share of a folder. It goes through its files once for each question, and starts anew at the next.

import { textOf } from "./files";
import type { FolderFile } from "./folders";
import { TreeReader, maxBytes } from "./generated/phiscope";
import type { TreeQuestion, TreeReply, TreeRequest } from "./protocol";

/** How many files are being read at a time, and how many bytes of them. */
const READ_AHEAD = 24;
const READ_AHEAD_BYTES = 32 << 20;
const REPORT_MS = 60;

interface Entry {
  id: number;
  file?: FolderFile;
}

export class TreeShare {
  private readonly reader = new TreeReader();
  private readonly files: Entry[] = [];
  private question?: TreeQuestion;
  private isListed = false;
  private isRunning = false;
  /** The next file for this question, and how many have been passed since the last report. */
  private next = 0;
  private done = 0;
  private reported = 0;

  async serve(request: TreeRequest): Promise<void> {
    if ("files" in request) for (const entry of request.files) this.files.push(entry);
    else if ("settings" in request) this.reader.addSettings(...request.settings);
    else if ("isListed" in request) this.isListed = true;
    else {
      this.report();
      this.reader.ask(request.question.bytes);
      [this.question, this.next, this.done, this.reported] = [request.question, 0, 0, 0];
    }
    if (this.isRunning) return;
    this.isRunning = true;
    // A test's flags come from settings that may be found after it.
    while (this.question && this.next < this.files.length && (this.isListed || !this.question.lints))
      await this.readSome();
    this.isRunning = false;
    this.report();
  }

  private async readSome(): Promise<void> {
    const [question, batch] = [this.question, [] as Entry[]];
    let end = this.next;
    for (; end < this.files.length && batch.length < READ_AHEAD; end++) {
      const entry = this.files[end];
      if (!entry.file || this.reader.wants(entry.id, entry.file.path)) batch.push(entry);
    }
    const files = await Promise.all(batch.map(({ file }) => this.open(file)));
    let room = READ_AHEAD_BYTES;
    const read = (file?: File) => file && textOf(file).catch(() => undefined);
    const early = files.map((file) => (file && (room -= file.size) > 0 ? read(file) : undefined));
    for (const [at, { id, file }] of batch.entries()) {
      const isTooLarge = (files[at]?.size ?? 0) > maxBytes();
      const text = isTooLarge ? undefined : await (early[at] ?? read(files[at]));
      if (question !== this.question) return;
      if (file && text !== undefined) this.reader.read(id, file.path, text);
      else this.reader.skip(id, isTooLarge ? "too large" : "unreadable");
      if (this.reader.hasResults && performance.now() > this.reported + REPORT_MS) this.report();
    }
    if (question !== this.question) return;
    [this.done, this.next] = [this.done + end - this.next, end];
    if (this.reported > 0 && performance.now() > this.reported + REPORT_MS) this.report();
    else if (this.reported === 0 && this.done > 500) this.report(false);
  }

  /** A handle gives its file as it now is. */
  private async open(file?: FolderFile): Promise<File | undefined> {
    return file?.source instanceof File ? file.source : file?.source.getFile().catch(() => undefined);
  }

  /** The first hits of a question are sent at once, and later ones now and then. */
  private report(counts = true): void {
    const hasHits = this.reader.hasResults;
    if (!this.question || (!hasHits && this.done === 0)) return;
    postMessage({
      serial: this.question.serial,
      done: this.done,
      hasHits,
      results: this.reader.take(),
    } satisfies TreeReply);
    this.done = 0;
    if (counts) this.reported = performance.now();
  }
}
