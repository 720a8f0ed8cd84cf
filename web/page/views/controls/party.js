// Who is in the party, and what each starts with.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Edit, Form, Knob } from '../../protocol.js' */
import { grouped } from '../../app.js';
import { h } from '../../dom.js';
import { heading as titled, mistakesAt, nameSlot, removeButton, slot, textSlot } from '../game/slots.js';
import { problemsAt } from '../problems.js';
import { actionMenu, button, field, signButton } from '../widgets.js';
import { fullName, problemsOf, spoken, valueControl } from './knobs.js';

/**
 * @param {Bench} bench
 * @param {Form} form
 */
function partiesView(bench, { parties, knobs }) {
  const settable = knobs.filter(it => it.kind !== 'sampling');
  const party = (/** @type {Form['parties'][0]} */ { name, differences, text }) => {
    const path = ['parties', name];
    const difference = (/** @type {typeof differences[0]} */ [knob, value, address]) => {
      const known = settable.find(it => it.path === knob);
      const label = known ? fullName(known) : knob;
      return h('div.intent', {}, field(label, slot(bench, address, value, `${label} for ${name}`), 'line'), signButton('×', `Remove ${label} for ${name}`, () => bench.edit({ op: 'remove', path: address })));
    };
    const add = (/** @type {string} */ knob) => {
      const { kind, name: own, value } = /** @type {Knob} */ (settable.find(it => it.path === knob));
      bench.edit({ op: 'set', path: [...path, ...kind === 'party' ? ['party', own] : kind === 'length' ? [own] : ['set', knob]], value });
    };
    const others = settable.filter(it => !differences.some(([knob]) => knob === it.path)).map(it => /** @type {[string, string]} */ ([it.path, fullName(it)]));
    return h('section.card-like', { 'aria-label': `The party ${name}` },
      h('div.heading', {}, nameSlot(bench, path), removeButton(bench, path, name)),
      text === null ? [...differences.map(difference), actionMenu('+ differs in', `Add a difference to ${name}`, others, add)] : textSlot(bench, path, text, `${name}, as text`),
      mistakesAt(bench, path));
  };
  const names = parties.length ? ['new party'] : ['poor', 'rich'];
  const add = () => bench.edit(...names.map(name => /** @type {Edit} */ ({ op: 'add', path: ['parties'], name })));
  return h('div', {},
    titled('Other parties', 'A price that suits a poor party may be small change to a rich one. One price list must then serve them all.', button(parties.length ? 'Add a party' : 'Add two parties', add)),
    h('div', {}, parties.map(party)));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function partyView(bench, form) {
  const { members, knobs, strays } = form;
  const heading = (/** @type {string} */ member) => h('th', { scope: 'col' }, h('div.member', {},
    nameSlot(bench, ['members', member]),
    h('span', {},
      button('copy', () => bench.edit({ op: 'add', path: ['members'], name: member, like: member }), { class: 'link', 'aria-label': `Copy ${member}` }),
      removeButton(bench, ['members', member], member, { disabled: members.length === 1 })),
    h('span.unseen', {}, member)));
  const row = (/** @type {[string, Knob[]]} */ [name, own]) => h('tr', {},
    h('th', { scope: 'row' }, own[0].doc ? h('span.term', { tabindex: 0, 'data-tip': own[0].doc }, spoken(name)) : spoken(name)),
    own.map(knob => h('td', { class: knob.value === '0' && 'is-nought' }, valueControl(bench, knob))));
  const rows = (/** @type {Knob['kind']} */ kind) => grouped(knobs.filter(it => it.kind === kind), it => it.name).map(row);
  return h('div.padded', {},
    h('div.heading', {}, h('h2', {}, 'Members'), button('Add a member', () => bench.edit({ op: 'add', path: ['members'], name: 'newcomer' }))),
    strays.length > 0 && h('p.banner', {},
      `The rules have no ${[...new Set(strays.map(path => path.at(-1)))].join(' or ')}. `,
      button('Remove those starts', () => bench.edit(...strays.map(path => /** @type {const} */ ({ op: 'remove', path }))))),
    h('p.quiet', {}, 'A start is a number or a roll, such as 3d6. Clear it to use the rules’ own.'),
    h('div.sideways', {}, h('table.starts', {}, h('thead', {}, h('tr', {}, h('td'), members.map(heading))), h('tbody', {}, rows('member')))),
    rows('party').length > 0 && h('div', {}, titled('Shared by all', ''), h('table.starts', {}, h('tbody', {}, rows('party')))),
    h('div', {}, knobs.filter(it => ['member', 'party'].includes(it.kind)).map(it => problemsAt(bench, it.path, problemsOf(bench, it)))),
    bench.refusal && mistakesAt(bench, ['members']),
    partiesView(bench, form));
}
