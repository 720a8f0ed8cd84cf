// What was done in this page, as changes rather than as snapshots, so that undoing one leaves
// alone whatever has come from the disk since.

/** @import { Texts } from '../types.js' */
import { replyTo } from '../asking/job.js';
import { moved } from './paths.js';

/**
 * @typedef {Record<string, string | undefined>} Changes Undefined stands for no file.
 * @typedef {{ before: Changes, after: Changes }} Step
 */

const MOST_STEPS = 200;
/** Changes of one kind that come closer than this, in milliseconds, are undone together. */
const ONE_GESTURE = 1000;

/**
 * @param {Texts} files
 * @param {Changes} after
 * @returns {Step}
 */
export const stepTo = (files, after) => ({ before: Object.fromEntries(Object.keys(after).map(path => [path, files[path]])), after });

/**
 * The changes that take a step back. Lines that were changed on disk since then stay as they are.
 * @param {Step} step
 * @param {Texts} files
 */
export async function reversalOf({ before, after }, files) {
  /** @type {Changes} */
  const changes = {};
  let isWhole = true;
  for (const path of Object.keys(after)) {
    const [base, ours, theirs] = [after[path], before[path], files[path]];
    if (theirs === base || theirs === ours) {
      changes[path] = ours;
    } else if (base === undefined || ours === undefined || theirs === undefined) {
      isWhole = false;
    } else {
      const merged = await replyTo('merged', { ask: 'merge', path, base, ours, theirs });
      changes[path] = merged.theirs;
      isWhole &&= merged.clashes.length === 0;
    }
  }
  return { changes, isWhole };
}

export class History {
  /** @type {Step[]} */ past = [];
  /** @type {Step[]} */ future = [];
  /** @type {{ name: string, time: number, step: Step } | null} */ #gesture = null;

  /**
   * @param {Step} step
   * @param {string} gesture Empty for a change that stands alone.
   */
  record(step, gesture) {
    const [last, time] = [this.#gesture, performance.now()];
    const continues = gesture && last?.name === gesture && time - last.time < ONE_GESTURE && last.step === this.past.at(-1)
      && Object.keys(step.before).every(path => step.before[path] === last.step.after[path]);
    if (continues) {
      this.past.pop();
      step = { before: last.step.before, after: { ...last.step.after, ...step.after } };
    }
    this.past = [...this.past.slice(-MOST_STEPS), step];
    [this.future, this.#gesture] = [[], { name: gesture, time, step }];
  }

  /** @param {(path: string) => string} placeOf */
  move(placeOf) {
    const follow = (/** @type {Step} */ { before, after }) => ({ before: moved(before, placeOf), after: moved(after, placeOf) });
    [this.past, this.future] = [this.past.map(follow), this.future.map(follow)];
  }
}
