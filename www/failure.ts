/** The message that stands where a view could not start. */
export function failure(reason: string): HTMLElement {
  return Object.assign(document.createElement("p"), { role: "alert", className: "failure", textContent: `${reason}.` });
}
