// Names, figures and formulas as people read them.

/** Leaves of each IRI in a text only the words of its last part. @param {string} text */
export const short = text =>
  text.replace(/\bhttps?:\/\/[^\s"/]+(?:\/[^\s"]*)?[/#]([^\s"/#]+)/g, (_, local) => unescaped(local).replace(/(?<=.)_/g, ' '))

/** What to call an entity or a relation. An IRI with no label is named by its last part. @param {{id: string, name: string}} named */
export const called = ({ id, name }) => short(/^https?:\/\//.test(id) && id.split(/[/#]/).at(-1) === name ? id : name)

/** @param {string} local */
function unescaped(local) {
  try {
    return decodeURIComponent(local)
  } catch {
    return local
  }
}

/** Rounds only what is certain to 0% or 100%. @param {number | null} p */
export function percent(p) {
  if (p === null) return '–'
  if (p > 0 && p < 0.01) return '<1%'
  return p > 0.99 && p < 1 ? '>99%' : Math.round(100 * p) + '%'
}

/** @param {number} n */
export const number = n => n.toLocaleString('en')

/** @param {number} n @param {string} one @param {string} many */
export const count = (n, one, many = one + 's') => `${number(n)} ${n === 1 ? one : many}`

/** @type {Record<string, string>} */
const signs = { 'exists ': '∃', 'all ': '∀', '\\': 'λ', '-': '¬', ' & ': ' ∧ ', ' | ': ' ∨ ', ' -> ': ' → ', ' <-> ': ' ↔ ' }

/** A formula in the signs of logic, which the prover reads too. @param {string} formula */
export const symbols = formula => formula.replace(/(?<=^|[\s(.,-])(?:exists |all |\\|-)| (?:&|\||<?->) /g, sign => signs[sign])

/** One word of a shell command. @param {string} word */
export const shellWord = word => /^[\w./:@+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
