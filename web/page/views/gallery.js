// The start page: the user's work, the folder's scenarios, and those that are shipped.

/** @import { Child } from '../dom.js' */
import { app, dateAndTime, redraw, showDialog, tell } from '../app.js';
import { h } from '../dom.js';
import { addressOf, allDrafts, storeDraft } from '../work/drafts.js';
import { isLink } from '../work/link.js';
import { openFiles } from '../work/upload.js';
import { closeDialog } from './overlays.js';
import { brand, button, field, filePicker, formOf, liveInput, signButton } from './widgets.js';

export const BLANK_GAME = addressOf('starter', 'blank.yaml');

/**
 * @param {string} href
 * @param {{ title: string, doc?: string }} about
 * @param {string} source
 * @param {Child} [extra]
 */
const card = (href, { title, doc }, source, extra) =>
  h('li.card', {}, h('a', { href }, h('h3', {}, title), doc && h('p', {}, doc), h('small', {}, source)), extra);

/**
 * @param {string} heading
 * @param {Child[]} cards
 * @param {string} [note]
 */
const shelf = (heading, cards, note) => cards.length > 0 && h('section', {}, h('h2', {}, heading), note && h('p.note', {}, note), h('ul.cards', {}, cards));

/** @param {ReturnType<typeof allDrafts>[0]} draft */
function draftCard({ id, title, main, files, saved, missing = [], aside = [], folder, time }) {
  const isUnsaved = missing.length > 0 || Object.keys(files).some(path => files[path] !== saved[path]);
  const state = !folder ? 'Kept in this browser' : isUnsaved ? `${main}, not saved` : `${main}, with texts set aside`;
  const name = title || main;
  const discard = () => {
    storeDraft(id, null);
    closeDialog();
    redraw();
  };
  const body = () => h('div', {},
    h('p', {}, !folder ? `“${name}” will be gone from this browser.` : isUnsaved && `The changes to ${main} that were not saved will be gone.`),
    aside.length > 0 && h('p', {}, 'The texts that were set aside will be gone.'),
    h('p.buttons', {}, button('Keep it', closeDialog), button('Delete', discard, { class: 'danger' })));
  const remove = signButton('×', `Delete ${name}`, () => showDialog({ title: 'Delete this work?', body }));
  return card(addressOf('work', id), { title: name }, `${state} · ${dateAndTime(time)}`, remove);
}

function askForLink() {
  let link = '';
  const open = () => {
    const fragment = link.slice(link.indexOf('#'));
    if (isLink(fragment)) location.hash = fragment;
    else tell('That is not a Respite link, which has `#v1.` in it.');
  };
  const body = () => formOf(open, field('The link', liveInput(link, it => link = it), 'wide'), h('button.primary', {}, 'Open'));
  showDialog({ title: 'Open a link', body });
}

export function galleryView() {
  const { gallery: { examples, starters }, folder } = app;
  const starter = (/** @type {typeof starters[0]} */ { path, has_own_rules, game }) => {
    const address = addressOf('starter', path);
    if (address === BLANK_GAME) return card(address, { title: 'A game of your own', doc: 'Paste your price lists and tables, and add rules from menus.' }, 'Blank game');
    if (has_own_rules) return card(address, { title: 'A small game to change', doc: 'A tent, an inn, a party and three plans.' }, 'Its own rules');
    return card(address, { title: 'A new party', doc: game }, `Built-in rules: ${path.replace('.yaml', '')}`);
  };
  const onDisk = folder?.scenarios ?? [];
  const others = examples.filter(it => !onDisk.some(own => own.path === it.path && own.title === it.title));
  return h('div.start', {},
    h('header.bar', {}, brand(), h('div.buttons', {},
      filePicker('Open files', files => openFiles(files, null).catch(tell)), button('Open a link', askForLink))),
    h('main', {},
      h('h1', {}, 'Is the inn worth its price?'),
      h('p.lead', {}, 'Respite plays your game’s downtime a million times, and tells you which choices pay. Pick a question, turn a knob, and watch the answer move.'),
      shelf('Your work', allDrafts().map(draftCard), 'Until you Save it, this work exists only in this browser. A browser may clear it: Safari does after a week away.'),
      shelf('In this folder', onDisk.map(it => card(addressOf('file', it.path), it, it.path))),
      shelf('Start your own', starters.toSorted((a, b) => +b.has_own_rules - +a.has_own_rules).map(starter)),
      shelf('Examples', others.map(it => card(addressOf('example', it.path), it, it.game)))));
}
