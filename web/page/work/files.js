// Files that the user hands to the page, and takes from it.

/** @import { Bench } from '../asking/bench.js' */
/** @import { Texts } from '../protocol.js' */
import { replyTo } from '../asking/job.js';
import { addressOf } from './addresses.js';
import { freshId, storeDraft } from './drafts.js';
import { fragmentOf } from './link.js';

/** @param {string} path */
export const nameOf = path => path.slice(path.lastIndexOf('/') + 1);

/**
 * @param {File} file
 * @returns {Promise<[string, string]>}
 */
function read(file) {
  return new Promise((resolve, reject) => {
    const refuse = (/** @type {string} */ why) => reject(new Error(`${file.name} ${why}`));
    if (!/\.(ya?ml|csv|json)$/i.test(file.name)) return refuse('is not a .yaml or .csv file.');
    if (file.size > 4 << 20) return refuse('is too large.');
    const reader = new FileReader();
    reader.onerror = () => refuse('cannot be read.');
    reader.onload = () => String(reader.result).includes('\ufffd')
      ? refuse('is not UTF-8 text. Save it as UTF-8, or from a spreadsheet as “CSV UTF-8”.')
      : resolve([file.name, String(reader.result)]);
    reader.readAsText(file);
  });
}

/**
 * Rulebooks and tables join the open scenario. A scenario among them opens as new work.
 * @param {File[]} picked
 * @param {Bench | null} bench
 */
export async function openFiles(picked, bench) {
  /** @type {Texts} */
  const files = Object.fromEntries(await Promise.all(picked.map(read)));
  const names = Object.keys(files).filter(name => !/\.csv$/i.test(name));
  const readings = await Promise.all(names.map(main => replyTo('reading', { ask: 'read', project: { main, files } })));
  // A scenario has a form, or at least names other files.
  const found = names.find((_, place) => readings[place].form || readings[place].paths.length > 1);
  if (bench && !found) {
    const pathOf = (/** @type {string} */ name) => bench.paths.slice(1).find(it => nameOf(it) === name) ?? name;
    if (bench.work.main in files) throw new Error(`This scenario is called ${bench.work.main} too. Open the other from the start page.`);
    return bench.work.change(Object.fromEntries(Object.entries(files).map(([name, text]) => [pathOf(name), text])));
  }
  const [main, id] = [found ?? names[0], freshId()];
  if (!main) throw new Error('A table needs its scenario: open them together.');
  const draft = { main, files, saved: files, folder: null, title: '', revision: id, time: Date.now() };
  location.hash = storeDraft(id, draft) ? addressOf('work', id) : await fragmentOf({ main, files });
}

/**
 * @param {string} path
 * @param {string | Blob} content
 */
export function download(path, content) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  link.download = nameOf(path);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
export async function pngOf(svg) {
  const [image, canvas] = [new Image(), document.createElement('canvas')];
  image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext('2d')?.drawImage(image, 0, 0);
  return new Promise((resolve, reject) =>
    canvas.toBlob(png => png ? resolve(png) : reject(new Error('This picture is too large for a PNG.'))));
}
