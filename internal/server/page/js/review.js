// The Review tab. The server holds the decisions, and the page shows only what it has acknowledged. Skips are the page's own.

import { address, evidenceAddress } from './address.js'
import { get, idsOf, post, rows } from './api.js'
import { byId, fill, h, isShortcut } from './dom.js'
import { evidenceLink, factLine, probability } from './fact.js'
import { called, count } from './format.js'
import { load, newest } from './load.js'
import { reason } from './reason.js'
import { drawCommand, drawCounts, drawRecent, drawUpcoming } from './review-lists.js'
/** @import {Decision, Fact, Finding, Match, Model} from './api.js' */

/** For so many milliseconds after a candidate appears nobody has read it, and a press is the echo of the one before. */
const readingTime = 450

const view = byId('review'), stage = byId('candidate'), outcome = byId('outcome'), nextSignal = newest()
/** @type {HTMLSelectElement} */
const filter = byId('relation')

let relation = ''
/** @type {Finding | undefined} */
let candidate
/** @type {Decision[]} */
let recent = []
/** @type {Fact[]} what was skipped or decided on this page, in order */
let steps = []
/** @type {Set<string>} */
const skipped = new Set()
let settled = false, saving = false

const keyOf = (/** @type {Fact} */ fact) => JSON.stringify(idsOf(fact))
const lastStep = () => steps.at(-1) ?? recent[0]
const isReady = () => settled && !saving

/** @type {Record<string, {subject: () => Fact | undefined, act: (fact: Fact) => void}>} by the id of its button */
const actions = {
  accept: { subject: () => candidate, act: fact => decide(fact, 'accept') },
  reject: { subject: () => candidate, act: fact => decide(fact, 'reject') },
  skip: { subject: () => candidate, act: skip },
  undo: { subject: lastStep, act: undo },
}

// The buttons are never truly disabled, as they would lose the focus.
function drawButtons() {
  for (const [id, { subject }] of Object.entries(actions)) byId(id).setAttribute('aria-disabled', String(!isReady() || !subject()))
}

/** @param {string} id */
function perform(id) {
  const fact = actions[id].subject()
  if (isReady() && fact) actions[id].act(fact)
}

/** @param {string} kind @param {string} words @param {Fact} [fact] */
function report(kind, words, fact) {
  fill(outcome, h('span', { class: 'tag ' + kind }, words), ' ', fact && factLine(fact))
}

/** @param {string} path @param {object} body @param {() => void} acknowledged */
async function save(path, body, acknowledged) {
  saving = true
  drawButtons()
  fill(outcome, h('span', { class: 'loading' }, 'Saving…'))
  try {
    await post(path, body)
    acknowledged()
  } catch (error) {
    fill(outcome, h('span', { class: 'tag reject' }, 'Not confirmed'), ' ', /** @type {Error} */ (error).message)
  }
  saving = false
  refresh() // after a failure too: it may be only the answer that was lost
}

/** @param {Fact} fact @param {'accept' | 'reject'} decision */
function decide(fact, decision) {
  save('review/decide', { ...idsOf(fact), decision }, () => {
    steps.push(fact)
    report(decision, decision === 'accept' ? 'Accepted' : 'Rejected', fact)
  })
}

/** @param {Fact} fact */
function skip(fact) {
  skipped.add(keyOf(fact))
  steps.push(fact)
  report('', 'Skipped', fact)
  refresh()
}

/** @param {Fact} fact */
function undo(fact) {
  const undone = () => report('', 'Undone', fact)
  steps = steps.filter(step => keyOf(step) !== keyOf(fact))
  if (!skipped.delete(keyOf(fact))) return save('review/undo', idsOf(fact), undone)
  undone()
  refresh()
}

function unskipAll() {
  steps = steps.filter(step => !skipped.has(keyOf(step)))
  skipped.clear()
  refresh()
}

function drawCandidate() {
  if (candidate) {
    return [
      h('div', { class: 'headline' }, factLine(candidate), probability(candidate.probability)),
      reason(candidate, candidate.why, evidenceLink(candidate, h('kbd', {}, 'E'))),
    ]
  }
  return h('div', { class: 'empty' }, h('p', {}, 'Nothing is left to review.'),
    skipped.size > 0 && h('button', { onclick: unskipAll }, `Go back to ${count(skipped.size, 'skipped fact')}`))
}

function refresh() {
  const signal = nextSignal(), ahead = 6
  settled = false
  candidate = undefined
  drawButtons()
  if (view.hidden) return
  const request = () => Promise.all([
    get('review/queue', { top: rows(skipped.size + ahead), ...relation && { relation } }, signal),
    get('review/decisions', { limit: 8 }, signal),
  ])
  load(stage, signal, request, ([queue, decisions]) => {
    const waiting = queue.rows.filter((/** @type {Finding} */ row) => !skipped.has(keyOf(row)))
    candidate = waiting[0]
    recent = decisions.rows
    drawUpcoming(waiting.slice(1, ahead))
    drawCounts({ accepted: decisions.accepted, rejected: decisions.rejected, skipped: skipped.size })
    drawRecent(recent, fact => isReady() && undo(fact))
    requestAnimationFrame(() => { // which waits while the window is out of sight
      stage.scrollIntoView({ block: 'nearest' })
      setTimeout(() => {
        settled ||= !signal.aborted
        drawButtons()
      }, readingTime)
    })
    return drawCandidate()
  })
}

/** @param {AbortSignal} signal */
async function drawFilter(signal) {
  /** @param {{id: string, name: string}[]} relations */
  const list = relations => {
    const missing = relation && !relations.some(({ id }) => id === relation) ? [{ id: relation, name: relation }] : []
    const options = [...relations, ...missing].map(relation => new Option(called(relation), relation.id)).sort((a, b) => a.text.localeCompare(b.text))
    fill(filter, new Option('All relations', ''), options)
    filter.value = relation
  }
  if (filter.length === 0) list([])
  /** @type {{relations: Match[]} | null} */
  const names = await get('names', { top: rows(5000) }, signal).catch(() => null) // the queue tells of the failure
  if (names && !signal.aborted) list(names.relations)
}

/** @param {URLSearchParams} state @param {AbortSignal} signal */
export function showReview(state, signal) {
  relation = state.get('relation') ?? ''
  drawFilter(signal)
  refresh()
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (view.hidden || !isShortcut(event)) return
  if (event.repeat) {
    if (event.key === 'Enter') event.preventDefault() // it would press the button that has the focus again
    return
  }
  const key = event.key.toUpperCase(), id = Object.keys(actions).find(id => byId(id).getAttribute('aria-keyshortcuts') === key)
  if (id) perform(id)
  else if (key === 'E' && candidate) location.hash = evidenceAddress(candidate)
}

/** @param {Model} model */
export function offerReview(model) {
  drawCommand(model)
  addEventListener('keydown', onKey)
  for (const id of Object.keys(actions)) byId(id).addEventListener('click', () => perform(id))
  // In the filter letters choose a relation, so it gives the focus up, unless the keyboard is at work in it.
  let typed = false
  filter.addEventListener('keydown', () => { typed = true })
  filter.addEventListener('pointerdown', () => { typed = false })
  filter.addEventListener('change', () => {
    location.hash = address('review', filter.value ? { relation: filter.value } : {})
    if (!typed) stage.focus()
  })
}
