// Why a fact is proposed: a graph or a quoted sentence, with a caption.

import { h } from './dom.js'
import { evidenceLink, factLine, probability } from './fact.js'
import { percent, short } from './format.js'
import { graph } from './graph.js'
import { quote } from './quote.js'
/** @import {Fact, Finding, Why} from './api.js' */
/** @import {Content} from './dom.js' */

/** A rule without its weight. @param {string} rule */
export const ruleText = rule => h('code', { title: rule }, short(rule.replace(/^[\d.e-]+: /, '')))

/** @param {Why} why @returns {Content} */
function caption(why) {
  switch (why.kind) {
    case 'rule':
      return [h('b', {}, why.confidence === 1 ? 'Certain rule' : `Rule, ${percent(why.confidence ?? null)} confidence`), ruleText(why.rule ?? '')]
    case 'sentence':
      return [h('b', {}, 'Mentioned together'), h('cite', {}, why.source)]
    case 'similar':
      return [h('b', {}, 'Similar facts'), 'The known facts most like it']
    case 'path':
      return [h('b', {}, 'Path'), 'Known facts lead from one to the other']
    default:
      return [h('b', {}, 'Embedding'), 'No rule, sentence or similar fact backs it']
  }
}

/** @param {Fact} fact @param {Why} why @param {Content} [link] */
export const reason = (fact, why, link) => h('figure', { class: 'reason' },
  h('div', { class: 'canvas' }, why.sentence ? quote(fact, why.sentence) : graph(fact, why.facts)),
  h('figcaption', {}, h('span', {}, caption(why)), link))

/** A card that unfolds to the reason. @param {Finding} finding @param {boolean} open */
export const findingCard = (finding, open) => h('details', { class: 'card finding', open },
  h('summary', {}, factLine(finding), probability(finding.probability)),
  reason(finding, finding.why, evidenceLink(finding)))
