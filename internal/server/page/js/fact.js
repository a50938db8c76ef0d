// The parts that show an entity, a fact and a probability.

import { entityAddress, evidenceAddress } from './address.js'
import { h, sized } from './dom.js'
import { called, percent } from './format.js'
/** @import {Fact, Ids, Named} from './api.js' */

/** @param {Fact} fact @returns {[Named, Named]} its head and tail */
export const ends = fact => [{ id: fact.head, name: fact.head_name }, { id: fact.tail, name: fact.tail_name }]

/** @param {Named} named */
export const tooltip = ({ id, name }) => id === name ? id : `${name}\n${id}`

/** @param {Named} entity */
export const entityLink = entity => h('a', { class: 'entity', href: entityAddress(entity.id), title: tooltip(entity) }, called(entity))

/** @param {Named} relation */
export const relationLabel = relation => h('span', { class: 'relation', title: tooltip(relation) }, called(relation))

/** @param {Fact} fact */
export function factLine(fact) {
  const [head, tail] = ends(fact).map(entityLink)
  return h('span', { class: 'fact' }, head, ' ', relationLabel({ id: fact.relation, name: fact.relation_name }), ' ', tail)
}

/** @param {number | null} p */
export const probability = p => h('span', { class: 'probability', title: `Probability ${p ?? 'unknown'}` },
  sized(h('span', { class: 'bar' }), p ?? 0), h('b', {}, percent(p)))

/** @param {Ids} fact @param {Node} [key] */
export const evidenceLink = (fact, key) => h('a', { class: 'more', href: evidenceAddress(fact) }, 'All the evidence', key)
