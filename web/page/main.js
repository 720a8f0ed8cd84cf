// Starts the page, and shows what its address names.

import { app, redraw, tell } from './app.js';
import { Bench } from './asking/bench.js';
import { replyTo } from './asking/job.js';
import { keepSession, restoreSession } from './asking/session.js';
import { h, hasUnenteredText, render } from './dom.js';
import { home } from './home.js';
import { benchView } from './views/bench.js';
import { offerCompletions } from './views/controls/completion.js';
import { askWhatFor, pasteAnywhere } from './views/game/paste.js';
import { BLANK_GAME, galleryView } from './views/gallery.js';
import { dialogView, noticeView } from './views/overlays.js';
import { askBeforeLeaving, save } from './views/saving.js';
import { showTips } from './views/tips.js';
import { workAt } from './work/addresses.js';
import { openFiles } from './work/upload.js';

/** @type {Bench | null} */
let bench = null;
let isReady = false;

app.draw = () => {
  document.title = bench?.form?.title ? `${bench.form.title} · Respite` : 'Respite';
  const waiting = h('main.waiting', {}, h('h1', {}, 'Respite'), !app.notice && h('p', {}, 'Starting…'));
  const main = bench ? benchView(bench) : isReady ? galleryView() : waiting;
  render(/** @type {Element} */ (document.getElementById('app')), [noticeView() ?? '', main, dialogView() ?? '']);
};

let latestVisit = 0;

/**
 * Every way out of an open scenario, but for closing the page, leads through here.
 * @param {string} address
 * @param {boolean} [mayLoseWork]
 */
async function visit(address, mayLoseWork = false) {
  const own = ++latestVisit;
  await bench?.caughtUp();
  const work = await workAt(address).catch(tell);
  if (!work && home.disk) app.folder = await home.disk.list().catch(() => app.folder);
  if (own !== latestVisit) return;
  if (bench?.work.isAtRisk && !mayLoseWork) {
    history.replaceState(null, '', bench.work.address ?? '#start');
    return askBeforeLeaving(bench, () => visit(address, true));
  }
  bench?.close();
  if (location.hash !== address) history.replaceState(null, '', address || '#start');
  const prepare = (/** @type {Bench} */ opened) => {
    if (address === BLANK_GAME) opened.showing.controls = 'Game';
    restoreSession(opened);
  };
  [bench, isReady, app.dialog] = [work ? new Bench(work, prepare) : null, true, null];
  redraw();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (!bench || app.dialog || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  const [key, { target }] = [event.key.toLowerCase(), event];
  // What has been typed and not yet entered is the browser's to undo, as is any field that edits no text.
  const isLive = target instanceof HTMLInputElement && target.type === 'text' && (target.oninput || !target.closest('.controls'));
  if (key === 's') save(bench);
  else if (isLive || hasUnenteredText('.controls')) return;
  else if (key === 'z' && !event.shiftKey) bench.work.undo().catch(tell);
  else if (key === 'z' || key === 'y') bench.work.redo().catch(tell);
  else return;
  event.preventDefault();
}

async function start() {
  document.querySelector('.unstarted')?.remove();
  redraw();
  app.folder = await home.disk?.list() ?? null;
  app.gallery = await replyTo('gallery', { ask: 'gallery' });
  if (!location.hash && app.folder?.first) {
    history.replaceState(null, '', `#file=${encodeURIComponent(app.folder.first)}`);
  }
  addEventListener('hashchange', () => {
    app.notice = '';
    visit(location.hash);
  });
  addEventListener('keydown', shortcut);
  addEventListener('beforeunload', event => (bench?.work.isAtRisk || bench?.isBehind) && event.preventDefault());
  // iOS never asks before leaving, so what is being typed is taken in as soon as the page is hidden.
  document.addEventListener('visibilitychange', () => document.hidden && bench?.isBehind && bench.caughtUp());
  addEventListener('pagehide', () => bench && keepSession(bench));
  addEventListener('paste', event => bench && pasteAnywhere(bench, event));
  addEventListener('focus', () => bench?.lookAtDisk());
  addEventListener('storage', () => {
    bench?.work.checkStorage();
    redraw();
  });
  addEventListener('dragover', event => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  addEventListener('drop', event => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files], bench).then(unnamed => bench && askWhatFor(bench, unnamed), tell);
  });
  showTips();
  offerCompletions(() => bench);
  await visit(location.hash);
}

// An older browser keeps the words in `index.html`.
if ('CompressionStream' in window && CSS.supports('selector(:has(*))')) start().catch(tell);
