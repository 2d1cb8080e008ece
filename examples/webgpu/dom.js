// Builds elements. Strings become text nodes, so nothing from a module is ever read as HTML.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Marks one button of a group as chosen, or none.
 * @param {HTMLElement} group
 * @param {Element} [chosen]
 */
export function press(group, chosen) {
  for (const button of group.children) {
    button.setAttribute("aria-pressed", String(button === chosen));
  }
}
