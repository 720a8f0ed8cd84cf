// Under the field of an expression, as it is typed: the names that would fit, and what it comes to.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Completion } from '../../protocol.js' */
import { replyTo } from '../../asking/job.js';
import { newest } from '../../asking/newest.js';
import { h, render } from '../../dom.js';

const MOST_SHOWN = 7;

/**
 * @param {Completion[]} names
 * @param {string} before The text up to the caret.
 */
function completionsOf(names, before) {
  const [, choice, word] = /(?:([\p{L}_][\p{L}\d_]*) *[=!]= *)?([\p{L}\d_.]*)$/u.exec(before) ?? [];
  const options = names.filter(it => choice && it.after?.toLowerCase() === choice.toLowerCase());
  const fits = (/** @type {Completion} */ { text }) => text !== word && text.toLowerCase().split(/[._"]/).concat(text.toLowerCase()).some(part => part.startsWith(word.toLowerCase()));
  const all = options.length ? options : /^\p{L}/u.test(word) ? names.filter(it => !it.after) : [];
  return { word, matches: all.filter(fits).slice(0, MOST_SHOWN) };
}

/** @param {() => Bench | null} open */
export function offerCompletions(open) {
  const popup = document.body.appendChild(Object.assign(document.createElement('div'), { className: 'completion', hidden: true }));
  /** @type {{ field: HTMLInputElement, word: string, matches: Completion[], picked: number, echo: string } | null} */
  let state = null;

  const accept = (/** @type {Completion} */ { text }) => {
    if (!state) return;
    const caret = state.field.selectionStart ?? 0;
    state.field.setSelectionRange(caret - state.word.length, caret);
    // Unlike `setRangeText`, this counts as typing, so the field tells of its change when it is left.
    document.execCommand('insertText', false, text);
  };

  const draw = () => {
    popup.hidden = !state?.field.isConnected || !state.matches.length && !state.echo;
    if (!state) return;
    const { field, matches, picked, echo } = state;
    if (picked < 0) field.removeAttribute('aria-activedescendant');
    else field.setAttribute('aria-activedescendant', `completion-${picked}`);
    const option = (/** @type {Completion} */ match, /** @type {number} */ place) =>
      h('li', { role: 'option', id: `completion-${place}`, 'aria-selected': place === picked, onclick: () => accept(match) }, match.text, h('small', {}, match.meaning));
    render(popup, [h('p', { 'aria-live': 'polite' }, echo), matches.length ? h('ul', { role: 'listbox', 'aria-label': 'Names' }, matches.map(option)) : '']);
    const box = field.getBoundingClientRect();
    const top = box.bottom + popup.offsetHeight < innerHeight ? box.bottom + 2 : box.top - popup.offsetHeight - 2;
    popup.style.translate = `${Math.max(4, Math.min(box.left, innerWidth - popup.offsetWidth - 4))}px ${top}px`;
  };

  const askEcho = newest(async (signal, isNewest) => {
    const [own, bench] = [state, open()];
    if (!own?.field.value.trim() || !bench) return;
    const { value: text, dataset } = own.field;
    const reply = await replyTo('echo', { ask: 'echo', text, is_money: dataset.code === 'money', ...bench.work.subject }, signal).catch(() => null);
    if (isNewest()) own.echo = reply?.said ?? '';
    draw();
  });

  const follow = (/** @type {Event} */ { target: field, type }) => {
    const isCode = field instanceof HTMLInputElement && 'code' in field.dataset;
    const before = isCode && type === 'input' ? field.value.slice(0, field.selectionStart ?? 0) : '';
    state?.field.removeAttribute('aria-activedescendant');
    state = isCode && type !== 'focusout' ? { field, ...completionsOf(open()?.form?.names ?? [], before), picked: -1, echo: '' } : null;
    draw();
    askEcho();
  };

  const steer = (/** @type {KeyboardEvent} */ event) => {
    if (!state?.matches.length) return;
    const { matches, picked } = state;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) state.picked = picked < 0 && step < 0 ? matches.length - 1 : (picked + step + matches.length) % matches.length;
    else if (['Enter', 'Tab'].includes(event.key) && picked >= 0) accept(matches[picked]);
    else if (['Enter', 'Escape'].includes(event.key)) state.matches = [];
    if (step || picked >= 0 && ['Enter', 'Tab'].includes(event.key)) event.preventDefault();
    draw();
  };

  ['input', 'focusin', 'focusout'].forEach(type => addEventListener(type, follow));
  addEventListener('keydown', steer);
  addEventListener('scroll', draw, true);
  // The field keeps the focus.
  popup.onmousedown = event => event.preventDefault();
}
