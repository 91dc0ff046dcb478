// Puts each marked code block into a `<phi-scope>`. The mark is a comment before the block, since
// that is the one thing that every Markdown dialect passes on unchanged and no code host shows:
//
//     <!-- phi-scope function="main" editable -->
//
// and `<!-- phi-scope output -->` before the block that holds its output.

import { ATTRIBUTES } from "./embedding";

const MARK = /^\s*phi-scope(\s|$)/;
const OPTION = /([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;

/** Each comment counts once, however often it is moved. */
const used = new WeakSet<Comment>();

/** Handles the marks in the document, and those of pages that are swapped in without a reload. */
export function watchFences(): void {
  if (document.readyState === "loading") {
    return document.addEventListener("readystatechange", watchFences, { once: true });
  }
  const observer = new MutationObserver((records) => {
    embedMarked(records.flatMap((record) => [...record.addedNodes]).flatMap(marksIn));
  });
  embedMarked(marksIn(document));
  observer.observe(document, { childList: true, subtree: true });
}

function marksIn(root: Node): Comment[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_COMMENT);
  const marks: Comment[] = [];
  for (let node: Node | null = root; node; node = walker.nextNode()) {
    if (node instanceof Comment && node.isConnected && MARK.test(node.data)) marks.push(node);
  }
  return marks;
}

function embedMarked(marks: Comment[]): void {
  let test: Element | undefined;
  for (const mark of marks) {
    if (used.has(mark)) continue;
    used.add(mark);
    const [options, block] = [optionsOf(mark), blockAfter(mark)];
    const unknown = [...options.keys()].find((name) => !ATTRIBUTES.includes(name));
    if (options.has("output") && options.size === 1) {
      if (test && block) test.append(block);
      else complain(mark, "an output needs a marked test before it, and a code block after it");
      test = undefined;
    } else if (unknown !== undefined) {
      complain(mark, `there is no option "${unknown}"`);
    } else {
      test = document.createElement("phi-scope");
      for (const [name, value] of options) test.setAttribute(name, value);
      (block ?? mark).after(test);
      if (block) test.append(block);
    }
  }
}

function optionsOf(mark: Comment): Map<string, string> {
  const options = [...mark.data.replace(MARK, "").matchAll(OPTION)];
  return new Map(options.map(([, name, ...values]) => [name, values.find((value) => value !== undefined) ?? ""]));
}

/** The code block with all that its generator put around it, if that is what comes next. */
function blockAfter(mark: Comment): Element | undefined {
  const isBlank = (node: Node) => node instanceof Text && node.data.trim() === "";
  // In a list, some generators give a comment a paragraph of its own.
  const parent = mark.parentElement;
  const isWrapped = parent instanceof HTMLParagraphElement && parent.textContent.trim() === "";
  let next = (isWrapped ? parent : mark).nextSibling;
  while (next && isBlank(next)) next = next.nextSibling;
  return next instanceof Element && next.matches("pre, :is(div, figure, table):has(pre)") ? next : undefined;
}

function complain(mark: Comment, reason: string): void {
  const textContent = `Phiscope cannot use <!--${mark.data}-->: ${reason}.`;
  mark.after(Object.assign(document.createElement("p"), { role: "alert", textContent }));
}
