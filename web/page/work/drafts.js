// Work kept in the browser. Version 1 is released, and must open in every later Respite.

/** @import { Texts } from '../protocol.js' */
import { keysFrom, recall, remember } from './storage.js';

/**
 * @typedef {object} Draft
 * @property {string} main
 * @property {Texts} files
 * @property {Texts} saved
 * @property {string | null} folder The folder on disk that its paths start from.
 * @property {string} title
 * @property {string} revision New with every write, so that a tab can tell another's from its own.
 * @property {number} time
 */

const PREFIX = 'respite.work.';
const VERSION = 1;

export const freshId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * @param {unknown} files
 * @returns {files is Texts}
 */
export const areTexts = files =>
  typeof files === 'object' && files !== null && Object.values(files).every(it => typeof it === 'string');

/**
 * Null if there is none that this version can read, and then it is left as it is.
 * @param {string} id
 * @returns {Draft | null}
 */
export function loadDraft(id) {
  try {
    const draft = JSON.parse(recall(PREFIX + id) ?? '');
    return draft.version === VERSION && areTexts(draft.files) && areTexts(draft.saved) ? draft : null;
  } catch {
    return null;
  }
}

/**
 * @param {string} id
 * @param {Draft | null} draft Null deletes it.
 */
export const storeDraft = (id, draft) =>
  remember(PREFIX + id, draft && JSON.stringify({ version: VERSION, ...draft }));

/** The latest first. */
export function allDrafts() {
  const ids = keysFrom(PREFIX).map(key => key.slice(PREFIX.length));
  const drafts = ids.flatMap(id => {
    const draft = loadDraft(id);
    return draft ? [{ id, ...draft }] : [];
  });
  return drafts.sort((a, b) => b.time - a.time);
}
