// The reader's choice of light or dark, which the hosted page and the manual share.

const KEY = "phiscope theme";

export function isDark(element: Element): boolean {
  const theme = element.getAttribute("theme");
  return theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

export function restoreTheme(element: Element): void {
  withStorage((storage) => {
    const theme = storage.getItem(KEY);
    if (theme) element.setAttribute("theme", theme);
  });
}

export function switchTheme(element: Element): void {
  const theme = isDark(element) ? "light" : "dark";
  element.setAttribute("theme", theme);
  withStorage((storage) => storage.setItem(KEY, theme));
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // Where storage is forbidden, the choice lasts until the page is closed.
  }
}
