// The viewer's marks as CodeMirror decorations. Nothing here decides what is marked.

import { type Extension, type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, WidgetType, gutter } from "@codemirror/view";

import { syntax } from "./syntax";

/** `viewer::panes::Range`. */
export interface MarkedRange {
  from: number;
  to: number;
  kind: string;
}

/** `viewer::panes::Marks`. */
export interface Marks {
  ranges: MarkedRange[];
  lines: { at: number; kind: string; note: string }[];
  unknown: [number, number][];
}

/** `viewer::panes::MarkChange`: these marks replace those that start from `from` to `to`. */
export interface MarkChange {
  from: number;
  to: number;
  marks: Marks;
}

const STATUSES: Record<string, { sign: string; meaning: string } | undefined> = {
  matched: { sign: "✓", meaning: "Matched" },
  absent: { sign: "∅", meaning: "Absent, as it should be" },
  failed: { sign: "✗", meaning: "Failed" },
  differs: { sign: "≠", meaning: "Skipped after an earlier error, and would fail too" },
  suspect: { sign: "!", meaning: "Matched, but is the cause of a failure" },
  skipped: { sign: "–", meaning: "Skipped" },
};

function label(tag: string, className: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

class Status extends GutterMarker {
  constructor(private readonly kind: string) {
    super();
  }

  override eq(other: Status): boolean {
    return this.kind === other.kind;
  }

  override toDOM(): Node {
    const status = STATUSES[this.kind];
    const element = label("span", "status-sign", status?.sign ?? "");
    element.title = status?.meaning ?? "";
    element.dataset.status = this.kind;
    return element;
  }
}

class Label extends WidgetType {
  constructor(
    private readonly tag: "span" | "div",
    private readonly text: string,
  ) {
    super();
  }

  override eq(other: Label): boolean {
    return this.text === other.text;
  }

  override toDOM(): HTMLElement {
    const element = label(this.tag, this.tag === "div" ? "unknown-lines" : "line-note", "");
    // Drawn by the style sheet, so that a note takes no room and is not copied with the text.
    element.dataset.text = this.text;
    return element;
  }
}

interface Layer {
  decorations: DecorationSet;
  statuses: RangeSet<GutterMarker>;
}

function changed(old: Layer, change: MarkChange, text: Text, style: (kind: string) => Record<string, string>): Layer {
  const { marks } = change;
  const decorations: Range<Decoration>[] = [];
  const statuses = new Map<number, string>();
  for (const { from, to, kind } of marks.ranges) {
    if (from < to && to <= text.length) decorations.push(Decoration.mark({ attributes: style(kind) }).range(from, to));
  }
  for (const { at, kind, note } of marks.lines) {
    const line = text.lineAt(Math.min(at, text.length));
    // A line whose class changes is built anew, so a status that only the gutter shows gives it none.
    if (kind === "failed" || !STATUSES[kind])
      decorations.push(Decoration.line({ class: `line-${kind}` }).range(line.from));
    if (note) decorations.push(Decoration.widget({ widget: new Label("span", note), side: 1 }).range(line.to));
    if (STATUSES[kind] && statuses.get(line.from) !== "failed") statuses.set(line.from, kind);
  }
  for (const [first, last] of marks.unknown) {
    if (first > text.lines) continue;
    const words =
      last > text.lines ? "the rest is" : first === last ? `line ${first} is` : `lines ${first} to ${last} are`;
    const gap = Decoration.replace({ widget: new Label("div", `${words} not in the log`), block: true });
    decorations.push(gap.range(text.line(first).from, text.line(Math.min(last, text.lines)).to));
  }
  const markers = [...statuses].map(([at, kind]) => new Status(kind).range(at));
  const others = { filter: (start: number) => start < change.from || start > change.to, sort: true };
  return {
    decorations: old.decorations.update({ ...others, add: decorations }),
    statuses: old.statuses.update({ ...others, add: markers }),
  };
}

/** Marks that move with the text until they are replaced. */
function layer(style: (kind: string) => Record<string, string>) {
  const change = StateEffect.define<MarkChange>();
  const field = StateField.define<Layer>({
    create: () => ({ decorations: Decoration.none, statuses: RangeSet.of<GutterMarker>([]) }),
    update(old, { effects, changes, newDoc }) {
      const moved = changes.empty
        ? old
        : { decorations: old.decorations.map(changes), statuses: old.statuses.map(changes) };
      return effects.reduce(
        (now, effect) => (effect.is(change) ? changed(now, effect.value, newDoc, style) : now),
        moved,
      );
    },
    provide: (field) => EditorView.decorations.from(field, (layer) => layer.decorations),
  });
  return { change, field };
}

export const marks = layer((kind) => ({ class: `mark-${kind}` }));
export const highlights = layer((kind) => ({ "data-lit": kind }));

/** The earlier nest inside the later. */
export const decorations: Extension = [
  syntax,
  marks.field,
  highlights.field,
  gutter({ class: "statuses", markers: (view) => view.state.field(marks.field).statuses }),
];
