// Starts the page's homes on loopback. `RESPITE` names the binary, and `CHROMIUM` the browser.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
export const binary = process.env.RESPITE ?? join(target, 'debug/respite');
export const releaseBinary = process.env.RESPITE ?? join(target, 'release/respite');

const installed = process.env.PATH.split(delimiter).map(folder => join(folder, 'chromium')).find(existsSync);
export const browserOptions = { executablePath: process.env.CHROMIUM ?? installed, args: ['--disable-quic'] };

/** @param {string} path A scenario or a folder. */
export async function serve(path, program = binary) {
  const child = spawn(program, ['serve', path, '--no-open', '--json'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(child.stdout, 'data');
  const stop = async () => child.kill() && await once(child, 'exit');
  return { address: JSON.parse(line).address, stop };
}

/** A plain file server, with the site in a subfolder and no header but the page's own types. */
export async function host() {
  const [prefix, types] = ['/games/my%20tools/', { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' }];
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, 'http://127.0.0.1');
    const name = pathname.slice(prefix.length) || 'index.html';
    const body = pathname.startsWith(prefix) && await readFile(join(target, 'site', name)).catch(() => null);
    response.writeHead(body ? 200 : 404, { 'content-type': types[extname(name)] ?? 'application/octet-stream' }).end(body || '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = async () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}${prefix}`, stop };
}
