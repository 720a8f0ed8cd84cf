// Colours a line of YAML. It only helps the eye: the engine alone says what a line means.

/** @import { View } from '../../dom.js' */
import { h } from '../../dom.js';

const TOKENS = new RegExp([
  String.raw`(?<comment>(?<=^|\s)#.*)`,
  String.raw`(?<key>(?<=^\s*(?:- )?|[{,] *)[^\s#{}[\],:'"-][^#{}[\],:]{0,60}(?=:(?:\s|$)))`,
  String.raw`(?<number>(?<![\p{L}_\d])(?:[£$€]?\d|d\d)[\p{L}\d.%!]*)`,
].join('|'), 'gu');

/**
 * @param {string} line
 * @returns {(View | string)[]}
 */
export function coloured(line) {
  const parts = [];
  let done = 0;
  for (const { index, 0: text, groups = {} } of line.length < 500 ? line.matchAll(TOKENS) : []) {
    parts.push(line.slice(done, index), h('span', { class: Object.keys(groups).find(kind => groups[kind]) }, text));
    done = index + text.length;
  }
  return [...parts, line.slice(done)];
}
