// Lets terms of art explain themselves where they stand.

/** @import { View } from '../../dom.js' */
import { app } from '../../app.js';
import { h } from '../../dom.js';

/**
 * @param {string} text
 * @param {string} meaning
 */
export const term = (text, meaning) =>
  h('span.term', { tabindex: 0, 'data-tip': meaning, 'aria-description': meaning }, text);

/**
 * Marks the first use of each term.
 * @param {string} text
 * @returns {(View | string)[]}
 */
export function explained(text) {
  const unmet = new Map(app.gallery.glossary);
  const pattern = new RegExp(`(?<![\\p{L}_])(${[...unmet.keys()].join('|')})(?![\\p{L}_])`, 'iu');
  return text.split(pattern).map((part, place) => {
    const meaning = place % 2 ? unmet.get(part.toLowerCase()) : undefined;
    unmet.delete(part.toLowerCase());
    return meaning ? term(part, meaning) : part;
  });
}
