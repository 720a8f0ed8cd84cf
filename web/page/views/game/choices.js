// Choices and traits, each a grid with a row for each option and a column for each field.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Edit, Form, Grid, Outline } from '../../protocol.js' */
import { setter } from '../../app.js';
import { h } from '../../dom.js';
import { fieldsOf } from '../questions/panel.js';
import { actionMenu, button, field, liveInput } from '../widgets.js';
import { thenTypeIn } from './parts.js';
import { codeSlot, grid, heading, isUnder, mistakesAt, nameSlot, removeButton, slot, upButton } from './slots.js';

/** A longer list is shown in part, until all of it is asked for. */
const MOST_SHOWN = 40;
const MOST_PLANS_OFFERED = 12;

/** @type {Record<string, string>} */
export const KINDS = { choices: 'each member picks one', party_choices: 'the party picks one', traits: 'each member is one, like a class' };

const listFields = fieldsOf('lists', () => ({ filter: '', whole: '' }));

/**
 * What a new list most often needs next.
 * @param {Bench} bench
 * @param {Grid} choice
 * @param {Outline} outline
 * @param {Form} form
 */
function nextSteps(bench, { name, section, options }, { kinds }, { plans }) {
  const own = kinds.filter(({ kind }) => 'choice' in kind ? kind.choice === name : 'amount' in kind && kind.amount.startsWith(`${name}.`));
  const isPicked = plans.some(plan => plan.rows.some(row => row.picks.some(([choice]) => choice === name)));
  /** @type {Edit[]} */
  const additions = options.map(([option]) => ({ op: 'add', path: ['plans'], name: option, value: { [name]: option } }));
  const isIdle = plans.length === 1 && plans[0].rows.every(row => !row.picks.length && !row.sets.length);
  const addPlans = () => bench.edit(...additions, ...isIdle ? [/** @type {Edit} */ ({ op: 'remove', path: ['plans', plans[0].name] })] : []);
  return h('p.buttons', {},
    own.map(({ label, kind }) => button(label, () => bench.edit({ op: 'new_rule', section: 'rules', kind }), { identity: label })),
    section !== 'traits' && !isPicked && options.length <= MOST_PLANS_OFFERED && button(`A plan for each ${name}`, addPlans, { identity: 'plans' }));
}

/**
 * @param {Bench} bench
 * @param {Grid} choice
 * @param {Outline} outline
 * @param {Form} form
 */
function choiceView(bench, choice, outline, form) {
  const { name, section, fields, options, allowed, file } = choice;
  const [path, limit, own] = [['rules', section, name], ['rules', 'allowed', name], listFields(bench)];
  const [label, isLong] = [`The options of ${name}`, options.length > MOST_SHOWN];
  const row = (/** @type {number} */ place) => {
    const [option, texts] = options[place];
    const cell = (/** @type {string} */ field, /** @type {number} */ column) =>
      codeSlot(bench, [...path, option, field], texts[column], `${field} of ${option}`, { placeholder: '0', class: 'short' });
    const cells = [
      file ? option : nameSlot(bench, [...path, option]),
      ...fields.map(cell),
      file ? texts[fields.length] : slot(bench, [...path, option, 'doc'], texts[fields.length], `Note on ${option}`),
      !file && h('span.signs', {}, upButton(bench, options[place - 1] && [...path, options[place - 1][0]], option), removeButton(bench, [...path, option], option, { disabled: options.length === 1 })),
    ];
    return { cells, mistakes: mistakesAt(bench, [...path, option]) };
  };
  const matches = options.map((_, place) => place).filter(place => !isLong || options[place][0].toLowerCase().includes(own.filter.toLowerCase()));
  const hasMistake = (/** @type {number} */ place) => bench.problems.some(it => isUnder(it.path, [...path, options[place][0]]));
  const shown = matches.filter((place, nth) => own.whole === name || nth < MOST_SHOWN || hasMistake(place));
  const header = (/** @type {string} */ field) => file ? field : h('span.signs', {},
    nameSlot(bench, [...path, '*', field], `Name of the column ${field} of ${name}`), removeButton(bench, [...path, '*', field], `the column ${field} of ${name}`));
  const addOption = () => {
    Object.assign(own, { filter: '', whole: name });
    thenTypeIn(bench.edit({ op: 'add', path, name: 'new option' }), `[aria-label="${CSS.escape(label)}"] tbody .name`);
  };
  const addField = () => {
    const free = ['price', 'heals', 'bonus', `amount_${fields.length + 1}`].find(it => !fields.includes(it)) ?? 'amount';
    thenTypeIn(bench.edit({ op: 'set', path: [...path, options[0][0], free], value: '0' }), `[aria-label="${CSS.escape(label)}"] thead .name`);
  };
  const ofChoice = bench.problems.some(it => it.path?.length === 3 && isUnder(it.path, path)) || bench.refusal?.control.includes(`\0Name of ${name}`);
  return h('section.card-like', { 'aria-label': `The choice ${name}` },
    h('div.heading', {}, nameSlot(bench, path), h('span.quiet', {}, KINDS[section]), removeButton(bench, path, name)),
    ofChoice && mistakesAt(bench, path),
    file && h('p.banner', {}, `These options are in ${file}. You can change their amounts here. `,
      button('Bring them into the rules', () => bench.edit({ op: 'inline', path }), { class: 'link' })),
    isLong && liveInput(own.filter, setter(own, 'filter'), { 'aria-label': `Find an option of ${name}`, placeholder: 'Find an option' }),
    grid(label, ['Option', ...fields.map(header), 'Note', ''], shown.map(row)),
    mistakesAt(bench, [...path, '*']),
    h('p.buttons', {},
      shown.length < matches.length && button(`Show all ${matches.length}`, () => setter(own, 'whole')(name), { class: 'link' }),
      !file && button('+ option', addOption, { class: 'link', 'aria-label': `Add an option to ${name}` }),
      !file && options.length > 0 && button('+ column', addField, { class: 'link', 'aria-label': `Add a column to ${name}` })),
    section !== 'traits' && field('An option may be picked only if', codeSlot(bench, limit, allowed, `When an option of ${name} may be picked`, { placeholder: 'always' })),
    mistakesAt(bench, limit),
    nextSteps(bench, choice, outline, form));
}

/**
 * @param {Bench} bench
 * @param {Outline} outline
 * @param {Form} form
 */
export function choicesView(bench, outline, form) {
  const add = (/** @type {string} */ section) =>
    bench.edit({ op: 'add', path: ['rules', section], name: section === 'traits' ? 'class' : 'new_choice', value: { first: {}, second: {} } });
  return h('div', {},
    heading('Choices', 'What players pick from, such as a list of lodgings. Whoever picks nothing gets the first option, and an empty cell is 0.', actionMenu('Add a list', 'Add a list', Object.entries(KINDS), add)),
    outline.choices.length === 0 && h('p.empty', {}, 'There are none yet. If you have a price list, copy it and press “Paste a table”.'),
    h('div', {}, outline.choices.map(it => choiceView(bench, it, outline, form))));
}
