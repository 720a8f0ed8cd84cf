// Shows an answer as the engine gave it. Nothing is worked out or worded here.

/** @import { Child } from '../../dom.js' */
/** @import { Form, Item, Section } from '../../protocol.js' */
/** @import { Answer } from '../../types.js' */
import { h, remembered } from '../../dom.js';
import { withCode } from '../widgets.js';
import { tableView } from './table.js';
import { explained } from './terms.js';

/** @type {Form['metrics']} */
let metrics = [];

/** @param {Form} form Its metrics explain the columns of the tables drawn from now on. */
export function explainWith(form) {
  metrics = form.metrics;
}

/**
 * @param {Item} item
 * @param {string} heading
 * @param {Answer} answer
 */
function itemView({ kind, it }, heading, { drawn, answer }) {
  const block = (/** @type {string} */ text) => h('pre', { tabindex: 0 }, text);
  switch (kind) {
    case 'text': return h('p.quiet', {}, withCode(it));
    case 'list': return h('ul', {}, it.map(line => h('li', {}, withCode(line))));
    case 'table': return tableView(it, heading, metrics);
    case 'code': return h('div', {}, h('p.quiet', {}, it[0]), block(it[1]));
    case 'log': return it[0] ? h('details', {}, h('summary', {}, it[0]), block(drawn[it[0]])) : block(drawn[it[0]]);
    case 'chart': return h('figure', {},
      h('figcaption', {}, !answer.finding.join(' ').includes(it.title) && h('strong', {}, it.title), h('span', {}, explained(it.subtitle))),
      h('div.chart', { svg: drawn[it.name] }));
  }
}

export const sectionView = remembered((/** @type {Section} */ { heading, items }, /** @type {Answer} */ answer) =>
  h('section', {}, heading && h('h2', {}, explained(heading)), items.map(item => itemView(item, heading, answer))));

/** @param {string} sentence */
const worded = sentence => withCode(sentence).flatMap(part => typeof part === 'string' ? explained(part) : part);

/**
 * @param {Answer} answer
 * @param {Child} [beside] Stands by the headline.
 */
export function findingView({ answer: { finding, choices, notes = [], coins } }, beside) {
  const [headline, ...rest] = finding.filter(Boolean);
  return h('div.finding', {},
    headline && h('p.headline', { class: headline.length > 170 && 'long' }, worded(headline)),
    (beside || coins) && h('div.beside-headline', {}, beside, coins && h('span.quiet', {}, coins)),
    choices && tableView(choices, 'Which to choose', []),
    h('div.sentences', {}, rest.map(sentence => h('p', {}, worded(sentence)))),
    notes.length > 0 && h('details.notes', {}, h('summary', {}, `Also worth knowing (${notes.length})`), h('ul', {}, notes.map(note => h('li', {}, worded(note))))));
}

/** @param {Answer} answer */
export const basisView = ({ answer }) => answer.basis && h('p.basis', {}, explained(answer.basis));

/** @param {Answer} answer */
export const sectionsOf = answer => answer.answer.sections.map(section => sectionView(section, answer));
