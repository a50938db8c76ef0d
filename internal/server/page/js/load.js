// Waiting for the server: only the newest request may change the page.

import { entityAddress } from './address.js'
import { Refusal } from './api.js'
import { fill, h } from './dom.js'
import { short } from './format.js'
/** @import {Content} from './dom.js' */

/** Each call of the result aborts the signal that the call before gave. */
export function newest() {
  let controller = new AbortController()
  return () => {
    controller.abort()
    controller = new AbortController()
    return controller.signal
  }
}

/**
 * Fills an element with what a request gives; until then with a spinner, and on failure with the reason.
 * @template T
 * @param {HTMLElement} target @param {AbortSignal} signal
 * @param {() => Promise<T>} request @param {(answer: T) => Content} draw is not called once the signal is aborted
 */
export async function load(target, signal, request, draw) {
  // What is there stays for a moment, so that a quick answer does not flicker.
  const slow = setTimeout(() => signal.aborted || fill(target, h('p', { class: 'loading', role: 'status' }, 'Working…')), 200)
  try {
    const answer = await request()
    if (!signal.aborted) fill(target, draw(answer))
  } catch (error) {
    const retry = () => {
      fill(target)
      load(target, signal, request, draw)
    }
    if (!signal.aborted) fill(target, failure(/** @type {Error} */ (error), retry))
  } finally {
    clearTimeout(slow)
  }
}

/** @param {Error} error @param {() => void} retry */
function failure(error, retry) {
  const unknown = error instanceof Refusal ? error.unknown : undefined
  return h('div', { class: 'failure', role: 'alert' },
    h('p', {}, error.message),
    unknown?.kind === 'entity' && unknown.nearest.length > 0 &&
      h('div', { class: 'chips' }, unknown.nearest.map(name => h('a', { href: entityAddress(name) }, short(name)))),
    !unknown && h('button', { onclick: retry }, 'Try again'))
}
