// What the designer expects: the intents, and a sentence of menus that makes one.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Child } from '../../dom.js' */
/** @import { Form } from '../../protocol.js' */
import { setter } from '../../app.js';
import { h } from '../../dom.js';
import { heading, mistakesAt, slot } from '../game/slots.js';
import { fieldsOf } from '../questions/panel.js';
import { formOf, liveInput, menu, signButton } from '../widgets.js';
import { spoken } from './knobs.js';

/** @typedef {[string, string][]} Options */

const intentFields = fieldsOf('intent', () => ({ subject: '', claim: '', worth: '', metric: '', other: '', amount: '' }));

/** @type {Options} */
const OF_PLANS = [['best', 'is the best buy'], ['frontier', 'is somebody’s best buy'], ['not frontier', 'is nobody’s best buy'], ['<', 'has less'], ['>', 'has more']];
/** @type {Options} */
const OF_OPTIONS = [['needed', 'is worth taking'], ['not needed', 'is never worth taking'], ['not dominant', 'is not the only good pick']];

/**
 * @param {Bench} bench
 * @param {Form} form
 */
function builderView(bench, { plans, choices, metrics, unit_of_effect, intents, parties }) {
  const own = intentFields(bench);
  /** @type {Options} */
  const named = plans.map(it => [it.spelt, it.name]);
  /** @type {Options} */
  const offers = choices.flatMap(({ name, options, spelt }) =>
    [[`${name}.*`, `every ${spoken(name)}`], ...options.map((option, place) => /** @type {[string, string]} */ ([`${name}.${spelt[place]}`, `${spoken(name)}: ${option}`]))]);
  /** @returns {[string, Child]} */
  const pick = (/** @type {keyof typeof own} */ key, /** @type {Options} */ options, /** @type {string} */ label) => {
    const value = options.some(([it]) => it === own[key]) ? own[key] : options[0]?.[0] ?? '';
    return [value, menu(value, options, setter(own, key), { 'aria-label': label })];
  };
  const [subject, subjects] = pick('subject', [...named, ...offers], 'What the intent is about');
  const isOption = offers.some(([it]) => it === subject);
  const [claim, claims] = pick('claim', isOption ? OF_OPTIONS : OF_PLANS.slice(unit_of_effect ? 0 : 3), 'What should be true');
  const [metric, measures] = pick('metric', metrics.map(it => [it.path, it.name]), 'Of what');
  const [other, others] = pick('other', [['', 'this amount:'], ...named.filter(([it]) => it !== subject)], 'Than what');
  const typed = (/** @type {'worth' | 'amount'} */ key, /** @type {string} */ label) => liveInput(own[key], setter(own, key), { required: true, class: 'short', 'aria-label': label });
  const isComparison = ['<', '>'].includes(claim);
  const text = isComparison ? `${subject}.${metric} ${claim} ${other ? `${other}.${metric}` : own.amount.trim()}`
    : claim === 'best' ? `best(${subject}, ${own.worth.trim()})` : `${claim}(${subject})`;
  const whole = claim === 'needed' && parties.length > 1 ? `some_party(${text})` : text;
  return formOf(() => bench.edit({ op: 'set', path: ['expect', intents.length], value: whole }),
    h('div.builder', {}, subjects, claims,
      claim === 'best' && h('span', {}, `when ${unit_of_effect} is worth `, typed('worth', 'The worth')),
      isComparison && h('span', {}, measures, ' than ', others, ' ', !other && typed('amount', 'The amount'))),
    h('button', {}, 'Add the intent'));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function intentsView(bench, form) {
  const intent = (/** @type {string} */ text, /** @type {number} */ place) => {
    const path = ['expect', place];
    return h('div', { key: text },
      h('div.intent', {},
        slot(bench, path, text, text ? `Intent ${place + 1}` : 'A new intent', { placeholder: 'or write one' }),
        text && signButton('×', `Remove intent ${place + 1}`, () => bench.edit({ op: 'remove', path }))),
      Object.hasOwn(form.meanings, text) && h('p.quiet', {}, `You mean that ${form.meanings[text]}.`),
      mistakesAt(bench, form.intents.length === 1 && text ? ['expect'] : path));
  };
  return h('div.intents', {},
    heading('Intents', 'What you mean to be true. Every answer says whether it is, and Balance finds prices that make it so.'),
    h('div', {}, form.intents.map(intent)),
    builderView(bench, form),
    intent('', form.intents.length));
}
