// The parts of the game's editor, and the way to any address in them.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { PathSegment } from '../../protocol.js' */

/** @type {Record<string, string[]>} The sections of a rulebook that each part shows. */
export const PARTS = {
  Values: ['member', 'party', 'params', 'currency', 'day_name', 'title'],
  Choices: ['choices', 'party_choices', 'traits', 'allowed'],
  'Each day': ['rules', 'adventure', 'setup', 'formulas', 'procedures', 'dice', 'decks', 'search'],
  Ending: ['until', 'out', 'lost', 'metrics', 'compare'],
};

/** @param {PathSegment[]} path */
export const partOf = path => Object.keys(PARTS).find(part => PARTS[part].includes(String(path[1]).toLowerCase())) ?? 'Values';

/**
 * Scrolls to an element, or gives it the focus, once it is drawn.
 * @param {() => Element | null | undefined} find
 * @param {(element: HTMLElement) => void} act
 */
export function whenDrawn(find, act, until = performance.now() + 5000) {
  requestAnimationFrame(() => {
    const element = find();
    if (element instanceof HTMLElement) act(element);
    else if (performance.now() < until) whenDrawn(find, act, until);
  });
}

/**
 * Puts the caret in the last field that matches, once an edit has made one more of them.
 * @param {Promise<boolean>} edit
 * @param {string} selector
 */
export async function thenTypeIn(edit, selector) {
  const [all, from] = [() => document.querySelectorAll(selector), document.activeElement];
  const before = all().length;
  const take = (/** @type {HTMLElement} */ field) => {
    if (document.activeElement !== from && document.activeElement !== document.body) return;
    field.focus();
    if (field instanceof HTMLInputElement) field.select();
  };
  if (await edit) whenDrawn(() => all().length > before ? [...all()].at(-1) : null, take);
}

/**
 * @param {Bench} bench
 * @param {PathSegment[]} path
 */
export function showInGame(bench, path) {
  bench.show({ controls: 'Game', part: partOf(path), rule: String(path[2]), hasText: false, isFolded: false });
  whenDrawn(() => document.querySelector('.game .problems'), it => it.scrollIntoView({ block: 'center' }));
}
