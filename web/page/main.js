// Starts the page, and shows what its address names.

import { app, redraw, tell } from './app.js';
import { Bench } from './asking/bench.js';
import { replyTo } from './asking/job.js';
import { h, render } from './dom.js';
import { home } from './home.js';
import { benchView } from './views/bench.js';
import { galleryView } from './views/gallery.js';
import { dialogView, noticeView } from './views/overlays.js';
import { showTips } from './views/tips.js';
import { workAt } from './work/addresses.js';
import { openFiles } from './work/files.js';

/** @type {Bench | null} */
let bench = null;
let isReady = false;

app.draw = () => {
  document.title = bench?.form?.title ? `${bench.form.title} · Respite` : 'Respite';
  const waiting = h('main.waiting', {}, h('h1', {}, 'Respite'), !app.notice && h('p', {}, 'Starting…'));
  const main = bench ? benchView(bench) : isReady ? galleryView() : waiting;
  render(/** @type {Element} */ (document.getElementById('app')), [noticeView() ?? '', main, dialogView() ?? '']);
};

async function follow() {
  const address = location.hash;
  const work = await workAt(address).catch(tell);
  if (!work && home.disk) app.folder = await home.disk.list().catch(() => app.folder);
  if (address !== location.hash) return;
  bench?.close();
  [bench, isReady, app.dialog] = [work ? new Bench(work) : null, true, null];
  redraw();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (!bench || app.dialog || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  const [key, { target }] = [event.key.toLowerCase(), event];
  const isInField = target instanceof HTMLInputElement && target.type === 'text';
  if (key === 's') document.getElementById('save')?.click();
  else if (isInField) return;
  else if (key === 'z' && !event.shiftKey) bench.work.undo();
  else if (key === 'z' || key === 'y') bench.work.redo();
  else return;
  event.preventDefault();
}

async function start() {
  redraw();
  app.folder = await home.disk?.list() ?? null;
  app.gallery = await replyTo('gallery', { ask: 'gallery' });
  if (!location.hash && app.folder?.first) {
    history.replaceState(null, '', `#file=${encodeURIComponent(app.folder.first)}`);
  }
  addEventListener('hashchange', () => {
    app.notice = '';
    follow();
  });
  addEventListener('keydown', shortcut);
  addEventListener('beforeunload', event => bench?.work.isAtRisk && event.preventDefault());
  addEventListener('dragover', event => event.dataTransfer?.types.includes('Files') && event.preventDefault());
  addEventListener('drop', event => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files], bench).catch(tell);
  });
  showTips();
  await follow();
}

start().catch(tell);
