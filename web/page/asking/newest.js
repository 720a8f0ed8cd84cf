/** Work that has run this long, in milliseconds, is stopped for newer work. */
const PATIENCE = 300;

/**
 * Gives a function that starts `work`, or has it start again once it ends. Short work is left to
 * finish, so that answers keep coming while a slider is dragged.
 * @param {(signal: AbortSignal, isNewest: () => boolean) => Promise<void>} work
 */
export function newest(work) {
  /** @type {{ controller: AbortController, since: number } | null} */
  let running = null;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (running) {
      const own = running;
      setTimeout(() => own === running && own.controller.abort(), own.since + PATIENCE - performance.now());
      return;
    }
    while (isWanted) {
      [isWanted, running] = [false, { controller: new AbortController(), since: performance.now() }];
      await work(running.controller.signal, () => !isWanted).finally(() => running = null);
    }
  };
}
