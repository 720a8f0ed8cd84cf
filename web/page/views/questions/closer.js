// The closer looks: at the guesses, at one run, at a roll, and at the rules.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Form } from '../../protocol.js' */
import { setter } from '../../app.js';
import { h } from '../../dom.js';
import { download, fileNameOf } from '../../work/download.js';
import { button, field, liveInput, menu } from '../widgets.js';
import { fieldsOf, listed, onceFor, panelView, resultView } from './panel.js';

const guessFields = fieldsOf('guess', () => ({ worth: '', worlds: '1024', plans: '' }));

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function guessesView(bench, { unit_of_effect }) {
  const own = guessFields(bench);
  return panelView(bench, {
    intro: 'Where the book is silent, the rules hold a guess. This tries them all at once, to see how sure the advice is and which guess to settle first.',
    fields: [
      unit_of_effect && field(`What ${unit_of_effect} is worth`, liveInput(own.worth, setter(own, 'worth'), { placeholder: 'a few amounts' })),
      field('Worlds', menu(own.worlds, [['0', 'None: each guess alone'], ['256', '256'], ['1024', '1,024'], ['4096', '4,096']], setter(own, 'worlds'))),
      field('Plans', menu(own.plans, [['', 'Yours'], ['best', 'Yours and the best']], setter(own, 'plans'))),
    ],
    action: 'Try the guesses',
    study: () => ({ kind: 'sensitivity', worth: unit_of_effect && own.worth.trim() || null, worlds: own.worlds, optimize: own.plans === 'best' }),
  });
}

const traceFields = fieldsOf('trace', () => ({ plan: '', which: '', run: '1', metric: 'days' }));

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

const diceFields = fieldsOf('dice', () => ({ rolls: '2d6; d12' }));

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

const ruleFields = fieldsOf('reference', () => ({ kind: /** @type {'book' | 'rules'} */ ('book') }));

/** @param {Bench} bench */
export function rulesView(bench) {
  const own = ruleFields(bench);
  const [{ kind }, job] = [own, bench.job(own.kind)];
  const take = (/** @type {string} */ label, /** @type {string} */ file, /** @type {string} */ end) =>
    button(label, () => download(`${fileNameOf(job.answer?.answer.title ?? '')}.${end}`, job.products?.files[file] ?? ''), { disabled: !job.products || !job.isCurrent });
  return h('div', {},
    panelView(bench, {
      intro: 'The rules as Respite reads them. A check plays the scenario, and looks for slips and for rules that never run.',
      fields: [],
      action: 'Check the rules',
      study: () => ({ kind: 'lint' }),
    }),
    h('div.asking.apart', {},
      field('Show them', menu(kind, [['book', 'as a book would'], ['rules', 'as a reference']], it => setter(own, 'kind')(it === 'book' ? it : 'rules'))),
      kind === 'book' && [take('A page to print', 'report.html', 'html'), take('Markdown', 'book.md', 'md')]),
    !bench.isBroken && h('div', { key: kind }, onceFor(bench, () => job.ask({ ask: 'study', study: { kind } }))),
    resultView(bench, job));
}
