// Finds the work that an address names.

import { app } from '../app.js';
import { replyTo } from '../asking/job.js';
import { home } from '../home.js';
import { allDrafts, loadDraft } from './drafts.js';
import { isLink, projectIn } from './link.js';
import { Work } from './work.js';

/**
 * Null for the gallery. A link and an example are new work, and so replace none.
 * @param {string} fragment
 */
export async function workAt(fragment) {
  if (isLink(fragment)) return new Work({ ...await projectIn(fragment), source: fragment });
  const [[kind, name] = ['', '']] = new URLSearchParams(fragment.slice(1));
  if (kind === 'work') {
    const draft = loadDraft(name);
    if (!draft) throw new Error('That work is not kept in this browser. To share a scenario, use “Take away”.');
    return new Work({ ...draft, id: name });
  }
  if (kind === 'file' && home.disk && app.folder) {
    const folder = app.folder.root;
    const draft = allDrafts().find(it => it.folder === folder && it.main === name);
    if (draft) return new Work(draft);
    const [{ text, refusal }] = await home.disk.read([name]);
    if (text === null) throw new Error(refusal ?? `There is no ${name} in this folder.`);
    if (/\.zip$/i.test(name)) return new Work({ ...await replyTo('unzipped', { ask: 'unzip', name, zip: text }), source: fragment });
    return new Work({ main: name, files: { [name]: text }, folder });
  }
  const shipped = kind === 'example' ? app.gallery.examples : kind === 'starter' ? app.gallery.starters : [];
  const offered = shipped.find(it => it.path === name);
  return offered ? new Work({ ...offered.project, source: fragment }) : null;
}
