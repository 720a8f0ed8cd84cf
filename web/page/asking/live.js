// The answer that follows every change: a glimpse at once, and the whole run when the hand rests.

/** @import { RunTerms } from '../protocol.js' */
/** @import { Answer } from '../types.js' */
/** @import { Work } from '../work/work.js' */
import { Job, chartWidth } from './job.js';
import { newest } from './newest.js';

/** In milliseconds. */
const [REST, QUICK_RUN] = [150, 3000];

export class Live {
  /** @type {RunTerms} */
  terms = { worth: null, by: [], condition: null, is_exact: false };
  /** @type {Answer | null} */ latest = null;
  /** @type {Answer | null} Its details stay, marked as old, until the next whole answer. */ lastWhole = null;
  #timer = 0;
  #isQuick = false;
  #wantsOnlyTheLast = false;

  /** @param {Work} work */
  constructor(work) {
    this.work = work;
    this.glimpse = new Job(work);
    this.run = new Job(work);
    this.changes = new Job(work);
    this.glimpse.onanswer = this.run.onanswer = answer => {
      if (answer.is_final || !this.#wantsOnlyTheLast) this.latest = answer;
      if (answer.is_final) this.lastWhole = answer;
    };
  }

  get isBusy() {
    return this.glimpse.isRunning || this.run.isRunning || this.#timer !== 0;
  }

  get problems() {
    return this.glimpse.hasFailed ? this.glimpse.problems : this.run.problems;
  }

  refresh() {
    this.#wantsOnlyTheLast = false;
    this.#rest();
    Object.assign(this.run, { problems: [], wasCancelled: false, share: null, products: null });
    this.#look();
  }

  /** Charts are drawn for the room that they have, but that is not worth a long run. */
  fit() {
    const growth = chartWidth() / this.run.width;
    const isSettled = this.#isQuick && !this.isBusy && this.run.isCurrent && this.latest?.is_final;
    if (!isSettled || (growth > .85 && growth < 1.2)) return;
    this.#wantsOnlyTheLast = true;
    this.run.ask({ ask: 'run', ...this.terms });
  }

  cancel() {
    this.glimpse.stop();
    this.#rest();
    this.run.cancel();
  }

  #rest() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.run.stop();
    this.changes.stop();
  }

  #look = newest(async (signal, isNewest) => {
    if (this.run.wasCancelled) return;
    signal.onabort = () => this.glimpse.stop();
    const isAnswered = await this.glimpse.ask({ ask: 'glimpse', ...this.terms });
    if (isAnswered && isNewest()) this.#timer = setTimeout(() => this.#sharpen(), REST);
  });

  async #sharpen() {
    this.#timer = 0;
    const isChanged = this.work.changedPaths.length > 0;
    if (isChanged) this.changes.ask({ ask: 'compare', is_rough: true });
    else this.changes.answer = null;
    const start = performance.now();
    if (!await this.run.ask({ ask: 'run', ...this.terms })) return;
    this.#isQuick = performance.now() - start < QUICK_RUN;
    if (isChanged) await this.changes.ask({ ask: 'compare', is_rough: false });
  }
}
