// When play ends, and what is measured then.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Declared, Ending, Outline } from '../../protocol.js' */
import { h } from '../../dom.js';
import { actionMenu, field } from '../widgets.js';
import { codeSlot, grid, heading, menuSlot, mistakesAt, nameSlot, removeButton } from './slots.js';

/** @type {Record<string, [string, string]>} What each is called, and what it means to have none. */
const ENDINGS = {
  until: ['Downtime is over when', 'the days run out'],
  out: ['A member is dead or gone when', 'never'],
  lost: ['The whole party is lost when', 'never'],
};

/**
 * @param {Bench} bench
 * @param {Ending} ending
 */
function endingOf(bench, { key, text, offered }) {
  const [[label, never], path] = [ENDINGS[key], ['rules', key]];
  return h('div.ending', {},
    field(label, menuSlot(bench, path, text, [['', never], ...offered], label)),
    codeSlot(bench, path, text, `${label}, as written`, { placeholder: 'or write a condition' }),
    mistakesAt(bench, path));
}

/**
 * @param {Bench} bench
 * @param {Declared} metric
 */
function metricRow(bench, { name, keys }) {
  const path = ['rules', 'metrics', name];
  const pick = (/** @type {string} */ key, /** @type {[string, string][]} */ options, /** @type {string} */ label) =>
    menuSlot(bench, [...path, key], keys[key] === 'higher' ? '' : keys[key] ?? '', options, label);
  const cells = [
    nameSlot(bench, path, `Name of the measure ${name}`),
    codeSlot(bench, [...path, 'value'], keys.value ?? '', `What ${name} measures`),
    pick('better', [['', 'more'], ['lower', 'less']], `Which is better of ${name}`),
    pick('unit', [['', 'an average'], ['money', 'money'], ['chance', 'a chance']], `How ${name} is shown`),
    removeButton(bench, path, `the measure ${name}`),
  ];
  return { cells, mistakes: mistakesAt(bench, path) };
}

/**
 * @param {Bench} bench
 * @param {Outline} outline
 */
export function endingView(bench, { endings, metrics, compare, member, party, day_name }) {
  const names = metrics.map(it => it.name);
  const unmeasured = [...member, ...party].map(it => it.name).filter(name => !names.includes(name) && !name.startsWith('_'));
  const add = (/** @type {string} */ name) => bench.edit({ op: 'add', path: ['rules', 'metrics'], name, value: unmeasured.includes(name) ? name : 'day' });
  /** @type {[string, string][]} */
  const sides = [...names.map(it => /** @type {[string, string]} */ ([it, it])), ['days', `how many ${day_name || 'day'}s it takes`]];
  const side = (/** @type {string} */ key, /** @type {string} */ label) => field(label, 'cost' in compare || 'effect' in compare
    ? menuSlot(bench, ['rules', 'compare', key], compare[key] ?? '', sides, label)
    : actionMenu('pick one', label, sides, picked => bench.edit({ op: 'set', path: ['rules', 'compare'], value: { cost: sides[0][0], effect: 'days', [key]: picked } })));
  return h('div', {},
    heading('How it ends', ''),
    h('div', {}, endings.map(it => endingOf(bench, it))),
    heading('What is measured', 'These are read when a run ends.', actionMenu('Add a measure', 'Add a measure', [...unmeasured, ['new_measure', 'something else']], add)),
    grid('Measures', ['Name', 'Of', 'Better', 'Shown as', ''], metrics.map(it => metricRow(bench, it))),
    heading('What makes a plan a good buy', ''),
    h('div.fields', {}, side('cost', 'What it costs'), side('effect', 'What that buys')),
    mistakesAt(bench, ['rules', 'compare']));
}
