// Starts the page's homes on loopback. `RESPITE` names the binary, and `CHROMIUM` the browser.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
export const binary = process.env.RESPITE ?? join(target, 'debug/respite');

const installed = process.env.PATH.split(delimiter).map(folder => join(folder, 'chromium')).find(existsSync);
export const browserOptions = { executablePath: process.env.CHROMIUM ?? installed, args: ['--disable-quic'] };

/** @param {string} path A scenario or a folder. */
export async function serve(path, program = binary) {
  const child = spawn(program, ['serve', path, '--no-open', '--json'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(child.stdout, 'data');
  const stop = async () => child.kill() && await once(child, 'exit');
  return { address: JSON.parse(line).address, stop };
}
