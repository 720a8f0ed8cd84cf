// The shared types that have no twin in Rust. `protocol.d.ts` is generated from those that have.

/** @import { Listing, Reply, Request, Save } from './protocol.js' */

/**
 * @typedef {Record<string, string>} Texts Each file's text, by its path. `work/content.js` says how other bytes stand.
 * @typedef {Omit<Extract<Reply, { reply: 'answer' }>, 'reply'>} Answer
 *
 * @typedef {object} Disk
 * @property {() => Promise<Listing>} list
 * @property {(paths: string[]) => Promise<{ path: string, text: string | null, refusal?: string }[]>} read
 * @property {(saves: Save[]) => Promise<{ is_saved: boolean, refusal?: string }>} save
 *
 * @typedef {object} Home Where the engine runs. A promise that it rejects has a message for the user.
 * @property {(request: Request, onReply: (reply: Reply) => void, signal?: AbortSignal) => Promise<void>} ask
 * @property {Disk | null} disk
 */

export {};
