// One style sheet for every view on a page. A constructed sheet needs no `style-src`.

import controls from "./controls.css";
import editor from "./editor.css";
import embedded from "./embedded.css";
import graph from "./graph.css";
import list from "./list.css";
import panes from "./panes.css";
import results from "./results.css";
import theme from "./theme.css";

let sheet: CSSStyleSheet | undefined;

export function styles(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([theme, controls, panes, editor, results, list, graph, embedded].join("\n"));
  }
  return sheet;
}
