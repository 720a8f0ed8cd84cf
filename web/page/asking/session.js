// What is open and what has been answered, kept for as long as the tab lives, so that a reload loses nothing.

/** @import { Bench } from './bench.js' */

const KEY = 'respite.session';

/** @param {Bench} bench */
export function keepSession({ work, showing, fields, live, jobs }) {
  const answered = [...jobs].filter(([, job]) => job.answer?.is_final && job.isCurrent);
  const answers = answered.map(([name, { answer, asked, found, products }]) => [name, { answer, asked, found, products }]);
  const session = { address: location.hash, party: work.party, showing, fields, terms: live.terms, files: work.files };
  // Answers may be too large for the storage, or it may be switched off.
  [answers, []].some(kept => {
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ ...session, answers: kept }));
      return true;
    } catch {
      return false;
    }
  });
}

/** @param {Bench} bench */
export function restoreSession(bench) {
  let session;
  try {
    session = JSON.parse(sessionStorage.getItem(KEY) ?? '');
    sessionStorage.removeItem(KEY);
  } catch {
    return;
  }
  if (session.address !== location.hash) return;
  [bench.work.party, bench.fields] = [session.party, session.fields];
  Object.assign(bench.showing, session.showing);
  Object.assign(bench.live.terms, session.terms);
  for (const [name, kept] of session.answers) Object.assign(bench.job(name), kept, { about: session.files });
}
