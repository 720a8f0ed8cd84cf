// Files that the user hands to the page.

/** @import { Bench } from '../asking/bench.js' */
/** @import { Project } from '../protocol.js' */
/** @import { Texts } from '../types.js' */
import { replyTo } from '../asking/job.js';
import { contentOf } from './content.js';
import { addressOf, freshId, storeDraft } from './drafts.js';
import { fragmentOf } from './link.js';
import { folderOf, moved, nameOf } from './paths.js';

export const EXTENSIONS = ['.yaml', '.yml', '.csv', '.tsv', '.md', '.xlsx', '.ods', '.json', '.zip'];
const MOST_BYTES = 4 << 20;

/** @param {string} path */
export const isTable = path => !/\.(ya?ml|zip)$/i.test(path);

/**
 * @param {File} file
 * @returns {Promise<[string, string]>}
 */
async function read(file) {
  const refusal = (/** @type {string} */ why) => new Error(`${file.name} ${why}`);
  if (!EXTENSIONS.some(end => file.name.toLowerCase().endsWith(end))) throw refusal(`is not a file that Respite reads: ${EXTENSIONS.join(', ')}.`);
  if (file.size > MOST_BYTES) throw refusal('is too large.');
  const bytes = await file.arrayBuffer().catch(() => Promise.reject(refusal('cannot be read.')));
  return [file.name, contentOf(new Uint8Array(bytes))];
}

/**
 * Picked files come with no folders, so each goes where the scenario looks for one of its name.
 * @param {Project} project
 * @param {string[]} loose The paths of those that may move.
 * @returns {Promise<Texts>}
 */
async function placed({ main, files }, loose) {
  const { paths } = await replyTo('reading', { ask: 'read', project: { main, files } });
  const unnamed = loose.filter(path => !paths.includes(path));
  for (const wanted of paths.filter(path => !Object.hasOwn(files, path))) {
    const found = unnamed.find(path => nameOf(path).toLowerCase() === nameOf(wanted).toLowerCase());
    if (found) return placed({ main, files: moved(files, path => path === found ? wanted : path) }, unnamed.filter(path => path !== found));
  }
  return files;
}

/** @param {Project} project */
async function openAsNew({ main, files }) {
  const id = freshId();
  const draft = { main, files, saved: files, folder: null, title: '', revision: id, time: Date.now() };
  location.hash = storeDraft(id, draft) ? addressOf('work', id) : await fragmentOf({ main, files });
}

/**
 * @param {Bench} bench
 * @param {Texts} picked
 * @returns {Promise<string | undefined>} A table among them that the scenario does not name.
 */
async function addTo({ work, paths, showing }, picked) {
  if (Object.hasOwn(picked, nameOf(work.main))) throw new Error(`This scenario is called ${nameOf(work.main)} too. Open the other from the start page.`);
  const beside = (/** @type {string} */ name) => folderOf(work.main) + name;
  const added = moved(picked, name => [...paths, ...Object.keys(work.files)].find(path => nameOf(path) === name) ?? beside(name));
  const before = work.files;
  const together = { ...before, ...added };
  const loose = Object.keys(together).filter(path => Object.hasOwn(added, path) || (!work.isOnDisk && path === beside(nameOf(path))));
  const after = await placed({ main: work.main, files: together }, loose);
  const changed = Object.keys({ ...before, ...after }).filter(path => after[path] !== before[path]);
  showing.file = changed.find(path => after[path] !== undefined) ?? showing.file;
  work.replace(Object.fromEntries(changed.map(path => [path, after[path]])), 'Replaced by a file that you added');
  const named = await replyTo('reading', { ask: 'read', project: { main: work.main, files: after } });
  return changed.find(path => named.form && after[path] !== undefined && !named.paths.includes(path) && isTable(path));
}

/**
 * Rulebooks and tables join the open scenario. A scenario among them opens as new work.
 * @param {File[]} picked
 * @param {Bench | null} bench
 * @returns {Promise<string | void>} A table that joined the open scenario, and that it does not name.
 */
export async function openFiles(picked, bench) {
  /** @type {Texts} */
  const files = Object.fromEntries(await Promise.all(picked.map(read)));
  const names = Object.keys(files);
  if (names.length < picked.length) throw new Error('Two of these files have the same name. Zip their folder, and open that.');
  const zip = names.find(name => /\.zip$/i.test(name));
  if (zip && names.length > 1) throw new Error(`Open ${zip} on its own.`);
  if (zip) return openAsNew(await replyTo('unzipped', { ask: 'unzip', name: zip, zip: files[zip] }));
  const documents = names.filter(name => /\.(ya?ml|json)$/i.test(name));
  const readings = await Promise.all(documents.map(main => replyTo('reading', { ask: 'read', project: { main, files } })));
  // A scenario has a form, or at least names other files.
  const scenario = documents.find((_, place) => readings[place].form || readings[place].paths.length > 1);
  if (bench && !scenario) return addTo(bench, files);
  const main = scenario ?? documents.find(name => !/\.json$/i.test(name)) ?? documents[0];
  if (!main) throw new Error('A table needs its scenario: open them together.');
  return openAsNew({ main, files: await placed({ main, files }, names) });
}
