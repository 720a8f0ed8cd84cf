// One question at a time, and all that has been said in reply.

/** @import { Ask, Problem, Reply, Request } from '../protocol.js' */
/** @import { Answer, Texts } from '../types.js' */
/** @import { Work } from '../work/work.js' */
import { redraw } from '../app.js';
import { home } from '../home.js';

/**
 * For a question with one reply.
 * @template {Reply['reply']} Kind
 * @param {Kind} kind
 * @param {Request} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Extract<Reply, { reply: Kind }>>}
 */
export function replyTo(kind, request, signal) {
  return new Promise((resolve, reject) => {
    const hear = (/** @type {Reply} */ reply) => {
      if (reply.reply === kind) resolve(/** @type {Extract<Reply, { reply: Kind }>} */ (reply));
      if (reply.reply === 'failed') reject(new Error([reply.problems[0].message, ...reply.problems[0].notes].join(': ')));
    };
    home.ask(request, hear, signal).then(() => reject(new Error('No reply came.')), reject);
  });
}

/** The room that a chart has. */
export const chartWidth = () => document.querySelector('.sheet')?.clientWidth ?? 0;

export class Job {
  /** @type {Answer | null} */ answer = null;
  /** @type {Texts | null} The files that the answer is about. */ about = null;
  /** @type {{ files: Texts, too_large: string[] } | null} */ products = null;
  /** @type {[string, unknown][]} */ found = [];
  /** @type {Problem[]} */ problems = [];
  /** @type {number | null} */ share = null;
  stage = '';
  /** The last question, as JSON. */
  asked = '';
  /** @type {{ answer: Answer, about: Texts } | null} What is known so far, until the answer comes. */ settled = null;
  wasCancelled = false;
  width = 0;
  /** @type {(answer: Answer) => void} */ onanswer = () => {};
  /** @type {AbortController | null} */ #running = null;

  /** @param {Work} work */
  constructor(work) {
    this.work = work;
  }

  get isRunning() {
    return this.#running !== null;
  }

  get hasFailed() {
    return this.problems.some(it => it.is_error);
  }

  get isCurrent() {
    const [{ about }, { files }] = [this, this.work];
    // Undo may bring back the very files that it is about.
    return about === files || about !== null && Object.keys({ ...about, ...files }).every(path => about[path] === files[path]);
  }

  /**
   * @param {Ask} question
   * @returns {Promise<boolean>} Whether it was answered in full.
   */
  async ask(question) {
    this.stop();
    const [own, { project, saved, party }] = [this.#running = new AbortController(), this.work.subject];
    [this.width, this.asked] = [chartWidth(), JSON.stringify(question)];
    const request = { ...question, project, party, width: this.width, ...question.ask === 'compare' && { saved } };
    [this.problems, this.share, this.stage, this.settled, this.wasCancelled] = [[], null, '', null, false];
    redraw();
    const hear = (/** @type {Reply} */ reply) => own.signal.aborted || this.#hear(reply, project.files);
    await home.ask(request, hear, own.signal).catch(({ message }) =>
      hear({ reply: 'failed', problems: [{ is_error: true, message, notes: [], place: null, rewrites: [] }] }));
    if (own.signal.aborted) return false;
    this.#running = null;
    redraw();
    return !this.hasFailed;
  }

  stop() {
    this.#running?.abort();
    this.#running = null;
  }

  /** As `stop`, at the user's wish. */
  cancel() {
    this.stop();
    this.wasCancelled = true;
    redraw();
  }

  /**
   * @param {Reply} reply
   * @param {Texts} about
   */
  #hear(reply, about) {
    if (reply.reply === 'progress') this.share = reply.share;
    if (reply.reply === 'stage') this.stage = reply.text;
    if (reply.reply === 'settled') this.settled = { answer: { ...reply, is_final: false }, about };
    if (reply.reply === 'failed' || (reply.reply === 'answer' && reply.is_final)) this.settled = null;
    if (reply.reply === 'files') this.products = reply;
    if (reply.reply === 'found') this.found = reply.plans;
    if (reply.reply === 'warnings' || reply.reply === 'failed') this.problems = [...this.problems, ...reply.problems];
    if (reply.reply === 'answer') {
      [this.answer, this.about, this.products] = [reply, about, null];
      this.onanswer(reply);
    }
    redraw();
  }
}
