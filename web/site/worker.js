// Is sent the engine, and then questions. Posts each reply's text, and then how the work ended.
// `src/wasm.rs` is the other side.

/** Memory is never given back, so a worker that has taken more than this is replaced. */
const MOST_BYTES = 512 << 20;

/** @type {{ memory: WebAssembly.Memory, respite_ask: (length: number) => void }} */
let engine;
let question = new Uint8Array();

/**
 * @param {number} start
 * @param {number} length
 */
const bytesAt = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length >>> 0);

const host = {
  fetch_question: (/** @type {number} */ start) => bytesAt(start, question.length).set(question),
  send_reply: (/** @type {number} */ start, /** @type {number} */ length) =>
    postMessage(new TextDecoder().decode(bytesAt(start, length))),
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

onmessage = ({ data }) => {
  if (typeof data !== 'string') {
    engine = /** @type {typeof engine} */ (new WebAssembly.Instance(data, importsOf(data)).exports);
    return;
  }
  try {
    question = new TextEncoder().encode(data);
    engine.respite_ask(question.length);
    postMessage({ isSwollen: engine.memory.buffer.byteLength > MOST_BYTES });
  } catch {
    postMessage({ hasCrashed: true });
  }
};
