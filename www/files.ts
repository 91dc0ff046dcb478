// Files in and out: reading what the user opens, and the downloads.

import { maxBytes } from "./generated/phiscope";

/** Where the script, the wasm module and the hosted page are. `page` is empty where that is not known. */
export interface Assets {
  script: string;
  wasm: string;
  page: string;
}

export interface GivenFile {
  name: string;
  text: string;
  bytes?: Uint8Array;
}

/** The most that every browser allows a canvas, along a side and in all. */
const CANVAS_SIDE = 16_384;
const CANVAS_AREA = 64e6;
const PNG_SCALE = 2;

function read(blob: Blob, how: "readAsText" | "readAsDataURL"): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error ?? new Error("it cannot be read"));
    reader[how](blob);
  });
}

export const textOf = (blob: Blob): Promise<string> => read(blob, "readAsText");

export async function readFile(name: string, blob: Blob): Promise<GivenFile> {
  if (blob.size > maxBytes()) throw new Error(`it is larger than the limit of ${maxBytes() >> 20} MiB`);
  const [text, buffer] = await Promise.all([textOf(blob), blob.arrayBuffer()]);
  return { name, text, bytes: new Uint8Array(buffer) };
}

const fetchedAssets = new Map<string, Promise<Blob>>();

/** One of Phiscope's own files. It is kept, and fetched again only if that failed. */
export function fetchAsset(url: string): Promise<Blob> {
  const fetched =
    fetchedAssets.get(url) ??
    fetch(url).then((response) => {
      if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
      return response.blob();
    });
  fetchedAssets.set(url, fetched);
  fetched.catch(() => fetchedAssets.delete(url));
  return fetched;
}

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function pngOf(svg: string, shrunk: (scale: number) => void): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(PNG_SCALE, CANVAS_SIDE / Math.max(width, height), Math.sqrt(CANVAS_AREA / (width * height)));
  if (scale < 1) shrunk(scale);
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** One file that holds the script, the wasm module and the work, and so needs no network. */
export async function standalonePage(assets: Assets, title: string, fragment: string): Promise<Blob> {
  const inlined = async (url: string, type: string) =>
    read(new Blob([await fetchAsset(url)], { type }), "readAsDataURL");
  const page = document.implementation.createHTMLDocument(`${title} · Phiscope`);
  const add = (parent: Element, tag: string, attributes: Record<string, string>) => {
    const element = parent.appendChild(page.createElement(tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  };
  page.documentElement.lang = "en";
  add(page.head, "meta", { name: "viewport", content: "width=device-width, initial-scale=1" });
  add(page.body, "phi-scope", { page: `#${fragment}` });
  add(page.body, "script", {
    src: await inlined(assets.script, "text/javascript;charset=utf-8"),
    "data-wasm": await inlined(assets.wasm, "application/x-lzma"),
    "data-page": assets.page,
  });
  return new Blob(["\ufeff<!doctype html>\n", page.documentElement.outerHTML], { type: "text/html" });
}

export function reasonOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
}
