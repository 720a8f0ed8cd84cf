// The bar over an open scenario, and the choice to make when its file has changed on disk.

/** @import { Bench } from '../asking/bench.js' */
import { showDialog, tell } from '../app.js';
import { h } from '../dom.js';
import { download, nameOf } from '../work/files.js';
import { closeDialog } from './overlays.js';
import { showTakeaway } from './takeaway.js';
import { brand, button, field, formOf, liveInput, signButton } from './widgets.js';

/** @param {Bench} bench */
function save(bench) {
  const { work, follower } = bench;
  if (!follower) {
    bench.ownPaths.forEach(path => download(path, work.files[path]));
    return work.settle(work.files);
  }
  if (work.isOnDisk) return follower.save().catch(tell);
  let name = nameOf(work.main).replace(/\.\w+$/, '');
  const submit = () => follower.saveAs(name, bench.ownPaths).then(() => {
    tell('');
    closeDialog();
  }, tell);
  const body = () => formOf(submit, field('Name', liveInput(name, it => name = it, { required: true, pattern: '[^\\/\\\\]+' }), 'wide'), h('button.primary', {}, 'Save'));
  showDialog({ title: 'Save in the folder', body });
}

/** @param {Bench} bench */
export function headerView(bench) {
  const { work, form } = bench;
  const isChanged = work.changedPaths.length > 0;
  const state = work.isOnDisk
    ? isChanged ? 'not saved' : 'saved'
    : work.isAtRisk ? 'not kept' : work.revision ? 'kept in this browser' : 'no changes';
  return h('header.bar', {},
    brand(),
    h('div.title', {}, h('h1', {}, form?.title || work.main), h('small', {}, `${work.main} · ${state}`)),
    h('div.buttons', {},
      signButton('↶', 'Undo', () => work.undo(), { disabled: !work.past.length }),
      signButton('↷', 'Redo', () => work.redo(), { disabled: !work.future.length }),
      button('Reset', () => work.reset(), { disabled: !isChanged, title: 'Go back to the saved file' }),
      button('Save', () => save(bench), { id: 'save', disabled: work.isOnDisk && !isChanged }),
      button('Take away', () => showTakeaway(bench), { class: 'primary' })));
}

/** @param {Bench} bench */
export function clashView({ follower }) {
  const paths = Object.keys(follower?.clashes ?? {});
  return follower && paths.length > 0 && h('div.banner.clash', { role: 'alert' },
    h('p', {}, `${paths.join(' and ')} changed on disk while you were changing it here.`),
    button('Keep mine', () => follower.resolve(false)),
    button('Take the disk’s', () => follower.resolve(true)));
}
