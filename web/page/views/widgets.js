// Small parts that several views use.

/** @import { Child, Props } from '../dom.js' */
import { h, withValue } from '../dom.js';
import { EXTENSIONS } from '../work/upload.js';

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export const button = (label, onclick, props) => h('button', { type: 'button', onclick, ...props }, label);

/**
 * A button that shows a sign, and says in words what it does.
 * @param {string} sign
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export const signButton = (sign, label, onclick, props) =>
  button(sign, onclick, { class: 'sign', 'aria-label': label, title: label, ...props });

/**
 * Tells of a new value on Enter, or when it is left.
 * @param {string} value
 * @param {(value: string) => unknown} use
 * @param {Props} [props]
 */
export const input = (value, use, props) =>
  h('input', { type: 'text', value, onchange: withValue(use), autocomplete: 'off', spellcheck: 'false', autocapitalize: 'off', ...props });

/**
 * As `input`, at every key.
 * @param {string} value
 * @param {(value: string) => unknown} use
 * @param {Props} [props]
 */
export const liveInput = (value, use, props) => input(value, use, { oninput: withValue(use), ...props });

/**
 * @param {string} value
 * @param {(string | [string, string])[]} options Each a value, or a value and its label.
 * @param {(value: string) => unknown} use
 * @param {Props} [props]
 */
export function menu(value, options, use, props) {
  const pairs = options.map(it => typeof it === 'string' ? [it, it] : it);
  const all = pairs.some(([known]) => known === value) ? pairs : [[value, value], ...pairs];
  const items = all.map(([value, label]) => h('option', { value }, label));
  return h('select', { value, onchange: withValue(use), ...props }, items);
}

/**
 * A menu of things to do, which goes back to its prompt.
 * @param {string} prompt
 * @param {string} label
 * @param {(string | [string, string])[]} options
 * @param {(value: string) => unknown} use
 */
export function actionMenu(prompt, label, options, use) {
  const onchange = (/** @type {Event} */ event) => {
    const select = /** @type {HTMLSelectElement} */ (event.target);
    use(select.value);
    select.value = '';
  };
  return options.length > 0 && menu('', [['', prompt], ...options], use, { onchange, class: 'action', 'aria-label': label });
}

/**
 * @param {string} label
 * @param {Child} control
 * @param {string} [kind] A class.
 */
export const field = (label, control, kind) => h('label.field', { class: kind }, h('span', {}, label), control);

/**
 * @param {string} label
 * @param {string[]} names
 * @param {string} current
 * @param {(name: string) => void} choose
 * @param {(name: string) => Props} [propsOf]
 */
export function tabs(label, names, current, choose, propsOf) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowRight: 1, ArrowLeft: names.length - 1 }[event.key];
    if (!step) return;
    const place = (names.indexOf(current) + step) % names.length;
    choose(names[place]);
    /** @type {HTMLElement} */ (/** @type {Element} */ (event.currentTarget).children[place]).focus();
  };
  const tab = (/** @type {string} */ name) =>
    button(name, () => choose(name), { role: 'tab', 'aria-selected': name === current, tabindex: name === current ? 0 : -1, ...propsOf?.(name) });
  return h('div.tabs', { role: 'tablist', 'aria-label': label, onkeydown }, names.map(tab));
}

/**
 * @param {string} label
 * @param {(files: File[]) => unknown} use
 */
export function filePicker(label, use) {
  const onchange = (/** @type {Event} */ event) => {
    const picker = /** @type {HTMLInputElement} */ (event.target);
    if (picker.files?.length) use([...picker.files]);
    picker.value = '';
  };
  return h('label.button', {}, label, h('input.unseen', { type: 'file', multiple: true, accept: EXTENSIONS.join(), onchange }));
}

/**
 * @param {() => unknown} submit
 * @param {(Child | Child[])[]} children
 */
export const formOf = (submit, ...children) => h('form.asking', {
  onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    submit();
  },
}, ...children);

/**
 * Shows what stands between backticks as code.
 * @param {string} text
 */
export const withCode = text => text.split('`').map((part, place) => place % 2 ? h('code', {}, part) : part);

export const brand = () => h('a.brand', { href: '#start', 'aria-label': 'Respite: all scenarios' },
  h('img', { src: 'icon.svg', alt: '', width: 24, height: 24 }), h('span', {}, 'Respite'));
