// Takes in a table: shows how its cells were read, and asks what they are.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { PasteSource, Preview } from '../../protocol.js' */
import { app, redraw, setter, showDialog, tell } from '../../app.js';
import { replyTo } from '../../asking/job.js';
import { newest } from '../../asking/newest.js';
import { h, withValue } from '../../dom.js';
import { nameOf } from '../../work/paths.js';
import { isTable } from '../../work/upload.js';
import { closeDialog } from '../overlays.js';
import { button, field, formOf, liveInput, menu, withCode } from '../widgets.js';

const MOST_SHOWN = 12;
/** As the engine's limit, so that a huge paste is not even sent. */
const MOST_LETTERS = 1 << 20;
/** @type {[string, string][]} */
const MEANINGS = [
  ['choices', 'Options that each member picks from'],
  ['party_choices', 'Options that the party picks from'],
  ['traits', 'Kinds of member, such as classes'],
  ['rules', 'A table to roll on each day'],
  ['adventure', 'A table to roll on each adventure'],
];

/** @param {string} section */
const isRolled = section => ['rules', 'adventure'].includes(section);

/**
 * @param {import('../../dom.js').Child[]} header
 * @param {string[][]} rows
 */
const tableOf = (header, rows) => h('div', {},
  h('div.sideways', { tabindex: 0, role: 'group', 'aria-label': 'How it was read' }, h('table.figures', {},
    h('thead', {}, h('tr', {}, header.map(it => h('th', {}, it)))),
    h('tbody', {}, rows.slice(0, MOST_SHOWN).map(row => h('tr', {}, row.map(it => h('td.short', {}, it))))))),
  rows.length > MOST_SHOWN && h('p.quiet', {}, `And ${rows.length - MOST_SHOWN} more rows.`));

/**
 * @param {string} roll
 * @param {[string, string, string][]} rows
 */
function rollsView(roll, rows) {
  const unread = rows.filter(([, label]) => /\d/.test(label)).map(([results]) => results);
  return h('div', {}, tableOf([roll, 'Label', 'Effect'], rows), unread.length > 0 && h('p.banner', {},
    `A label does nothing, and there is a number in that of ${unread.join(', ')}. If it is meant as an effect, word it like “lose 1d4 hp”, or fill in the effect afterwards.`));
}

/**
 * @param {Bench} bench
 * @param {PasteSource} [given]
 */
export function showPaste(bench, given = { text: '' }) {
  const state = { source: given, section: '', name: '', roll: '', fields: /** @type {string[]} */ ([]), refusal: '' };
  /** @type {Preview | null} */
  let preview = null;
  const read = newest(async (signal, isNewest) => {
    const { source } = state;
    const text = 'text' in source ? source.text : null;
    const ask = () => replyTo('pasted', { ask: 'paste', source, ...bench.work.subject }, signal);
    const reply = (text?.length ?? 0) > MOST_LETTERS ? 'This is past the limit of 1 MiB for a paste: copy just the table.'
      : text?.trim() === '' ? '' : await ask().catch(error => String(error.message));
    if (!isNewest()) return;
    [preview, state.refusal] = typeof reply === 'string' ? [null, reply] : [reply, ''];
    if (preview) choose(preview.looks_rolled ? 'rules' : isRolled(state.section) || !state.section ? 'choices' : state.section, true);
    redraw();
  });
  const choose = (/** @type {string} */ section, isFresh = isRolled(section) !== isRolled(state.section)) => {
    state.section = section;
    if (!isFresh || !preview) return redraw();
    const [options, rolls] = ['Ok' in preview.options ? preview.options.Ok : null, 'Ok' in preview.rolls ? preview.rolls.Ok : null];
    state.name = (isRolled(section) ? rolls : options)?.name ?? '';
    [state.roll, state.fields] = [rolls?.roll ?? '', options?.columns.map(([, name]) => name) ?? []];
    redraw();
  };
  const oninput = withValue(text => {
    state.source = { text };
    read();
  });
  const submit = async () => {
    const { source, section, name, roll, fields } = state;
    const edit = isRolled(section) ? /** @type {const} */ ({ op: 'paste_rolls', source, section, name, roll }) : /** @type {const} */ ({ op: 'paste_options', source, section, name, fields });
    tell('');
    if (!await bench.edit(edit)) return;
    closeDialog();
    bench.show({ controls: 'Game', part: isRolled(section) ? 'Each day' : 'Choices', rule: name.trim().replaceAll(' ', '_'), hasText: false });
  };
  const reading = (/** @type {Preview} */ { options, rolls }) => {
    const failed = (/** @type {string} */ why) => h('p.banner', {}, withCode(`It cannot be read as that: ${why}`));
    if (isRolled(state.section)) return 'Ok' in rolls ? rollsView(state.roll, rolls.Ok.rows) : failed(rolls.Err);
    if ('Err' in options) return failed(options.Err);
    const column = (/** @type {[string, string]} */ [heading], /** @type {number} */ place) =>
      field(heading, liveInput(state.fields[place], setter(state.fields, place), { placeholder: 'left out', 'aria-label': `Name of the column ${heading}` }));
    return h('div', {},
      tableOf(['Option', ...options.Ok.columns.map(column)], options.Ok.rows.map(([name, cells]) => [name, ...cells])),
      h('p.quiet', {}, 'Rules will call each column by the name under its heading. One called “doc” is kept as a note.'));
  };
  const isReadable = () => preview !== null && 'Ok' in (isRolled(state.section) ? preview.rolls : preview.options);
  const body = () => h('div.paste', {},
    'text' in state.source && h('textarea.written', {
      value: state.source.text.length > MOST_LETTERS ? '' : state.source.text, rows: 6, oninput, autofocus: true, wrap: 'off', spellcheck: 'false', 'aria-label': 'The table',
      placeholder: 'Paste cells from a spreadsheet, a Markdown table, or lines from a PDF.',
    }),
    state.refusal && h('p.banner', { role: 'alert' }, withCode(state.refusal)),
    preview && reading(preview),
    preview && formOf(submit,
      field('These are', menu(state.section, MEANINGS, section => choose(section))),
      field('Called', liveInput(state.name, setter(state, 'name'), { required: true, placeholder: isRolled(state.section) ? 'such as mishap' : 'such as lodging' })),
      isRolled(state.section) && field('Rolled with', liveInput(state.roll, setter(state, 'roll'), { required: true }), 'narrow'),
      h('button.primary', { disabled: !isReadable() }, 'Add it')));
  tell('');
  showDialog({ title: 'text' in given ? 'Paste a table' : `Read ${nameOf(given.file)}`, body, isWide: true });
  read();
}

/**
 * Several lines that are pasted into the game's editor are a table, wherever the caret is.
 * @param {Bench} bench
 * @param {ClipboardEvent} event
 */
export function pasteAnywhere(bench, event) {
  const text = event.clipboardData?.getData('text/plain') ?? '';
  if (app.dialog || bench.showing.controls !== 'Game' || event.target instanceof HTMLTextAreaElement || !text.trim().includes('\n')) return;
  event.preventDefault();
  showPaste(bench, { text });
}

/**
 * @param {Bench} bench
 * @param {string | void} path A table that was added, and that the scenario does not name.
 */
export function askWhatFor(bench, path) {
  if (!path) return;
  const { work } = bench;
  const ending = (/** @type {string} */ name) => name.slice(name.lastIndexOf('.')).toLowerCase();
  const replace = (/** @type {string} */ old) => button(`It replaces ${old}`, () => {
    closeDialog();
    work.replace({ [old]: work.files[path], [path]: undefined }, `Replaced by ${nameOf(path)}`);
  });
  const body = () => h('div', {},
    h('p', {}, 'The rules do not use a file of this name.'),
    h('p.buttons', {},
      bench.paths.filter(old => isTable(old) && ending(old) === ending(path)).map(replace),
      button('It is a new list or table', () => showPaste(bench, { file: path })),
      button('Just keep it', closeDialog)));
  showDialog({ title: `What is ${nameOf(path)} for?`, body });
}
