// One CodeMirror editor: it reports edits, the caret, the pointer and what is in view, and shows marks.

import {
  deleteCharBackward,
  deleteCharBackwardStrict,
  history,
  historyKeymap,
  insertNewlineAndIndent,
  insertNewlineKeepIndent,
  standardKeymap,
} from "@codemirror/commands";
import { Annotation, Compartment, EditorState, type Extension, type StateEffect, Transaction } from "@codemirror/state";
import {
  type Command,
  EditorView,
  type ViewUpdate,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";

import { type Marks, decorations, lights, marks } from "./decorations";
import { type View, maxBytes } from "./generated/phiscope";

/** On a change that the viewer already knows of. */
const fromViewer = Annotation.define<true>();

/** The caret still moves, but a phone shows no keyboard. */
const READ_ONLY = [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })];

/** The two standard commands that ask a language how it indents have plain twins. */
function plain(command?: Command): Command | undefined {
  if (command === insertNewlineAndIndent) return insertNewlineKeepIndent;
  return command === deleteCharBackward ? deleteCharBackwardStrict : command;
}

const KEYS = [...standardKeymap, ...historyKeymap].map((key) => ({
  ...key,
  run: plain(key.run),
  shift: plain(key.shift),
}));

const NAMES = ["Test", "Output"];
const INVITATIONS = ["Paste or drop a test, a listing or a failure log", "Paste or drop the tool's output"];

export class Editor {
  private readonly editor: EditorView;
  private readonly editing = new Compartment();
  private editable = true;
  private pointed?: number;
  private readonly unshown: StateEffect<Marks>[] = [];

  constructor(
    root: ShadowRoot,
    private readonly pane: number,
    private readonly view: () => View,
  ) {
    this.editor = new EditorView({ root, state: this.stateOf("") });
    // On the whole editor, so that the gutter counts as part of its line.
    this.dom.addEventListener("pointermove", (event) => this.point(event.buttons ? undefined : this.offsetAt(event)));
    this.dom.addEventListener("pointerleave", () => this.point(undefined));
    this.dom.addEventListener("click", (event) => {
      const isOnScrollbar = event.target === this.editor.scrollDOM;
      if (this.editor.state.selection.main.empty && !isOnScrollbar) view().click(pane, this.offsetAt(event));
    });
  }

  get dom(): HTMLElement {
    return this.editor.dom;
  }

  setText(text: string, undoable: boolean): void {
    const { doc } = this.editor.state;
    if (!undoable) {
      this.editor.setState(this.stateOf(text));
      this.editor.dispatch({ effects: EditorView.scrollIntoView(0, { y: "center" }) });
    } else if (doc.length !== text.length || doc.toString() !== text) {
      this.editor.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations: fromViewer.of(true) });
    }
    this.reportWindow();
  }

  setMarks(value: Marks): void {
    this.show(marks.set.of(value));
  }

  setLights(value: Marks): void {
    const isDark = this.editor.state.field(lights.field).decorations.size === 0;
    if (!isDark || value.ranges.length + value.lines.length > 0) this.show(lights.set.of(value));
  }

  setEditable(editable: boolean): void {
    this.editable = editable;
    this.editor.dispatch({ effects: this.editing.reconfigure(editable ? [] : READ_ONLY) });
  }

  /** Scrolls only the editor itself, never the page around it, and only if need be. */
  reveal(offset: number): void {
    const at = Math.min(offset, this.editor.state.doc.length);
    const { scrollTop, clientHeight } = this.editor.scrollDOM;
    const { top, bottom } = this.editor.lineBlockAt(at);
    if (clientHeight > 0 && top >= scrollTop && bottom <= scrollTop + clientHeight) return;
    this.editor.dispatch({ effects: EditorView.scrollIntoView(at, { y: "center" }) });
  }

  change(edits: { from: number; to: number; insert: string }[]): void {
    if (this.editable) this.editor.dispatch({ changes: edits });
  }

  destroy(): void {
    this.editor.destroy();
  }

  /** Each dispatch has the browser lay the page out, so the marks and the lights of one answer share one. */
  private show(effect: StateEffect<Marks>): void {
    if (this.unshown.push(effect) === 1)
      queueMicrotask(() => this.editor.dispatch({ effects: this.unshown.splice(0) }));
  }

  private stateOf(doc: string): EditorState {
    const extensions: Extension = [
      lineNumbers(),
      decorations,
      highlightSpecialChars(),
      history(),
      keymap.of(KEYS),
      placeholder(INVITATIONS[this.pane]),
      this.editing.of(this.editable ? [] : READ_ONLY),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": NAMES[this.pane], tabindex: "0" }),
      EditorState.changeFilter.of((transaction) => this.fits(transaction)),
      EditorView.updateListener.of((update) => this.report(update)),
      EditorView.scrollHandler.of((editor, range, { y }) => y === "center" && centre(editor, range.head)),
      EditorView.domEventHandlers({
        beforeinput: insertTyped,
        paste: (event) => this.paste(event.clipboardData?.getData("text/plain") ?? ""),
        // The page opens dropped files itself.
        drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0,
      }),
    ];
    return EditorState.create({ doc, extensions });
  }

  private fits({ newDoc, docChanged }: Transaction): boolean {
    const fits = !docChanged || newDoc.length <= maxBytes();
    if (!fits) this.view().complain(`That would make the text larger than the limit of ${maxBytes() >> 20} MiB.`);
    return fits;
  }

  private paste(text: string): boolean {
    const { selection, doc } = this.editor.state;
    const replacesAll = selection.main.to - selection.main.from === doc.length;
    return text !== "" && text.length <= maxBytes() && this.view().pasted(this.pane, text, replacesAll);
  }

  private report(update: ViewUpdate): void {
    const caret = update.state.selection.main.head;
    const byUser = update.transactions.filter((transaction) => !transaction.annotation(fromViewer));
    if (byUser.some((transaction) => transaction.docChanged)) {
      // Several changes are reported as one, from the first to the last.
      let [from, oldEnd, newEnd] = [Infinity, 0, 0];
      update.changes.iterChangedRanges(
        (fromA, toA, _fromB, toB) => ([from, oldEnd, newEnd] = [Math.min(from, fromA), toA, toB]),
      );
      this.view().edited(this.pane, from, oldEnd, update.state.sliceDoc(from, newEnd), caret);
    } else if (byUser.some((transaction) => transaction.annotation(Transaction.userEvent) === "select")) {
      this.view().caret(this.pane, caret);
    }
    if (update.viewportChanged) this.reportWindow();
  }

  private reportWindow(): void {
    this.view().scrolled(this.pane, this.editor.viewport.from, this.editor.viewport.to);
  }

  private point(offset: number | undefined): void {
    if (offset !== this.pointed) this.view().point(this.pane, (this.pointed = offset));
  }

  /** The character under the pointer; beside a line's text, the end of that line. */
  private offsetAt({ clientX: x, clientY: y }: MouseEvent): number | undefined {
    const height = y - this.editor.documentTop;
    const line = this.editor.lineBlockAtHeight(height);
    if (height > line.bottom) return undefined;
    const near = this.editor.posAtCoords({ x, y }, false);
    const isUnder = (at: number) => {
      const box = at >= line.from ? this.editor.coordsForChar(at) : null;
      return box !== null && box.left <= x && x <= box.right;
    };
    return [near, near - 1].find(isUnder) ?? line.to;
  }
}

/**
 * Puts plain typing in without the browser. That spares a layout, and Chromium's own undo stack would hold on
 * to a drawing of the line for each of the last thousand keys. Input methods and replacements are left to it.
 */
function insertTyped(event: InputEvent, editor: EditorView): boolean {
  const { state } = editor;
  const replaces = !state.selection.main.empty || event.getTargetRanges().some((range) => !range.collapsed);
  if (event.inputType !== "insertText" || !event.data || editor.compositionStarted || replaces) return false;
  if (!state.readOnly)
    editor.dispatch(state.replaceSelection(event.data), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

function centre(editor: EditorView, offset: number): true {
  editor.scrollDOM.scrollTop = editor.lineBlockAt(offset).top - editor.scrollDOM.clientHeight * 0.4;
  return true;
}
