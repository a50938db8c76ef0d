// A sentence, with the mentions of a fact's two entities marked.

import { get } from './api.js'
import { fill, h } from './dom.js'
import { ends } from './fact.js'
import { short } from './format.js'
/** @import {Fact} from './api.js' */

/** @typedef {{start: number, end: number}} Span */

const spaced = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}]/u // of scripts that part their words

/** Where a sentence has a name as whole words. @param {string} sentence @param {string} name @returns {Span[]} */
function mentions(sentence, name) {
  const words = short(name).split(/[\s_]+/).filter(Boolean).map(word => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/['’]/g, "['’]"))
  if (words.length === 0) return []
  const splitsWord = (/** @type {number} */ at) => spaced.test(sentence[at - 1] ?? '') && spaced.test(sentence[at] ?? '')
  return [...sentence.matchAll(new RegExp(words.join('[\\s_]+'), 'giu'))]
    .map(match => ({ start: match.index, end: match.index + match[0].length }))
    .filter(span => !splitsWord(span.start) && !splitsWord(span.end))
}

/** The mention of each that lie closest together, or else of the one that is there. @param {Span[]} heads @param {Span[]} tails */
function closest(heads, tails) {
  const pairs = heads.flatMap(head => tails.map(tail => [head, tail].sort((a, b) => a.start - b.start)))
  const gap = (/** @type {Span[]} */ [a, b]) => b.start - a.end, length = (/** @type {Span[]} */ [a, b]) => b.end - a.start
  return pairs.filter(pair => gap(pair) >= 0).sort((p, q) => gap(p) - gap(q) || length(q) - length(p))[0] ?? [...heads, ...tails].slice(0, 1)
}

/** @param {Fact} fact @param {string} sentence */
export function quote(fact, sentence) {
  const element = h('blockquote')
  /** @param {string[][]} names of the head, and of the tail */
  const mark = names => {
    const [heads, tails] = names.map(list => list.flatMap(name => mentions(sentence, name)))
    const spans = closest(heads, tails)
    fill(element,
      spans.map((span, i) => [sentence.slice(spans[i - 1]?.end, span.start), h('mark', {}, sentence.slice(span.start, span.end))]),
      sentence.slice(spans.at(-1)?.end))
    return spans.length
  }
  if (mark(ends(fact).map(({ id, name }) => [id, name])) < 2) {
    Promise.all(ends(fact).map(({ id }) => get('entity', { entity: id })))
      .then(entities => mark(entities.map(({ id, aliases }) => [id, ...aliases])), () => { /* it reads well enough unmarked */ })
  }
  return element
}
