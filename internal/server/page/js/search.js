// The search box, with suggestions that the keyboard can choose.

import { entityAddress } from './address.js'
import { get, rows } from './api.js'
import { byId, fill, h, isShortcut } from './dom.js'
import { called, count } from './format.js'
import { newest } from './load.js'
/** @import {Match} from './api.js' */

/** @type {HTMLInputElement} */
const input = byId('query')
const popup = byId('popup'), list = byId('suggestions'), note = byId('search-note'), nextSignal = newest()

/** @type {Match[]} */
let matches = []
let active = 0
/** @type {Promise<boolean>} whether the suggestions are still those for the text in the box */
let suggested = Promise.resolve(false)

/** @param {boolean} open */
function setOpen(open) {
  popup.hidden = !open
  input.setAttribute('aria-expanded', String(open))
  if (!open) input.removeAttribute('aria-activedescendant')
}

function dismiss() {
  nextSignal()
  setOpen(false)
}

/** @param {number} place which may be one past either end */
function activate(place) {
  if (matches.length === 0) return input.removeAttribute('aria-activedescendant')
  active = (place + matches.length) % matches.length
  for (const [i, option] of [...list.children].entries()) option.setAttribute('aria-selected', String(i === active))
  input.setAttribute('aria-activedescendant', list.children[active].id)
  list.children[active].scrollIntoView({ block: 'nearest' })
}

/** @param {Match} match */
function choose(match) {
  input.value = ''
  document.querySelector('main')?.focus({ preventScroll: true })
  location.hash = entityAddress(match.id)
}

/** @param {Match} match @param {number} i */
const option = (match, i) => h('li', { id: 'suggestion-' + i, role: 'option', onclick: () => choose(match), onmousemove: () => activate(i) },
  h('span', {}, h('b', {}, called(match)), match.id !== called(match) && h('small', {}, match.id)),
  h('small', {}, count(match.facts, 'fact')))

async function suggest() {
  const signal = nextSignal()
  const { entities = [], message = 'No entity has such a name.' } = await get('names', { q: input.value, top: rows(8) }, signal).catch(error => error)
  if (signal.aborted) return false
  matches = entities
  fill(list, matches.map(option))
  fill(note, matches.length === 0 && message)
  setOpen(true)
  activate(0)
  return true
}

function refresh() {
  suggested = suggest()
}

/** @param {KeyboardEvent} event */
async function onKey(event) {
  if (event.isComposing) return
  if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
    event.preventDefault()
    if (popup.hidden) refresh()
    else activate(active + (event.key === 'ArrowDown' ? 1 : -1))
  } else if (event.key === 'Enter') {
    if (popup.hidden) refresh()
    if (await suggested && matches[active]) choose(matches[active]) // a quick typist is ahead of the suggestions
  } else if (event.key === 'Escape') {
    if (popup.hidden) input.blur()
    dismiss()
  }
}

export function offerSearch() {
  byId('search').hidden = false
  input.addEventListener('input', refresh)
  input.addEventListener('click', refresh)
  input.addEventListener('keydown', onKey)
  input.addEventListener('blur', dismiss)
  popup.addEventListener('mousedown', (/** @type {Event} */ event) => event.preventDefault()) // the box keeps the focus
  addEventListener('keydown', event => {
    if (event.key !== '/' || !isShortcut(event)) return
    event.preventDefault()
    input.select()
    input.focus()
  })
}
