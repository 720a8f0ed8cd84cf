// The game's own rules, as forms.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { View } from '../../dom.js' */
/** @import { Form, Outline } from '../../protocol.js' */
import { h } from '../../dom.js';
import { button, tabs } from '../widgets.js';
import { choicesView } from './choices.js';
import { endingView } from './ending.js';
import { PARTS, partOf } from './parts.js';
import { showPaste } from './paste.js';
import { rulesView } from './rules.js';
import { valuesView } from './values.js';

/** @type {Record<string, (bench: Bench, outline: Outline, form: Form) => View>} */
const VIEWS = { Values: valuesView, Choices: choicesView, 'Each day': rulesView, Ending: endingView };

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function gameView(bench, form) {
  const { outline, showing: { part } } = bench;
  const mistaken = (/** @type {string} */ name) =>
    ({ class: bench.problems.some(it => it.is_error && it.path?.[0] === 'rules' && partOf(it.path) === name) && 'has-mistake' });
  return h('div.game', {},
    h('div.strip', {}, tabs('Parts of the game', Object.keys(PARTS), part, name => bench.show({ part: name }), mistaken), button('Paste a table', () => showPaste(bench))),
    h('div.padded', { key: part }, outline ? VIEWS[part](bench, outline, form) : h('p.quiet', {}, 'Reading the rules…')));
}
