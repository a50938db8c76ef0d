// Asks the server what it offers, and then shows the tab that the address names.

import { address, here } from './address.js'
import { connect } from './api.js'
import { byId, fill, h } from './dom.js'
import { showEvidence } from './evidence.js'
import { showExplore } from './explore.js'
import { load, newest } from './load.js'
import { showProve } from './prove.js'
import { offerReview, showReview } from './review.js'
import { offerSearch } from './search.js'
/** @import {Info} from './api.js' */

const allTabs = [
  { id: 'explore', title: 'Explore', show: showExplore },
  { id: 'review', title: 'Review', show: showReview },
  { id: 'prove', title: 'Prove', show: showProve },
]

/** @param {Info} info */
function start({ model }) {
  const tabs = allTabs.filter(({ id }) => model || id === 'prove')
    .map(tab => ({ ...tab, link: h('a', { href: address(tab.id) }, tab.title) }))
  fill(byId('tabs'), tabs.map(tab => tab.link))
  if (model) {
    offerSearch()
    offerReview(model)
  }
  const nextSignal = newest()
  let shown = ''
  function route() {
    const { tab: id, state, fact } = here()
    const tab = tabs.find(tab => tab.id === id) ?? tabs[0], place = address(tab.id, state)
    showEvidence(model ? fact : null)
    if (place === shown) return // only the evidence opened or closed
    shown = place
    for (const other of tabs) {
      byId(other.id).hidden = other !== tab
      other.link.setAttribute('aria-current', other === tab ? 'page' : 'false')
      if (other !== tab && other.link.dataset.left) other.link.href = other.link.dataset.left
    }
    // A tab opens as it was left; its link leads to its start only from within.
    tab.link.dataset.left = place
    tab.link.href = address(tab.id)
    document.title = `${tab.title} · Lacuna`
    tab.show(state, nextSignal())
  }
  addEventListener('hashchange', route)
  route()
  return null
}

load(byId('start'), new AbortController().signal, connect, start)
