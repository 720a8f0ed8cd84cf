// The shapes of `src/workbench/protocol.rs`, and what each home offers.

/**
 * @typedef {Record<string, string>} Texts Each file's text, by its path. `work/content.js` says how other bytes stand.
 * @typedef {{ main: string, files: Texts }} Project
 * @typedef {(string | number)[]} Path
 *
 * @typedef {{ op: 'turn', knob: string, value: string }
 *   | { op: 'set', path: Path, value: unknown }
 *   | { op: 'remove' | 'lower', path: Path }
 *   | { op: 'rewrite' } & Rewrite
 *   | { op: 'rename', path: Path, name: string }
 *   | { op: 'add', section: string, name: string, like?: string, value?: unknown }} Edit
 *
 * @typedef {{ worth: string | null, by: string | null, is_exact: boolean }} RunTerms
 * @typedef {{ kind: 'optimize', aim: 'frontier' | Record<string, string>, wants: string[], forbidden: string[], effort: number }
 *   | { kind: 'sweep', vary: string[], worth: string | null }
 *   | { kind: 'tune', vary: string[], wants: string[] }
 *   | { kind: 'trace', plan: string, run: string, pick: string | null }
 *   | { kind: 'roll', rolls: string[] }
 *   | { kind: 'sensitivity' | 'rules' | 'lint' }} Study
 *
 * @typedef {{ ask: 'gallery' | 'read' | 'zip' }
 *   | { ask: 'unzip', name: string, zip: string }
 *   | { ask: 'merge', path: string, base: string | null, ours: string, theirs: string }
 *   | { ask: 'edit', edit: Edit }
 *   | { ask: 'glimpse' } & RunTerms
 *   | { ask: 'run', shares?: string[] } & RunTerms
 *   | { ask: 'share', from: number, to: number }
 *   | { ask: 'compare', is_rough: boolean }
 *   | { ask: 'study', study: Study }} Ask
 * @typedef {Ask & { project?: Project, saved?: Project, width?: number }} Request
 *
 * @typedef {{ file: string, line: number, from: number, to: number }} Place
 * @typedef {{ spelling: string, purpose: string, file: string, byte: number }} Rewrite
 * @typedef {{ is_error: boolean, message: string, notes: string[], place: Place | null, rewrites?: Rewrite[] }} Problem
 *
 * @typedef {object} Knob
 * @property {string} path
 * @property {'length' | 'party' | 'member' | 'own' | 'field' | 'param' | 'sampling'} kind
 * @property {string} owner
 * @property {string} name
 * @property {string} value
 * @property {string | null} saved
 * @property {string} doc
 * @property {string | null} guess
 * @property {'slider' | 'switch' | 'menu' | 'text'} control
 * @property {string[]} stops
 * @property {string | null} range
 * @property {[string, string, string] | null} sweep
 *
 * @typedef {{ who: string[], condition: string, picks: [string, string][], sets: string[] }} Row
 * @typedef {{ name: string, rows: Row[] }} Plan
 * @typedef {object} Form
 * @property {string} title
 * @property {string} doc
 * @property {Knob[]} knobs
 * @property {string[]} members
 * @property {string[][]} strays
 * @property {{ name: string, options: string[] }[]} choices
 * @property {Plan[]} plans
 * @property {string[]} intents
 * @property {{ path: string, name: string, doc: string }[]} metrics
 * @property {string | null} unit_of_effect
 * @property {Texts} built_in
 * @typedef {{ problems: Problem[], paths: string[], decoded: Texts, form: Form | null }} Reading
 * @typedef {{ ours: string, theirs: string, clashes: { line: number | null, ours: string, theirs: string }[] }} Merged
 *
 * @typedef {{ text: string, number: number | null }} Cell
 * @typedef {{ header: string[], rows: Cell[][] }} Table
 * @typedef {{ name: string, title: string, subtitle: string }} Chart
 * @typedef {{ kind: 'text', it: string } | { kind: 'list', it: string[] }
 *   | { kind: 'table', it: Table } | { kind: 'chart', it: Chart }
 *   | { kind: 'code', it: [string, string] } | { kind: 'log', it: [string, unknown] }} Item
 * @typedef {{ heading: string, items: Item[] }} Section
 * @typedef {{ title: string, finding: string[], choices: Table | null, basis: string, sections: Section[], set?: Record<string, unknown> }} Page
 * @typedef {{ answer: Page, drawn: Texts, is_final: boolean }} Answer
 *
 * @typedef {{ path: string, title: string, doc: string }} Card
 * @typedef {Card & { game: string, has_own_rules: boolean, project: Project }} Offered
 * @typedef {[string, string][]} Meanings
 * @typedef {{ examples: Offered[], starters: Offered[], glossary: Meanings, keys: [string, Meanings][] }} Gallery
 *
 * @typedef {{ reply: 'gallery' } & Gallery
 *   | { reply: 'reading' } & Reading
 *   | { reply: 'edited', files: Texts }
 *   | { reply: 'merged' } & Merged
 *   | { reply: 'zipped', zip: string }
 *   | { reply: 'unzipped' } & Project
 *   | { reply: 'progress', share: number }
 *   | { reply: 'answer' } & Answer
 *   | { reply: 'files', files: Texts, too_large: string[] }
 *   | { reply: 'found', plans: [string, unknown][] }
 *   | { reply: 'wants', from: number, to: number }
 *   | { reply: 'share', tally: string }
 *   | { reply: 'warnings', problems: Problem[] }
 *   | { reply: 'failed', problems: Problem[] }} Reply
 *
 * @typedef {{ root: string, first: string | null, scenarios: Card[] }} Listing
 * @typedef {object} Disk
 * @property {() => Promise<Listing>} list
 * @property {(paths: string[]) => Promise<{ path: string, text: string | null, refusal?: string }[]>} read
 * @property {(saves: { path: string, text: string, was?: string }[]) => Promise<{ is_saved: boolean, refusal?: string }>} save
 *
 * @typedef {object} Home Where the engine runs. A promise that it rejects has a message for the user.
 * @property {(request: Request, onReply: (reply: Reply) => void, signal?: AbortSignal) => Promise<void>} ask
 * @property {Disk | null} disk
 */

export {};
