// The fields of the game's editor. Each edits one address, and shows the mistakes that are there.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Child, Props } from '../../dom.js' */
/** @import { Edit, PathSegment } from '../../protocol.js' */
import { listing, showDialog, tell } from '../../app.js';
import { replyTo } from '../../asking/job.js';
import { h, withValue } from '../../dom.js';
import { closeDialog } from '../overlays.js';
import { problemsAt } from '../problems.js';
import { button, input, menu, signButton } from '../widgets.js';

/** @typedef {PathSegment[]} Path */

/** @param {Path} path */
const nameOf = path => JSON.stringify(path).toLowerCase().slice(0, -1);

/**
 * @param {Path | undefined} path
 * @param {Path} outer
 */
export const isUnder = (path, outer) => path !== undefined && `${nameOf(path)},`.startsWith(`${nameOf(outer)},`);

/**
 * The mistakes at or under some addresses, and a refusal of an edit there.
 * @param {Bench} bench
 * @param {Path[]} paths
 */
export function mistakesAt(bench, ...paths) {
  const control = bench.refusal?.control ?? '';
  const isRefused = paths.some(path => `${control.split('\0')[0]},`.startsWith(`${nameOf(path)},`));
  return problemsAt(bench, isRefused ? control : '\0', bench.problems.filter(it => paths.some(path => isUnder(it.path, path))));
}

/**
 * A text field.
 * @param {Bench} bench
 * @param {Path} path
 * @param {string} value
 * @param {string} label
 * @param {Props & { edit?: (typed: string) => Edit }} [more] By default, it sets or clears the address.
 */
export function slot(bench, path, value, label, { edit, ...props } = {}) {
  const control = `${nameOf(path)}\0${label}`;
  const usual = (/** @type {string} */ typed) => /** @type {Edit} */ (typed ? { op: 'set', path, value: typed } : { op: 'remove', path });
  const isWrong = bench.refusal?.control === control || !edit && bench.problems.some(it => it.is_error && isUnder(it.path, path));
  const enter = (/** @type {string} */ typed) => bench.enter(control, typed, (edit ?? usual)(typed.trim()));
  return input(bench.shown(control, value.replaceAll('\n', ' ')), enter, { 'aria-label': label, 'aria-invalid': isWrong, ...props });
}

/**
 * As `slot`, for an expression, with completions and an echo.
 * @type {typeof slot}
 */
export const codeSlot = (bench, path, value, label, more) => slot(bench, path, value, label, { 'data-code': '', ...more });

/**
 * @param {Bench} bench
 * @param {Path} path Ends in the name.
 * @param {string} [label]
 */
export function nameSlot(bench, path, label = `Name of ${path.at(-1)}`) {
  return slot(bench, path, String(path.at(-1)), label, { class: 'name', edit: name => ({ op: 'rename', path, name }) });
}

/**
 * @param {Bench} bench
 * @param {Path} path
 * @param {string} value
 * @param {[string, string][]} options The one whose value is empty clears the address.
 * @param {string} label
 */
export const menuSlot = (bench, path, value, options, label) =>
  menu(value, options, picked => bench.edit(picked ? { op: 'set', path, value: picked } : { op: 'remove', path }), { 'aria-label': label });

/**
 * A whole entry as it is written, for what no form covers.
 * @param {Bench} bench
 * @param {Path} path
 * @param {string} text
 * @param {string} label
 */
export function textSlot(bench, path, text, label) {
  const control = `${nameOf(path)}\0${label}`;
  const value = bench.shown(control, text);
  const onchange = withValue(typed => bench.enter(control, typed, { op: 'write', path, text: typed }));
  return h('textarea.written', { value, rows: value.split('\n').length + 1, onchange, 'aria-label': label, wrap: 'off', spellcheck: 'false', autocapitalize: 'off' });
}

/**
 * Says first what else would change, if anything would.
 * @param {Bench} bench
 * @param {Path} path
 * @param {string} name
 */
async function remove(bench, path, name) {
  if (!await bench.caughtUp()) return;
  const { uses } = await replyTo('uses', { ask: 'uses', path, ...bench.work.subject });
  const act = () => bench.edit({ op: 'remove', path });
  if (!uses.length) return act();
  const [going, staying] = [true, false].map(goes => uses.filter(it => it.goes === goes).map(it => it.user));
  const confirm = () => {
    closeDialog();
    act();
  };
  const body = () => h('div', {},
    staying.length > 0 && h('p', {}, `It is used by ${listing(staying)}. You will have to mend ${staying.length > 1 ? 'those' : 'that'}.`),
    going.length > 0 && h('p', {}, `It will also be taken out of ${listing(going)}.`),
    h('p.buttons', {}, button('Keep it', closeDialog), button('Remove it', confirm, { class: 'danger' })));
  showDialog({ title: `Remove ${name}?`, body });
}

/**
 * @param {Bench} bench
 * @param {Path} path
 * @param {string} name
 * @param {Props} [props]
 */
export const removeButton = (bench, path, name, props) =>
  signButton('×', `Remove ${name}`, () => remove(bench, path, name).catch(tell), props);

/**
 * @param {Bench} bench
 * @param {Path | undefined} above What stands before it, if anything does.
 * @param {string} name
 */
export const upButton = (bench, above, name) =>
  signButton('↑', `Move ${name} up`, () => above && bench.edit({ op: 'lower', path: above }), { 'aria-disabled': !above });

/**
 * @param {string} title
 * @param {string} help
 * @param {Child} [action]
 */
export const heading = (title, help, action) =>
  h('div', {}, h('div.heading', {}, h('h2', {}, title), action), help && h('p.quiet', {}, help));

/**
 * A table of fields, with each row's mistakes on a line below it.
 * @param {string} label
 * @param {Child[]} header
 * @param {{ cells: Child[], mistakes: Child }[]} rows
 */
export function grid(label, header, rows) {
  const row = (/** @type {typeof rows[0]} */ { cells, mistakes }) => h('tbody', {},
    h('tr', {}, cells.map(cell => h('td', {}, cell))),
    mistakes && h('tr', {}, h('td', { colspan: cells.length }, mistakes)));
  const head = (/** @type {Child} */ cell) => cell ? h('th', { scope: 'col' }, cell) : h('td');
  return rows.length > 0 && h('div.sideways', {}, h('table.grid', { 'aria-label': label }, h('thead', {}, h('tr', {}, header.map(head))), rows.map(row)));
}
