// Values, fixed numbers and coins.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Declared, Outline } from '../../protocol.js' */
import { h } from '../../dom.js';
import { button, field } from '../widgets.js';
import { thenTypeIn } from './parts.js';
import { codeSlot, grid, heading, menuSlot, mistakesAt, nameSlot, removeButton, slot, upButton } from './slots.js';

/**
 * @param {Bench} bench
 * @param {string} label Of the grid.
 * @param {string} section
 * @param {string} name
 * @param {unknown} value
 */
export const adder = (bench, label, section, name, value) => () =>
  thenTypeIn(bench.edit({ op: 'add', path: ['rules', section], name, value }), `[aria-label="${label}"] .name`);

/**
 * @param {Bench} bench
 * @param {'member' | 'party'} section
 * @param {Declared[]} values
 * @param {string} title
 * @param {string} help
 */
function valuesOf(bench, section, values, title, help) {
  const row = (/** @type {Declared} */ { name, keys }, /** @type {number} */ place) => {
    const path = ['rules', section, name];
    const code = (/** @type {string} */ key, /** @type {string} */ words, /** @type {string} */ placeholder) =>
      codeSlot(bench, [...path, key], keys[key] ?? '', `${name} ${words}`, { placeholder, class: 'short', 'data-code': keys.unit === 'money' ? 'money' : '' });
    const cells = [
      nameSlot(bench, path),
      code('start', 'starts at', '0'),
      code('min', 'is at least', 'any'),
      code('max', 'is at most', 'any'),
      menuSlot(bench, [...path, 'unit'], keys.unit ?? '', [['', 'a number'], ['money', 'money']], `What ${name} is`),
      h('span.signs', {}, upButton(bench, values[place - 1] && ['rules', section, values[place - 1].name], name), removeButton(bench, path, name)),
    ];
    return { cells, mistakes: mistakesAt(bench, path) };
  };
  return h('section', {},
    heading(title, help, button('Add a value', adder(bench, title, section, 'new_value', { min: 0 }), { 'aria-label': `Add a value for ${section === 'party' ? 'the party' : 'each member'}` })),
    grid(title, ['Name', 'Starts at', 'Least', 'Most', 'It is', ''], values.map(row)));
}

/**
 * @param {Bench} bench
 * @param {Declared[]} params
 */
function paramsView(bench, params) {
  const title = 'Fixed numbers';
  const row = (/** @type {Declared} */ { name, keys }) => {
    const path = ['rules', 'params', name];
    const [range, assumed] = [[...path, 'range'], [...path, 'assumed']];
    /** @returns {import('../../protocol.js').Edit} */
    const guess = (/** @type {string} */ typed) => ({
      op: 'all',
      edits: typed
        ? [{ op: 'set', path: range, value: typed }, { op: 'set', path: assumed, value: keys.assumed ?? 'It is a guess.' }]
        : [{ op: 'remove', path: range }, { op: 'remove', path: assumed }],
    });
    const note = 'assumed' in keys ? 'assumed' : 'doc';
    const cells = [
      nameSlot(bench, path),
      codeSlot(bench, [...path, 'value'], keys.value ?? '', `Amount of ${name}`, { class: 'short' }),
      slot(bench, range, keys.range ?? '', `What ${name} could be`, { placeholder: 'it is known', edit: guess }),
      slot(bench, [...path, note], keys[note] ?? '', `Note on ${name}`),
      removeButton(bench, path, name),
    ];
    return { cells, mistakes: mistakesAt(bench, path) };
  };
  return h('section', {},
    heading(title, 'Numbers that rules use, and that you may want to turn. If one is a guess, say what it could be, as in “2 to 8”.', button('Add a number', adder(bench, title, 'params', 'new_number', 1))),
    grid(title, ['Name', 'Amount', 'Could be', 'Note', ''], params.map(row)));
}

/**
 * @param {Bench} bench
 * @param {Outline['coins']} coins
 */
function coinsView(bench, coins) {
  const row = (/** @type {[string, string]} */ [name, worth]) => {
    const path = ['rules', 'currency', name];
    const edit = (/** @type {string} */ value) => /** @type {const} */ ({ op: 'set', path, value: value || '1' });
    return { cells: [nameSlot(bench, path), slot(bench, path, worth, `Worth of ${name}`, { class: 'short', edit }), removeButton(bench, path, name)], mistakes: mistakesAt(bench, path) };
  };
  return h('section', {},
    heading('Coins', 'Each one’s worth in the smallest.', button('Add a coin', adder(bench, 'Coins', 'currency', 'coin', 1))),
    grid('Coins', ['Name', 'Worth', ''], coins.map(row)));
}

/**
 * @param {Bench} bench
 * @param {Outline} outline
 */
export const valuesView = (bench, { member, party, params, coins, day_name }) => h('div', {},
  valuesOf(bench, 'member', member, 'Each member has', 'What changes in play, such as hit points or stress.'),
  valuesOf(bench, 'party', party, 'The party shares', ''),
  paramsView(bench, params),
  coinsView(bench, coins),
  field('One turn of downtime is called a', slot(bench, ['rules', 'day_name'], day_name, 'One turn of downtime is called a', { placeholder: 'day' })));
