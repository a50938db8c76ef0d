// What stands round the candidate in the Review tab.

import { byId, copyButton, fill, h } from './dom.js'
import { factLine, probability } from './fact.js'
import { number, shellWord } from './format.js'
/** @import {Decision, Finding, Model} from './api.js' */

/** @param {Finding[]} findings */
export function drawUpcoming(findings) {
  fill(byId('upcoming'), findings.length > 0 && [
    h('h2', {}, 'Up next'),
    h('ol', { class: 'card rows' }, findings.map(finding => h('li', {}, factLine(finding), probability(finding.probability)))),
  ])
}

/** @param {Record<string, number>} counts */
export function drawCounts(counts) {
  fill(byId('counts'), Object.entries(counts).map(([name, n]) => h('div', { class: 'card ' + name }, h('b', {}, number(n)), ' ', name)))
}

/** @param {Decision[]} decisions @param {(decision: Decision) => void} undo */
export function drawRecent(decisions, undo) {
  const row = (/** @type {Decision} */ d) => h('li', {},
    h('span', { class: 'tag ' + d.decision, role: 'img', 'aria-label': d.decision + 'ed', title: new Date(d.time).toLocaleString() },
      d.decision === 'accept' ? '✓' : '✕'),
    factLine(d),
    h('button', { class: 'quiet', 'aria-label': `Undo ${d.head_name} ${d.relation_name} ${d.tail_name}`, onclick: () => undo(d) }, 'Undo'))
  fill(byId('recent'), decisions.length > 0 ? h('ol', { class: 'card rows' }, decisions.map(row)) : h('p', { class: 'empty' }, 'None yet.'))
}

/** @param {Model} model */
export function drawCommand(model) {
  const command = h('pre', {}, `lacuna update ${shellWord(model.path)} `, h('span', {}, `--decisions ${shellWord(model.decisions)}`))
  fill(byId('command'),
    h('p', { class: 'muted' }, 'Run this where the server was started. Accepted facts are added, and rejected ones are learned as false.'),
    command, copyButton(command))
}
