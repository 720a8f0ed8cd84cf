// Drives WebKit and Firefox over plain WebDriver. Playwright drives only its own builds of them.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';

const PATIENCE_MS = 120_000;
const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';
const ENTER = '\uE007';

export const BROWSERS = {
  WebKit: ['WebKitWebDriver', { 'webkitgtk:browserOptions': { args: ['--automation'] } }],
  Firefox: ['geckodriver', { 'moz:firefoxOptions': { args: ['-headless'] } }],
};

/** Tries until `attempt` gives something truthy, and gives that. */
export async function until(attempt, what) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await pause(200)) {
    const [found, fault] = await attempt().then(it => [it], it => [null, it]);
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`, { cause: fault });
  }
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export class Browser {
  /** @param {keyof BROWSERS} name */
  static async start(name) {
    const [[program, alwaysMatch], port, browser] = [BROWSERS[name], await freePort(), new Browser()];
    browser.driver = spawn(program, [`--port=${port}`], { stdio: 'ignore' });
    browser.address = `http://127.0.0.1:${port}`;
    await until(() => browser.send('GET', '/status'), program);
    const { sessionId } = await browser.send('POST', '/session', { capabilities: { alwaysMatch } });
    browser.address += `/session/${sessionId}`;
    await browser.send('POST', '/window/rect', { width: 1440, height: 900 });
    return browser;
  }

  async send(method, path, body) {
    const { value } = await (await fetch(this.address + path, { method, headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }

  async stop() {
    await this.send('DELETE', '').finally(() => this.driver.kill());
  }

  async open(url) {
    await this.send('POST', '/url', { url: 'about:blank' });
    await this.send('POST', '/url', { url });
  }

  /** Runs a function in the page. */
  run(script, ...args) {
    return this.send('POST', '/execute/sync', { script: `return (${script})(...arguments)`, args });
  }

  /** Runs in the page. Finds what shows this name, or has it as its label. */
  static named(kinds, name) {
    const is = it => (it.getAttribute('aria-label') ?? it.labels?.[0]?.textContent ?? it.textContent).trim() === name;
    const found = [...document.querySelectorAll(kinds)].find(it => is(it) && it.getClientRects().length > 0 && !it.disabled);
    found?.scrollIntoView({ block: 'center' });
    return found;
  }

  /** The page may redraw a control between finding it and using it, so both are tried again. */
  use(kinds, name, action) {
    return until(async () => {
      const element = await this.run(`function ${Browser.named}`, kinds, name);
      return element && action(element, `/element/${element[ELEMENT]}`).then(() => true);
    }, name);
  }

  press(name) {
    return this.use('button, a, [role=tab], summary', name, (_, path) => this.send('POST', `${path}/click`, {}));
  }

  type(label, text) {
    return this.use('input:not([type=range]), textarea', label, async (element, path) => {
      await this.run(it => (it.focus(), it.select()), element);
      await this.send('POST', `${path}/value`, { text: text + ENTER });
    });
  }

  /** Waits until something that matches `selector` shows this text. */
  shows(selector, text) {
    const has = (selector, text) => [...document.querySelectorAll(selector)].some(it => it.textContent.includes(text));
    return until(() => this.run(has, selector, text), `${selector} to show “${text}”`);
  }
}
