// Finding the prices at which the intents hold: the nearest whole list, or every value of a knob or two.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Job } from '../../asking/job.js' */
/** @import { Form, StudyRequest } from '../../protocol.js' */
import { setter } from '../../app.js';
import { h } from '../../dom.js';
import { actionMenu, button, field, liveInput, menu } from '../widgets.js';
import { fieldsOf, listed, panelView } from './panel.js';
import { axesView, varied } from './vary.js';

const fields = fieldsOf('balance', () => ({
  find: 'list', paths: '', wants: '', effort: '', robust: '', axes: /** @type {import('./vary.js').Axis[]} */ ([]),
}));

/**
 * One click makes every change, as one step that Undo takes back.
 * @param {Bench} bench
 * @param {Job} job
 */
function useView(bench, { answer }) {
  const values = Object.entries(answer?.answer.set ?? {}).map(([path, value]) => /** @type {[string, string]} */ ([path, String(value)]));
  const label = values.length > 1 ? `Use these ${values.length} values` : `Use ${values[0]?.[1]}`;
  return values.length > 0 && h('p.buttons', {}, button(label, () => bench.edit({ op: 'reprice', values })));
}

/**
 * Each field of all a choice's options at once, and then each knob.
 * @param {Form} form
 */
function pathsOf({ knobs }) {
  const ofAll = knobs.filter(it => it.kind === 'field').map(it => `${it.owner}.*${it.path.slice(it.path.lastIndexOf('.'))}`);
  return [...new Set([...ofAll, ...knobs.filter(it => it.kind !== 'sampling').map(it => it.path)])];
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function balanceView(bench, form) {
  const own = fields(bench);
  const [isList, setPaths] = [own.find === 'list', setter(own, 'paths')];
  const effort = own.effort || String(form.search.effort ?? 1);
  const example = isList ? 'every option with a price is needed' : `such as ${form.plans[0].name.replaceAll(' ', '_')}.days < 10`;
  /** @returns {StudyRequest} */
  const study = () => isList
    ? { kind: 'balance', vary: listed(own.paths), wants: listed(own.wants), effort: Number(effort), robust: own.robust || undefined }
    : { kind: 'tune', vary: varied(own.axes), wants: listed(own.wants) };
  return panelView(bench, {
    intro: 'Say what should be true, and find the prices at which it is.',
    fields: [
      field('Find', menu(own.find, [['list', 'The nearest price list'], ['knob', 'Every value of one or two knobs']], setter(own, 'find'))),
      isList && field('Effort', menu(effort, [['0.25', 'Quick'], ['1', 'Usual'], ['4', 'Thorough']], setter(own, 'effort'))),
      isList && field('Guesses', menu(own.robust, [['', 'As written'], ['80%', 'Hold in 80% of worlds'], ['90%', 'Hold in 90% of worlds'], ['95%', 'Hold in 95% of worlds']], setter(own, 'robust'))),
      isList && h('div.fields.line', {},
        field('May change', liveInput(own.paths, setPaths, { placeholder: 'every price' }), 'wide'),
        actionMenu('+ knob', 'Let something change', pathsOf(form), it => setPaths([...listed(own.paths), it].join('; ')))),
      ...isList ? [] : axesView(own.axes, form),
      field('Must hold', liveInput(own.wants, setter(own, 'wants'), { placeholder: form.intents.length ? 'the scenario’s own intents' : example }), 'wide'),
    ],
    action: isList ? 'Balance' : 'Tune',
    study,
    extra: job => useView(bench, job),
  });
}
