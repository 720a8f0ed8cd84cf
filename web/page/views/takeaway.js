// Everything that can leave the page: a link, the scenario's files, and the last answer's.

/** @import { Bench } from '../asking/bench.js' */
/** @import { Child } from '../dom.js' */
/** @import { Answer } from '../types.js' */
import { redraw, showDialog, tell } from '../app.js';
import { h } from '../dom.js';
import { home } from '../home.js';
import { download, downloadWhole, fileNameOf, pngOf, zipNameOf } from '../work/download.js';
import { fragmentOf } from '../work/link.js';
import { button, field, input } from './widgets.js';

const LONGEST_IN_CHAT = 2000;

/**
 * @param {string} heading
 * @param {Child[]} buttons
 */
const group = (heading, buttons) => buttons.length > 0 && h('section', {}, h('h3', {}, heading), h('p.buttons', {}, buttons));

/** @param {Bench} bench */
function productsView(bench) {
  const asked = bench.job(bench.showing.question);
  const [job, source] = asked.products ? [asked, bench.showing.question] : [bench.live.run, 'Answer'];
  if (!job.products || !job.isCurrent) {
    return h('p.banner', {}, job.isRunning || bench.live.isBusy
      ? 'The report will be here when the answer is finished.'
      : `“${source}” has no finished answer for the scenario as it is now, so there is no report.`);
  }
  const { files, too_large } = job.products;
  const ending = (/** @type {RegExp} */ end) => Object.keys(files).filter(name => end.test(name));
  const plain = (/** @type {string} */ name) => button(name, () => download(name, files[name]));
  const { title, sections } = /** @type {Answer} */ (job.answer).answer;
  const titled = (/** @type {string[]} */ parts, /** @type {string} */ end) => `${fileNameOf(parts.filter(Boolean).join(' - '))}.${end}`;
  const pictures = sections.flatMap(({ heading, items }) => items.flatMap(it => it.kind === 'chart' ? [{ heading, name: it.it.name }] : []));
  const picture = (/** @type {typeof pictures[0]} */ { heading, name }) => {
    const isAlone = heading && pictures.filter(it => it.heading === heading).length === 1;
    const [label, svg] = [isAlone ? heading : heading ? `${heading} (${name})` : name, files[`${name}.svg`]];
    return h('span.pair', {},
      button(label, () => pngOf(svg).then(it => download(titled([title, label], 'png'), it), tell)),
      button('svg', () => download(titled([title, label], 'svg'), svg), { 'aria-label': `${label}, as SVG` }));
  };
  const report = titled([title, source], 'html');
  return h('div', {},
    group(`The report of “${source}”, as one page`, [button(report, () => download(report, files['report.html']))]),
    group('Its pictures', pictures.map(picture)),
    group('Its figures', ending(/(csv|json|yaml)$/).map(plain)),
    too_large.length > 0 && h('p.quiet', {}, `Too long for a browser, and written only by the command: ${too_large.join(', ')}.`));
}

/** @param {Bench} bench */
export async function showTakeaway(bench) {
  await bench.caughtUp();
  const { work } = bench;
  const { main, files } = work;
  const paths = Object.keys(files);
  const link = location.origin + location.pathname + await fragmentOf({ main, files });
  let isCopied = false;
  const copy = async () => {
    await navigator.clipboard.writeText(link);
    isCopied = true;
    redraw();
  };
  const select = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
  const body = () => h('div.takeaway', {},
    h('div.asking', {},
      field('A link that holds the whole scenario', input(link, () => {}, { readonly: true, onfocus: select }), 'wide'),
      button(isCopied ? 'Copied' : 'Copy', () => copy().catch(() => tell('Select the link, and copy it.')), { class: 'primary' })),
    link.length > LONGEST_IN_CHAT && h('p.banner', {},
      `This link has ${link.length.toLocaleString('en')} characters, and a chat such as Discord takes only 2,000. Send it by mail, or `,
      button('send one file instead', () => downloadWhole(work).catch(tell), { class: 'link' }), ', which they can drop on this page.'),
    h('p.quiet', {}, home.disk
      ? 'This address is your own machine’s. Others paste the link into “Open a link” in their Respite.'
      : 'Nothing is sent anywhere: the scenario is in the link itself.'),
    group('The scenario', [
      paths.length > 1 && button(`Everything, as ${zipNameOf(work)}`, () => downloadWhole(work).catch(tell)),
      ...paths.map(path => button(path, () => download(path, files[path]))),
    ]),
    productsView(bench));
  tell('');
  showDialog({ title: 'Take it away', body });
}
