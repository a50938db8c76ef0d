// The server's API. api/openapi.json describes these types in full.

/**
 * @typedef {{id: string, name: string}} Named
 * @typedef {Named & {facts: number}} Match
 * @typedef {{head: string, relation: string, tail: string}} Ids
 * @typedef {Ids & {head_name: string, relation_name: string, tail_name: string, false?: boolean, uncertain?: boolean}} Fact
 * @typedef {{kind: string, facts: Fact[], rule?: string, confidence?: number, sentence?: string, source?: string}} Why
 * @typedef {Fact & {probability: number | null, why: Why}} Finding
 * @typedef {Fact & {decision: 'accept' | 'reject', time: string}} Decision
 * @typedef {{kind: string, bearing: string, value: number | null, detail: string, why?: Why}} Evidence
 * @typedef {{relation: Named, incoming: boolean, offset: number, total: number, others: Named[]}} Group
 * @typedef {Named & {aliases: string[], facts: number, groups: Group[]}} Overview
 * @typedef {{category: string, meaning: string, word?: string, lemma?: string, tag?: string, children?: Tree[]}} Tree
 * @typedef {{text: string, formula: string, note: string, tree?: Tree}} Reading
 * @typedef {{says: string, formula: string, relation: string, probability: number | null, source: string}} Axiom
 * @typedef {{depth: number, formula: string, reason: string}} Line
 * @typedef {{answer: 'yes' | 'no' | 'unknown', note: string, axioms: Axiom[], premises: Reading[], hypothesis: Reading[],
 *   proof: Line[], certificate: string}} Proof
 * @typedef {{path: string, name: string, decisions: string, entities: number, relations: number, facts: number, valid_facts: number}} Model
 * @typedef {{model?: Model, max_batch: number}} Info
 */

/** An error in the server's own words. */
export class Refusal extends Error {
  /** @param {{message: string, unknown?: {kind: string, nearest: string[]}}} problem */
  constructor(problem) {
    super(problem.message)
    this.unknown = problem.unknown
  }
}

/** @param {string} path @param {RequestInit} init */
async function call(path, init) {
  // Relative, for a proxy that serves the page under a prefix; and without any password in the address, which fetch refuses.
  const url = new URL('api/' + path, location.origin + location.pathname)
  const response = await fetch(url, init).catch(() => {
    throw new Error('The server does not answer. Is lacuna serve still running?')
  })
  const body = await response.json().catch(() => null)
  if (response.ok && body) return body
  throw new Refusal(body?.message ? body : { message: `The server's answer (status ${response.status}) cannot be read.` })
}

/** @param {string} path @param {Record<string, any>} query @param {AbortSignal} [signal] */
export const get = (path, query, signal) => call(`${path}?${new URLSearchParams(query)}`, { signal })

/** @param {string} path @param {object} body @param {AbortSignal} [signal] */
export const post = (path, body, signal) =>
  call(path, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body), signal })

/** What a request may say of a fact. @param {Ids} fact @returns {Ids} */
export const idsOf = ({ head, relation, tail }) => ({ head, relation, tail })

let maxBatch = 1

/** @returns {Promise<Info>} */
export async function connect() {
  const info = await get('info', {})
  maxBatch = info.max_batch
  return info
}

/** As many rows as are wanted, or else as the server allows. @param {number} wanted */
export const rows = wanted => Math.min(wanted, maxBatch)
