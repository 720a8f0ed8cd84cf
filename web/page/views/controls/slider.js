// A slider that a scrolling finger does not turn.

/** @import { Props } from '../../dom.js' */
import { h } from '../../dom.js';

/** How far a finger must go, in pixels, before its direction is plain. */
const SLOP = 10;

/** @type {{ x: number, y: number, slider: EventTarget | null } | null} A touch that is not known to be a drag. */
let undecided = null;

/**
 * A browser moves the thumb as soon as a finger lands, before it knows that the finger will scroll.
 * So a touch counts only once it goes sideways.
 * @param {number} place
 * @param {(place: number) => void} use
 * @param {Props} props
 */
export function slider(place, use, props) {
  const onpointerdown = (/** @type {PointerEvent} */ { pointerType, clientX: x, clientY: y, target }) =>
    undecided = pointerType === 'mouse' ? null : { x, y, slider: target };
  const onpointermove = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    if (undecided && Math.abs(clientX - undecided.x) > Math.max(SLOP, 2 * Math.abs(clientY - undecided.y))) undecided = null;
  };
  const oninput = (/** @type {Event} */ event) => {
    const element = /** @type {HTMLInputElement} */ (event.target);
    if (undecided?.slider === element) element.value = String(place);
    else use(Number(element.value));
  };
  const onkeydown = () => undecided = null;
  return h('input', { type: 'range', ...props, value: String(place), onpointerdown, onpointermove, onkeydown, oninput });
}
