// What lies over the page: a notice, and a dialog.

import { app, showDialog, tell } from '../app.js';
import { h } from '../dom.js';
import { signButton, withCode } from './widgets.js';

const notice = () => h('div.notice', { role: 'alert' }, h('p', {}, withCode(app.notice)), signButton('×', 'Dismiss', () => tell('')));

export const noticeView = () => app.notice && !app.dialog ? notice() : null;

/** Closing it this way gives the focus back to what opened it. */
export const closeDialog = () => document.querySelector('dialog')?.close();

export function dialogView() {
  if (!app.dialog) return null;
  const { title, body, isWide } = app.dialog;
  const mounted = (/** @type {HTMLDialogElement} */ dialog) => dialog.showModal();
  const onclick = (/** @type {Event} */ event) => event.target === event.currentTarget && closeDialog();
  return h('dialog', { key: title, class: isWide && 'wide', 'aria-label': title, mounted, onclick, onclose: () => showDialog(null) },
    h('div', {}, h('h2', {}, title), app.notice && notice(), body(), signButton('×', 'Close', closeDialog)));
}
