// Views are plain data, and `render` changes only what differs, so focus and drags survive.
// Users' text only ever becomes text nodes.

/**
 * @typedef {Record<string, unknown>} Props Attributes, `on…` handlers, `value` and `checked`;
 *   `key`, which replaces the element when it changes; `identity`, with which the element moves
 *   among its siblings; `svg`, the engine's own markup; and
 *   `mounted`, which is given the new element.
 * @typedef {{ tag: string, props: Props, children: (View | string)[] }} View
 * @typedef {View | string | false | null | undefined} Child
 */

/**
 * @param {string} selector A tag, and any classes after dots.
 * @param {Props} [props]
 * @param {(Child | Child[])[]} children
 * @returns {View}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const named = [...classes, props.class].filter(Boolean).join(' ');
  // What is left out keeps its place, so that its neighbours are not made anew.
  return { tag, props: { ...props, class: named || null }, children: children.flat().map(it => it || '') };
}

/**
 * A handler that is given its field's value.
 * @param {(value: string) => void} use
 */
export const withValue = use => (/** @type {Event} */ event) =>
  use(/** @type {HTMLInputElement} */ (event.target).value);

/** @type {WeakMap<Element, (View | string)[]>} */
const rendered = new WeakMap();
/** @type {WeakMap<Element, unknown>} */
const renderedValues = new WeakMap();

/**
 * @param {Element} parent
 * @param {(View | string)[]} views
 */
export function render(parent, views) {
  const olds = rendered.get(parent) ?? [];
  rendered.set(parent, views);
  const [nodes, sources, focused] = [[...parent.childNodes], sourcesOf(olds, views), document.activeElement];
  const next = views.map((view, place) => {
    const [old, node] = [olds[sources[place]], nodes[sources[place]]];
    if (old === view) return node;
    if (typeof old !== 'object' || typeof view !== 'object' || old.tag !== view.tag || old.props.key !== view.props.key) return create(view);
    update(/** @type {HTMLElement} */ (node), old.props, view);
    return node;
  });
  const kept = new Set(next);
  nodes.forEach(node => kept.has(node) || node.remove());
  next.forEach((node, place) => {
    const due = place ? next[place - 1].nextSibling : parent.firstChild;
    if (node === due) return;
    parent.insertBefore(node, due);
    // An element that moves loses the focus.
    if (focused instanceof HTMLElement && node.contains(focused)) focused.focus();
  });
}

/**
 * For each view, the place of the old one that it follows: the one with its identity, or else the
 * one in its own place, unless another has claimed that.
 * @param {(View | string)[]} olds
 * @param {(View | string)[]} views
 */
function sourcesOf(olds, views) {
  const identity = (/** @type {View | string} */ view) => typeof view === 'object' ? view.props.identity : undefined;
  if (!views.some(identity)) return views.map((_, place) => place);
  const claimed = views.map(view => identity(view) ? olds.findIndex(old => identity(old) === identity(view)) : -1);
  return claimed.map((source, place) => source >= 0 || claimed.includes(place) ? source : place);
}

/** @param {View | string} view */
function create(view) {
  if (typeof view === 'string') return document.createTextNode(view);
  const [element, { mounted }] = [document.createElement(view.tag), view.props];
  update(element, {}, view);
  if (typeof mounted === 'function') queueMicrotask(() => mounted(element));
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Props} old
 * @param {View} view
 */
function update(element, old, { props, children }) {
  if (!('svg' in props)) render(element, children);
  for (const name of Object.keys({ ...old, ...props })) {
    const value = props[name];
    if (value === old[name] || ['key', 'identity', 'mounted', 'value', 'checked'].includes(name)) continue;
    if (name === 'svg') {
      element.replaceChildren(new DOMParser().parseFromString(String(value), 'image/svg+xml').documentElement);
    } else if (name.startsWith('on')) {
      // A handler that happened to give false would cancel its event.
      Reflect.set(element, name, typeof value === 'function' ? (/** @type {Event} */ event) => void value(event) : null);
    } else if (value === null || value === undefined || (value === false && !name.startsWith('aria-'))) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, String(value));
    }
  }
  if ('value' in props) renderedValues.set(element, props.value);
  for (const name of ['value', 'checked'].filter(name => name in props)) {
    const isBeingTyped = element === document.activeElement && props[name] === old[name];
    const differs = Reflect.get(element, name) !== props[name] || element instanceof HTMLOptionElement;
    if (!differs || isBeingTyped) continue;
    const before = element instanceof HTMLTextAreaElement && element.isConnected ? element.value : null;
    Reflect.set(element, name, props[name]);
    if (before !== null) putCaretAtChange(/** @type {HTMLTextAreaElement} */ (element), before);
  }
}

/**
 * A browser would put it at the very end.
 * @param {HTMLTextAreaElement} area
 * @param {string} before
 */
function putCaretAtChange(area, before) {
  const [now, shorter] = [area.value, Math.min(area.value.length, before.length)];
  let [start, tail] = [0, 0];
  while (start < shorter && now[start] === before[start]) start++;
  while (start + tail < shorter && now.at(-1 - tail) === before.at(-1 - tail)) tail++;
  area.setSelectionRange(now.length - tail, now.length - tail);
}

/**
 * The field with the focus, if it tells of its text only on Enter or when it is left.
 * @param {string} within A selector.
 */
function waitingField(within) {
  const field = document.activeElement;
  const isText = field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement && field.type === 'text';
  return isText && !field.oninput && field.closest(within) ? field : null;
}

/** @param {string} within A selector. */
export function hasUnenteredText(within) {
  const field = waitingField(within);
  return field !== null && field.value.trim() !== String(renderedValues.get(field)).trim();
}

/**
 * Has the field with the focus tell of its text now.
 * @param {string} within A selector.
 */
export function enterField(within) {
  const field = waitingField(within);
  field?.blur();
  field?.focus();
}

/**
 * Builds a view once for each subject, so that `render` can pass over it.
 * @template {object} Subject
 * @template {unknown[]} Rest
 * @param {(subject: Subject, ...rest: Rest) => View} build
 */
export function remembered(build) {
  /** @type {WeakMap<Subject, { rest: Rest, view: View }>} */
  const known = new WeakMap();
  return (/** @type {Subject} */ subject, /** @type {Rest} */ ...rest) => {
    const last = known.get(subject);
    if (last && last.rest.every((it, place) => it === rest[place])) return last.view;
    const view = build(subject, ...rest);
    known.set(subject, { rest, view });
    return view;
  };
}
