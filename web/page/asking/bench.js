// An open scenario: its text, the form read from that, and the edits on their way between them.

/** @import { Edit, Form, Outline, PathSegment, Problem } from '../protocol.js' */
/** @import { Texts } from '../types.js' */
/** @import { Work } from '../work/work.js' */
import { redraw, tell } from '../app.js';
import { enterField, hasUnenteredText } from '../dom.js';
import { home } from '../home.js';
import { Follower } from '../work/disk.js';
import { Job, replyTo } from './job.js';
import { Live } from './live.js';
import { newest } from './newest.js';

const DISK_PAUSE = 1000;
/** Selects the part of the page whose fields edit the text. */
const CONTROLS = '.controls';

export class Bench {
  /** @type {Form | null} The last that could be read. */ form = null;
  /** @type {Outline | null} Read only while the game's editor shows. */ outline = null;
  /** Whether the text is too broken for the form to follow it. */ isUnreadable = false;
  /** @type {Problem[]} */ problems = [];
  /** @type {Texts} The text of each file that is in UTF-16. */ decoded = {};
  /** @type {Map<string, string>} What was typed into each control, until the form shows it. */ turning = new Map();
  /** @type {{ control: string, typed: string, message: string } | null} The last edit, if it was refused. */ refusal = null;
  /** @type {Record<string, object>} What has been typed into each question's fields. */ fields = {};
  /** What is open. The views keep it. */
  showing = { controls: 'Knobs', question: 'Answer', hasText: false, isFolded: false, file: '', part: 'Values', rule: '' };
  /** @type {{ edit: Edit, control: string }[]} */ #edits = [];
  /** @type {PathSegment[][]} What has been renamed since the form was read. */ #renamed = [];
  /** @type {Promise<boolean> | null} Whether all the edits on their way were made. */ #editing = null;
  #isClosed = false;
  #sliding = '';
  /** @type {Map<string, Job>} */ jobs = new Map();

  /**
   * @param {Work} work
   * @param {(bench: Bench) => void} [prepare] Sets it up before anything is asked.
   */
  constructor(work, prepare) {
    this.work = work;
    /** The files that the scenario rests on, its own first. */
    this.paths = [work.main];
    this.live = new Live(work);
    this.follower = home.disk && new Follower(home.disk, work);
    prepare?.(this);
    let { files, saved } = work;
    work.onchange = () => {
      if (work.address && location.hash !== work.address) history.replaceState(null, '', work.address);
      redraw();
      if (files === work.files && saved === work.saved) return;
      ({ files, saved } = work);
      this.refusal = null;
      this.live.refresh();
      this.#read();
    };
    this.#watch();
    this.#read().then(() => this.live.latest || this.live.isBusy || this.live.refresh());
  }

  close() {
    this.#isClosed = true;
    this.work.onchange = () => {};
    if (this.follower) this.follower.isClosed = true;
    [this.live, ...this.jobs.values()].forEach(it => it.cancel());
  }

  get isBroken() {
    return this.problems.some(it => it.is_error);
  }

  /** Whether something was typed or turned that is not in the text yet. */
  get isBehind() {
    return this.#editing !== null || hasUnenteredText(CONTROLS);
  }

  /** Brings the text up with the controls, and says whether it could. */
  async caughtUp() {
    enterField(CONTROLS);
    return this.#editing ?? true;
  }

  /** A stopped server is told of by the next question or save. */
  async lookAtDisk() {
    if (!document.hidden) await this.follower?.look(this.paths).catch(() => {});
  }

  /**
   * No answer about the last party may stay, to be taken for this one's.
   * @param {string} party
   */
  async pick(party) {
    await this.caughtUp();
    this.work.party = party;
    [this.live.glimpse, ...this.jobs.values()].forEach(it => it.stop());
    this.jobs.clear();
    this.live.latest = this.live.lastWhole = this.live.changes.answer = null;
    this.live.refresh();
    this.#read();
    redraw();
  }

  /** @param {string} question */
  job(question) {
    const job = this.jobs.get(question) ?? new Job(this.work);
    this.jobs.set(question, job);
    return job;
  }

  /** @param {Partial<Bench['showing']>} what */
  show(what) {
    const wasBuilding = this.#isBuilding;
    Object.assign(this.showing, what);
    if (this.#isBuilding && !wasBuilding) this.#read();
    redraw();
  }

  get #isBuilding() {
    return this.showing.controls === 'Game';
  }

  /**
   * What a control should show, which is what was typed into it for as long as that is on its way or refused.
   * @param {string} control
   * @param {string} value
   */
  shown(control, value) {
    return this.turning.get(control) ?? (this.refusal?.control === control ? this.refusal.typed : value);
  }

  /**
   * @param {string} knob
   * @param {string} value
   * @param {boolean} [isSlid] The steps of a slide are undone together.
   */
  turn(knob, value, isSlid = false) {
    this.#sliding = isSlid ? knob : '';
    this.#edits = this.#edits.filter(it => it.control !== knob);
    this.enter(knob, value, { op: 'turn', knob, value });
  }

  /**
   * An edit that is refused at its control, and not in a notice.
   * @param {string} control
   * @param {string} typed
   * @param {Edit} edit
   */
  enter(control, typed, edit) {
    this.turning.set(control, typed);
    return this.#queue(edit, control);
  }

  /** @param {Edit[]} edits They are undone together. */
  edit(...edits) {
    return this.#queue(edits.length === 1 ? edits[0] : { op: 'all', edits }, '');
  }

  /**
   * @param {Edit} edit
   * @param {string} control
   */
  #queue(edit, control) {
    // It was aimed at a name that has just gone, and would bring that back.
    if ('path' in edit && this.#renamed.some(old => old.every((it, depth) => it === edit.path[depth]))) {
      tell('That was being renamed. Try again.');
      return Promise.resolve(false);
    }
    if (edit.op === 'rename') this.#renamed.push(edit.path);
    this.#edits.push({ edit, control });
    this.#editing ??= this.#applyAll().finally(() => {
      this.#editing = null;
      redraw();
    });
    redraw();
    return this.#editing;
  }

  async #applyAll() {
    let areAllMade = true;
    for (let next; (next = this.#edits.shift());) areAllMade = await this.#apply(next.edit, next.control) && areAllMade;
    return areAllMade;
  }

  /**
   * @param {Edit} edit
   * @param {string} control
   * @returns {Promise<boolean>} False if it was refused.
   */
  async #apply(edit, control) {
    const { work } = this;
    const [before, typed] = [work.files, this.turning.get(control) ?? ''];
    this.refusal = null;
    const refuse = (/** @type {Error} */ { message }) => void (control ? this.refusal = { control, typed, message } : tell(message));
    const edited = await replyTo('edited', { ask: 'edit', edit, ...work.subject }).catch(refuse);
    if (edited && before !== work.files) this.#edits.unshift({ edit, control });
    else if (edited) work.change(edited.files, control === this.#sliding ? control : '');
    if (edited?.news) tell(edited.news);
    if (before === work.files) this.#read();
    return Boolean(edited);
  }

  async #watch() {
    while (this.follower && !this.#isClosed) {
      await this.lookAtDisk();
      await new Promise(resolve => setTimeout(resolve, DISK_PAUSE));
    }
  }

  #read = newest(async (signal, isNewest) => {
    const reading = await replyTo('reading', { ask: 'read', wants_outline: this.#isBuilding, ...this.work.subject }, signal)
      .catch(error => void (signal.aborted || tell(error)));
    if (this.#isClosed || !isNewest()) return;
    if (reading?.paths.some(path => !this.work.has(path))) await this.follower?.look(reading.paths).catch(tell);
    if (!isNewest()) return;
    if (!this.#editing) {
      this.turning.clear();
      this.#renamed = [];
    }
    if (reading) {
      const { problems, form, outline, paths, decoded } = reading;
      [this.decoded, this.outline] = [decoded, form ? outline : this.outline];
      // Broken text may hide the files that it names.
      this.paths = form ? paths : [...new Set([...paths, ...this.paths.filter(path => this.work.has(path))])];
      [this.problems, this.form, this.isUnreadable] = [problems, form ?? this.form, !form];
      this.work.title = this.form?.title ?? '';
      if (!this.form) this.showing.hasText = true;
    }
    redraw();
  });
}
