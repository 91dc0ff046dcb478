// One CodeMirror editor: it reports edits, the caret, the pointer and what is in view, and shows marks. It holds
// one file at a time, and keeps each file's undo history while another is shown.

import { history, historyField, isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { Compartment, EditorState, type Extension, type StateEffect, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";

import { type MarkChange, type Marks, decorations, highlights, marks } from "./decorations";
import { type View, maxBytes } from "./generated/phiscope";
import { offsetAt } from "./pointer";
import { typing } from "./typing";

const OWN_STEP = isolateHistory.of("full");
const NO_MARKS: Marks = { ranges: [], lines: [], unknown: [] };
const EVERYWHERE = { from: 0, to: Infinity };

/** The caret still moves, but a phone shows no keyboard. */
const READ_ONLY = [EditorState.readOnly.of(true), EditorView.contentAttributes.of({ inputmode: "none" })];

const NAMES = ["Test", "Output"];
const INVITATIONS = ["Paste or drop a test, a listing or a failure log", "Paste or drop the tool's output"];

/** For each file, the length of its text and CodeMirror's record of how to undo it. */
export type Histories = Record<number, { length: number; history: unknown } | undefined>;

export interface Owner {
  readonly view: View;
  /** Takes note that the user changed this editor last. */
  changed(editor: Editor): void;
  /** Undoes an opening, if that is what happened last. Tells whether it did. */
  undoOpening(): boolean;
}

export class Editor {
  private readonly editor: EditorView;
  private readonly editing = new Compartment();
  private editable = true;
  private pointed?: number;
  private readonly unshown: StateEffect<MarkChange>[] = [];
  /** The highlights as JSON, while no edit has moved them. */
  private lit?: string;
  private file?: number;
  private readonly hidden = new Map<number, EditorState>();
  /** Those of the files that have not been shown since the work was restored. */
  private restored: Histories = {};

  constructor(
    root: ShadowRoot,
    private readonly pane: number,
    private readonly owner: Owner,
  ) {
    this.editor = new EditorView({
      root,
      state: this.stateOf(""),
      // The worker is told first, so that it works while the editor draws.
      dispatchTransactions: (transactions, editor) => {
        transactions.forEach((transaction) => this.report(transaction));
        editor.update(transactions);
      },
    });
    const offset = (event: MouseEvent) => offsetAt(this.editor, event);
    // On the whole editor, so that the gutter counts as part of its line.
    this.dom.addEventListener("pointermove", (event) => this.point(event.buttons ? undefined : offset(event)));
    this.dom.addEventListener("pointerleave", () => this.point(undefined));
    this.dom.addEventListener("click", (event) => {
      const isOnScrollbar = event.target === this.editor.scrollDOM;
      if (this.editor.state.selection.main.empty && !isOnScrollbar) owner.view.click(pane, offset(event));
    });
  }

  get dom(): HTMLElement {
    return this.editor.dom;
  }

  /** The offset of the first line in view. */
  get scrolled(): number {
    return this.editor.lineBlockAtHeight(this.editor.scrollDOM.scrollTop).from;
  }

  /** The first and the last line that are selected, from 1, or nothing. */
  get selectedLines(): Uint32Array {
    const { doc, selection } = this.editor.state;
    const { from, to, empty } = selection.main;
    return new Uint32Array(empty ? [] : [from, to - 1].map((at) => doc.lineAt(at).number));
  }

  get histories(): Histories {
    const histories = { ...this.restored };
    for (const [file, state] of [...this.hidden, [this.file, this.editor.state] as const]) {
      if (file === undefined || undoDepth(state) + redoDepth(state) === 0) continue;
      // `toJSON` makes a string of the text too, so it is asked of an empty state with the same history.
      const blank = EditorState.create({ extensions: historyField.init(() => state.field(historyField)) });
      const { history } = blank.toJSON({ history: historyField }) as { history: unknown };
      histories[file] = { length: state.doc.length, history };
    }
    return histories;
  }

  /** What is shown next belongs to other work, which has these histories. */
  forget(histories: Histories): void {
    this.hidden.clear();
    [this.file, this.restored] = [undefined, histories];
  }

  /** A file that was shown before keeps its history, in which any change to its text is a step. */
  show(file: number, text: string): void {
    if (file !== this.file) {
      if (this.file !== undefined) this.hidden.set(this.file, this.editor.state);
      const [kept, isScrolled] = [this.hidden.get(file), this.editor.scrollDOM.scrollTop > 0];
      this.editor.setState(kept ?? this.stateOf(text, this.restored[file]));
      this.hidden.delete(file);
      [this.file, this.restored[file], this.lit] = [file, undefined, undefined];
      this.unshown.length = 0;
      // Each of these has the page laid out at once, and a new state needs none.
      if (kept || isScrolled) this.scrollTo(kept?.selection.main.head ?? 0, "center");
      if (kept) {
        this.clearMarks();
        this.setEditable(this.editable);
      }
    }
    const { doc } = this.editor.state;
    if (doc.length !== text.length || doc.toString() !== text) {
      const changes = { from: 0, to: doc.length, insert: text };
      // Told of a change, an editor that is hidden would draw every line of the new text.
      this.editor.setState(
        this.editor.state.update({ changes, selection: { anchor: 0 }, annotations: OWN_STEP }).state,
      );
      this.clearMarks();
    }
    this.reportWindow();
  }

  changeMarks(change: MarkChange): void {
    this.showSoon(marks.change.of(change));
  }

  setHighlights(value: Marks): void {
    const lit = JSON.stringify(value);
    if (lit !== this.lit) this.showSoon(highlights.change.of({ ...EVERYWHERE, marks: value }));
    this.lit = lit;
  }

  clearMarks(): void {
    this.changeMarks({ ...EVERYWHERE, marks: NO_MARKS });
    this.lit = undefined;
    this.setHighlights(NO_MARKS);
  }

  setEditable(editable: boolean): void {
    this.editable = editable;
    this.editor.dispatch({ effects: this.editing.reconfigure(editable ? [] : READ_ONLY) });
  }

  /** Scrolls only the editor itself, never the page around it. */
  scrollTo(offset: number, y: "start" | "center" = "start"): void {
    const at = Math.min(offset, this.editor.state.doc.length);
    this.editor.dispatch({ effects: EditorView.scrollIntoView(at, { y }) });
  }

  /** Scrolls if need be. The caret can go along, so that the keys carry on from there. */
  reveal(offset: number, takesCaret: boolean): void {
    const at = Math.min(offset, this.editor.state.doc.length);
    if (takesCaret) this.editor.dispatch({ selection: { anchor: at } });
    const { doc } = this.editor.state;
    // The same answer may yet resize the panes.
    requestAnimationFrame(() => {
      if (this.editor.state.doc !== doc) return;
      const { scrollTop, clientHeight } = this.editor.scrollDOM;
      const { top, bottom } = this.editor.lineBlockAt(at);
      if (clientHeight === 0 || top < scrollTop || bottom > scrollTop + clientHeight) this.scrollTo(at, "center");
    });
  }

  /** Makes edits, which must be in order, as one step of the user's, and shows the first. */
  change(edits: { from: number; to: number; insert: string }[]): void {
    if (!this.editable || edits.length === 0) return;
    this.editor.dispatch({ changes: edits, selection: { anchor: edits[0].from }, annotations: OWN_STEP });
    this.reveal(edits[0].from, false);
  }

  undo(): void {
    undo(this.editor);
  }

  redo(): void {
    redo(this.editor);
  }

  destroy(): void {
    this.editor.destroy();
  }

  /** Each dispatch has the browser lay the page out, so the marks and the highlights of one answer share one. */
  private showSoon(effect: StateEffect<MarkChange>): void {
    if (this.unshown.push(effect) === 1)
      queueMicrotask(() => this.editor.dispatch({ effects: this.unshown.splice(0) }));
  }

  private stateOf(doc: string, kept?: Histories[number]): EditorState {
    const extensions: Extension = [
      lineNumbers(),
      decorations,
      highlightSpecialChars(),
      history(),
      keymap.of([{ key: "Mod-z", run: () => this.owner.undoOpening() }]),
      typing,
      placeholder(INVITATIONS[this.pane]),
      this.editing.of(this.editable ? [] : READ_ONLY),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": NAMES[this.pane], tabindex: "0" }),
      EditorState.changeFilter.of((transaction) => this.fits(transaction)),
      EditorView.updateListener.of((update) => update.viewportMoved && this.reportWindow()),
      EditorView.scrollHandler.of((editor, { head }, { y }) => y !== "nearest" && scroll(editor, head, y === "center")),
      EditorView.domEventHandlers({
        paste: ({ clipboardData }) => this.bring(clipboardData, this.editor.state.selection.main),
        drop: ({ dataTransfer }) => this.bring(dataTransfer, { from: 0, to: 0 }),
      }),
    ];
    if (kept?.length !== doc.length) return EditorState.create({ doc, extensions });
    const selection = { ranges: [{ anchor: 0, head: 0 }], main: 0 };
    return EditorState.fromJSON({ doc, selection, history: kept.history }, { extensions }, { history: historyField });
  }

  private fits({ newDoc, docChanged }: Transaction): boolean {
    const fits = !docChanged || newDoc.length <= maxBytes();
    if (!fits) this.owner.view.complain(`That would make the text larger than the limit of ${maxBytes() >> 20} MiB.`);
    return fits;
  }

  /** Tells whether the page takes what is brought, as it does files and a text that replaces all. */
  private bring(data: DataTransfer | null, { from, to }: { from: number; to: number }): boolean {
    const text = data?.getData("text/plain") ?? "";
    if (text === "") return (data?.files.length ?? 0) > 0;
    return (
      text.length <= maxBytes() && this.owner.view.pasted(this.pane, text, to - from, this.editor.state.doc.length)
    );
  }

  private report(transaction: Transaction): void {
    const { view } = this.owner;
    const caret = transaction.newSelection.main.head;
    if (transaction.docChanged) {
      this.lit = undefined;
      // Several changes are reported as one, from the first to the last.
      let [from, oldEnd, newEnd] = [Infinity, 0, 0];
      transaction.changes.iterChangedRanges(
        (fromA, toA, _fromB, toB) => ([from, oldEnd, newEnd] = [Math.min(from, fromA), toA, toB]),
      );
      view.edited(this.pane, from, oldEnd, transaction.newDoc.sliceString(from, newEnd), caret);
      this.owner.changed(this);
    } else if (transaction.annotation(Transaction.userEvent) === "select") {
      view.caret(this.pane, caret);
    }
  }

  private reportWindow(): void {
    this.owner.view.scrolled(this.pane, this.editor.viewport.from, this.editor.viewport.to);
  }

  private point(offset: number | undefined): void {
    if (offset !== this.pointed) this.owner.view.point(this.pane, (this.pointed = offset));
  }
}

function scroll(editor: EditorView, offset: number, toMiddle: boolean): true {
  editor.scrollDOM.scrollTop = editor.lineBlockAt(offset).top - (toMiddle ? editor.scrollDOM.clientHeight * 0.4 : 0);
  return true;
}
