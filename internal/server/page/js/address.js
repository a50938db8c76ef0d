// The address holds the page's state, as in #explore?entity=Spain. Three values of "fact" open the evidence over any tab.

/** @import {Ids} from './api.js' */

/** @param {string} tab @param {ConstructorParameters<typeof URLSearchParams>[0]} [state] */
export function address(tab, state) {
  const query = String(new URLSearchParams(state))
  return '#' + tab + (query && '?' + query)
}

/** @returns {{tab: string, state: URLSearchParams, fact: Ids | null}} */
export function here() {
  const [tab, ...query] = location.hash.slice(1).split('?')
  const state = new URLSearchParams(query.join('?'))
  const [head, relation, tail] = state.getAll('fact')
  state.delete('fact')
  return { tab, state, fact: tail ? { head, relation, tail } : null }
}

/** @param {string} entity */
export const entityAddress = entity => address('explore', { entity })

/** The present address with the evidence about a fact, or with none. @param {Ids | null} fact */
export function evidenceAddress(fact) {
  const { tab, state } = here()
  if (fact) for (const id of [fact.head, fact.relation, fact.tail]) state.append('fact', id)
  return address(tab, state)
}
