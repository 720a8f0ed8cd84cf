// Saving, and the questions that come before unsaved work is discarded.

/** @import { Bench } from '../asking/bench.js' */
/** @import { Follower } from '../work/disk.js' */
import { listing, showDialog, tell } from '../app.js';
import { h } from '../dom.js';
import { downloadWhole } from '../work/download.js';
import { stemOf } from '../work/paths.js';
import { closeDialog } from './overlays.js';
import { button, field, formOf, liveInput } from './widgets.js';

/** @param {Follower} follower */
function askForName(follower) {
  let name = stemOf(follower.work.main);
  const submit = () => follower.saveAs(name).then(() => {
    tell('');
    closeDialog();
  }, tell);
  const body = () => formOf(submit,
    field('Name', liveInput(name, typed => name = typed, { required: true, pattern: '[^\\/\\\\]+' }), 'wide'),
    h('button.primary', {}, 'Save'));
  showDialog({ title: 'Save in the folder', body });
}

/** @param {Bench} bench */
export async function save(bench) {
  if (!await bench.caughtUp()) return;
  const { work, follower } = bench;
  const { files } = work;
  tell('');
  if (!follower) await downloadWhole(work).then(() => work.noteDownloaded(files), tell);
  else if (work.isOnDisk) await follower.save().catch(tell);
  else askForName(follower);
}

/**
 * A button that also closes the dialog.
 * @param {string} label
 * @param {() => unknown} act
 * @param {string} [kind] A class.
 */
const choice = (label, act, kind) => button(label, () => {
  closeDialog();
  act();
}, { class: kind });

/** @param {Bench} bench */
export async function askBeforeReset(bench) {
  await bench.caughtUp();
  const { work } = bench;
  const body = () => h('div', {},
    h('p', {}, `What you changed in ${listing(work.changedPaths)} has not been saved. Undo can bring it back until you leave this page.`),
    h('p.buttons', {}, button('Keep my changes', closeDialog), choice('Discard them', () => work.reset(), 'danger')));
  showDialog({ title: 'Discard your changes?', body });
}

/**
 * @param {Bench} bench
 * @param {() => void} leave
 */
export function askBeforeLeaving(bench, leave) {
  const isUnsaved = bench.work.unsavedPaths.length > 0;
  const body = () => h('div', {},
    h('p', {}, `The browser’s storage is full or switched off, so ${isUnsaved ? 'your changes are' : 'the texts that were set aside are'} only in this page.`),
    h('p.buttons', {}, button('Stay', closeDialog, { class: 'primary' }), choice('Leave, and lose them', leave, 'danger')));
  tell('');
  showDialog({ title: 'Leave without saving?', body });
}
