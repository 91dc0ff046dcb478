// The ways in which a browser gives a folder, each as a stream of its files. Hidden files and folders are left out.

import { createStore, get, set } from "idb-keyval";

export interface FolderFile {
  path: string;
  /** A worker gets a handle's file sooner than the page could hand it over. */
  source: File | FileSystemFileHandle;
}

export interface Folder {
  name: string;
  /** Each batch is one folder's files. `undefined` stands for a file or a folder that cannot be read. */
  batches: Batches | Iterable<Batch>;
}

type Batch = (FolderFile | undefined)[];
type Batches = AsyncIterable<Batch>;

declare global {
  interface Window {
    showDirectoryPicker?(): Promise<FileSystemDirectoryHandle>;
  }
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
  }
  interface FileSystemDirectoryHandle {
    requestPermission?(): Promise<PermissionState>;
    values(): AsyncIterable<FileSystemDirectoryHandle | FileSystemFileHandle>;
  }
}

/** A link that leads back to its own folder is followed no deeper than this. */
const MAX_DEPTH = 32;
const BATCH = 500;
const LAST_FOLDER = "last folder";

const handles = createStore("phiscope folders", "handles");
const isShown = (entry: { name: string }) => !entry.name.startsWith(".");
const byName = (one: { name: string }, other: { name: string }) => (one.name < other.name ? -1 : 1);

async function* ofHandle(folder: FileSystemDirectoryHandle, path: string, depth = 0): Batches {
  const entries = [];
  try {
    for await (const entry of folder.values()) if (isShown(entry)) entries.push(entry);
  } catch {
    yield [undefined];
  }
  entries.sort(byName);
  yield entries.filter((entry) => entry.kind === "file").map((source) => ({ path: `${path}/${source.name}`, source }));
  for (const entry of entries.filter((entry) => entry.kind === "directory")) {
    yield* depth < MAX_DEPTH ? ofHandle(entry, `${path}/${entry.name}`, depth + 1) : [[undefined]];
  }
}

async function* ofEntry(folder: FileSystemDirectoryEntry, depth = 0): Batches {
  const [reader, entries] = [folder.createReader(), [] as FileSystemEntry[]];
  const next = () =>
    new Promise<FileSystemEntry[] | undefined>((done) => reader.readEntries(done, () => done(undefined)));
  for (let more = await next(); more?.length !== 0; more = await next()) {
    if (!more) {
      yield [undefined];
      return;
    }
    entries.push(...more.filter(isShown));
  }
  const fileOf = (entry: FileSystemEntry) =>
    new Promise<FolderFile | undefined>((done) =>
      (entry as FileSystemFileEntry).file(
        (source) => done({ path: entry.fullPath.slice(1), source }),
        () => done(undefined),
      ),
    );
  const files = entries.sort(byName).filter((entry) => entry.isFile);
  for (let at = 0; at < files.length; at += BATCH) yield await Promise.all(files.slice(at, at + BATCH).map(fileOf));
  for (const entry of entries.filter((entry) => entry.isDirectory)) {
    yield* depth < MAX_DEPTH ? ofEntry(entry as FileSystemDirectoryEntry, depth + 1) : [[undefined]];
  }
}

async function* ofList(files: File[]): Batches {
  for (let at = 0; at < files.length; at += BATCH) {
    const batch = files.slice(at, at + BATCH).map((source) => ({ path: source.webkitRelativePath, source }));
    yield batch.filter(({ path }) => !path.includes("/."));
    await new Promise((resume) => setTimeout(resume));
  }
}

export function folderOfTexts(name: string, names: string[], texts: string[]): Folder {
  return { name, batches: [names.map((own, at) => ({ path: `${name}/${own}`, source: new File([texts[at]], own) }))] };
}

function remembered(handle: FileSystemDirectoryHandle): Folder {
  set(LAST_FOLDER, handle, handles).catch(() => {});
  return { name: handle.name, batches: ofHandle(handle, handle.name) };
}

/** The folders of a drop, as one. It must be asked while the event lasts. */
export function droppedFolder(data: DataTransfer): Promise<Folder> | undefined {
  const items = [...data.items].filter((item) => item.webkitGetAsEntry()?.isDirectory);
  const entries = items.map((item) => item.webkitGetAsEntry() as FileSystemDirectoryEntry);
  if (entries.length === 0) return undefined;
  async function* all() {
    for (const entry of entries) yield* ofEntry(entry);
  }
  const name = entries.map((entry) => entry.name).join(", ");
  const handle = entries.length === 1 ? items[0].getAsFileSystemHandle?.().catch(() => null) : undefined;
  return Promise.resolve(handle).then((handle) =>
    handle instanceof FileSystemDirectoryHandle ? remembered(handle) : { name, batches: all() },
  );
}

/** `undefined` if the user thinks better of it. */
export async function chosenFolder(): Promise<Folder | undefined> {
  if (window.showDirectoryPicker) {
    const cancelled = (error: unknown) => {
      if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
      return undefined;
    };
    return window.showDirectoryPicker().then(remembered, cancelled);
  }
  const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
  await new Promise((done) => Object.assign(input, { onchange: done, oncancel: done }).click());
  const files = [...(input.files ?? [])];
  return files.length > 0 ? { name: files[0].webkitRelativePath.split("/")[0], batches: ofList(files) } : undefined;
}

export async function lastFolderName(): Promise<string | undefined> {
  try {
    return (await get<FileSystemDirectoryHandle>(LAST_FOLDER, handles))?.name;
  } catch {
    return undefined;
  }
}

export async function lastFolder(): Promise<Folder> {
  const handle = await get<FileSystemDirectoryHandle>(LAST_FOLDER, handles);
  if (!handle || (await handle.requestPermission?.()) === "denied") throw new Error("the browser does not allow it");
  return remembered(handle);
}

export async function fileOf({ source }: FolderFile): Promise<File> {
  return source instanceof File ? source : source.getFile();
}
