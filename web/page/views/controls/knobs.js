// A control for every param, price and start.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Props } from '../../dom.js' */
/** @import { Form, Knob } from '../../protocol.js' */
import { grouped, redraw, setter } from '../../app.js';
import { h } from '../../dom.js';
import { problemsAt } from '../problems.js';
import { fieldsOf } from '../questions/panel.js';
import { button, input, liveInput, menu } from '../widgets.js';
import { slider } from './slider.js';

/** A larger group starts shut. */
const MOST_OPEN = 40;
const SPARE = 'More of this scenario';
const FEATURED = 'What this question is about';
/** The words to find, and the groups that the user has opened or shut. */
const knobFields = fieldsOf('knobs', () => ({ filter: '', opened: /** @type {Record<string, boolean>} */ ({}) }));

/** @param {string} name */
export const spoken = name => name.replaceAll('_', ' ');

/** @param {Knob} knob */
export const fullName = knob => spoken(`${knob.owner} ${knob.name}`.trim());

/** @param {Knob} knob */
export function groupOf({ kind, owner, guess, name, value, saved, is_featured }) {
  if (is_featured) return FEATURED;
  if (kind === 'field') return `Choice: ${spoken(owner)}`;
  if (kind === 'member') return `Member: ${owner}`;
  if (kind === 'param') return guess === null ? 'The rules’ numbers' : 'The rules’ guesses';
  if (kind === 'sampling') return 'Runs and dice';
  const isUnused = (saved ?? value) === (name === 'cycles' ? '1' : '0') && kind !== 'own';
  return isUnused ? SPARE : 'This scenario';
}

/**
 * @param {Bench} bench
 * @param {Knob} knob
 */
export const problemsOf = (bench, knob) => bench.problems.filter(it => it.knob === knob.path);

/**
 * What shows and takes a knob's value, with no slider.
 * @param {Bench} bench
 * @param {Knob} knob
 * @param {Props} [props]
 */
export function valueControl(bench, knob, props) {
  const value = bench.shown(knob.path, knob.value);
  const turn = (/** @type {string} */ value) => bench.turn(knob.path, value);
  const named = { 'aria-label': fullName(knob), ...props };
  if (knob.control === 'menu') return menu(value, knob.stops, turn, named);
  if (knob.control !== 'switch') return input(value, turn, { 'data-code': knob.kind !== 'sampling' && '', 'aria-invalid': bench.refusal?.control === knob.path || problemsOf(bench, knob).some(it => it.is_error), ...named });
  return h('input', { type: 'checkbox', role: 'switch', checked: value === 'true', onchange: () => turn(String(value !== 'true')), ...named });
}

/**
 * @param {Bench} bench
 * @param {Knob} knob
 */
function knobView(bench, knob) {
  const { path, stops, saved, guess, range } = knob;
  const [value, id] = [bench.turning.get(path) ?? knob.value, `knob-${encodeURIComponent(path)}`];
  const isMoved = saved !== null && saved !== value;
  const about = [range && `Could be ${range}.`, knob.doc, guess].filter(Boolean).join(' ');
  return h('div.knob', { key: path, class: isMoved && 'is-moved' },
    h('label', { for: id }, knob.is_featured ? fullName(knob) : spoken(knob.name), guess !== null && h('span.badge', {}, 'guess')),
    isMoved && button(`↺ ${saved}`, () => bench.turn(path, saved), { class: 'link was', 'aria-label': `Reset ${fullName(knob)} to ${saved}` }),
    valueControl(bench, knob, { id }),
    knob.control === 'slider' && slider(
      Math.max(0, stops.indexOf(stops.includes(value) ? value : knob.value)),
      place => bench.turn(path, stops[place], true),
      { max: stops.length - 1, 'aria-label': fullName(knob), 'aria-valuetext': value }),
    problemsAt(bench, path, problemsOf(bench, knob)),
    about && h('p', {}, about));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function knobsView(bench, form) {
  const state = knobFields(bench);
  const words = state.filter.toLowerCase().split(/[\s_.]+/).filter(Boolean);
  const matches = (/** @type {Knob} */ knob) =>
    words.every(word => `${groupOf(knob)} ${fullName(knob)} ${knob.doc}`.toLowerCase().includes(word));
  const order = [FEATURED, 'length', 'party', 'own', 'field', 'param', 'member', SPARE, 'sampling'];
  const rank = (/** @type {Knob} */ knob) => order.indexOf([SPARE, FEATURED].includes(groupOf(knob)) ? groupOf(knob) : knob.kind);
  const knobs = form.knobs.filter(matches).sort((a, b) => rank(a) - rank(b));
  const group = (/** @type {[string, Knob[]]} */ [name, own], /** @type {number} */ place) => {
    const isOpen = words.length > 0 || (state.opened[name] ?? (place < 2 && own.length <= MOST_OPEN || form.knobs.length < 20));
    const moved = own.filter(it => it.saved !== null && it.saved !== it.value).length;
    const toggle = () => {
      state.opened[name] = !isOpen;
      redraw();
    };
    return h('section.group', { key: name },
      h('h2', {}, h('button', { type: 'button', 'aria-expanded': isOpen, onclick: toggle }, name, moved > 0 && h('span.badge.moved', {}, `${moved} changed`))),
      isOpen && own.map(knob => knobView(bench, knob)));
  };
  return h('div', {},
    h('div.filter', {}, liveInput(state.filter, setter(state, 'filter'), { 'aria-label': 'Find a knob', placeholder: 'Find a knob' })),
    knobs.length === 0 && h('p.quiet.padded', {}, 'No knob has that name.'),
    grouped(knobs, groupOf).map(group));
}
