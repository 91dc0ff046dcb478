// Where an element's test and output come from: its children, or the addresses in its attributes.

import { type GivenFile, readFile, reasonOf } from "./files";
import { maxBytes } from "./generated/phiscope";

export type Source = { text: string; address?: never } | { address: string; text?: never };

const BLOCKS = "pre, script[type='text/plain']";
/** What documentation systems add to a code block: line numbers and buttons. */
const TRIMMINGS = ".linenos, .lineno, button";

/** The test, then its output if there is one. Throws what an author has to know. */
export function sourcesOf(element: Element): Source[] {
  const blocks = [...element.querySelectorAll(BLOCKS)].filter((block) => !block.closest(TRIMMINGS));
  if (blocks.length > 2) throw new Error("<phi-scope> takes two blocks of code at most: a test, then its output");
  const hasBareText = !element.hasAttribute("src") && element.textContent.trim() !== "";
  if (blocks.length === 0 && hasBareText) blocks.push(element);
  const [test, output] = ["src", "output-src"].map((attribute, index): Source | undefined => {
    const address = element.getAttribute(attribute);
    return address ? { address } : blocks[index] && { text: textOf(blocks[index]) };
  });
  if (!test) throw new Error("<phi-scope> has no test: give it a <pre> child, or a src attribute");
  return output ? [test, output] : [test];
}

function textOf(block: Element): string {
  const code = block.querySelector(":scope > code") ?? block;
  const walker = document.createTreeWalker(code, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.matches(TRIMMINGS) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof HTMLUnknownElement) {
      throw new Error(`The browser took "<${node.localName}" in this code for a tag: write its "<" as "&lt;"`);
    }
    text += node instanceof HTMLBRElement ? "\n" : (node.nodeValue ?? "");
  }
  // A generator's markup has no indentation of its own, so all that there is belongs to the code.
  const isGenerated = block.childElementCount > 0 && !text.startsWith("\n") && text.endsWith("\n");
  return isGenerated ? text : outdented(text);
}

/** Without the blank lines at both ends, and the indentation that all other lines share. */
function outdented(text: string): string {
  const lines = text.split("\n");
  const isFilled = (line: string) => line.trim() !== "";
  const filled = lines.filter(isFilled);
  let margin = /^[ \t]*/.exec(filled[0] ?? "")?.[0] ?? "";
  for (const line of filled) while (!line.startsWith(margin)) margin = margin.slice(0, -1);
  const kept = lines.slice(lines.findIndex(isFilled), lines.findLastIndex(isFilled) + 1);
  return kept.map((line) => `${line.slice(margin.length)}\n`).join("");
}

export async function readSource(source: Source, signal: AbortSignal): Promise<GivenFile> {
  const { address, text } = source;
  try {
    if (address === undefined) return await readFile("", new Blob([text]));
    const response = await fetch(address, { signal }).catch(() => {
      throw new Error("the request failed, or CORS or a Content-Security-Policy forbids it");
    });
    if (!response.ok) throw new Error(`the server gave status ${response.status}`);
    const file = await readFile(nameOf(response.url), await bodyUpToLimit(response));
    if (/^\s*<!doctype html/i.test(file.text)) throw new Error("it is a web page, and not the file itself");
    return file;
  } catch (error) {
    throw new Error(`Phiscope cannot open ${address ?? "this code"}: ${reasonOf(error)}`, { cause: error });
  }
}

function nameOf(url: string): string {
  const name = url.startsWith("http") ? (new URL(url).pathname.split("/").at(-1) ?? "") : "";
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** Stops just past the limit, whatever length the server declares. */
async function bodyUpToLimit(response: Response): Promise<Blob> {
  const [chunks, reader] = [[] as BlobPart[], response.body?.getReader()];
  for (let size = 0; reader && size <= maxBytes();) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  await reader?.cancel();
  return new Blob(chunks);
}
