// The rules in the day's order, each a sentence that opens into a form.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Form, Outline, Rule, Written } from '../../protocol.js' */
import { setter } from '../../app.js';
import { h } from '../../dom.js';
import { fieldsOf } from '../questions/panel.js';
import { actionMenu, button, signButton } from '../widgets.js';
import { blockView } from './blocks.js';
import { whenDrawn } from './parts.js';
import { heading, isUnder, mistakesAt, nameSlot, removeButton, textSlot, upButton } from './slots.js';

const ruleFields = fieldsOf('rules', () => ({ asText: '' }));

/**
 * @param {Bench} bench
 * @param {string} rule
 */
export function openRule(bench, rule) {
  bench.show({ controls: 'Game', part: 'Each day', rule, hasText: false, isFolded: false });
  whenDrawn(() => document.querySelector('.rule.is-open'), it => {
    it.scrollIntoView({ block: 'start' });
    it.querySelector('button')?.focus({ preventScroll: true });
  });
}

/**
 * @param {Bench} bench
 * @param {Form} form
 * @param {Rule[]} rules Of one section.
 * @param {number} place
 */
function ruleView(bench, form, rules, place) {
  const { name, path, sentence, is_off, block, text } = rules[place];
  const [own, off] = [ruleFields(bench), [...path, 'off']];
  const isOpen = bench.showing.rule === name || bench.problems.some(it => it.is_error && isUnder(it.path, path));
  const isText = own.asText === name;
  const onchange = () => bench.edit(is_off ? { op: 'remove', path: off } : { op: 'set', path: off, value: 'true' });
  const lower = () => place + 1 < rules.length && bench.edit({ op: 'lower', path });
  return h('li.rule.card-like', { identity: name, class: [isOpen && 'is-open', is_off && 'is-off'].filter(Boolean).join(' ') },
    h('div.heading', {},
      h('input', { type: 'checkbox', role: 'switch', checked: !is_off, onchange, 'aria-label': `Play ${name}` }),
      nameSlot(bench, path),
      button(isOpen ? 'Done' : 'Edit', () => bench.show({ rule: isOpen ? '' : name }), { class: 'link', 'aria-label': `Edit ${name}`, 'aria-expanded': isOpen }),
      upButton(bench, rules[place - 1]?.path, name),
      signButton('↓', `Move ${name} down`, lower, { 'aria-disabled': place + 1 === rules.length }),
      removeButton(bench, path, name)),
    h('p.sentence', {}, sentence),
    isOpen && h('div.form', {},
      isText ? textSlot(bench, path, text, `The rule ${name}, as text`) : blockView(bench, form, block, name, true),
      text && button(isText ? 'Back to the form' : 'Edit as text', () => setter(own, 'asText')(isText ? '' : name), { class: 'link' })),
    mistakesAt(bench, path));
}

/**
 * @param {Bench} bench
 * @param {Written} written
 */
const writtenView = (bench, { name, path, text }) => h('li.card-like', {},
  h('div.heading', {}, h('h3', {}, name), path.length > 2 && removeButton(bench, path, name)),
  textSlot(bench, path, text, `${name}, as text`),
  mistakesAt(bench, path));

/**
 * @param {Bench} bench
 * @param {Outline} outline
 * @param {Form} form
 */
export function rulesView(bench, { rules, kinds, texts, day_name }, form) {
  const sectionView = (/** @type {string} */ section, /** @type {string} */ title, /** @type {string} */ help) => {
    const own = rules.filter(it => it.section === section);
    const add = async (/** @type {string} */ place) => {
      const { kind } = kinds[Number(place)];
      const added = () => bench.outline?.rules.find(it => !rules.some(old => old.name === it.name));
      if (!await bench.edit({ op: 'new_rule', section, kind })) return;
      if (kind.is === 'places') bench.show({ part: 'Choices' });
      else whenDrawn(() => added() && document.body, () => openRule(bench, added()?.name ?? ''));
    };
    const offered = kinds.map(({ label }, place) => /** @type {[string, string]} */ ([String(place), label]));
    return h('section', {},
      heading(title, help, actionMenu('Add a rule', `Add a rule: ${title.toLowerCase()}`, offered, add)),
      h('ol.rules', {}, own.map((_, place) => ruleView(bench, form, own, place))));
  };
  return h('div', {},
    sectionView('rules', `Each ${day_name || 'day'}`, 'These happen in order, after the players have picked.'),
    sectionView('adventure', 'Each adventure', 'Loot and wounds, before each stay in town.'),
    sectionView('setup', 'At the start', 'Once, before anything else.'),
    texts.length > 0 && h('section', {}, heading('Written as text', 'Formulas, procedures, dice, decks and the goal of best play.'), h('ul.rules', {}, texts.map(it => writtenView(bench, it)))));
}
