// The form of a rule: its conditions, its steps and its roll tables, one inside another.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { View } from '../../dom.js' */
/** @import { Block, Edit, Effect, Form, PathSegment, Rolls, Steps } from '../../protocol.js' */
import { h } from '../../dom.js';
import { actionMenu, button, field, menu, signButton } from '../widgets.js';
import { codeSlot, menuSlot, slot, upButton } from './slots.js';

/** @type {[string, string][]} */
const SIGNS = [['+=', 'goes up by'], ['-=', 'goes down by'], ['=', 'becomes'], ['*=', 'is multiplied by']];
/** @type {Record<string, [string, string]>} The keys that show only when they are there, each with its words and its first value. */
const RARE_KEYS = {
  best: ['Only for the member with the most', 'index'],
  repeat: ['Repeated up to', '2'],
  while: ['While', ''],
  name: ['Counted as', 'this'],
  doc: ['Note', 'Why it is so.'],
};

/** @param {Form} form */
const targetsOf = form => form.names.filter(it => it.is_target).map(it => it.text);

/**
 * @param {Bench} bench
 * @param {Form} form
 * @param {PathSegment[]} path
 * @param {Effect} effect
 * @param {number} place
 * @param {string} label
 */
function effectView(bench, form, path, effect, place, label) {
  /** @returns {Edit} */
  const editOf = (/** @type {Partial<Effect> | null} */ change) => ({ op: 'effect', path, place, effect: change && { ...effect, ...change } });
  const code = (/** @type {'amount' | 'condition'} */ part, /** @type {string} */ words, /** @type {string} */ placeholder) =>
    codeSlot(bench, path, effect[part], `${words} of ${label}`, { placeholder, edit: typed => editOf({ [part]: typed }) });
  const retarget = (/** @type {string} */ target) => {
    const first = form.names.find(it => it.after === target)?.text;
    const wasChoice = form.names.some(it => it.after === effect.target);
    bench.edit(editOf(first ? { target, sign: '=', amount: first } : wasChoice ? { target, sign: '+=', amount: '1' } : { target }));
  };
  return h('div.effect', {},
    effect.target && menu(effect.target, targetsOf(form), retarget, { 'aria-label': `Target of ${label}` }),
    effect.target && menu(effect.sign, SIGNS, sign => bench.edit(editOf({ sign })), { 'aria-label': `Change of ${label}` }),
    code('amount', effect.target ? 'Amount' : 'Text', ''),
    h('span.tail', {}, h('span.quiet', {}, 'if'), code('condition', 'Condition', 'always'), signButton('×', `Remove ${label}`, () => bench.edit(editOf(null)))));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 * @param {Steps} steps
 * @param {string} owner
 * @returns {View}
 */
function stepsView(bench, form, { path, all }, owner) {
  let count = 0;
  const step = (/** @type {Steps['all'][0]} */ own, /** @type {number} */ place) => {
    const label = `${owner}, part ${place + 1}`;
    const up = place > 0 && upButton(bench, all[place - 1].path, label);
    if (own.kind === 'block') {
      const remove = () => bench.edit(own.path.length > path.length ? { op: 'remove', path: own.path } : { op: 'set', path, value: null });
      return h('div.nested', {}, blockView(bench, form, own, label, false), h('span.signs', {}, up, signButton('×', `Remove ${label}`, remove)));
    }
    const onchange = (/** @type {Event} */ { target }) => bench.edit({ op: 'set', path: own.path, value: /** @type {HTMLTextAreaElement} */ (target).value });
    return h('div.step', {},
      h('div', {}, own.effects?.map((effect, nth) => effectView(bench, form, own.path, effect, nth, `${owner}, step ${++count}`))
        ?? h('textarea.written', { value: own.text, rows: own.text.split('\n').length, onchange, 'aria-label': label })),
      all.length > 1 && h('span.signs', {}, up));
  };
  const effect = { target: targetsOf(form)[0] ?? '', sign: '+=', amount: '1', condition: '' };
  const statement = `${effect.target} += 1`;
  /** @type {Record<string, unknown>} */
  const kinds = { effect: statement, if: { if: 'chance(50%)', do: statement }, table: { roll: 'd6', table: { '1-3': null, '4-6': null } } };
  const add = (/** @type {string} */ kind) => {
    const [only] = all;
    const lone = all.length === 1 && only.kind === 'text' && only.path.length === path.length && only.effects;
    if (kind === 'effect' && (lone || !all.length)) bench.edit({ op: 'effect', path, place: lone ? lone.length : 0, effect });
    else bench.edit(all.length ? { op: 'insert', path: [...path, all.length], value: kinds[kind] } : { op: 'set', path, value: kinds[kind] });
  };
  return h('div.steps', {}, h('div', {}, all.map(step)),
    h('p.buttons', {},
      effect.target && button('+ effect', () => add('effect'), { class: 'link', 'aria-label': `Add an effect to ${owner}` }),
      actionMenu('+ more', `Add a part to ${owner}`, [['if', 'Something that happens only if…'], ['table', 'A roll on a table']], add)));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 * @param {Rolls} table
 * @param {string} owner
 */
function rollsView(bench, form, { path, is_weighted, rows, gaps, next, note, file }, owner) {
  const row = (/** @type {Rolls['rows'][0]} */ { path: own, results, label, odds, fault, steps }, /** @type {number} */ place) => {
    const name = `${owner}, row ${place + 1}`;
    const part = (/** @type {string} */ key, /** @type {string} */ value, /** @type {string} */ words) => is_weighted
      ? slot(bench, [...own, key === 'results' ? 'weight' : key], value, `${words} of ${name}`, { class: key })
      : slot(bench, own, value, `${words} of ${name}`, { class: key, placeholder: key === 'label' && 'what it is called', edit: typed => ({ op: 'row', path: own, results, label, [key]: typed }) });
    return h('li', { class: fault && 'has-fault' },
      h('div.result', {},
        part('results', results, is_weighted ? 'Weight' : 'Results'),
        part('label', label, 'Label'),
        h('span.odds', {}, odds),
        signButton('×', `Remove ${name}`, () => bench.edit({ op: 'remove', path: own }), { disabled: rows.length === 1 })),
      fault && h('p.fault', {}, `This row ${fault}.`),
      stepsView(bench, form, steps, name));
  };
  const add = (/** @type {string} */ results) =>
    bench.edit(is_weighted ? { op: 'insert', path: [...path, rows.length], value: { weight: results } } : { op: 'set', path: [...path, results], value: null });
  return h('div.rolls', {},
    file && h('p.banner', {}, `This table is in ${file}. `, button('Bring it into the rules', () => bench.edit({ op: 'inline', path: path.slice(0, -1) }), { class: 'link' })),
    h('fieldset', { disabled: file !== null },
      h('ul', { 'aria-label': `The table of ${owner}` }, rows.map(row)),
      gaps.map(gap => h('p.fault', {}, `No row has ${gap}. `, button(`Add a row for ${gap}`, () => add(gap), { class: 'link' }))),
      h('p.buttons', {}, button('+ row', () => add(next), { class: 'link', 'aria-label': `Add a row to ${owner}` }), note && h('span.quiet', {}, note))));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 * @param {Block} block
 * @param {string} label
 * @param {boolean} isRule
 * @returns {View}
 */
export function blockView(bench, form, { path, keys, steps, has_cases, table, otherwise }, label, isRule) {
  const line = (/** @type {string} */ key, /** @type {string} */ words, placeholder = '') =>
    field(words, (['name', 'doc'].includes(key) ? slot : codeSlot)(bench, [...path, key], keys[key] ?? '', `${label}: ${words.toLowerCase()}`, { placeholder }), 'line');
  const rare = Object.entries(RARE_KEYS);
  const isShown = (/** @type {string} */ key) => key in keys || key === 'while' && 'repeat' in keys;
  /** @type {[string, string][]} */
  const extras = rare.filter(([key, [, first]]) => !isShown(key) && first && (isRule || key !== 'best')).map(([key, [words]]) => [key, words]);
  const addKey = (/** @type {string} */ key) => bench.edit({ op: 'set', path: [...path, key], value: RARE_KEYS[key]?.[1] ?? null });
  const whom = isRule ? 'each member in turn' : 'the same member';
  return h('div.block', {},
    (isRule || 'for' in keys) && field('For', menuSlot(bench, [...path, 'for'], isRule && keys.for === 'member' ? '' : keys.for ?? '', [['', whom], ['party', 'the party, once']], `${label}: for`), 'line'),
    line('if', 'Only if', 'always'),
    h('div', {}, rare.filter(([key]) => isShown(key)).map(([key, [words]]) => line(key, words))),
    'roll' in keys && line('roll', 'Roll'),
    has_cases && h('p.quiet', {}, 'Only the first of these that applies:'),
    table ? rollsView(bench, form, table, label) : stepsView(bench, form, steps, label),
    otherwise && h('div', {},
      h('p.buttons', {}, h('span.quiet', {}, 'Otherwise'), signButton('×', `Remove the otherwise of ${label}`, () => bench.edit({ op: 'remove', path: [...path, 'else'] }))),
      stepsView(bench, form, otherwise, `${label}, otherwise`)),
    actionMenu('+ detail', `Add a detail to ${label}`, 'if' in keys && !otherwise ? [['else', 'Otherwise…'], ...extras] : extras, addKey));
}
