// Keeps work and the served folder in step, and never settles a clash without the user.

/** @import { Disk, Texts } from '../protocol.js' */
/** @import { Work } from './work.js' */
import { app, redraw } from '../app.js';

export class Follower {
  /** @type {Texts} What the disk holds, for each file that was also changed here. */
  clashes = {};
  /** @type {string[]} */
  refusals = [];
  #isSaving = false;

  /**
   * @param {Disk} disk
   * @param {Work} work
   */
  constructor(disk, work) {
    this.disk = disk;
    this.work = work;
  }

  /** @param {string[]} paths */
  async look(paths) {
    const { work } = this;
    if (!work.isOnDisk || this.#isSaving) return;
    const before = work.saved;
    const found = await this.disk.read(paths);
    if (before !== work.saved || this.#isSaving) return;
    const news = found.flatMap(({ path, text }) => text === null || text === before[path] ? [] : [[path, text]]);
    const clashes = news.filter(([path, text]) => work.files[path] !== before[path] && work.files[path] !== text);
    const taken = Object.fromEntries(news.filter(it => !clashes.includes(it)));
    this.clashes = Object.fromEntries(clashes);
    this.refusals = found.flatMap(it => it.refusal ?? []);
    if (news.length > clashes.length) {
      work.settle(taken);
      work.change(taken);
    }
    redraw();
  }

  /** @param {boolean} takesTheDisk Either way, the disk's text is now what is saved. */
  resolve(takesTheDisk) {
    const { clashes, work } = this;
    this.clashes = {};
    if (takesTheDisk) work.change(clashes);
    work.settle(clashes);
  }

  async save() {
    const { work } = this;
    const saves = work.changedPaths.map(path => ({ path, text: work.files[path], was: work.saved[path] }));
    if (await this.#write(saves)) work.settle(Object.fromEntries(saves.map(it => [it.path, it.text])));
    else await this.look(work.changedPaths);
  }

  /**
   * A scenario with files of its own gets a folder, so that their names hold.
   * @param {string} name
   * @param {string[]} paths
   */
  async saveAs(name, paths) {
    const { work } = this;
    const stem = name.trim().replace(/\.ya?ml$/i, '');
    const moved = (/** @type {string} */ path) => paths.length > 1 ? `${stem}/${path}` : `${stem}.yaml`;
    const main = moved(work.main.replace(/[^/]*$/, () => `${stem}.yaml`));
    const saves = paths.map(path => ({ path: path === work.main ? main : moved(path), text: work.files[path] }));
    if (!await this.#write(saves)) throw new Error(`The folder already has “${stem}”. Give another name.`);
    const files = Object.fromEntries(saves.map(it => [it.path, it.text]));
    Object.assign(work, { main, files, saved: files, folder: app.folder?.root, past: [], future: [] });
    work.keep();
    work.onchange();
  }

  /** @param {Parameters<Disk['save']>[0]} saves */
  async #write(saves) {
    this.#isSaving = true;
    const { is_saved, refusal } = await this.disk.save(saves).finally(() => this.#isSaving = false);
    if (refusal) throw new Error(refusal);
    return is_saved;
  }
}
