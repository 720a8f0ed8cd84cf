// A file's bytes as a string. `src/workbench/content.rs` is the other side.

/** Stands before base64. No text file starts with it. */
const BINARY_MARK = '\0';

/** @param {Uint8Array} bytes */
export const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));

/** @param {string} digits */
export const fromBase64 = digits => Uint8Array.from(atob(digits), char => char.charCodeAt(0));

/** @param {string} content */
export const isUtf8 = content => !content.startsWith(BINARY_MARK);

/**
 * UTF-8 stands as itself, with any byte-order mark, so that no byte is ever changed.
 * @param {Uint8Array} bytes
 */
export function contentOf(bytes) {
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    if (isUtf8(text)) return text;
  } catch {
    // Not UTF-8.
  }
  return BINARY_MARK + toBase64(bytes);
}

/** @param {string} content */
export const bytesOf = content => isUtf8(content) ? new TextEncoder().encode(content) : fromBase64(content.slice(1));
