// What a min-maxer would do, with one click to keep a plan that was found.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Job } from '../../asking/job.js' */
/** @import { Aim, Form } from '../../protocol.js' */
import { setter } from '../../app.js';
import { h } from '../../dom.js';
import { actionMenu, button, field, liveInput, menu } from '../widgets.js';
import { fieldsOf, listed, panelView } from './panel.js';

// A field that has not been touched follows the files.
const fields = fieldsOf('best', () => ({
  aim: '', worth: '', metric: '', effort: '', wants: /** @type {string | null} */ (null), forbidden: /** @type {string[]} */ ([]),
}));

/**
 * @param {Bench} bench
 * @param {Job} job
 */
function keepView(bench, { found }) {
  const keep = (/** @type {[string, unknown]} */ [name, value]) => {
    const isKept = bench.form?.plans.some(plan => plan.name === name);
    return button(isKept ? `“${name}” is in your plans` : `Keep “${name}”`, () => bench.edit({ op: 'add', path: ['plans'], name, value }), { disabled: isKept });
  };
  return h('p.buttons', {}, found.map(keep));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function bestView(bench, { unit_of_effect, metrics, choices, search }) {
  const own = fields(bench);
  /** @type {[string, string][]} */
  const priced = unit_of_effect ? [['frontier', 'The best buy at every worth'], ['worth', 'The best buy at one worth']] : [];
  const aim = own.aim || (search.least ? 'least' : search.most || !unit_of_effect ? 'most' : 'frontier');
  const fitting = metrics.findLast(it => it.lower_is_better === (aim === 'least'));
  const metric = own.metric || ((aim === 'least' ? search.least : search.most) ?? fitting?.path ?? '');
  const effort = own.effort || String(search.effort ?? 1);
  const offers = choices.flatMap(({ name, options }) => options.map(option => `${name}.${option}`));
  const forbid = setter(own, 'forbidden');
  const ban = (/** @type {string} */ offer) =>
    button(`${offer} ×`, () => forbid(own.forbidden.filter(it => it !== offer)), { 'aria-label': `Allow ${offer}` });
  return panelView(bench, {
    intro: 'Players will try everything. This searches for the plans that they would find, and says which options are real choices.',
    fields: [
      field('Look for', menu(aim, [...priced, ['most', 'The most'], ['least', 'The least']], setter(own, 'aim'))),
      aim === 'worth' && field(`What ${unit_of_effect} is worth`, liveInput(own.worth, setter(own, 'worth'), { required: true })),
      ['most', 'least'].includes(aim) && field('Of', menu(metric, metrics.map(it => [it.path, it.name]), setter(own, 'metric'))),
      field('Effort', menu(effort, [['0.25', 'Quick'], ['1', 'Usual'], ['4', 'Thorough']], setter(own, 'effort'))),
      field('Must hold', liveInput(own.wants ?? search.wants.join('; '), setter(own, 'wants'), { placeholder: 'such as days.p95 < 14' }), 'wide'),
      h('div.buttons', {}, own.forbidden.map(ban),
        actionMenu('+ forbid', 'Forbid an option', offers.filter(it => !own.forbidden.includes(it)), it => forbid([...own.forbidden, it]))),
    ],
    action: 'Search',
    study: () => ({
      kind: 'optimize',
      aim: aim === 'frontier' ? aim : /** @type {Aim} */ ({ [aim]: aim === 'worth' ? own.worth : metric }),
      wants: own.wants === null ? null : listed(own.wants),
      forbidden: own.forbidden,
      effort: Number(effort),
    }),
    extra: job => keepView(bench, job),
  });
}
