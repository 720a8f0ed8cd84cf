// Mistakes and warnings, each with a way to its place in the text, and a button for each spelling that mends it.

/** @import { Bench } from '../asking/bench.js' */
/** @import { Child } from '../dom.js' */
/** @import { Problem } from '../protocol.js' */
import { h } from '../dom.js';
import { goTo, textsOf } from './controls/text.js';
import { showInGame } from './game/parts.js';
import { button, withCode } from './widgets.js';

const MOST_UNFOLDED = 3;

/**
 * @param {string} note
 * @param {{ spelling: string }[]} rewrites
 */
const isSaidByButtons = (note, rewrites) =>
  rewrites.length > 0 && /^write /i.test(note) && rewrites.every(({ spelling }) => note.includes(`\`${spelling}\``));

/**
 * @param {Bench} bench
 * @param {Pick<Problem, 'is_error' | 'is_note' | 'message' | 'notes' | 'rewrites'>} problem
 * @param {Child} [place]
 */
export const problemView = (bench, { is_error, is_note, message, notes, rewrites }, place) =>
  h('li', { class: is_error ? 'error' : is_note ? 'remark' : 'warning' },
    h('p', {}, h('strong', {}, is_error ? 'Mistake: ' : is_note ? 'Note: ' : 'Warning: '), withCode(message)),
    notes.filter(note => !isSaidByButtons(note, rewrites)).map(note => h('p.note', {}, withCode(note))),
    rewrites.map(rewrite => h('p.note.rewrite', {},
      button(`Write ${rewrite.spelling}`, () => bench.edit({ op: 'rewrite', ...rewrite })), ' ', withCode(rewrite.purpose))),
    place);

/**
 * What is wrong with one control, to stand beside it.
 * @param {Bench} bench
 * @param {string} control
 * @param {Problem[]} problems
 */
export function problemsAt(bench, control, problems) {
  const { refusal } = bench;
  const all = refusal?.control === control ? [{ is_error: true, message: refusal.message, notes: [], rewrites: [] }] : problems;
  return all.length > 0 && h('ul.problems.beside', { 'aria-live': 'polite' }, all.map(it => problemView(bench, it)));
}

/**
 * @param {Bench} bench
 * @param {Problem[]} problems
 */
export function problemsView(bench, problems) {
  const texts = textsOf(bench);
  const item = (/** @type {Problem} */ problem) => {
    const { place, path } = problem;
    return problemView(bench, problem, h('p.buttons', {},
      path?.[0] === 'rules' && button('Show it in Game', () => showInGame(bench, path), { class: 'link' }),
      place && place.file in texts && button(`${place.file}, line ${place.line}`, () => goTo(bench, place), { class: 'link' })));
  };
  const [first, rest] = [problems.slice(0, MOST_UNFOLDED), problems.slice(MOST_UNFOLDED)];
  return h('div', { 'aria-live': 'polite' },
    first.length > 0 && h('ul.problems', {}, first.map(item)),
    rest.length > 0 && h('details', {}, h('summary', {}, `${rest.length} more`), h('ul.problems', {}, rest.map(item))));
}
