// What the pointer is on in an editor.

import type { EditorView } from "@codemirror/view";

/** The character under the pointer; beside a line's text, the end of that line. */
export function offsetAt(editor: EditorView, { clientX: x, clientY: y }: MouseEvent): number | undefined {
  const height = y - editor.documentTop;
  const line = editor.lineBlockAtHeight(height);
  if (height > line.bottom) return undefined;
  const near = editor.posAtCoords({ x, y }, false);
  const isUnder = (at: number) => {
    const box = at >= line.from ? editor.coordsForChar(at) : null;
    return box !== null && box.left <= x && x <= box.right;
  };
  return [near, near - 1].find(isUnder) ?? line.to;
}
