// Each question has a worker to itself. To cancel it, the worker is ended and another made.

/** @import { Reply, Request } from './protocol.js' */
/** @import { Seat } from './crew.js' */

export const CORES = Math.min(navigator.hardwareConcurrency || 2, 16);
/** Kept ready, so that a slider never waits for one to start. */
const SPARE = 2;
export const BROKEN = 'The engine ran out of memory or broke down, and has been restarted. Your work is kept.';

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(name).catch(() => null);
  if (!response?.ok) throw new Error(`Respite could not load ${name}. Check the connection, and reload.`);
  return response.arrayBuffer();
}

const unsupported = () => Promise.reject(new Error('This browser cannot run Respite, which needs WebAssembly with SIMD.'));

// From a blob, a worker needs no network, and is held to the page's content security policy.
const parts = Promise.all([
  fetched('worker.js').then(code => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }))),
  fetched('respite.wasm').then(bytes => WebAssembly.compile(bytes).catch(unsupported)),
]);

/** @type {Worker[]} */
const idle = [];

/**
 * @param {Request} request
 * @param {(reply: Reply) => void} onReply
 * @param {AbortSignal} [signal]
 * @param {Seat} [seat] Its place in a crew that is answering the same question.
 * @returns {Promise<void>}
 */
export async function inWorker(request, onReply, signal, seat) {
  const [script, module] = await parts;
  signal?.throwIfAborted();
  const start = () => {
    const worker = new Worker(script);
    worker.postMessage(module);
    return worker;
  };
  const worker = idle.pop() ?? start();
  return new Promise((resolve, reject) => {
    const release = (/** @type {boolean} */ isSound) => {
      signal?.removeEventListener('abort', cancel);
      worker.onmessage = worker.onerror = null;
      if (isSound && idle.length < CORES + SPARE) idle.push(worker);
      else worker.terminate();
      while (idle.length < SPARE) idle.unshift(start());
    };
    const fail = (/** @type {unknown} */ cause) => {
      release(false);
      reject(cause);
    };
    const cancel = () => fail(signal?.reason);
    signal?.addEventListener('abort', cancel);
    worker.onerror = () => fail(new Error(BROKEN));
    worker.onmessage = ({ data }) => {
      if (typeof data === 'string') return onReply(JSON.parse(data));
      if (seat && data.wantsClaim) return worker.postMessage(seat.claim());
      if (seat && data.shares) return void seat.exchange(data.shares).then(others => worker.postMessage(others, [others.buffer]));
      if (data.hasCrashed) return fail(new Error(BROKEN));
      release(!data.isSwollen);
      resolve();
    };
    worker.postMessage({ question: JSON.stringify(request), size: seat?.size ?? 1, place: seat?.place ?? 0 });
  });
}
