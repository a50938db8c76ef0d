// The prover's answer: axioms, derivations, the proof and its certificate.

import { copyButton, h, sized } from './dom.js'
import { probability } from './fact.js'
import { count, symbols } from './format.js'
/** @import {Axiom, Line, Proof, Reading, Tree} from './api.js' */
/** @import {Content} from './dom.js' */

const meanings = {
  yes: 'The hypothesis follows from the premises.',
  no: 'The premises contradict the hypothesis.',
  unknown: 'Neither the hypothesis nor its negation was proved.',
}

/** @param {string} text */
const formula = text => h('code', {}, symbols(text))

/** @param {Axiom[]} list */
const axioms = list => h('div', { class: 'card scrolls', tabindex: 0 }, h('table', { id: 'axioms' },
  h('tr', {}, ['Says', 'Formula', 'Relation', 'Probability', 'Source'].map(name => h('th', { scope: 'col' }, name))),
  list.map(axiom => h('tr', {},
    [h('b', {}, axiom.says), formula(axiom.formula), axiom.relation, axiom.relation && probability(axiom.probability), axiom.source]
      .map(cell => h('td', {}, cell))))))

/** Words are at the top, and each constituent lies under its parts. @param {Tree} tree @returns {HTMLElement} */
const constituent = tree => h('div', { class: 'constituent' },
  tree.children
    ? h('div', { class: 'parts' }, tree.children.map(constituent))
    : h('div', { class: 'word', title: [tree.lemma, tree.tag].join(' ') }, tree.word),
  h('div', { class: 'sum' }, h('b', {}, tree.category), tree.meaning && formula(tree.meaning)))

/** @param {string} title @param {Reading} r */
const reading = (title, r) => h('details', { class: 'card reading', open: true },
  h('summary', {}, h('span', { class: 'muted' }, title), h('b', {}, r.text)),
  r.tree && h('div', { class: 'tree scrolls', tabindex: 0, role: 'group', 'aria-label': 'Derivation of ' + title }, constituent(r.tree)),
  h('footer', {}, formula(r.formula), r.note && h('p', { class: 'muted' }, r.note)))

/** @param {Line[]} list */
const lines = list => h('div', { class: 'card scrolls', tabindex: 0 }, h('table', { id: 'proof' },
  list.map((line, i) => h('tr', {},
    h('th', { scope: 'row' }, String(i + 1)), sized(h('td', {}, formula(line.formula)), line.depth), h('td', { class: 'muted' }, line.reason)))))

/** @param {string} text */
function certificate(text) {
  const source = h('pre', { id: 'certificate', class: 'scrolls', tabindex: 0 }, text)
  const href = 'data:application/octet-stream,' + encodeURIComponent(text)
  return h('div', { class: 'card certificate' },
    h('header', {}, h('span', { class: 'muted' }, 'Check it with ', h('code', {}, 'coqc entailment.v')),
      copyButton(source), h('a', { class: 'button', href, download: 'entailment.v' }, 'Download')),
    source)
}

/** @param {Proof} p @returns {Content} */
export const drawProof = p => [
  h('div', { id: 'answer', class: p.answer, role: 'status' }, h('b', {}, p.answer), h('p', {}, meanings[p.answer], p.note && h('small', {}, p.note))),
  p.axioms.length > 0 && [h('h2', {}, 'Axioms', h('small', {}, 'that the proof assumes')), axioms(p.axioms)],
  [...p.premises, ...p.hypothesis].some(r => r.tree || r.note) && [
    h('h2', {}, 'Derivations'),
    p.premises.map((r, i) => reading(`Premise ${i + 1}`, r)),
    p.hypothesis.map(r => reading('Hypothesis', r)),
  ],
  p.proof.length > 0 && [h('h2', {}, 'Proof', h('small', {}, `${count(p.proof.length, 'line')}, refuting the opposite`)), lines(p.proof)],
  p.certificate && [h('h2', {}, 'Coq certificate'), certificate(p.certificate)],
]
