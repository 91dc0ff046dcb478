// How an editor takes keys.

import { historyKeymap, standardKeymap } from "@codemirror/commands";
import { EditorView, keymap } from "@codemirror/view";

/**
 * Puts plain typing in without the browser. That spares a layout, and Chromium's own undo stack would hold on
 * to a drawing of the line for each of the last thousand keys. Over a selection Chromium would also write a
 * `style` attribute, which a strict policy forbids. Input methods and their replacements are left to it.
 */
function insertTyped(event: InputEvent, editor: EditorView): boolean {
  const { state } = editor;
  const isReplacement = state.selection.main.empty && event.getTargetRanges().some((range) => !range.collapsed);
  if (event.inputType !== "insertText" || !event.data || editor.compositionStarted || isReplacement) return false;
  if (!state.readOnly)
    editor.dispatch(state.replaceSelection(event.data), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

export const typing = [
  keymap.of([...standardKeymap, ...historyKeymap]),
  EditorView.domEventHandlers({ beforeinput: insertTyped }),
];
