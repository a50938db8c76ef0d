// The Prove tab: the form, which goes through the address, and its examples.

import { address } from './address.js'
import { post } from './api.js'
import { byId, fill, h } from './dom.js'
import { load } from './load.js'
import { drawProof } from './proof.js'

/** @typedef {{premises: string[], hypothesis: string, logic?: boolean}} Claim */

/** @type {Record<string, Claim>} */
const examples = {
  'Knowledge of words': { premises: ['A violinist is strolling'], hypothesis: 'A musician is walking' },
  'Two premises': { premises: ['Every sailor owns a boat', 'Ingrid is a sailor'], hypothesis: 'Ingrid owns a vessel' },
  'A contradiction': { premises: ['No bird is singing'], hypothesis: 'A sparrow is singing' },
  'Formulas': { premises: ['all x.(_tree(x) -> _grow(x))', 'exists x._oak(x)'], hypothesis: 'exists x._grow(x)', logic: true },
}

const form = byId('claim'), result = byId('result')

/** @param {Claim} claim */
const addressOf = ({ premises, hypothesis, logic }) =>
  address('prove', [...premises.map(premise => ['premise', premise]), ['hypothesis', hypothesis], ...logic ? [['logic', '1']] : []])

/** @param {Claim} claim */
function fillForm(claim) {
  byId('premises').value = claim.premises.join('\n')
  byId('hypothesis').value = claim.hypothesis
  byId(claim.logic ? 'logic' : 'english').checked = true
}

/** @param {URLSearchParams} state @param {AbortSignal} signal */
export function showProve(state, signal) {
  const claim = { premises: state.getAll('premise'), hypothesis: state.get('hypothesis') ?? '', logic: state.has('logic') }
  fillForm(claim)
  fill(result)
  if (claim.hypothesis) load(result, signal, () => post('prove', claim, signal), drawProof)
}

form.addEventListener('submit', (/** @type {Event} */ event) => {
  event.preventDefault()
  const premises = /** @type {string} */ (byId('premises').value).split('\n').map(line => line.trim()).filter(Boolean)
  location.hash = addressOf({ premises, hypothesis: byId('hypothesis').value.trim(), logic: byId('logic').checked })
})
form.addEventListener('keydown', (/** @type {KeyboardEvent} */ event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) form.requestSubmit()
})
fill(byId('examples'), Object.entries(examples).map(([title, claim]) =>
  h('li', {}, h('a', { href: addressOf(claim), onclick: () => fillForm(claim) }, // the address may be this one already
    h('b', {}, title), h('span', {}, claim.premises.join('; '), ', so: ', claim.hypothesis)))))
