// The rows of lacuna explain, in a panel over the tab.

import { evidenceAddress, here } from './address.js'
import { post } from './api.js'
import { byId, fill, h, sized } from './dom.js'
import { factLine, probability } from './fact.js'
import { number, percent, short } from './format.js'
import { load, newest } from './load.js'
import { reason, ruleText } from './reason.js'
/** @import {Evidence, Fact, Ids} from './api.js' */

/** @type {HTMLDialogElement} */
const dialog = byId('evidence')
const body = byId('evidence-rows'), nextSignal = newest()

/** @type {Record<string, string>} */
const headings = {
  forbidden: 'Rules that forbid it', rule: 'Rules', sentence: 'Sentences', similar: 'Similar facts', rank: 'Rank',
  linked: 'Other links between the two', answers: 'Answers that are known', kind: 'Roles', type: 'Types', blend: 'What moves the score',
}

/** @param {Evidence} row */
function figure({ kind, value }) {
  if (value === null) return ''
  if (kind === 'blend') return (value < 0 ? '−' : '+') + Math.abs(value).toFixed(2)
  return ['rule', 'kind', 'type'].includes(kind) ? percent(value) : (kind === 'rank' ? '#' : '') + number(value)
}

/** @param {Fact} fact @param {Evidence} row @param {boolean} first of its kind */
function detail(fact, { kind, why, value, detail }, first) {
  if (!why) return h('span', { title: detail }, short(detail))
  if (why.sentence) return reason(fact, why)
  if (why.rule) return h('details', { open: first }, h('summary', {}, ruleText(why.rule)), reason(fact, why))
  const unlisted = kind === 'similar' ? 0 : (value ?? 0) - why.facts.length
  return [why.facts.map(f => h('div', {}, factLine(f))), unlisted > 0 && h('div', { class: 'muted' }, `and ${number(unlisted)} more`)]
}

/** @param {Fact} fact @param {Evidence[]} rows all of one kind */
function section(fact, rows) {
  const { kind } = rows[0], largest = Math.max(...rows.map(row => Math.abs(row.value ?? 0)))
  return h('section', { class: kind }, h('h3', {}, headings[kind] ?? kind),
    h('ul', { class: 'card rows' }, rows.map((row, i) => h('li', { class: row.bearing },
      h('span', { class: 'value' }, figure(row), row.bearing && h('small', {}, row.bearing)),
      h('div', {}, detail(fact, row, i === 0), kind === 'blend' && sized(h('span', { class: 'bar' }), Math.abs(row.value ?? 0) / (largest || 1)))))))
}

/** @param {{fact: Fact, rows: Evidence[]}} explanation whose first row is the probability */
function draw({ fact, rows: [overall, ...rest] }) {
  const kinds = new Set([...Object.keys(headings), ...rest.map(row => row.kind)])
  const note = overall.detail.slice(`(${fact.head_name}, ${fact.relation_name}, ${fact.tail_name}): `.length)
  return [
    h('div', { class: 'headline' }, factLine(fact), probability(overall.value)),
    note && h('p', { class: 'muted' }, note),
    [...kinds].map(kind => rest.filter(row => row.kind === kind)).map(rows => rows.length > 0 && section(fact, rows)),
  ]
}

/** @param {Ids | null} fact */
export function showEvidence(fact) {
  const signal = nextSignal()
  fill(body)
  if (!fact) return dialog.close()
  if (!dialog.open) dialog.showModal()
  load(body, signal, () => post('explain', fact, signal), draw)
}

byId('close').addEventListener('click', () => dialog.close())
dialog.addEventListener('click', event => event.target === dialog && dialog.close()) // on the backdrop
dialog.addEventListener('close', () => {
  if (!dialog.open && here().fact) location.hash = evidenceAddress(null)
})
