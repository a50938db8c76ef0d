// A proposed fact and the facts behind it, drawn in SVG.

import { entityAddress } from './address.js'
import { fill, svg } from './dom.js'
import { tooltip } from './fact.js'
import { layOut, lettering, lineHeight } from './layout.js'
/** @import {Fact} from './api.js' */
/** @import {Arrow, Box, Lettering} from './layout.js' */

/** @param {Box} box @param {Lettering} style */
const drawBox = ({ x, y, width, height, lines }, style) => [
  svg('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: 9 }),
  lines.map((line, i) =>
    svg('text', { x, y: y + (i - (lines.length - 1) / 2) * lineHeight, 'font-size': style.size, 'font-weight': style.weight }, line)),
]

/** @param {Fact} fact @param {number} place among the arrows */
const kindOf = (fact, place) => place === 0 ? 'proposed' : fact.false ? 'false' : fact.uncertain ? 'uncertain' : 'known'

/** @param {Arrow} arrow @param {number} place */
function drawArrow({ fact, start, control, end }, place) {
  const degrees = Math.atan2(end.y - control.y, end.x - control.x) * 180 / Math.PI
  return svg('g', { class: 'arrow ' + kindOf(fact, place) },
    svg('path', { class: 'line', d: `M${start.x} ${start.y}Q${control.x} ${control.y} ${end.x} ${end.y}` }),
    svg('path', { class: 'tip', d: 'M2 0l-10 4.5v-9z', transform: `translate(${end.x} ${end.y}) rotate(${degrees})` }))
}

/** @param {Arrow} arrow @param {number} place */
const drawLabel = ({ fact, label }, place) => svg('g', { class: 'arrow ' + kindOf(fact, place), role: 'img' },
  svg('title', {}, `${kindOf(fact, place)}: ${fact.head_name} ${fact.relation_name} ${fact.tail_name}`), drawBox(label, lettering.label))

const smallestScale = 0.72 // a drawing that is still too wide scrolls

/** It is laid out again for each width, so that its letters keep their size. */
class Graph extends HTMLElement {
  #width = 0
  #observer = new ResizeObserver(() => requestAnimationFrame(() => this.#draw()))

  /** @param {Fact} fact @param {Fact[]} cited */
  constructor(fact, cited) {
    super()
    this.fact = fact
    this.cited = cited
  }

  connectedCallback() {
    this.#draw()
    this.#observer.observe(this)
  }

  disconnectedCallback() {
    this.#observer.disconnect()
  }

  #draw() {
    if (this.clientWidth === 0 || this.clientWidth === this.#width) return
    this.#width = this.clientWidth
    const { nodes, arrows, view } = layOut(this.fact, this.cited, this.#width)
    const width = Math.max(this.#width, smallestScale * view[2])
    fill(this, svg('svg', { viewBox: view.join(' '), width, role: 'group', 'aria-label': 'The reason as a graph' },
      arrows.map(drawArrow), arrows.map(drawLabel),
      nodes.map(node => svg('a', { class: node.y === 0 ? 'node own' : 'node', href: entityAddress(node.id) },
        svg('title', {}, tooltip(node)), drawBox(node, lettering.node)))))
  }
}
customElements.define('fact-graph', Graph)

/** @param {Fact} fact @param {Fact[]} cited */
export const graph = (fact, cited) => new Graph(fact, cited)
