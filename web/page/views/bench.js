// An open scenario: its controls and text on one side, and the questions on the other.

/** @import { Bench } from '../asking/bench.js' */
/** @import { View } from '../dom.js' */
/** @import { Form } from '../protocol.js' */
import { redraw, setter } from '../app.js';
import { h } from '../dom.js';
import { explainWith } from './answer/page.js';
import { knobsView } from './controls/knobs.js';
import { partyView } from './controls/party.js';
import { plansView } from './controls/plans.js';
import { textView } from './controls/text.js';
import { gameView } from './game/game.js';
import { openRule } from './game/rules.js';
import { headerView } from './header.js';
import { answerView } from './questions/answer.js';
import { balanceView } from './questions/balance.js';
import { bestView } from './questions/best.js';
import { diceView, guessesView, rulesView, traceView } from './questions/closer.js';
import { sweepView } from './questions/vary.js';
import { problemsView } from './problems.js';
import { diskNewsView } from './versions.js';
import { button, field, menu, signButton, tabs } from './widgets.js';

/** @typedef {Record<string, (bench: Bench, form: Form) => View>} Panels */

/** @type {Panels} */
const CONTROLS = { Knobs: knobsView, Game: gameView, Party: partyView, Plans: plansView };
/** @type {Panels} */
const QUESTIONS = {
  Answer: answerView,
  'Best play': bestView,
  Balance: balanceView,
  Sweep: sweepView,
  Guesses: guessesView,
  'One run': traceView,
  Dice: diceView,
  Rules: rulesView,
};

/** Narrower than this, the text takes the controls' place. `layout.css` has the same width. */
const THREE_PANES = matchMedia('(min-width: 84rem)');

/** @param {Bench} bench */
function controlsView(bench) {
  const { showing, form } = bench;
  const choose = (/** @type {string} */ controls) => bench.show({ controls, isFolded: false, hasText: showing.hasText && THREE_PANES.matches });
  const toggleText = () => {
    Object.assign(showing, { hasText: !showing.hasText, isFolded: false });
    redraw();
  };
  const fold = () => setter(showing, 'isFolded')(!showing.isFolded);
  return h('section.controls', { 'aria-label': 'Controls' },
    h('div.strip', {},
      tabs('Controls', Object.keys(CONTROLS), showing.controls, choose),
      button('Text', toggleText, { class: 'toggle', 'aria-pressed': showing.hasText }),
      signButton(showing.isFolded ? '▴' : '▾', showing.isFolded ? 'Show the controls' : 'Hide the controls', fold, { class: 'sign fold' })),
    h('div.scroll', { key: showing.controls, role: 'tabpanel', 'aria-label': showing.controls },
      bench.isUnreadable && h('p.banner', {}, 'Mend the text to use the controls.'),
      h('fieldset', { disabled: bench.isUnreadable, oninput: redraw }, form && CONTROLS[showing.controls](bench, form))),
    showing.hasText && textView(bench));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
function partiesView(bench, form) {
  const parties = form.parties.map(it => it.name);
  const picked = parties.find(it => it === bench.work.party) ?? parties[0];
  return parties.length > 0 && h('div.asking.parties', {}, field('For the party', menu(picked, parties, party => bench.pick(party))));
}

/** @param {Bench} bench */
export function benchView(bench) {
  const { showing, form } = bench;
  if (form) explainWith(form);
  const refusals = (bench.follower?.refusals ?? []).map(message => ({ is_error: true, message, notes: [], place: null, rewrites: [] }));
  const mounted = (/** @type {Element} */ pane) => new ResizeObserver(() => setTimeout(() => bench.live.fit())).observe(pane);
  const working = (/** @type {string} */ name) => ({ class: bench.jobs.get(name)?.isRunning && 'is-working' });
  const onclick = (/** @type {Event} */ { target }) => {
    const rule = target instanceof Element && target.getAttribute('data-rule');
    if (rule) openRule(bench, rule);
  };
  const modes = [showing.hasText && 'has-text', showing.isFolded && 'is-folded', showing.controls === 'Game' && 'is-building'].filter(Boolean);
  return h('div.bench', { key: bench.work, class: modes.join(' ') },
    headerView(bench),
    diskNewsView(bench),
    h('main', {},
      controlsView(bench),
      h('section.questions', { 'aria-label': 'Questions', mounted, onclick },
        h('div.strip', {}, tabs('Questions', Object.keys(QUESTIONS), showing.question, setter(showing, 'question'), working)),
        form && partiesView(bench, form),
        h('div.scroll', { key: `${showing.question} ${bench.work.party}`, role: 'tabpanel', 'aria-label': showing.question, tabindex: 0 },
          h('div.sheet', {},
            problemsView(bench, [...refusals, ...bench.problems]),
            form && QUESTIONS[showing.question](bench, form))))));
}
