// Syntax colours as CodeMirror decorations, for the lines that it draws.

import type { Range } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

import type { MarkedRange } from "./decorations";
import { colours } from "./generated/phiscope";

const MAX_COLOURED_LENGTH = 2000;

/** After a jump, how long the lines that are drawn out of sight wait for their colours. */
const CATCH_UP_MS = 80;

/** Tools push a comment far to the right, where it would wrap. Those spaces are drawn narrow. */
const PADDING = /\S {12,}[;#/@]/;
const squeezed = Decoration.mark({ class: "padding" });

/** Each range counts from the start of the line. */
function coloursOf(text: string): Range<Decoration>[] {
  const ranges = (colours(text) as MarkedRange[]).filter(({ from, to }) => from < to);
  return ranges.map(({ from, to, kind }) => Decoration.mark({ class: kind }).range(from, to));
}

/**
 * CodeMirror draws several screens of lines. Dragging the scroll bar replaces them all in each frame, so
 * then only those in sight are coloured at once.
 */
class Syntax {
  decorations: DecorationSet = Decoration.none;
  private known = new Map<string, Range<Decoration>[]>();
  private viewport: { from: number; to: number };
  /** What was in sight at the last scroll event. Asking during an update would have the page laid out. */
  sight = { top: 0, height: 0 };
  private isBehind = false;
  private timer?: number;

  constructor(private readonly view: EditorView) {
    this.viewport = view.viewport;
    this.colour(() => true);
  }

  update({ docChanged, viewportChanged }: ViewUpdate): void {
    if (!docChanged && !viewportChanged && !this.isBehind) return;
    const { viewport, viewportLineBlocks: blocks } = this.view;
    const jumped = viewport.from > this.viewport.to || viewport.to < this.viewport.from;
    this.viewport = viewport;
    if (jumped && !docChanged) {
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => ((this.timer = undefined), this.view.dispatch({})), CATCH_UP_MS);
    }
    this.isBehind = this.timer !== undefined;
    const { top, height } = this.sight;
    // A jump to a position comes before the scrolling that follows it.
    const hurries = this.isBehind && blocks[0].top <= top && top < blocks[blocks.length - 1].bottom;
    this.colour((block) => !hurries || (block.bottom > top - 100 && block.top < top + height + 100));
  }

  destroy(): void {
    clearTimeout(this.timer);
  }

  private colour(isWanted: (block: { top: number; bottom: number }) => boolean): void {
    const ranges: Range<Decoration>[] = [];
    const known = new Map<string, Range<Decoration>[]>();
    for (const block of this.view.viewportLineBlocks) {
      const line = this.view.state.doc.lineAt(block.from);
      const text = line.text.slice(0, MAX_COLOURED_LENGTH);
      if (isWanted(block)) {
        const coloured = this.known.get(text) ?? coloursOf(text);
        known.set(text, coloured);
        ranges.push(...coloured.map(({ from, to, value }) => value.range(line.from + from, line.from + to)));
      }
      const padding = PADDING.exec(text);
      const at = line.from + (padding?.index ?? 0);
      if (padding) ranges.push(squeezed.range(at + 2, at + padding[0].length - 1));
    }
    this.known = known;
    this.decorations = Decoration.set(ranges, true);
  }
}

export const syntax = ViewPlugin.fromClass(Syntax, {
  decorations: (plugin) => plugin.decorations,
  eventObservers: {
    scroll(_, { scrollDOM }) {
      this.sight = { top: scrollDOM.scrollTop, height: scrollDOM.clientHeight };
    },
  },
});
