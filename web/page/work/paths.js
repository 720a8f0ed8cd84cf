// The paths of a work's files, which always have `/` between their steps.

/** @param {string} path */
export const nameOf = path => path.slice(path.lastIndexOf('/') + 1);

/**
 * With its last `/`, or empty.
 * @param {string} path
 */
export const folderOf = path => path.slice(0, path.lastIndexOf('/') + 1);

/** @param {string} path */
export const stemOf = path => nameOf(path).replace(/\.\w+$/, '');

/**
 * Gives each path its place in the smallest folder that holds them all, so that the files still
 * find one another.
 * @param {string[]} paths
 * @returns {(path: string) => string}
 */
export function underOneFolder(paths) {
  const climbs = Math.max(...paths.map(path => path.split('/').lastIndexOf('..') + 1));
  const stepsOf = (/** @type {string} */ path) => path.split('/').reduce(
    (steps, step) => step === '..' ? steps.slice(0, -1) : step ? [...steps, step] : steps,
    /** @type {string[]} */ (Array(climbs).fill('scenario')));
  const [first, ...rest] = paths.map(stepsOf);
  const shared = first.findIndex((step, depth) =>
    depth === first.length - 1 || rest.some(steps => steps[depth] !== step || depth === steps.length - 1));
  return path => stepsOf(path).slice(shared).join('/');
}

/**
 * @template Value
 * @param {Record<string, Value>} files
 * @param {(path: string) => string} placeOf
 */
export const moved = (files, placeOf) =>
  Object.fromEntries(Object.entries(files).map(([path, value]) => [placeOf(path), value]));
