// Files that the user takes from the page.

/** @import { Work } from './work.js' */
import { replyTo } from '../asking/job.js';
import { bytesOf } from './content.js';
import { moved, nameOf, stemOf, underOneFolder } from './paths.js';

/**
 * @param {string} path
 * @param {string | Blob} content
 */
export function download(path, content) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([typeof content === 'string' ? bytesOf(content) : content], { type: 'application/octet-stream' }));
  link.download = nameOf(path);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {Work} work */
export const zipNameOf = work => `${stemOf(work.main)}.zip`;

/**
 * Always one download: a browser may drop all but one of several, and renames any whose name is taken.
 * @param {Work} work
 */
export async function downloadWhole(work) {
  const { main, files } = work;
  const paths = Object.keys(files);
  if (paths.length === 1) return download(main, files[main]);
  const placeOf = underOneFolder(paths);
  const { zip } = await replyTo('zipped', { ask: 'zip', project: { main: placeOf(main), files: moved(files, placeOf) } });
  download(zipNameOf(work), zip);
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

/**
 * A title without the signs that a file's name may not hold.
 * @param {string} title
 */
export const fileNameOf = title => title.replace(/[\\/:*?"<>|\s]+/g, ' ').trim().slice(0, 120) || 'Respite';
