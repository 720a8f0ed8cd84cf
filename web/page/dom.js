// Views are plain data, and `render` changes only what differs, so focus and drags survive.
// Users' text only ever becomes text nodes.

/**
 * @typedef {Record<string, unknown>} Props Attributes, `on…` handlers, `value` and `checked`;
 *   `key`, which replaces the element when it changes; `svg`, the engine's own markup; and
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
  const nodes = [...parent.childNodes];
  views.forEach((view, place) => {
    const [old, node] = [olds[place], nodes[place]];
    if (old === view) return;
    if (typeof old === 'object' && typeof view === 'object' && old.tag === view.tag && old.props.key === view.props.key) {
      update(/** @type {HTMLElement} */ (node), old.props, view);
    } else if (node) {
      node.replaceWith(create(view));
    } else {
      parent.append(create(view));
    }
  });
  nodes.slice(views.length).forEach(node => node.remove());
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
    if (value === old[name] || ['key', 'mounted', 'value', 'checked'].includes(name)) continue;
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
    if (differs && !isBeingTyped) Reflect.set(element, name, props[name]);
  }
}

/**
 * The field with the focus, if it tells of its text only on Enter or when it is left.
 * @param {string} within A selector.
 */
function waitingField(within) {
  const field = document.activeElement;
  return field instanceof HTMLInputElement && field.type === 'text' && !field.oninput && field.closest(within) ? field : null;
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
