// Making elements. A string only ever becomes a text node or an attribute's value, never markup.

/** @typedef {Node | string | false | null | undefined | unknown[]} Content where lists may nest */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/** Replaces what an element holds. @param {Element} element @param {Content[]} content */
export function fill(element, ...content) {
  element.replaceChildren(.../** @type {any[]} */ (content).flat(Infinity).filter(Boolean))
}

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Content[]} content */
function build(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.replace(/^on/, ''), value)
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value))
  }
  fill(element, content)
  return element
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes} attributes @param {Content[]} content
 */
export const h = (tag, attributes = {}, ...content) => build(document.createElement(tag), attributes, content)

/** @param {string} tag @param {Attributes} attributes @param {Content[]} content */
export const svg = (tag, attributes = {}, ...content) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content)

/** An element of index.html. @param {string} id @returns {any} */
export const byId = id => document.getElementById(id)

/** Gives a stylesheet a number, as the server's policy forbids a style attribute. @param {HTMLElement} element @param {number} value */
export function sized(element, value) {
  element.style.setProperty('--size', String(value))
  return element
}

/** Whether a key is meant as a shortcut of the page. @param {KeyboardEvent} event */
export function isShortcut(event) {
  const typing = /** @type {Element} */ (event.target).closest('input, textarea, select')
  return !typing && !event.ctrlKey && !event.metaKey && !event.altKey && !document.querySelector('dialog[open]')
}

/** A button that copies an element's text. @param {HTMLElement} source */
export function copyButton(source) {
  const button = h('button', { 'aria-live': 'polite' }, 'Copy')
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? '')
      fill(button, 'Copied')
    } catch { // plain HTTP from another machine has no clipboard
      getSelection()?.selectAllChildren(source)
      fill(button, 'Selected: press Ctrl+C')
    }
    setTimeout(() => fill(button, 'Copy'), 2000)
  })
  return button
}
