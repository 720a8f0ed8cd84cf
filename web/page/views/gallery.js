// The start page: the user's work, the folder's scenarios, and those that are shipped.

/** @import { Child } from '../dom.js' */
import { app, redraw, showDialog, tell } from '../app.js';
import { h } from '../dom.js';
import { addressOf } from '../work/addresses.js';
import { allDrafts, storeDraft } from '../work/drafts.js';
import { openFiles } from '../work/files.js';
import { isLink } from '../work/link.js';
import { closeDialog } from './overlays.js';
import { brand, button, field, filePicker, formOf, liveInput, signButton } from './widgets.js';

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
 */
const shelf = (heading, cards) => cards.length > 0 && h('section', {}, h('h2', {}, heading), h('ul.cards', {}, cards));

/** @param {ReturnType<typeof allDrafts>[0]} draft */
function draftCard({ id, title, main, folder, time }) {
  const name = title || main;
  const discard = () => {
    storeDraft(id, null);
    closeDialog();
    redraw();
  };
  const body = () => h('div', {},
    h('p', {}, folder ? `The changes to ${main} that were not saved will be gone.` : `“${name}” will be gone from this browser.`),
    h('p.buttons', {}, button('Keep it', closeDialog), button('Delete', discard, { class: 'danger' })));
  const when = new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  const remove = signButton('×', `Delete ${name}`, () => showDialog({ title: 'Delete this work?', body }));
  return card(addressOf('work', id), { title: name }, `${folder ? `${main}, not saved` : 'Kept in this browser'} · ${when}`, remove);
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
  const starter = (/** @type {typeof starters[0]} */ it) => card(addressOf('starter', it.path), it.has_own_rules
    ? { title: 'A game of your own', doc: 'A small rulebook to grow, with a party and three plans.' }
    : { title: 'A new party', doc: it.game }, it.has_own_rules ? 'Blank game' : `Built-in rules: ${it.path.replace('.yaml', '')}`);
  const onDisk = folder?.scenarios ?? [];
  const others = examples.filter(it => !onDisk.some(own => own.path === it.path && own.title === it.title));
  return h('div.start', {},
    h('header.bar', {}, brand(), h('div.buttons', {},
      filePicker('Open files', files => openFiles(files, null).catch(tell)), button('Open a link', askForLink))),
    h('main', {},
      h('h1', {}, 'Is the inn worth its price?'),
      h('p.lead', {}, 'Respite plays your game’s downtime a million times, and tells you which choices pay. Pick a question, turn a knob, and watch the answer move.'),
      shelf('Your work', allDrafts().map(draftCard)),
      shelf('In this folder', onDisk.map(it => card(addressOf('file', it.path), it, it.path))),
      shelf('Start your own', starters.toSorted((a, b) => +b.has_own_rules - +a.has_own_rules).map(starter)),
      shelf('Examples', others.map(it => card(addressOf('example', it.path), it, it.game)))));
}
