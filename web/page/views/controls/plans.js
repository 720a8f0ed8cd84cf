// The plans, each a table of rows.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Form, Plan, Row } from '../../protocol.js' */
import { h } from '../../dom.js';
import { codeSlot, mistakesAt, nameSlot, removeButton } from '../game/slots.js';
import { actionMenu, button, input, menu, signButton } from '../widgets.js';
import { intentsView } from './intents.js';
import { spoken } from './knobs.js';

/**
 * @param {Bench} bench
 * @param {Form} form
 * @param {Plan} plan
 * @param {Row} row
 * @param {number} place
 */
function rowView(bench, form, plan, { who, condition, picks, sets, beaten_by }, place) {
  const [path, label] = [['plans', plan.name, place], `${plan.name}, row ${place + 1}`];
  const put = (/** @type {string} */ key, /** @type {unknown} */ value) =>
    bench.edit(value ? { op: 'set', path: [...path, key], value } : { op: 'remove', path: [...path, key] });
  const optionsOf = (/** @type {string} */ choice) => form.choices.find(it => it.name === choice)?.options ?? [];
  const pick = (/** @type {[string, string]} */ [choice, option]) => h('div.pick', {},
    h('span', {}, spoken(choice)),
    menu(option, optionsOf(choice), it => put(choice, it), { 'aria-label': `${choice} in ${label}` }),
    signButton('×', `Leave ${choice} out of ${label}`, () => put(choice, null)));
  const unpicked = form.choices.map(it => it.name).filter(name => !picks.some(([choice]) => choice === name));
  const chooseWho = (/** @type {string} */ member) => put('who', member && (who.length ? [...who, member] : member));
  const whoMenu = menu(who.length ? '*' : '', [
    ['', 'everyone'],
    ...who.length ? [/** @type {[string, string]} */ (['*', who.join(', ')])] : [],
    ...form.members.filter(it => !who.includes(it)).map(it => /** @type {[string, string]} */ ([it, who.length ? `and ${it}` : it])),
  ], chooseWho, { 'aria-label': `Who follows ${label}` });
  const isFixed = sets.length > 0;
  return h('tr', {},
    h('td', {}, isFixed ? 'always' : [
      codeSlot(bench, [...path, 'if'], condition, `When ${label} applies`, { placeholder: place ? 'otherwise' : 'always' }),
      (form.members.length > 1 || who.length > 0) && whoMenu,
    ]),
    h('td', {}, picks.map(pick), sets.map(set => h('p.quiet', {}, `sets ${set}`)),
      beaten_by !== null && h('p.fault', {}, `This row never applies, since row ${beaten_by} always comes first.`),
      actionMenu('+ pick', `Add a pick to ${label}`, unpicked, choice => put(choice, optionsOf(choice)[1] ?? optionsOf(choice)[0]))),
    h('td', {}, plan.rows.length > 1 && [
      signButton('×', `Remove ${label}`, () => bench.edit({ op: 'remove', path })),
      place > 0 && signButton('↑', `Move ${label} up`, () => bench.edit({ op: 'lower', path: path.with(2, place - 1) })),
    ]));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 * @param {Plan} plan
 */
function planView(bench, form, plan) {
  const [{ name }, path] = [plan, ['plans', plan.name]];
  const rows = plan.rows.length ? plan.rows : [{ who: [], condition: '', picks: [], sets: [], beaten_by: null }];
  // Below a row that always applies, a new one never would.
  const always = plan.rows.findIndex(it => !it.condition && !it.who.length && it.picks.length);
  const addRow = () => bench.edit({ op: 'insert', path: [...path, always < 0 ? plan.rows.length : always], value: {} });
  return h('section.plan', { 'aria-label': `The plan ${name}` },
    h('div.heading', {},
      nameSlot(bench, path),
      button('+ row', addRow, { class: 'link', 'aria-label': `Add a row to ${name}` }),
      button('copy', () => bench.edit({ op: 'add', path: ['plans'], name, like: name }), { class: 'link', 'aria-label': `Copy ${name}` }),
      removeButton(bench, path, name, { disabled: form.plans.length === 1 })),
    h('table', {},
      h('thead', {}, h('tr', {}, h('th', {}, 'If'), h('th', {}, 'Then pick'), h('th', {}, h('span.unseen', {}, 'Order')))),
      h('tbody', {}, rows.map((row, place) => rowView(bench, form, plan, row, place)))),
    mistakesAt(bench, path));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function plansView(bench, form) {
  const prose = (/** @type {'title' | 'doc'} */ key, /** @type {string} */ label) => h('label.field', {}, h('span', {}, label),
    input(form[key].replaceAll('\n', ' '), value => bench.edit(value.trim() ? { op: 'set', path: [key], value } : { op: 'remove', path: [key] })));
  return h('div.padded', {},
    h('div.heading', {}, h('h2', {}, 'Plans'), button('Add a plan', () => bench.edit({ op: 'add', path: ['plans'], name: 'new plan' }))),
    h('p.quiet', {}, 'Each morning, the first row that fits a member makes the pick. A choice that no row picks is left at its first option.'),
    h('div', {}, form.plans.map(plan => planView(bench, form, plan))),
    intentsView(bench, form),
    h('div.heading', {}, h('h2', {}, 'The question')),
    prose('title', 'Title'),
    prose('doc', 'In full'));
}
