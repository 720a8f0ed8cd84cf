// The engine and the files behind `respite serve`. The static site has a `home.js` of its own.

/** @import { Home } from './types.js' */
import { recall, remember } from './work/storage.js';

const TOKEN_KEY = 'respite.token';
const STOPPED = 'The server has stopped. Your work is kept in this browser: run `respite serve` again, and open the address that it prints.';

let token = new URLSearchParams(location.search).get('token') ?? recall(TOKEN_KEY) ?? '';

/**
 * @param {string} route
 * @param {unknown} body
 * @param {AbortSignal} [signal]
 */
async function post(route, body, signal) {
  const send = () => fetch(`api/${route}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'x-respite-token': token },
    body: JSON.stringify(body),
    signal,
  }).catch(() => Promise.reject(new Error(STOPPED)));
  let response = await send();
  // After a restart, the tab that the new server opened has left its token here.
  if (response.status === 403 && token !== recall(TOKEN_KEY)) {
    token = recall(TOKEN_KEY) ?? '';
    response = await send();
  }
  if (!response.ok) {
    throw new Error(response.status === 413 ? 'These files are too large.' : await response.text());
  }
  if (route === 'folder') remember(TOKEN_KEY, token);
  return response;
}

/** A browser opens only six connections to a host, and the controls need some of them. */
const MOST_LONG = 3;
/** @type {Set<Promise<unknown>>} */
const longOnes = new Set();

/** @type {Home['ask']} */
async function askInTurn(request, onReply, signal) {
  if (request.ask !== 'study' || ['roll', 'rules', 'book'].includes(request.study.kind)) return ask(request, onReply, signal);
  if (longOnes.size >= MOST_LONG) onReply({ reply: 'stage', text: 'Waiting for another question to finish' });
  while (longOnes.size >= MOST_LONG) await Promise.race(longOnes);
  signal?.throwIfAborted();
  onReply({ reply: 'stage', text: '' });
  const answered = ask(request, onReply, signal);
  /** @type {Promise<unknown>} */
  const ended = answered.catch(() => {}).then(() => longOnes.delete(ended));
  longOnes.add(ended);
  return answered;
}

/** @type {Home['ask']} */
async function ask(request, onReply, signal) {
  const { body } = await post('ask', request, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ''; reader;) {
    const { value, done } = await reader.read().catch(() => Promise.reject(new Error(STOPPED)));
    if (done) return;
    const lines = value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    lines.forEach(line => onReply(JSON.parse(line)));
  }
}

/** @type {Home} */
export const home = {
  ask: askInTurn,
  disk: {
    list: async () => (await post('folder', null)).json(),
    read: async paths => (await post('read', paths)).json(),
    save: async saves => (await post('save', saves)).json(),
  },
};
