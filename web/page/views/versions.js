// Two versions of one file: a clash with the disk, and the texts that were set aside.

/** @import { Bench } from '../asking/bench.js' */
/** @import { Clash, Follower } from '../work/disk.js' */
/** @import { Version } from '../work/drafts.js' */
/** @import { Work } from '../work/work.js' */
import { dateAndTime, listing, showDialog, tell } from '../app.js';
import { h } from '../dom.js';
import { isUtf8 } from '../work/content.js';
import { download } from '../work/download.js';
import { closeDialog } from './overlays.js';
import { button } from './widgets.js';

/**
 * @param {Follower} follower
 * @param {string} path
 * @param {Clash} clash
 */
function clashView(follower, path, { merged }) {
  const side = (/** @type {string} */ lines) => h('td', {}, lines ? h('pre', {}, lines) : 'Nothing');
  const rows = merged.clashes.flatMap(({ line, ours, theirs }) =>
    line === null ? [] : h('tr', {}, h('th', { scope: 'row' }, `Line ${line}`), side(ours), side(theirs)));
  return h('div.banner.clash', { key: path, role: 'alert' },
    h('p', {}, `${path} was changed both here and on disk. Choose which to use; the other is kept under “Set aside”.`),
    rows.length > 0 && h('div', { tabindex: 0, role: 'group', 'aria-label': 'The lines that clash' }, h('table', {},
      h('thead', {}, h('tr', {}, h('td'), h('th', {}, 'Mine'), h('th', {}, 'The disk’s'))), h('tbody', {}, rows))),
    h('p.buttons', {},
      button('Keep mine', () => follower.resolve(path, 'ours').catch(tell)),
      button('Take the disk’s', () => follower.resolve(path, 'theirs').catch(tell))));
}

/** @param {Bench} bench */
export function diskNewsView({ follower, work }) {
  const { missing } = work;
  return h('div', {},
    follower && [...follower.clashes].map(([path, clash]) => clashView(follower, path, clash)),
    missing.length > 0 && work.isOnDisk && h('p.banner', { role: 'alert' },
      `${listing(missing)} can no longer be found on disk. Save writes ${missing.length > 1 ? 'them' : 'it'} again.`));
}

/** @param {Work} work */
export function showVersions(work) {
  /** @type {Version | null} */
  let doomed = null;
  const item = (/** @type {Version} */ version) => {
    const { path, text, why, time } = version;
    const restore = () => {
      work.replace({ [path]: text }, 'Replaced by a text that you brought back');
      closeDialog();
    };
    const discard = () => {
      if (doomed === version) work.forget(version);
      doomed = version;
      if (work.aside.length) showDialog({ title, body });
      else closeDialog();
    };
    return h('section.version', { key: version, 'aria-label': `${path}: ${why}` },
      h('h3', {}, path),
      h('p.quiet', {}, `${why} · ${dateAndTime(time)}`),
      isUtf8(text) && h('details', {}, h('summary', {}, 'Read it'), h('pre', { tabindex: 0 }, text)),
      h('p.buttons', {},
        button('Bring it back', restore),
        button('Download', () => download(path, text)),
        button(doomed === version ? 'Delete for good' : 'Delete', discard, { class: 'danger' })));
  };
  const title = 'Texts that were set aside';
  const body = () => h('div', {}, h('p', {}, 'They stay in this browser until you delete them. Save and links leave them out.'), work.aside.map(item));
  showDialog({ title, body });
}
