// Where the boxes and arrows of a reason's graph go. The proposed fact runs along the bottom, and other entities stand in a row above.

import { ends } from './fact.js'
import { called } from './format.js'
/** @import {Fact, Named} from './api.js' */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {width: number, height: number, lines: string[]}} Box whose point is its centre
 * @typedef {{fact: Fact, start: Point, control: Point, end: Point, label: Box}} Arrow a quadratic curve
 * @typedef {{size: number, weight: number, padX: number, padY: number}} Lettering
 */

/** @type {Record<'node' | 'label', Lettering>} */
export const lettering = { node: { size: 14, weight: 600, padX: 12, padY: 8 }, label: { size: 12.5, weight: 500, padX: 5, padY: 1 } }
export const lineHeight = 17

const rowGap = 112, crowdedRowGap = 150, laneGap = 42, narrowestColumn = 136, margin = 4
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'))

/** The longest start of a text that fits, and at least a character. @param {string} text @param {number} room */
function fitting(text, room) {
  let start = ''
  for (const character of text) {
    if (start && ruler.measureText(start + character).width > room) break
    start += character
  }
  return start
}

/** A box round a text on one or two lines. What is too long loses its middle, as long names often differ only at the end.
 * @param {string} text @param {Lettering} style @param {number} widest */
function boxOf(text, { size, weight, padX, padY }, widest) {
  ruler.font = `${weight} ${size}px ${getComputedStyle(document.body).fontFamily}`
  const room = widest - 2 * padX, reversed = (/** @type {string} */ s) => [...s].reverse().join('')
  let first = fitting(text, room)
  if (first !== text) first = first.match(/^.{3,}(?:[ _/.-]|\p{Ll}(?=\p{Lu}))/u)?.[0] ?? first
  let second = text.slice(first.length)
  if (fitting(second, room) !== second) second = '…' + reversed(fitting(reversed(second), room - size))
  const lines = [first.trim(), second.trim()].filter(Boolean)
  return { lines, width: Math.max(...lines.map(line => ruler.measureText(line).width)) + 2 * padX, height: lines.length * lineHeight + 2 * padY }
}

/** How many cited facts lie between one entity and each that it reaches. @param {string} start @param {Fact[]} cited */
function distances(start, cited) {
  const found = new Map([[start, 0]])
  for (const [id, distance] of found) {
    for (const { head, tail } of cited) {
      const other = head === id ? tail : tail === id ? head : id
      if (!found.has(other)) found.set(other, distance + 1)
    }
  }
  return found
}

/** The entities besides the fact's own, from its head's side to its tail's. @param {Fact} fact @param {Fact[]} cited */
function others(fact, cited) {
  const fromHead = distances(fact.head, cited), fromTail = distances(fact.tail, cited), far = cited.length + 1
  const side = (/** @type {Named} */ { id }) => (fromHead.get(id) ?? far) - (fromTail.get(id) ?? far)
  const distinct = new Map(cited.flatMap(ends).map(entity => [entity.id, entity]))
  return [...distinct.values()].filter(({ id }) => id !== fact.head && id !== fact.tail).sort((a, b) => side(a) - side(b))
}

/** Where a line from a box's centre towards a point leaves it. @param {Box} box @param {Point} to */
function rim(box, to) {
  const dx = to.x - box.x, dy = to.y - box.y, gap = 4
  const share = Math.min((box.width / 2 + gap) / Math.abs(dx), (box.height / 2 + gap) / Math.abs(dy))
  return { x: box.x + dx * share, y: box.y + dy * share }
}

/** @param {Fact} fact */
const labelOf = fact => (fact.false ? 'not ' : fact.uncertain ? 'maybe ' : '') + called({ id: fact.relation, name: fact.relation_name })

/** @param {Fact} fact @param {Point[]} curve its start, control and end @param {number} t how far along the label is @param {number} room for the label */
function arrow(fact, [start, control, end], t, room) {
  const at = (/** @type {'x' | 'y'} */ axis) => (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * end[axis]
  return { fact, start, control, end, label: { x: at('x'), y: at('y'), ...boxOf(labelOf(fact), lettering.label, room) } }
}

/** @param {Fact} fact @param {Box} box @param {number} lane which way it leaves, and how far out @param {number} room */
function loop(fact, box, lane, room) {
  const way = Math.sign(lane), [start, end] = [-1, 1].map(side => rim(box, { x: box.x + side * (1 + Math.abs(lane)), y: box.y + 2 * way }))
  return arrow(fact, [start, { x: box.x, y: start.y + 2 * laneGap * lane }, end], 0.5, room)
}

/** Within a row. @param {Fact} fact @param {Box} from @param {Box} to @param {number} lane 0 for a straight arrow, and less for arcs above it */
function level(fact, from, to, lane) {
  const control = { x: (from.x + to.x) / 2, y: from.y + 2 * laneGap * lane }, start = rim(from, control), end = rim(to, control)
  return arrow(fact, [start, control, end], 0.5, Math.abs(end.x - start.x) - (lane === 0 ? 44 : 10))
}

/** Between the rows. Arrows of the same two boxes bow apart, with their labels at different heights.
 * @param {Fact} fact @param {Box} from @param {Box} to @param {number} spread from -1/2 to 1/2 @param {number} room */
function slant(fact, from, to, spread, room) {
  const control = { x: (from.x + to.x) / 2 + 3 * laneGap * spread, y: (from.y + to.y) / 2 }
  return arrow(fact, [rim(from, control), control, rim(to, control)], 0.5 + Math.sign(to.y - from.y) * spread * 0.7, room)
}

/**
 * The first arrow is the proposed fact's. The drawing is wider than asked only if its names could not be read otherwise.
 * @param {Fact} fact @param {Fact[]} cited @param {number} available
 */
export function layOut(fact, cited, available) {
  const upper = others(fact, cited), columns = Math.max(3, 2 * upper.length - 1)
  const width = Math.max(available - 2 * margin, columns * narrowestColumn), column = width / columns, labelRoom = 0.8 * column
  const crowded = cited.some(f => boxOf(labelOf(f), lettering.label, labelRoom).lines.length > 1)
  /** @type {Map<string, Box & Named>} */
  const nodes = new Map()
  /** @param {Named[]} row @param {number} y */
  const place = (row, y) => row.forEach((entity, i) => {
    const x = row.length === 1 ? width / 2 : column / 2 + (width - column) * i / (row.length - 1)
    nodes.set(entity.id, { ...entity, ...boxOf(called(entity), lettering.node, column), x, y })
  })
  place(ends(fact).slice(fact.head === fact.tail ? 1 : 0), 0)
  place(upper, crowded ? -crowdedRowGap : -rowGap)

  const node = (/** @type {string} */ id) => /** @type {Box} */ (nodes.get(id))
  const facts = [fact, ...cited], pair = (/** @type {Fact} */ f) => JSON.stringify([f.head, f.tail].sort())
  const arrows = facts.map(f => {
    const from = node(f.head), to = node(f.tail), parallel = facts.filter(other => pair(other) === pair(f)), lane = parallel.indexOf(f)
    const outward = from.y === 0 && upper.length > 0 ? 1 : -1
    if (from === to) return loop(f, from, outward * (lane + 1), labelRoom)
    if (from.y !== to.y) return slant(f, from, to, (lane + 0.5) / parallel.length - 0.5, labelRoom)
    const passesAnother = from.y < 0 && upper.some(({ id }) => (node(id).x - from.x) * (node(id).x - to.x) < 0)
    return level(f, from, to, outward * (lane + Number(passesAnother)))
  })
  const boxes = [...nodes.values(), ...arrows.map(a => a.label)]
  const top = Math.min(...boxes.map(b => b.y - b.height / 2)), bottom = Math.max(...boxes.map(b => b.y + b.height / 2))
  return { nodes: [...nodes.values()], arrows, view: [-margin, top - margin, width + 2 * margin, bottom - top + 2 * margin] }
}
