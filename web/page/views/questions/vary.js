// Trying many values of a knob: the fields that say which, and a sweep of them.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Form, Knob } from '../../protocol.js' */
import { grouped, redraw, setter } from '../../app.js';
import { h, withValue } from '../../dom.js';
import { fullName, groupOf } from '../controls/knobs.js';
import { field, liveInput } from '../widgets.js';
import { fieldsOf, panelView } from './panel.js';

/** @typedef {{ path: string, range: string[] | null, values: string }} Axis */

/**
 * @param {Knob} [knob]
 * @returns {Axis}
 */
const axisOf = knob => ({
  path: knob?.path ?? '',
  range: knob?.sweep ? [...knob.sweep] : null,
  values: (knob?.stops.length ? knob.stops : [knob?.value]).join(', '),
});

/** @param {Axis[]} axes */
export const varied = axes => axes.filter(it => it.path).map(({ path, range, values }) =>
  `${path}=${range ? `${range[0]}..${range[1]}${range[2].trim() && `:${range[2]}`}` : values}`);

/**
 * @param {Axis[]} axes Filled in on first use.
 * @param {Form} form
 */
export function axesView(axes, form) {
  const knobs = form.knobs.filter(it => it.kind !== 'sampling');
  const likely = knobs.find(it => it.sweep && (it.kind === 'own' || it.kind === 'field')) ?? knobs[0];
  if (!axes.length) axes.push(axisOf(likely), axisOf());
  const groups = grouped(knobs, groupOf).map(([label, own]) =>
    h('optgroup', { label }, own.map(knob => h('option', { value: knob.path }, fullName(knob)))));
  return axes.map((axis, place) => {
    const choose = (/** @type {string} */ path) => {
      axes[place] = axisOf(knobs.find(it => it.path === path));
      redraw();
    };
    const { range } = axis;
    return h('div.fields.line', { role: 'group', 'aria-label': place ? 'The second knob' : 'The first knob' },
      field(place ? 'And' : 'Knob', h('select', { value: axis.path, onchange: withValue(choose) }, place > 0 && h('option', { value: '' }, 'no other'), groups)),
      axis.path && (range
        ? ['From', 'To', 'Step'].map((label, end) => field(label, liveInput(range[end], setter(range, end), { required: end < 2 }), 'narrow'))
        : field('Values, with commas between', liveInput(axis.values, setter(axis, 'values'), { required: true }), 'wide')));
  });
}

const sweepFields = fieldsOf('sweep', () => ({ axes: /** @type {Axis[]} */ ([]), worth: '' }));

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function sweepView(bench, form) {
  const own = sweepFields(bench);
  return panelView(bench, {
    intro: 'See how the outcome follows a number, and where the best plan changes.',
    fields: [
      ...axesView(own.axes, form),
      form.unit_of_effect && field(`What ${form.unit_of_effect} is worth`, liveInput(own.worth, setter(own, 'worth'), { placeholder: 'any' })),
    ],
    action: 'Sweep',
    study: () => ({ kind: 'sweep', vary: varied(own.axes), worth: own.worth.trim() || null }),
  });
}
