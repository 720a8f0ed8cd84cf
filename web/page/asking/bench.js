// An open scenario: its text, the form read from that, and the edits on their way between them.

/** @import { Edit, Form, Problem } from '../protocol.js' */
/** @import { Work } from '../work/work.js' */
import { redraw, tell } from '../app.js';
import { home } from '../home.js';
import { Follower } from '../work/disk.js';
import { nameOf } from '../work/files.js';
import { Job, replyTo } from './job.js';
import { Live } from './live.js';
import { newest } from './newest.js';

const DISK_PAUSE = 1000;

export class Bench {
  /** @type {Form | null} The last that could be read. */ form = null;
  /** Whether the text is too broken for the form to follow it. */ isUnreadable = false;
  /** @type {Problem[]} */ problems = [];
  /** @type {Map<string, string>} Knobs' values that the form does not show yet. */ turning = new Map();
  /** What is open. The views keep it. */
  showing = { controls: 'Knobs', question: 'Answer', hasText: false, isFolded: false, file: '' };
  /** @type {Edit[]} */ #edits = [];
  #isEditing = false;
  #isClosed = false;
  /** @type {Map<string, Job>} */ #jobs = new Map();
  #watch;

  /** @param {Work} work */
  constructor(work) {
    this.work = work;
    /** The files that the scenario rests on, its own first. */
    this.paths = [work.main];
    this.live = new Live(work);
    this.follower = home.disk && new Follower(home.disk, work);
    work.onchange = () => {
      this.live.refresh();
      this.#read();
      redraw();
    };
    // A stopped server is told of by the next question or save.
    this.#watch = setInterval(() => document.hidden || this.follower?.look(this.paths).catch(() => {}), DISK_PAUSE);
    this.#read().then(() => this.live.latest || this.live.isBusy || this.live.refresh());
  }

  close() {
    this.#isClosed = true;
    this.work.onchange = () => {};
    clearInterval(this.#watch);
    [this.live, ...this.#jobs.values()].forEach(it => it.cancel());
  }

  get isBroken() {
    return this.problems.some(it => it.is_error);
  }

  /** The paths that it has a text for. */
  get ownPaths() {
    return this.paths.filter(path => path in this.work.files);
  }

  /** @param {string} question */
  job(question) {
    const job = this.#jobs.get(question) ?? new Job(this.work);
    this.#jobs.set(question, job);
    return job;
  }

  /**
   * @param {string} knob
   * @param {string} value
   */
  turn(knob, value) {
    this.turning.set(knob, value);
    this.#edits = this.#edits.filter(it => it.op !== 'turn' || it.knob !== knob);
    this.edit({ op: 'turn', knob, value });
  }

  /** @param {Edit[]} edits */
  async edit(...edits) {
    this.#edits.push(...edits);
    redraw();
    if (this.#isEditing) return;
    this.#isEditing = true;
    for (let edit; (edit = this.#edits.shift());) await this.#apply(edit);
    this.#isEditing = false;
  }

  /** @param {Edit} edit */
  async #apply(edit) {
    const { work } = this;
    const before = work.files;
    const edited = await replyTo('edited', { ask: 'edit', edit, ...work.subject }).catch(tell);
    if (this.#isClosed) return;
    if (edited && before !== work.files) this.#edits.unshift(edit);
    else if (edited) work.change(edited.files, edit.op === 'turn' ? edit.knob : '');
    if (before === work.files) this.#read();
  }

  #read = newest(async (signal, isNewest) => {
    const reading = await replyTo('reading', { ask: 'read', ...this.work.subject }, signal)
      .catch(error => void (signal.aborted || tell(error)));
    if (this.#isClosed || !isNewest()) return;
    if (reading?.paths.some(path => !(path in this.work.files))) await this.#fetch(reading.paths);
    if (!isNewest()) return;
    if (!this.#isEditing) this.turning.clear();
    if (reading) {
      const { problems, form, paths } = reading;
      // Broken text may hide the files that it names.
      this.paths = form ? paths : [...new Set([...paths, ...this.paths.filter(it => it in this.work.files)])];
      [this.problems, this.form, this.isUnreadable] = [problems, form ?? this.form, !form];
      this.work.title = this.form?.title ?? '';
      if (!this.form) this.showing.hasText = true;
    }
    redraw();
  });

  /**
   * Dropped files come with no folders, so one may stand for a path that ends in its name.
   * @param {string[]} paths
   */
  async #fetch(paths) {
    const { files } = this.work;
    if (this.work.isOnDisk) return this.follower?.look(paths).catch(tell);
    const loose = paths.filter(path => !(path in files) && nameOf(path) in files && !paths.includes(nameOf(path)));
    if (loose.length) this.work.settle(Object.fromEntries(loose.map(path => [path, files[nameOf(path)]])));
  }
}
