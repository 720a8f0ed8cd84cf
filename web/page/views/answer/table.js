/** @import { Form, Table, TableCell } from '../../protocol.js' */
import { h } from '../../dom.js';
import { explained, term } from './terms.js';

/** Each is a word, so its colour is never the only sign. */
const TONES = new Map([['holds', 'good'], ['a best buy', 'good'], ['ruled out', 'bad'], ['fails', 'bad'], ['unclear', 'doubt']]);

/**
 * @param {Table} table
 * @param {string} label
 * @param {Form['metrics']} metrics
 */
export function tableView({ header, rows }, label, metrics) {
  const isFigures = header.map((_, column) => rows.some(row => row[column].number !== null));
  const head = (/** @type {string} */ name, /** @type {number} */ column) => {
    const doc = metrics.find(it => it.name === name)?.doc;
    return h(name ? 'th' : 'td', { class: isFigures[column] && 'figure' }, doc ? term(name, doc) : explained(name));
  };
  const cell = (/** @type {TableCell} */ { text }, /** @type {number} */ column) => {
    const tone = ['verdict', 'status'].includes(header[column]) && TONES.get(text);
    const kind = isFigures[column] ? 'figure' : text.length < 24 && 'short';
    return h('td', { class: kind }, tone ? h('span.badge', { class: tone }, text) : text);
  };
  return h('div.sideways', { tabindex: 0, role: 'group', 'aria-label': label },
    h('table.figures', {}, h('thead', {}, h('tr', {}, header.map(head))), h('tbody', {}, rows.map(row => h('tr', {}, row.map(cell))))));
}
