// The closer looks: at the guesses, at one run, at a roll, and at the rules.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Form } from '../../protocol.js' */
import { setter } from '../../app.js';
import { h } from '../../dom.js';
import { field, liveInput, menu } from '../widgets.js';
import { fieldsOf, listed, onceFor, panelView, resultView } from './panel.js';

/** @param {Bench} bench */
export const guessesView = bench => panelView(bench, {
  intro: 'Where the book is silent, the rules hold a guess. This tries each at both ends of its range, to see whether the advice rests on it.',
  fields: [],
  action: 'Try the guesses',
  study: () => ({ kind: 'sensitivity' }),
});

const traceFields = fieldsOf(() => ({ plan: '', which: '', run: '1', metric: 'days' }));

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function traceView(bench, { plans, metrics }) {
  const [own, names] = [traceFields(bench), plans.map(it => it.name)];
  const plan = names.includes(own.plan) ? own.plan : names[0];
  return panelView(bench, {
    intro: 'Follow one party day by day and die by die, to see that the rules do what you meant.',
    fields: [
      field('Plan', menu(plan, names, setter(own, 'plan'))),
      field('Run', menu(own.which, [['', 'by its number'], ['median', 'with the typical'], ['max', 'with the most'], ['min', 'with the least']], setter(own, 'which'))),
      own.which
        ? field('Metric', menu(own.metric, metrics.map(it => [it.path, it.name]), setter(own, 'metric')))
        : field('Number', liveInput(own.run, setter(own, 'run'), { required: true, inputmode: 'numeric' }), 'narrow'),
    ],
    action: 'Show',
    study: () => ({ kind: 'trace', plan, run: own.run, pick: own.which ? `${own.metric}=${own.which}` : null }),
    isQuick: !own.which,
  });
}

const diceFields = fieldsOf(() => ({ rolls: '2d6; d12' }));

/** @param {Bench} bench */
export function diceView(bench) {
  const own = diceFields(bench);
  return panelView(bench, {
    intro: 'The exact odds of any roll, such as 4d6kh3 or d20 + 5 >= 15. It may use the game’s own dice and formulas.',
    fields: [field('Rolls, with semicolons between', liveInput(own.rolls, setter(own, 'rolls'), { required: true, pattern: '.*[^;\\s].*' }), 'wide')],
    action: 'Work out',
    study: () => ({ kind: 'roll', rolls: listed(own.rolls) }),
    isQuick: true,
  });
}

/** @param {Bench} bench */
export function rulesView(bench) {
  const reference = bench.job('reference');
  return h('div', {},
    panelView(bench, {
      intro: 'The rules as Respite reads them. A check plays the scenario, and looks for slips and for rules that never run.',
      fields: [],
      action: 'Check the rules',
      study: () => ({ kind: 'lint' }),
    }),
    !bench.isBroken && onceFor(bench, () => reference.ask({ ask: 'study', study: { kind: 'rules' } })),
    resultView(bench, reference));
}
