// Is sent the engine, and then questions. Posts each reply's text, and then how the work ended.
// `src/wasm.rs` is the other side.

/** Memory is never given back, so a worker that has taken more than this is replaced. */
const MOST_BYTES = 512 << 20;

/** @typedef {(length: number, size: number, place: number) => unknown} Ask */

/** JavaScript Promise Integration, which lets the engine wait for the rest of its crew. */
const { Suspending, promising } = /** @type {{ Suspending?: new (call: Function) => Function, promising?: (call: Ask) => Ask }} */ (WebAssembly);

/** @type {{ memory: WebAssembly.Memory, respite_ask: Ask }} */
let engine;
/** @type {Uint8Array} What the engine will fetch next. */
let message = new Uint8Array();
/** @type {(answer: number | Uint8Array) => void} */
let resume = () => {};

/**
 * @param {number} start
 * @param {number} length
 */
const bytesAt = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length >>> 0);

/**
 * Puts a question to the page, for the crew, and waits for its answer.
 * @param {object} request
 * @returns {Promise<number>}
 */
async function askCrew(request) {
  const answer = await new Promise(resolve => {
    resume = resolve;
    postMessage(request);
  });
  if (typeof answer === 'number') return answer;
  message = answer;
  return message.length;
}

/** @param {(start: number, length: number) => Promise<number>} call */
const awaited = call => Suspending ? new Suspending(call) : call;

const host = {
  fetch_message: (/** @type {number} */ start) => bytesAt(start, message.length).set(message),
  send_reply: (/** @type {number} */ start, /** @type {number} */ length) =>
    postMessage(new TextDecoder().decode(bytesAt(start, length))),
  pause: () => {
    // WebKit looks for an order to stop at the head of a loop.
    for (let turn = 0; turn < 2; turn++) performance.now();
  },
  claim: awaited(() => askCrew({ wantsClaim: true })),
  exchange: awaited((start, length) => askCrew({ shares: bytesAt(start, length).slice() })),
};

/**
 * The zip library links wasm-bindgen, whose imports only wasm-bindgen's own tool would call.
 * @param {WebAssembly.Module} module
 */
function importsOf(module) {
  const unused = () => {
    throw new Error('The engine called an import that it should not need.');
  };
  /** @type {WebAssembly.Imports} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) (imports[from] ??= {})[name] = unused;
  return { ...imports, host };
}

/** @param {{ question: string, size: number, place: number }} job */
async function answer({ question, size, place }) {
  try {
    message = new TextEncoder().encode(question);
    await (size > 1 && promising ? promising(engine.respite_ask) : engine.respite_ask)(message.length, size, place);
    postMessage({ isSwollen: engine.memory.buffer.byteLength > MOST_BYTES });
  } catch {
    postMessage({ hasCrashed: true });
  }
}

onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) engine = /** @type {typeof engine} */ (new WebAssembly.Instance(data, importsOf(data)).exports);
  else if (data.question) answer(data);
  else resume(data);
};
