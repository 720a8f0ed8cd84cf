// Who is in the party, and what each starts with.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Form, Knob } from '../../protocol.js' */
import { h } from '../../dom.js';
import { button, input, signButton } from '../widgets.js';
import { spoken, valueControl } from './knobs.js';

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function partyView(bench, { members, knobs, strays }) {
  const heading = (/** @type {string} */ member) => h('th', { scope: 'col' }, h('div.member', {},
    input(member, name => bench.edit({ op: 'rename', path: ['members', member], name }), { 'aria-label': `Name of ${member}` }),
    h('span', {},
      button('copy', () => bench.edit({ op: 'add', section: 'members', name: member, like: member }), { class: 'link', 'aria-label': `Copy ${member}` }),
      signButton('×', `Remove ${member}`, () => bench.edit({ op: 'remove', path: ['members', member] }), { disabled: members.length === 1 })),
    h('span.unseen', {}, member)));
  const row = (/** @type {[string, Knob[]]} */ [name, own]) => h('tr', {},
    h('th', { scope: 'row' }, own[0].doc ? h('span.term', { tabindex: 0, 'data-tip': own[0].doc }, spoken(name)) : spoken(name)),
    own.map(knob => h('td', { class: knob.value === '0' && 'is-nought' }, valueControl(bench, knob))));
  const rows = (/** @type {Knob['kind']} */ kind) => [...Map.groupBy(knobs.filter(it => it.kind === kind), it => it.name)].map(row);
  return h('div.padded', {},
    h('div.heading', {}, h('h2', {}, 'Members'), button('Add a member', () => bench.edit({ op: 'add', section: 'members', name: 'newcomer' }))),
    strays.length > 0 && h('p.banner', {},
      `The rules have no ${[...new Set(strays.map(path => path.at(-1)))].join(' or ')}. `,
      button('Remove those starts', () => bench.edit(...strays.map(path => /** @type {const} */ ({ op: 'remove', path }))))),
    h('p.quiet', {}, 'A start is a number or a roll, such as 3d6. Clear it to use the rules’ own.'),
    h('div.sideways', {}, h('table.starts', {}, h('thead', {}, h('tr', {}, h('td'), members.map(heading))), h('tbody', {}, rows('member')))),
    rows('party').length > 0 && [h('div.heading', {}, h('h2', {}, 'Shared by all')), h('table.starts', {}, h('tbody', {}, rows('party')))]);
}
