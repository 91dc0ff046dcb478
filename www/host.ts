// One mounted view, and all that it needs of the browser. Rust's side of this is `src/ui/host.rs`.

import { Editor, type Histories, type Owner } from "./editor";
import type { Client, SharedEngine } from "./engine";
import { type Assets, type GivenFile, download, fetchAsset, pngOf, readFile, reasonOf, standalonePage } from "./files";
import { type Folder, chosenFolder, droppedFolder, folderOfTexts, lastFolder, lastFolderName } from "./folders";
import { type Snapshot, View } from "./generated/phiscope";
import type { Work } from "./row";
import type { Storage } from "./storage";
import { isDark, restoreTheme, switchTheme } from "./theme";
import { Tree } from "./tree";

/** A longer undo history is not saved. What replaces a whole text is under Recent in any case. */
const MAX_HISTORY_LENGTH = 1 << 20;

export class Host implements Client, Owner {
  readonly frame = Object.assign(document.createElement("div"), { className: "frame" });
  readonly view: View;
  readonly isPage: boolean;
  readonly pageUrl: string;
  private readonly editors: Editor[];
  private readonly id: number;
  private readonly announced = new Map<string, string | null>();
  private readonly waiters: { resolve: () => void; reject: (error: Error) => void }[] = [];
  /** What Ctrl+Z undoes when no text has the focus. */
  private lastChange?: Editor | "opening";
  /** Those of the work that is being restored. */
  private restoring?: string;
  private tree?: Tree;
  private readonly ended = new AbortController();

  /** Only the hosted page has `storage`. */
  constructor(
    private readonly root: ShadowRoot,
    private readonly engine: SharedEngine,
    private readonly assets: Assets,
    private readonly storage?: Storage,
  ) {
    this.isPage = storage !== undefined;
    this.pageUrl = assets.page;
    this.editors = [0, 1].map((pane) => new Editor(root, pane, this));
    root.append(this.frame);
    this.view = new View(this.frame, this);
    this.id = engine.join(this);
    if (this.isPage) {
      restoreTheme(root.host);
      void this.offerLastFolder();
      addEventListener("popstate", () => this.tree && this.view.showList(), { signal: this.ended.signal });
      // Save as HTML needs them, and the network may be gone by then.
      for (const url of [assets.script, assets.wasm]) fetchAsset(url).catch(() => {});
    }
  }

  destroy(): void {
    this.ended.abort();
    this.stopTree(true);
    this.engine.leave(this.id);
    for (const editor of this.editors) editor.destroy();
    this.view.free();
    this.frame.remove();
  }

  get isBusy(): boolean {
    return this.engine.isWorkingFor(this.id);
  }

  /** Resolves once all that was asked of the worker is on screen, and rejects if the worker stops first. */
  async settled(): Promise<void> {
    if (this.isBusy) await new Promise<void>((resolve, reject) => this.waiters.push({ resolve, reject }));
  }

  receive(updates: Uint8Array, isLast: boolean): void {
    this.view.receive(updates, isLast);
    if (!this.isBusy) for (const { resolve } of this.waiters.splice(0)) resolve();
  }

  stopped(reason: string): void {
    this.view.stopped(reason);
    for (const { reject } of this.waiters.splice(0)) reject(new Error(reason));
  }

  editor(pane: number): Editor {
    return this.editors[pane];
  }

  get isDark(): boolean {
    return isDark(this.root.host);
  }

  switchTheme(): void {
    switchTheme(this.root.host);
  }

  announce(name: string, value: string | null = null): void {
    if (value === (this.announced.get(name) ?? null)) return;
    this.announced.set(name, value);
    const event = new CustomEvent(`phiscope-${name}`, { bubbles: true, detail: { [name]: value } });
    // A listener may change or remove the element, which must not happen inside a call from Rust.
    queueMicrotask(() => this.root.host.dispatchEvent(event));
  }

  /** `actions` is a window on wasm memory, so it is copied. */
  post(actions: Uint8Array): void {
    this.engine.post(this.id, actions.slice());
  }

  cancel(): void {
    this.engine.stop("The work was cancelled.");
  }

  openFiles(files: FileList | undefined, aim: string): void {
    const read = (file: File) => this.attempt(`\`${file.name}\` cannot be opened`, readFile(file.name, file));
    void Promise.all([...(files ?? [])].map(read)).then((given) => {
      const readable = given.filter((file): file is GivenFile => file !== undefined);
      this.view.open(readable, aim);
    });
  }

  openFolder(again: boolean): void {
    void this.openTree(again ? lastFolder() : chosenFolder());
  }

  openExampleFolder(name: string, names: string[], texts: string[]): void {
    void this.readTree(folderOfTexts(name, names, texts));
  }

  openDroppedFolder(data: DataTransfer): boolean {
    const folder = droppedFolder(data);
    if (folder) void this.openTree(folder);
    return folder !== undefined;
  }

  askTree(serial: number, question: Uint8Array, lints: boolean): void {
    this.tree?.ask({ serial, bytes: question.slice(), lints });
  }

  stopTree(closes: boolean): void {
    this.tree?.stop(closes);
    if (closes) this.tree = undefined;
  }

  /** The browser's Back then leads to the results. */
  openFromTree(file: number, line: number): void {
    void this.attempt("That file cannot be opened", this.tree?.withSettings(file)).then((files) => {
      if (!files) return;
      if (history.state !== "found") history.pushState("found", "");
      this.view.openFound(files, line);
    });
  }

  private async openTree(coming: Promise<Folder | undefined>): Promise<void> {
    const folder = await this.attempt("The folder cannot be opened", coming);
    if (folder) await this.readTree(folder);
  }

  private async readTree(folder: Folder): Promise<void> {
    this.stopTree(true);
    const tree = (this.tree = new Tree(this.engine, this.view));
    this.view.treeOpened(folder.name);
    void this.offerLastFolder();
    await this.attempt("The folder cannot be read", tree.list(folder));
  }

  private async offerLastFolder(): Promise<void> {
    const name = await lastFolderName();
    if (!this.ended.signal.aborted) this.view.offerFolder(name);
  }

  download(name: string, format: string, text: string): void {
    const type = format === "svg" ? "image/svg+xml" : "text/vnd.graphviz";
    const shrunk = (scale: number) =>
      this.view.complain(
        `No PNG can be that large, so it has ${Math.floor(scale * 100)}% of the graph's size. SVG keeps all of it.`,
      );
    this.offer(
      `${name}.${format}`,
      format === "png" ? pngOf(text, shrunk) : Promise.resolve(new Blob([text], { type })),
    );
  }

  downloadFile(name: string, bytes: Uint8Array): void {
    download(name, new Blob([bytes.slice()], { type: "application/octet-stream" }));
  }

  downloadPage(name: string, fragment: string): void {
    this.offer(`${name}.html`, standalonePage(this.assets, name, fragment));
  }

  async copy(text: string, done: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.view.remark(done);
    } catch {
      this.view.complain("The browser does not allow copying. Copy this by hand:", text);
    }
  }

  snapshot(): Work {
    return this.withHistories(this.view.snapshot());
  }

  /** Opens saved work, and tells whether it could. */
  restore(bytes: Uint8Array, isExample: boolean, histories?: string): boolean {
    this.restoring = histories;
    const isOpened = this.view.restore(bytes, isExample);
    this.restoring = this.lastChange = undefined;
    return isOpened;
  }

  forgetHistories(): void {
    const histories = JSON.parse(this.restoring || "[{},{}]") as Histories[];
    this.editors.forEach((editor, pane) => editor.forget(histories[pane]));
  }

  changed(editor: Editor): void {
    this.lastChange = editor;
  }

  undoOpening(): boolean {
    const wasOpening = this.lastChange === "opening";
    if (wasOpening) this.back();
    return wasOpening;
  }

  undo(isRedo: boolean): void {
    const last = this.lastChange ?? this.editors[0];
    // An editor calls Rust, which has called this.
    queueMicrotask(() => (last === "opening" ? isRedo || this.back() : isRedo ? last.redo() : last.undo()));
  }

  back(): void {
    this.storage?.back();
  }

  save(): void {
    this.storage?.saveSoon();
  }

  replaced(old: Snapshot, putAway: boolean): void {
    this.storage?.replaced(this.withHistories(old), putAway);
    if (this.storage) this.lastChange = "opening";
  }

  keep(work: Snapshot): void {
    this.storage?.keep(work);
  }

  listRecent(): void {
    void this.storage?.list();
  }

  recall(id: string): void {
    void this.attempt("That work cannot be opened", this.storage?.recall(id));
  }

  delete(id: string): void {
    void this.attempt("That work cannot be deleted", this.storage?.delete(id));
  }

  undelete(): void {
    void this.storage?.undelete();
  }

  private withHistories(snapshot: Snapshot): Work {
    const histories = JSON.stringify(this.editors.map((editor) => editor.histories));
    const isKept = histories !== "[{},{}]" && histories.length <= MAX_HISTORY_LENGTH;
    return { ...snapshot, histories: isKept ? histories : undefined };
  }

  private offer(name: string, made: Promise<Blob>): void {
    void this.attempt(`\`${name}\` cannot be made`, made).then((blob) => blob && download(name, blob));
  }

  private async attempt<T>(failure: string, work?: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      this.view.complain(`${failure}: ${reasonOf(error)}.`);
      return undefined;
    }
  }
}
