// The height and the theme of an embedded view. They go into a style sheet of its own, since the
// element's `style` is its author's, and a constructed sheet needs no `style-src`.

/** In pixels: the bars around the code; a line, with an allowance for wrapping; and the row of results. */
const [BARS, LINE, RESULTS] = [80, 23, 170];
const [LOWEST, HIGHEST] = [260, 520];
/** Assumed of a test that has not been fetched yet. */
const USUAL_LINES = 20;

export class Appearance {
  private readonly room: CSSStyleDeclaration;
  private readonly scheme: CSSStyleDeclaration;
  /** Inherits the colour of the page's text, and sends an event when that changes: see `embedded.css`. */
  private readonly probe = Object.assign(document.createElement("span"), { className: "probe" });
  private lines = USUAL_LINES;
  private height = "";
  private holdsRoom = true;

  constructor(private readonly root: ShadowRoot) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(":host {} .frame, .failure {}");
    [this.room, this.scheme] = [...sheet.cssRules].map((rule) => (rule as CSSStyleRule).style);
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    root.append(this.probe);
    for (const type of ["transitionend", "animationend"]) this.probe.addEventListener(type, () => this.paint());
  }

  /** Follows the element's attributes, and the length of the test if that is known. */
  fit(test: string | undefined): void {
    if (test !== undefined) this.lines = test.split("\n", HIGHEST).length;
    const given = (this.root.host.getAttribute("height") ?? "").trim().replace(/^[\d.]+$/, "$&px");
    this.height = given !== "auto" && CSS.supports("height", given) ? given : `${this.naturalHeight()}px`;
    this.holdRoom(this.holdsRoom);
    this.paint();
  }

  /** The view's room is held before it starts, so that the page does not shift under the reader. */
  holdRoom(holds: boolean): void {
    this.holdsRoom = holds;
    this.room.height = holds ? this.height : "";
  }

  private naturalHeight(): number {
    const panes = (this.root.host.getAttribute("panes") || "test graph").split(/\s+/);
    const has = (name: string) => panes.includes(name);
    const row = Math.min(Math.max(BARS + this.lines * LINE, LOWEST), HIGHEST);
    const hasText = has("test") || has("output");
    const isCrowded = (has("test") && has("output")) || (hasText && this.root.host.hasAttribute("compare"));
    const hasResults = hasText && ["listing", "problems", "strength"].some(has);
    return row + (hasResults ? RESULTS : 0) + (isCrowded && has("graph") ? LOWEST : 0);
  }

  private paint(): void {
    const theme = this.root.host.getAttribute("theme");
    this.scheme.colorScheme = theme === "light" || theme === "dark" ? theme : this.pageTheme();
  }

  /** Every site switches its theme in its own way, but a dark one always has light text. */
  private pageTheme(): "light" | "dark" {
    const [red, green, blue] = (getComputedStyle(this.probe).color.match(/[\d.]+(e-\d+)?/g) ?? []).map(Number);
    return 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 ? "dark" : "light";
  }
}
