// The plans, each a table of rows, and what the designer expects of them.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Form, Plan, Row } from '../../protocol.js' */
import { h } from '../../dom.js';
import { actionMenu, button, input, menu, signButton } from '../widgets.js';
import { spoken } from './knobs.js';

/**
 * @param {Bench} bench
 * @param {Form} form
 * @param {Plan} plan
 * @param {Row} row
 * @param {number} place
 */
function rowView(bench, form, plan, { who, condition, picks, sets }, place) {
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
      input(condition, it => put('if', it.trim()), { placeholder: place ? 'otherwise' : 'always', 'aria-label': `When ${label} applies` }),
      (form.members.length > 1 || who.length > 0) && whoMenu,
    ]),
    h('td', {}, picks.map(pick), sets.map(set => h('p.quiet', {}, `sets ${set}`)),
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
  const rows = plan.rows.length ? plan.rows : [{ who: [], condition: '', picks: [], sets: [] }];
  const addRow = () => bench.edit({ op: 'set', path: [...path, plan.rows.length], value: {} });
  return h('section.plan', { 'aria-label': `The plan ${name}` },
    h('div.heading', {},
      input(name, name => bench.edit({ op: 'rename', path, name }), { 'aria-label': `Name of ${name}`, class: 'name' }),
      button('+ row', addRow, { class: 'link', 'aria-label': `Add a row to ${name}`, disabled: !plan.rows.length }),
      button('copy', () => bench.edit({ op: 'add', section: 'plans', name, like: name }), { class: 'link', 'aria-label': `Copy ${name}` }),
      signButton('×', `Remove ${name}`, () => bench.edit({ op: 'remove', path }), { disabled: form.plans.length === 1 })),
    h('table', {},
      h('thead', {}, h('tr', {}, h('th', {}, 'If'), h('th', {}, 'Then pick'), h('th', {}, h('span.unseen', {}, 'Order')))),
      h('tbody', {}, rows.map((row, place) => rowView(bench, form, plan, row, place)))));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
function intentsView(bench, { intents, plans, metrics }) {
  const intent = (/** @type {string} */ text, /** @type {number} */ place) => {
    const path = ['expect', place];
    const remove = () => bench.edit({ op: 'remove', path });
    const put = (/** @type {string} */ value) => value.trim() ? bench.edit({ op: 'set', path, value }) : text && remove();
    const example = `${plans[0].name.replaceAll(' ', '_')}.${metrics[0]?.path ?? 'days'} < 10`;
    return h('div.intent', { key: text },
      input(text, put, { 'aria-label': text ? `Intent ${place + 1}` : 'A new intent', placeholder: `Add one, such as ${example}` }),
      text && signButton('×', `Remove intent ${place + 1}`, remove));
  };
  return [
    h('div.heading', {}, h('h2', {}, 'Intents')),
    h('p.quiet', {}, 'What you mean to be true. Every answer says whether it is.'),
    ...[...intents, ''].map(intent),
  ];
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function plansView(bench, form) {
  const prose = (/** @type {'title' | 'doc'} */ key, /** @type {string} */ label) => h('label.field', {}, h('span', {}, label),
    input(form[key].replaceAll('\n', ' '), value => bench.edit(value.trim() ? { op: 'set', path: [key], value } : { op: 'remove', path: [key] })));
  return h('div.padded', {},
    h('div.heading', {}, h('h2', {}, 'Plans'), button('Add a plan', () => bench.edit({ op: 'add', section: 'plans', name: 'new plan' }))),
    h('p.quiet', {}, 'Each morning, the first row that fits a member makes the pick. A choice that no row picks is left at its first option.'),
    h('div', {}, form.plans.map(plan => planView(bench, form, plan))),
    h('div', {}, intentsView(bench, form)),
    h('div.heading', {}, h('h2', {}, 'The question')),
    prose('title', 'Title'),
    prose('doc', 'In full'));
}
