// The manual's switch between light and dark. It runs before the body is drawn, so nothing flashes.

import { restoreTheme, switchTheme } from "../theme";

restoreTheme(document.documentElement);
addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme")?.addEventListener("click", () => switchTheme(document.documentElement));
});
