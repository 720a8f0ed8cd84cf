// Has several workers answer one question together. `src/study/play/crew.rs` is the other side.

/** @import { Reply, Request } from './protocol.js' */
import { BROKEN, CORES, inWorker } from './workers.js';

/** Each member holds the whole study in memory. */
const MOST_MEMBERS = 8;

/**
 * @typedef {object} Seat
 * @property {number} size
 * @property {number} place
 * @property {() => number} claim
 * @property {(own: Uint8Array) => Promise<Uint8Array>} exchange Gives what the others sent, joined.
 */

/** @param {Uint8Array[]} parts */
function joined(parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((start, part) => (whole.set(part, start), start + part.length), 0);
  return whole;
}

/**
 * Only the first member's replies are heard, since all give the same.
 * @param {Request} request
 * @param {(reply: Reply) => void} onReply
 * @param {AbortSignal} [signal]
 */
export async function inCrew(request, onReply, signal) {
  const [size, members] = ['Suspending' in WebAssembly ? Math.min(CORES, MOST_MEMBERS) : 1, new AbortController()];
  signal?.throwIfAborted();
  signal?.addEventListener('abort', () => members.abort(signal.reason));
  /** @type {{ own: Uint8Array, give: (others: Uint8Array) => void }[]} */
  let waiting = [];
  let [claims, hasOneEnded] = [0, false];
  // Members never fall out of step, but if they did, they would wait for ever.
  const checkStep = () => hasOneEnded && waiting.length > 0 && members.abort(new Error(BROKEN));
  /** @type {Seat['exchange']} */
  const exchange = own => new Promise(give => {
    waiting.push({ own, give });
    checkStep();
    if (waiting.length < size) return;
    for (const member of waiting) member.give(joined(waiting.filter(it => it !== member).map(it => it.own)));
    [waiting, claims] = [[], 0];
  });
  const member = async (/** @type {number} */ place) => {
    await inWorker(request, place ? () => {} : onReply, members.signal, { size, place, claim: () => claims++, exchange });
    hasOneEnded = true;
    checkStep();
  };
  await Promise.all(Array.from({ length: size }, (_, place) => member(place))).finally(() => members.abort());
}
