// A project as it is being changed: its history, and its place in the browser's storage.

/** @import { Project, Texts } from '../protocol.js' */
/** @import { Draft } from './drafts.js' */
import { app, tell } from '../app.js';
import { freshId, loadDraft, storeDraft } from './drafts.js';

const MOST_UNDONE = 200;
/** Changes of one kind that come closer than this, in milliseconds, are undone together. */
const ONE_GESTURE = 1000;

export class Work {
  /** @type {Texts[]} */ past = [];
  /** @type {Texts[]} */ future = [];
  /** Whether the browser has refused to keep it. */
  isAtRisk = false;
  onchange = () => {};
  #gesture = { name: '', time: 0 };

  /** @param {Project & Partial<Draft> & { id?: string }} start */
  constructor({ main, files, saved = files, folder = null, title = '', revision = '', id = freshId() }) {
    this.main = main;
    this.files = files;
    this.saved = saved;
    this.folder = folder;
    this.title = title;
    this.revision = revision;
    this.id = id;
  }

  get isOnDisk() {
    return this.folder !== null && this.folder === app.folder?.root;
  }

  get changedPaths() {
    return Object.keys(this.files).filter(path => this.files[path] !== this.saved[path]);
  }

  /** What every question about it carries. */
  get subject() {
    const { main, files, saved } = this;
    return { project: { main, files }, saved: this.changedPaths.length ? { main, files: saved } : undefined };
  }

  /**
   * @param {Texts} files Those that change.
   * @param {string} [gesture]
   */
  change(files, gesture = '') {
    if (Object.keys(files).every(path => files[path] === this.files[path])) return;
    const [last, time] = [this.#gesture, performance.now()];
    if (!gesture || gesture !== last.name || time - last.time > ONE_GESTURE) {
      this.past = [...this.past.slice(-MOST_UNDONE), this.files];
    }
    [this.future, this.#gesture] = [[], { name: gesture, time }];
    this.#become(files);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  reset() {
    this.change(this.saved);
  }

  /**
   * Notes that these are now the saved texts. Any that it did not have, it takes.
   * @param {Texts} texts
   */
  settle(texts) {
    this.saved = { ...this.saved, ...texts };
    if (Object.keys(texts).some(path => !(path in this.files))) this.files = { ...texts, ...this.files };
    if (this.revision) this.keep();
    this.onchange();
  }

  /** A file on disk with no changes needs no draft. */
  keep() {
    const [stored, isClean] = [loadDraft(this.id), this.isOnDisk && !this.changedPaths.length];
    if (stored && stored.revision !== this.revision) {
      this.id = freshId();
      if (!isClean) tell('Another tab has changed this scenario too. Each tab now keeps its own copy, under “Your work”.');
    }
    const { main, files, saved, folder, title } = this;
    const draft = isClean ? null : { main, files, saved, folder, title, revision: freshId(), time: Date.now() };
    const isKept = storeDraft(this.id, draft);
    if (!isKept && !isClean && !this.isAtRisk) tell('The browser cannot keep this work. Save it before you leave.');
    this.isAtRisk = !isKept && !isClean;
    if (!isKept) return;
    this.revision = draft?.revision ?? '';
    const address = isClean ? `#file=${encodeURIComponent(main)}` : `#work=${this.id}`;
    if (location.hash !== address) history.replaceState(null, '', address);
  }

  /**
   * @param {Texts[]} from
   * @param {Texts[]} to
   */
  #travel(from, to) {
    const files = from.pop();
    if (!files) return;
    to.push(this.files);
    this.#gesture.name = '';
    this.#become(files);
  }

  /** @param {Texts} files */
  #become(files) {
    this.files = { ...this.files, ...files };
    this.keep();
    this.onchange();
  }
}
