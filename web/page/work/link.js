// A whole project in an address's fragment: `#v1.` and then zlib-compressed JSON, in base64url.
// Version 1 is released, and must open in every later Respite.

/** @import { Project } from '../protocol.js' */
import { fromBase64, toBase64 } from './content.js';
import { areTexts } from './drafts.js';

const MOST_BYTES = 8 << 20;

/** @param {string} fragment */
export const isLink = fragment => /^#v\d/.test(fragment);

/** @param {Project} project */
export async function fragmentOf(project) {
  const packed = new Blob([JSON.stringify(project)]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const digits = toBase64(bytes);
  return `#v1.${digits.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** @param {string} digits */
async function unpack(digits) {
  const packed = new Blob([fromBase64(digits.replaceAll('-', '+').replaceAll('_', '/'))]).stream();
  let size = 0;
  const bounded = new TransformStream({
    transform(chunk, next) {
      size += chunk.length;
      if (size > MOST_BYTES) next.error(new RangeError());
      else next.enqueue(chunk);
    },
  });
  return new Response(packed.pipeThrough(new DecompressionStream('deflate')).pipeThrough(bounded)).json();
}

/**
 * @param {string} fragment
 * @returns {Promise<Project>}
 */
export async function projectIn(fragment) {
  // Mail and chat add breaks and closing marks.
  const [, version, digits] = /^#v(\d+)\.?([\w-]*)/.exec(fragment.replace(/\s|%20|%0A|%0D/gi, '')) ?? [];
  if (version !== '1') throw new Error('This link was made by a newer Respite. Open it in that one.');
  const { main, files } = await unpack(digits).catch(() => null) ?? {};
  if (typeof main !== 'string' || !areTexts(files) || !Object.hasOwn(files, main)) {
    throw new Error('This link is cut short or damaged. Ask for it again: some programs shorten long links.');
  }
  return { main, files };
}
