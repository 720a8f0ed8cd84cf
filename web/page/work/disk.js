// Keeps work and the served folder in step, and never settles a clash without the user.

/** @import { Merged } from '../protocol.js' */
/** @import { Disk } from '../types.js' */
/** @import { Work } from './work.js' */
import { app, redraw, tell } from '../app.js';
import { replyTo } from '../asking/job.js';
import { folderOf, moved, underOneFolder } from './paths.js';

/** @typedef {{ ours: string, onDisk: string, merged: Merged }} Clash */

/** A save is tried again after a change on disk that merges. */
const MOST_TRIES = 3;

export class Follower {
  /** @type {Map<string, Clash>} */ clashes = new Map();
  /** @type {string[]} */ refusals = [];
  isClosed = false;
  /** @type {Map<string, string>} What each file held before this page last saved it. */
  #beforeSave = new Map();
  /** @type {Promise<unknown>} */ #queue = Promise.resolve();

  /**
   * @param {Disk} disk
   * @param {Work} work
   */
  constructor(disk, work) {
    this.disk = disk;
    this.work = work;
    /** Whether nothing is known of the disk: the last look failed, or a draft has had none yet. */
    this.isBlind = work.revision !== '';
  }

  /** @param {string[]} named Files to fetch, if the work does not have them. */
  look(named) {
    return this.#inTurn(() => this.#look(named));
  }

  /**
   * Both whole texts are set aside, since Undo can bring back the side that was not taken.
   * @param {string} path
   * @param {'ours' | 'theirs'} side
   */
  resolve(path, side) {
    const { work, clashes } = this;
    const shown = clashes.get(path);
    return this.#inTurn(async () => {
      await this.#look([]);
      const clash = this.clashes.get(path);
      if (!clash || clash.onDisk !== shown?.onDisk || clash.ours !== work.files[path]) return;
      this.clashes.delete(path);
      work.setAside(path, clash.ours, 'Yours, when it clashed with the disk’s');
      work.setAside(path, clash.onDisk, 'The disk’s, when it clashed with yours');
      work.settle({ [path]: clash.onDisk }, { [path]: clash.merged.ours });
      work.change({ [path]: clash.merged[side] });
    });
  }

  save() {
    return this.#inTurn(async () => {
      const { work } = this;
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        await this.#look([]);
        if (this.clashes.size) throw new Error('Nothing was saved yet. First choose between your lines and the disk’s.');
        const saves = work.unsavedPaths.map(path => ({ path, text: work.files[path], was: work.saved[path] }));
        if (!await this.#write(saves)) continue;
        saves.forEach(({ path, was }) => this.#beforeSave.set(path, was ?? ''));
        return work.settle(Object.fromEntries(saves.map(({ path, text }) => [path, text])));
      }
      throw new Error('Nothing was saved, because the files keep changing on disk. Try again.');
    });
  }

  /**
   * A scenario with other files gets a folder, so that their names hold.
   * @param {string} name
   */
  saveAs(name) {
    return this.#inTurn(async () => {
      const { main, files } = this.work;
      const [stem, paths] = [name.trim().replace(/\.ya?ml$/i, ''), Object.keys(files)];
      const [folder, inside] = [paths.length > 1 ? `${stem}/` : '', underOneFolder(paths)];
      const placeOf = (/** @type {string} */ path) => folder + (path === main ? `${folderOf(inside(main))}${stem}.yaml` : inside(path));
      if (new Set(paths.map(path => placeOf(path).toLowerCase())).size < paths.length) {
        throw new Error(`Another of this work’s files is called ${stem}.yaml. Give another name.`);
      }
      if (!await this.#write(paths.map(path => ({ path: placeOf(path), text: files[path] })))) {
        throw new Error(`The folder already has “${stem}”. Give another name.`);
      }
      this.work.noteMoved(app.folder?.root ?? '', placeOf, moved(files, placeOf));
    });
  }

  /** @param {() => Promise<void>} task */
  #inTurn(task) {
    const done = this.#queue.then(task).finally(redraw);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {string[]} named */
  async #look(named) {
    if (!this.work.isOnDisk) return;
    await this.#compare(named).catch(error => {
      this.isBlind = true;
      throw error;
    });
  }

  /** @param {string[]} named */
  async #compare(named) {
    const { work } = this;
    const found = await this.disk.read([...new Set([...named, ...Object.keys(work.files)])]);
    /** @type {Map<string, Clash>} */
    const clashes = new Map();
    for (const { path, text } of found) {
      if (text === null || text === work.saved[path] || !(work.has(path) || named.includes(path))) continue;
      const clash = await this.#takeIn(path, text);
      if (clash) clashes.set(path, clash);
    }
    if (this.isClosed) return;
    work.noteMissing(found.filter(({ path, text }) => text === null && Object.hasOwn(work.saved, path)).map(file => file.path));
    [this.clashes, this.refusals, this.isBlind] = [clashes, found.flatMap(file => file.refusal ?? []), false];
  }

  /**
   * Merges a file's new text into the work, or gives the clash that prevents it.
   * @param {string} path
   * @param {string} onDisk
   * @returns {Promise<Clash | null>}
   */
  async #takeIn(path, onDisk) {
    const { work } = this;
    const [ours, saved, known] = [work.files[path], work.saved[path], this.clashes.get(path)];
    if (known && known.ours === ours && known.onDisk === onDisk) return known;
    await this.#spareLastSave(path, onDisk);
    const isChangedHere = work.has(path) && ours !== saved && ours !== onDisk;
    // An empty file is most often one that an editor is half way through writing.
    const base = onDisk === '' ? null : saved ?? null;
    const merged = isChangedHere ? await replyTo('merged', { ask: 'merge', path, base, ours, theirs: onDisk }) : null;
    if (this.isClosed) return null;
    if (ours !== work.files[path]) return this.#takeIn(path, onDisk);
    if (merged?.clashes.length) return { ours, onDisk, merged };
    if (merged) tell(`${path} changed on disk. Those changes and yours are both here.`);
    work.settle({ [path]: onDisk }, { [path]: merged?.ours ?? onDisk });
    return null;
  }

  /**
   * An editor that had the file open may write its old text over what was saved here.
   * @param {string} path
   * @param {string} onDisk
   */
  async #spareLastSave(path, onDisk) {
    const [before, saved] = [this.#beforeSave.get(path), this.work.saved[path]];
    if (before === undefined || saved === undefined) return;
    // If the saved changes are still there, taking them out and putting them back gives the same text.
    const undone = await replyTo('merged', { ask: 'merge', path, base: saved, ours: before, theirs: onDisk });
    const redone = await replyTo('merged', { ask: 'merge', path, base: before, ours: saved, theirs: undone.theirs });
    if (undone.clashes.length || redone.ours !== onDisk) this.work.setAside(path, saved, 'Saved here, and then changed on disk');
    this.#beforeSave.delete(path);
  }

  /** @param {Parameters<Disk['save']>[0]} saves */
  async #write(saves) {
    const { is_saved, refusal } = await this.disk.save(saves);
    if (refusal) throw new Error(refusal);
    return is_saved;
  }
}
