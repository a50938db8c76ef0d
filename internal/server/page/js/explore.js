// The Explore tab: one entity's known and predicted facts, or a place to start.

import { address } from './address.js'
import { get, rows } from './api.js'
import { byId, fill, h } from './dom.js'
import { ends, entityLink, relationLabel } from './fact.js'
import { called, count, number } from './format.js'
import { load } from './load.js'
import { findingCard } from './reason.js'
/** @import {Finding, Group, Model, Overview} from './api.js' */

const view = byId('explore')

/** The likely ones at the top start unfolded. @param {Finding[]} findings */
function cards(findings) {
  if (findings.length === 0) return h('p', { class: 'empty' }, 'The model proposes nothing here.')
  return findings.map((finding, i) => findingCard(finding, i === 0 || i < 3 && (finding.probability ?? 0) >= 0.05))
}

/** @param {string} entity @param {AbortSignal} signal */
function predictions(entity, signal) {
  const target = h('div'), step = 10
  /** @param {number} top @param {HTMLElement} into @param {number} from */
  const extend = (top, into, from) => load(into, signal, () => get('entity/predictions', { entity, top: rows(top) }, signal), found => {
    const rest = h('div', {}, found.rows.length === top && h('button', { onclick: () => extend(top + step, rest, top) }, 'Show more'))
    return [from === 0 ? cards(found.rows) : found.rows.slice(from).map((/** @type {Finding} */ f) => findingCard(f, false)), rest]
  })
  extend(step, target, 0)
  return target
}

/** The known facts with one relation, one way. A hub's come a page at a time.
 * @param {Overview} entity @param {Group} group @param {AbortSignal} signal */
function knownGroup(entity, group, signal) {
  /** @param {number} shown */
  function more(shown) {
    const left = group.total - shown, limit = rows(Math.min(left, 200))
    const page = () => get('entity/facts', { entity: entity.id, offset: group.offset + shown, limit }, signal)
    const rest = h('span', { class: 'rest' }, left > 0 && h('button', {
      onclick: () => load(rest, signal, page, found =>
        [found.rows.map((/** @type {Finding} */ f) => entityLink(ends(f)[group.incoming ? 0 : 1])), more(shown + limit)]),
    }, `${number(left)} more`))
    return rest
  }
  const relation = relationLabel(group.relation)
  return h('li', {},
    h('h3', {}, group.incoming ? h('span', {}, '… ', relation, ' ', h('bdi', {}, called(entity))) : relation, h('small', {}, number(group.total))),
    h('div', { class: 'chips' }, group.others.map(entityLink), more(group.others.length)))
}

/** @param {Overview} entity @param {AbortSignal} signal */
function entityPage(entity, signal) {
  const name = called(entity), otherNames = new Set([entity.id, ...entity.aliases].filter(other => other !== name))
  const groups = [...entity.groups].sort((a, b) => Number(a.incoming) - Number(b.incoming))
  document.title = `${name} · Lacuna`
  return [
    h('div', { class: 'heading' }, h('h1', {}, name), h('p', { class: 'muted' }, [...otherNames].join(' · '))),
    h('div', { class: 'columns' },
      h('div', { id: 'predicted' }, h('h2', {}, 'Predicted facts', legend()), predictions(entity.id, signal)),
      h('aside', { id: 'known' }, h('h2', {}, 'Known facts', h('small', {}, number(entity.facts))),
        groups.length === 0
          ? h('p', { class: 'empty' }, 'No known fact has this entity.')
          : h('ul', { class: 'card rows' }, groups.map(group => knownGroup(entity, group, signal))))),
  ]
}

const legend = () => h('small', { class: 'legend' }, h('span', {}, 'known'), h('span', { class: 'proposed' }, 'proposed'))

/** @param {Model} model @param {AbortSignal} signal */
function startPage(model, signal) {
  const likeliest = h('div'), hubs = h('div')
  load(likeliest, signal, () => get('review/queue', { top: rows(6) }, signal), queue =>
    [cards(queue.rows), queue.rows.length > 0 && h('a', { class: 'button', href: address('review') }, 'Review these')])
  load(hubs, signal, () => get('names', { top: rows(30) }, signal), names => h('div', { class: 'card chips' }, names.entities.map(entityLink)))
  const sizes = [count(model.entities, 'entity', 'entities'), count(model.relations, 'relation'), count(model.facts + model.valid_facts, 'fact')]
  return [
    h('div', { class: 'heading' }, h('h1', {}, model.name), h('p', { class: 'muted' }, sizes.join(' · '))),
    h('div', { class: 'columns' },
      h('div', {}, h('h2', {}, 'Likeliest missing facts', legend()), likeliest),
      h('aside', {}, h('h2', {}, 'Entities with the most facts'), hubs)),
  ]
}

/** @param {URLSearchParams} state @param {AbortSignal} signal */
export function showExplore(state, signal) {
  const entity = state.get('entity')
  fill(view)
  scrollTo(0, 0)
  if (entity) load(view, signal, () => get('entity', { entity }, signal), found => entityPage(found, signal))
  else load(view, signal, () => get('info', {}, signal), info => startPage(info.model, signal))
}
