// How the plans compare, kept up with every change.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Form, RunTerms, Section } from '../../protocol.js' */
import { redraw } from '../../app.js';
import { h } from '../../dom.js';
import { home } from '../../home.js';
import { basisView, findingView, sectionsOf, sectionView } from '../answer/page.js';
import { problemsView } from '../problems.js';
import { button, field, input, menu } from '../widgets.js';
import { progressView } from './panel.js';

/** @param {Bench} bench */
function statusView({ live, isBroken }) {
  const [{ latest, run }, hasFailed] = [live, live.problems.some(it => it.is_error)];
  if (isBroken || hasFailed) {
    return [latest && h('span.badge.doubt', {}, 'Stale'), latest && `This is the last good answer${latest.is_final ? '' : ', and a rough one'}.`, !isBroken && button('Try again', () => live.refresh(), { class: 'link' })];
  }
  if (run.wasCancelled) {
    const isStale = latest && !live.glimpse.isCurrent;
    return [isStale && h('span.badge.doubt', {}, 'Stale'), latest?.is_final === false ? 'Cancelled: these figures are rough.' : 'Cancelled.', button('Play on', () => live.refresh(), { class: 'link' })];
  }
  if (latest?.is_final && run.isCurrent && !live.glimpse.isRunning) return [h('span.badge.good', {}, 'Finished')];
  return [h('span.badge.doubt', {}, latest ? 'Rough so far' : 'Playing'), progressView(run, () => live.cancel())];
}

/** @param {Bench} bench */
function changesView({ live: { changes, isBusy }, work }) {
  const { answer } = changes;
  const isLeftBehind = !changes.isCurrent && !isBusy && !changes.isRunning;
  if (!answer?.answer.finding.length || !work.changedPaths.length || changes.hasFailed || isLeftBehind) return null;
  return h('aside.changes', { class: !changes.isCurrent && 'behind', 'aria-label': answer.answer.title },
    h('h2', {}, answer.answer.title, !answer.is_final && h('span.badge.doubt', {}, 'Rough so far')),
    h('p', {}, answer.answer.finding.join(' ')),
    h('details', {}, h('summary', {}, 'What moved, and by how much'), sectionsOf(answer)));
}

/**
 * @param {Bench} bench
 * @param {Partial<RunTerms>} terms
 */
function askWith({ live }, terms) {
  Object.assign(live.terms, terms);
  live.refresh();
  redraw();
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
const worthView = (bench, { unit_of_effect }) => unit_of_effect && field(
  `What ${unit_of_effect} is worth`,
  input(bench.live.terms.worth ?? '', it => askWith(bench, { worth: it.trim() || null }), { placeholder: 'an amount', class: 'short' }),
  'line');

/**
 * @param {Bench} bench
 * @param {Form} form
 */
function termsView(bench, { metrics }) {
  const { by, condition, is_exact } = bench.live.terms;
  const ask = (/** @type {Partial<RunTerms>} */ terms) => askWith(bench, terms);
  const groups = metrics.map(it => /** @type {[string, string]} */ ([it.path, it.name]));
  return h('details.terms', {}, h('summary', {}, 'Options'), h('div.asking', {},
    home.disk
      ? [
        field('Only the runs where', input(condition ?? '', it => ask({ condition: it.trim() || null }), { placeholder: 'all, or such as: days > 14' })),
        field('Group the runs by', menu(by[0] ?? '', [['', 'the effect'], ...groups], it => ask({ by: it ? [it, ...by.slice(1)] : [] }))),
        by.length > 0 && field('And then by', menu(by[1] ?? '', [['', 'nothing'], ...groups], it => ask({ by: [by[0], it].filter(Boolean) }))),
      ]
      : h('p.quiet', {}, 'Picking out runs, and grouping them, needs the installed Respite.'),
    h('label.check', {}, h('input', { type: 'checkbox', checked: is_exact && !condition, disabled: Boolean(condition), onchange: () => ask({ is_exact: !is_exact }) }), 'Solve exactly (small games only)')));
}

/**
 * @param {Bench} bench
 * @param {Form} form
 */
export function answerView(bench, form) {
  const { live } = bench;
  const { latest, lastWhole } = live;
  const isStale = bench.isBroken || live.glimpse.hasFailed;
  const sections = latest ? sectionsOf(latest) : [];
  // The details of the last whole answer hold their place, so that the page does not jump.
  const isNew = (/** @type {Section} */ { heading }) => latest?.answer.sections.some(it => it.heading === heading);
  const isComing = lastWhole && !latest?.is_final && !isStale && !live.run.wasCancelled && !live.run.hasFailed;
  const behind = isComing ? lastWhole.answer.sections.filter(it => !isNew(it)).map(it => sectionView(it, lastWhole)) : [];
  return h('div', {},
    !bench.isBroken && problemsView(bench, live.problems),
    h('div.topline', {}, h('div.status', { role: 'status' }, statusView(bench)), termsView(bench, form)),
    form.doc && h('p.intro', {}, form.doc),
    !latest && live.terms.worth && worthView(bench, form),
    latest && h('article', { class: isStale && 'stale' },
      findingView(latest, worthView(bench, form)),
      changesView(bench),
      h('div', {}, sections.map(it => h('div.part', {}, it)), behind.map(it => h('div.part.behind', { inert: true }, it))),
      basisView(latest)));
}
