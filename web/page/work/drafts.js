// Work kept in the browser. Version 1 is released, and must open in every later Respite.

/** @import { Texts } from '../types.js' */
import { askToPersist, keysFrom, recall, remember } from './storage.js';

/**
 * @typedef {{ path: string, text: string, why: string, time: number }} Version A text that was set aside.
 *
 * @typedef {object} Draft
 * @property {string} main
 * @property {Texts} files
 * @property {Texts} saved
 * @property {string[]} [missing] Saved files that are gone from the disk.
 * @property {Version[]} [aside]
 * @property {string | null} [source] The address of the example or link that it started from.
 * @property {boolean} [isDownloaded]
 * @property {string | null} folder The folder on disk that its paths start from.
 * @property {string} title
 * @property {string} revision New with every write, so that a tab can tell another's from its own.
 * @property {number} time
 */

const PREFIX = 'respite.work.';
const VERSION = 1;

/**
 * @param {'file' | 'work' | 'example' | 'starter'} kind
 * @param {string} name
 */
export const addressOf = (kind, name) => `#${kind}=${encodeURIComponent(name)}`;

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
export function storeDraft(id, draft) {
  if (draft) askToPersist();
  return remember(PREFIX + id, draft && JSON.stringify({ version: VERSION, ...draft }));
}

/** The latest first. */
export function allDrafts() {
  const ids = keysFrom(PREFIX).map(key => key.slice(PREFIX.length));
  const drafts = ids.flatMap(id => {
    const draft = loadDraft(id);
    return draft ? [{ id, ...draft }] : [];
  });
  return drafts.sort((a, b) => b.time - a.time);
}
