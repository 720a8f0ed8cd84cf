// The bar over an open scenario.

/** @import { Bench } from '../asking/bench.js' */
import { tell } from '../app.js';
import { h } from '../dom.js';
import { askBeforeReset, save } from './saving.js';
import { showTakeaway } from './takeaway.js';
import { showVersions } from './versions.js';
import { brand, button, signButton } from './widgets.js';

/**
 * Where the work is, in words that are true whenever they show.
 * @param {Bench} bench
 * @param {boolean} isUnsaved
 */
function whereabouts({ work, follower }, isUnsaved) {
  if (isUnsaved && work.isAtRisk) return 'not saved, and not kept by this browser';
  if (isUnsaved) return work.isOnDisk ? 'not saved: only in this browser' : 'only in this browser, until you Save';
  if (work.isOnDisk) return follower?.isBlind ? 'no changes' : 'saved';
  return work.isDownloaded ? 'downloaded' : 'no changes';
}

/** @param {Bench} bench */
export function headerView(bench) {
  const { work, form } = bench;
  const isUnsaved = work.unsavedPaths.length > 0 || bench.isBehind;
  return h('header.bar', {},
    brand(),
    h('div.title', {},
      h('h1', {}, form?.title || work.main),
      h('small', { class: isUnsaved && 'is-unsaved' }, `${work.main} · ${whereabouts(bench, isUnsaved)}`)),
    h('div.buttons', {},
      work.aside.length > 0 && button(`Set aside (${work.aside.length})`, () => showVersions(work), { class: 'link' }),
      signButton('↶', 'Undo', () => work.undo().catch(tell), { disabled: !work.history.past.length }),
      signButton('↷', 'Redo', () => work.redo().catch(tell), { disabled: !work.history.future.length }),
      button('Reset', () => askBeforeReset(bench), { disabled: !work.changedPaths.length, title: 'Go back to the saved file' }),
      button('Save', () => save(bench), { disabled: work.isOnDisk && !isUnsaved }),
      button('Take away', () => showTakeaway(bench), { class: 'primary' })));
}
