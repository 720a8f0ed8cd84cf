// A project as it is being changed, and its place in the browser's storage.
//
// No text may be lost. So a work holds every file that it was ever given, whether or not the
// scenario names it; its texts change only here; and one that gives way to another is set aside.

/** @import { Project } from '../protocol.js' */
/** @import { Texts } from '../types.js' */
/** @import { Draft, Version } from './drafts.js' */
/** @import { Changes, Step } from './history.js' */
import { app, tell } from '../app.js';
import { addressOf, freshId, loadDraft, storeDraft } from './drafts.js';
import { History, reversalOf, stepTo } from './history.js';
import { moved } from './paths.js';

/**
 * @param {Texts} files
 * @param {Changes} changes
 */
const withChanges = (files, changes) =>
  /** @type {Texts} */ (Object.fromEntries(Object.entries({ ...files, ...changes }).filter(([, text]) => text !== undefined)));

export class Work {
  /** @type {string | undefined} The party that questions are about, if one was picked. */ party;
  history = new History();
  onchange = () => {};
  /** Whether the browser's storage holds it as it is now. */
  #isStored;

  /** @param {Project & Partial<Draft> & { id?: string }} start */
  constructor({ main, files, saved = files, folder = null, title = '', revision = '', id = freshId(), ...more }) {
    this.main = main;
    this.files = files;
    this.saved = saved;
    this.folder = folder;
    this.title = title;
    this.revision = revision;
    this.id = id;
    this.missing = more.missing ?? [];
    this.aside = more.aside ?? [];
    this.source = more.source ?? null;
    this.isDownloaded = more.isDownloaded ?? false;
    this.#isStored = revision !== '';
    /** What opens it again. */
    this.address = revision ? addressOf('work', id) : this.#savedAddress;
  }

  get isOnDisk() {
    return this.folder !== null && this.folder === app.folder?.root;
  }

  get changedPaths() {
    return Object.keys({ ...this.files, ...this.saved }).filter(path => this.files[path] !== this.saved[path]);
  }

  /** Those that were changed here, or are gone from the disk. */
  get unsavedPaths() {
    return [...new Set([...this.changedPaths, ...this.missing])];
  }

  /** Whether closing the page would lose a text. */
  get isAtRisk() {
    return this.#hasOnlyCopy && !this.#isStored;
  }

  /** What every question about it carries. */
  get subject() {
    const { main, files, saved, party } = this;
    return { project: { main, files }, party, saved: this.changedPaths.length ? { main, files: saved } : undefined };
  }

  /** @param {string} path */
  has(path) {
    return Object.hasOwn(this.files, path);
  }

  /**
   * What the user does, which Undo takes back.
   * @param {Changes} changes
   * @param {string} [gesture]
   */
  change(changes, gesture = '') {
    const real = Object.fromEntries(Object.entries(changes).filter(([path, text]) => text !== this.files[path]));
    if (!Object.keys(real).length) return;
    this.history.record(stepTo(this.files, real), gesture);
    this.#become(real);
  }

  /**
   * A change to whole files, whose old texts are set aside.
   * @param {Changes} changes
   * @param {string} why
   */
  replace(changes, why) {
    const lost = Object.keys(changes).filter(path => this.has(path) && !Object.values(changes).includes(this.files[path]));
    lost.forEach(path => this.setAside(path, this.files[path], why));
    this.change(changes);
  }

  /**
   * Lets go of a file. The disk's copy, if there is one, stays.
   * @param {string} path
   */
  remove(path) {
    if (this.isOnDisk && !this.unsavedPaths.includes(path)) this.change({ [path]: undefined });
    else this.replace({ [path]: undefined }, 'Removed from this work');
  }

  undo() {
    return this.#travel('past', 'future');
  }

  redo() {
    return this.#travel('future', 'past');
  }

  /** Discards what is not saved, so ask first. */
  reset() {
    this.change(Object.fromEntries(this.changedPaths.map(path => [path, this.saved[path]])));
  }

  /**
   * Notes what the disk now holds, and what the files become with it. Undo leaves this alone.
   * @param {Texts} saved
   * @param {Texts} [files]
   */
  settle(saved, files = {}) {
    this.saved = { ...this.saved, ...saved };
    this.missing = this.missing.filter(path => !Object.hasOwn(saved, path));
    this.#become(files);
  }

  /** @param {string[]} paths Saved files that the disk no longer gives. */
  noteMissing(paths) {
    if (paths.length === this.missing.length && paths.every(path => this.missing.includes(path))) return;
    this.missing = paths;
    this.#become({});
  }

  /**
   * A download may fail unseen, so the browser goes on keeping the work.
   * @param {Texts} files
   */
  noteDownloaded(files) {
    [this.saved, this.source, this.isDownloaded] = [files, null, true];
    this.#become({});
  }

  /**
   * @param {string} folder
   * @param {(path: string) => string} placeOf
   * @param {Texts} saved As they were written there.
   */
  noteMoved(folder, placeOf, saved) {
    Object.assign(this, { folder, saved, main: placeOf(this.main), files: moved(this.files, placeOf), missing: [], source: null });
    this.aside = this.aside.map(version => ({ ...version, path: placeOf(version.path) }));
    this.history.move(placeOf);
    this.#become({});
  }

  /** Another tab may have deleted its draft. */
  checkStorage() {
    this.#isStored &&= loadDraft(this.id) !== null;
  }

  /**
   * @param {string} path
   * @param {string} text
   * @param {string} why
   */
  setAside(path, text, why) {
    const others = this.aside.filter(version => version.path !== path || version.text !== text);
    this.aside = [{ path, text, why, time: Date.now() }, ...others];
  }

  /** @param {Version} version */
  forget(version) {
    this.aside = this.aside.filter(other => other !== version);
    this.#become({});
  }

  get #hasOnlyCopy() {
    return this.unsavedPaths.length > 0 || this.aside.length > 0;
  }

  /** What opens it as it was saved, with no draft. */
  get #savedAddress() {
    return this.isOnDisk ? addressOf('file', this.main) : this.source;
  }

  /**
   * @param {'past' | 'future'} from
   * @param {'past' | 'future'} to
   * @returns {Promise<void>}
   */
  async #travel(from, to) {
    const { files, history } = this;
    /** @type {Step | undefined} */
    const step = history[from].at(-1);
    if (!step) return;
    const { changes, isWhole } = await reversalOf(step, files);
    if (files !== this.files || step !== history[from].at(-1)) return this.#travel(from, to);
    history[from].pop();
    history[to].push(stepTo(files, changes));
    if (!isWhole) tell('Some of those lines have changed on disk since, and they stay as they are.');
    this.#become(changes);
  }

  /** @param {Changes} changes */
  #become(changes) {
    const wasAtRisk = this.isAtRisk;
    if (Object.keys(changes).some(path => changes[path] !== this.files[path])) this.files = withChanges(this.files, changes);
    // Save never deletes a file from the disk.
    if (this.isOnDisk) this.saved = Object.fromEntries(Object.entries(this.saved).filter(([path]) => this.has(path)));
    this.missing = this.missing.filter(path => this.has(path));
    this.#store();
    if (this.isAtRisk && !wasAtRisk) tell('The browser cannot keep this work. Save it before you leave.');
    this.onchange();
  }

  #store() {
    const [stored, address] = [loadDraft(this.id), this.#hasOnlyCopy ? null : this.#savedAddress];
    if (stored && stored.revision !== this.revision) {
      [this.id, this.revision] = [freshId(), ''];
      if (!address) tell('Another tab has changed this scenario too. Each tab now keeps its own copy, under “Your work”.');
    }
    const { main, files, saved, missing, aside, folder, source, isDownloaded, title } = this;
    const draft = address ? null : { main, files, saved, missing, aside, folder, source, isDownloaded, title, revision: freshId(), time: Date.now() };
    this.#isStored = storeDraft(this.id, draft) && draft !== null;
    if (this.#isStored || address) [this.revision, this.address] = [draft?.revision ?? '', address ?? addressOf('work', this.id)];
  }
}
