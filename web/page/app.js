// What the whole page shares.

/** @import { Gallery, Listing } from './protocol.js' */
/** @import { View } from './dom.js' */

export const app = {
  /** @type {Gallery} */
  gallery: { examples: [], starters: [], glossary: [], keys: [] },
  /** @type {Listing | null} */
  folder: null,
  notice: '',
  /** @type {{ title: string, body: () => View, isWide?: boolean } | null} */
  dialog: null,
  draw() {},
};

let isDue = false;

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    app.draw();
  });
}

/** @param {unknown} news A sentence, or an error that holds one. */
export function tell(news) {
  app.notice = news instanceof Error ? news.message : String(news);
  redraw();
}

/** @param {(typeof app)["dialog"]} next */
export function showDialog(next) {
  app.dialog = next;
  redraw();
}

/**
 * A handler that sets one field, and redraws.
 * @template {object} State
 * @template {keyof State} Field
 * @param {State} state
 * @param {Field} field
 */
export const setter = (state, field) => (/** @type {State[Field]} */ value) => {
  state[field] = value;
  redraw();
};

/**
 * `a`, `a and b`, `a, b and c`.
 * @param {string[]} items
 */
export const listing = items => new Intl.ListFormat('en-GB').format(items);

/** @param {number} time */
export const dateAndTime = time => new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

/**
 * Safari has its own only from 17.4.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @returns {[string, T[]][]}
 */
export function grouped(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item)))?.push(item);
  return [...groups];
}
