// The files as text: a clear textarea over a coloured copy, with mistakes at their place.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Problem, TextSpan } from '../../protocol.js' */
import { app, redraw, setter, tell } from '../../app.js';
import { h, withValue } from '../../dom.js';
import { isUtf8 } from '../../work/content.js';
import { openFiles } from '../../work/upload.js';
import { askWhatFor } from '../game/paste.js';
import { button, filePicker, tabs, withCode } from '../widgets.js';
import { coloured } from './highlight.js';

const MOST_COLOURED = 3000;
const BYTE_ORDER_MARK = '\ufeff';

/**
 * A file that is named but not there is empty, and typing makes it.
 * @param {Bench} bench
 */
export const textsOf = ({ paths, work, form }) =>
  ({ ...Object.fromEntries(paths.map(path => [path, ''])), ...work.files, ...form?.built_in });

/**
 * @param {Bench} bench
 * @param {TextSpan} place
 */
export function goTo(bench, { file, line, from, to }) {
  Object.assign(bench.showing, { hasText: true, isFolded: false, file });
  redraw();
  requestAnimationFrame(() => {
    const area = /** @type {HTMLTextAreaElement | null} */ (document.querySelector('.paper textarea'));
    area?.focus({ preventScroll: true });
    area?.setSelectionRange(from, to);
    document.querySelector(`.lines > :nth-child(${line})`)?.scrollIntoView({ block: 'center', inline: 'start' });
  });
}

/**
 * A new line starts under the last one.
 * @param {KeyboardEvent} event
 */
function keepIndent(event) {
  const area = /** @type {HTMLTextAreaElement} */ (event.target);
  if (event.key !== 'Enter' || event.isComposing || area.readOnly) return;
  event.preventDefault();
  const line = area.value.slice(0, area.selectionStart).split('\n').at(-1) ?? '';
  const indent = line.length - line.trimStart().length + (line.endsWith(':') ? 2 : 0);
  // Unlike `setRangeText`, this scrolls to the caret and tells of the input.
  document.execCommand('insertText', false, `\n${' '.repeat(indent)}`);
}

/**
 * @param {string} text
 * @param {Problem[]} problems
 */
function linesView(text, problems) {
  const lines = text.split('\n');
  let start = 0;
  return lines.map((line, index) => {
    const [problem, own] = [problems.find(it => it.place?.line === index + 1), start];
    start += line.length + 1;
    if (!problem?.place) return h('div', {}, lines.length < MOST_COLOURED ? coloured(line) : line);
    const from = Math.max(0, problem.place.from - own);
    const to = Math.max(from + 1, problem.place.to - own);
    return h('div', { class: problem.is_error ? 'error' : 'warning' },
      coloured(line.slice(0, from)), h('mark', {}, line.slice(from, to) || ' '), line.slice(to));
  });
}

const keysView = () => h('details.keys', {}, h('summary', {}, 'What can I write?'),
  h('div', { tabindex: 0, role: 'group', 'aria-label': 'Keys' }, app.gallery.keys.flatMap(([part, keys]) => [
    h('h2', {}, part),
    h('dl', {}, keys.flatMap(([key, meaning]) => [h('dt', {}, key), h('dd', {}, withCode(meaning))])),
  ])));

/** @param {Bench} bench */
export function textView(bench) {
  const { work, showing } = bench;
  const texts = textsOf(bench);
  const file = showing.file in texts ? showing.file : work.main;
  const content = texts[file] ?? '';
  /** @type {string | undefined} */
  const stored = isUtf8(content) ? content : bench.decoded[file];
  const isBuiltIn = file in (bench.form?.built_in ?? {});
  const isUnnamed = !isBuiltIn && bench.form && !bench.isUnreadable && !bench.paths.includes(file);
  const [mark, lineEnd] = [stored?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '', stored?.includes('\r\n') ? '\r\n' : '\n'];
  const text = (stored ?? '').slice(mark.length).replace(/\r\n?/g, '\n');
  const type = (/** @type {string} */ typed) => work.change({ [file]: mark + typed.replaceAll('\n', lineEnd) }, `typing ${file}`);
  const problems = [...bench.problems, ...bench.live.problems].filter(it => it.place?.file === file);
  return h('div.text', {},
    h('div.strip', {}, tabs('Files', Object.keys(texts), file, setter(showing, 'file')), filePicker('Add', files => openFiles(files, bench).then(unnamed => askWhatFor(bench, unnamed), tell))),
    isBuiltIn && h('p.banner', {}, 'Built-in rules are only for reading here. Change them under Game or Knobs.'),
    isUnnamed && h('p.banner', {}, 'The scenario does not name this file, so it plays no part. It is saved and shared with the rest. ',
      button('Remove it from this work', () => work.remove(file), { class: 'link' })),
    stored === undefined ? h('p.quiet.padded.editor', {}, 'This file is not text that can be changed here.') : h('div.editor', { key: file }, h('div.paper', {},
      h('div.lines', { 'aria-hidden': true }, linesView(text, problems)),
      h('textarea', {
        value: text,
        readonly: isBuiltIn,
        'aria-label': `The text of ${file}`,
        'aria-invalid': problems.some(it => it.is_error),
        wrap: 'off',
        spellcheck: 'false',
        autocapitalize: 'off',
        autocomplete: 'off',
        oninput: withValue(type),
        onkeydown: keepIndent,
      }))),
    keysView());
}
