// The engine as WebAssembly, in this browser. `web/build` puts this in place of the page's own.

/** @import { Reply, Request } from './protocol.js' */
/** @import { Home } from './types.js' */
import { inCrew } from './crew.js';
import { CORES, inWorker } from './workers.js';

const LONG_STUDIES = ['optimize', 'balance', 'sensitivity', 'sweep', 'tune'];

/**
 * The engine says which trajectories it wants, and every core plays a share of them.
 * @param {Request & { ask: 'run' }} request
 * @param {(reply: Reply) => void} onReply
 * @param {AbortSignal} [signal]
 */
async function runOnEveryCore(request, onReply, signal) {
  /** @type {string[]} */
  const shares = [];
  for (;;) {
    const { from, to } = await new Promise((resolve, reject) => {
      const hear = (/** @type {Reply} */ reply) => reply.reply === 'wants' ? resolve(reply) : onReply(reply);
      inWorker({ ...request, shares }, hear, signal).then(() => resolve({ from: 0, to: 0 }), reject);
    });
    if (from === to) return;
    const size = Math.ceil((to - from) / CORES);
    const starts = Array.from({ length: Math.ceil((to - from) / size) }, (_, core) => from + core * size);
    const replies = await Promise.all(starts.map(async start => {
      /** @type {Reply[]} */
      const heard = [];
      await inWorker({ ask: 'share', project: request.project, party: request.party, from: start, to: Math.min(start + size, to) }, it => heard.push(it), signal);
      return heard[0];
    }));
    for (const reply of replies) {
      // The earliest share's failure is that of the lowest trajectory, as on one thread.
      if (reply.reply !== 'share') return onReply(reply);
      shares.push(reply.tally);
    }
  }
}

// Without this, as on a plain `http:` host, the page works offline only while it stays open.
navigator.serviceWorker?.register('offline.js').catch(() => {});

/** @type {Home} */
export const home = {
  ask(request, onReply, signal) {
    if (request.ask === 'run') return runOnEveryCore(request, onReply, signal);
    const isLong = request.ask === 'study' && LONG_STUDIES.includes(request.study.kind);
    return (isLong ? inCrew : inWorker)(request, onReply, signal);
  },
  disk: null,
};
