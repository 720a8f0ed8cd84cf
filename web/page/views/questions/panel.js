// What the questions share: their fields, their progress and their answer.

/** @import { Bench } from '../../asking/bench.js' */
/** @import { Job } from '../../asking/job.js' */
/** @import { Child } from '../../dom.js' */
/** @import { StudyRequest } from '../../protocol.js' */
import { h } from '../../dom.js';
import { basisView, findingView, sectionsOf } from '../answer/page.js';
import { problemsView } from '../problems.js';
import { button, formOf } from '../widgets.js';

/**
 * Keeps what has been typed into a question's fields, for each open scenario.
 * @template {object} Fields
 * @param {string} name
 * @param {() => Fields} fresh
 */
export const fieldsOf = (name, fresh) => (/** @type {Bench} */ bench) => /** @type {Fields} */ (bench.fields[name] ??= fresh());

/** @param {string} text Items with semicolons between them. */
export const listed = text => text.split(';').map(it => it.trim()).filter(Boolean);

/**
 * @param {{ share: number | null, stage: string }} job
 * @param {() => void} cancel
 */
export const progressView = ({ share, stage }, cancel) => h('span.progress', {},
  h('progress', { 'aria-label': 'Progress', key: share === null, ...share !== null && { value: share } }),
  button('Cancel', cancel, { class: 'link' }),
  stage && h('span.stage', {}, stage));

/**
 * @param {Bench} bench
 * @param {Job} job
 * @param {Child} [extra] Stands under the finding.
 * @param {boolean} [isOfOtherFields] Whether the question's fields have changed since it was asked.
 */
export function resultView(bench, job, extra, isOfOtherFields) {
  const { answer, isRunning } = job;
  const isOld = !job.isCurrent || job.hasFailed || job.wasCancelled || isOfOtherFields;
  const changed = !job.isCurrent ? 'scenario' : isOfOtherFields && 'question';
  const isRough = answer?.is_final === false && job.isCurrent;
  const state = job.wasCancelled ? 'Cancelled.' : answer && !job.settled && !isRunning && changed && `Stale: the ${changed} has changed since this answer.`;
  return h('div', {},
    (isRunning || state) && h('div.status', { role: 'status' }, isRough && h('span.badge.doubt', {}, 'Rough so far'), state, isRunning && progressView(job, () => job.cancel())),
    !bench.isBroken && problemsView(bench, job.problems),
    settledView(job)
      ?? (answer && h('article', { class: isOld && 'stale', 'aria-busy': isRunning }, findingView(answer), extra, sectionsOf(answer), basisView(answer))));
}

/**
 * What is known of an answer that is still being worked out, or whose work was stopped.
 * @param {Job} job
 */
function settledView({ settled, isRunning, work }) {
  if (!settled) return null;
  const { answer, about } = settled;
  const isOld = about !== work.files;
  return h('article', { class: isOld && 'stale', 'aria-busy': isRunning },
    h('p.status', {},
      h('span.badge.doubt', {}, isRunning ? 'Provisional' : 'Unfinished'),
      isRunning ? 'This much is settled so far.' : 'This much was settled when the work was stopped.',
      isOld && ' The scenario has changed since.'),
    findingView(answer), sectionsOf(answer), basisView(answer));
}

/**
 * @param {Bench} bench
 * @param {object} question
 * @param {string} question.intro
 * @param {Child[]} question.fields
 * @param {string} question.action
 * @param {() => StudyRequest} question.study
 * @param {boolean} [question.isQuick] Asked unbidden, and again after each change.
 * @param {(job: Job) => Child} [question.extra]
 */
export function panelView(bench, { intro, fields, action, study, isQuick, extra }) {
  const job = bench.job(bench.showing.question);
  const question = () => /** @type {const} */ ({ ask: 'study', study: study() });
  const ask = () => job.ask(question());
  return h('div', {},
    h('p.intro', {}, intro),
    formOf(ask, h('div.fields', {}, fields), h('button.primary', { disabled: bench.isBroken }, action)),
    isQuick && !bench.isBroken && onceFor(bench, ask),
    resultView(bench, job, extra?.(job), job.answer !== null && job.asked !== JSON.stringify(question())));
}

/**
 * Asks when it is first shown, and again whenever the files change.
 * @param {Bench} bench
 * @param {() => unknown} ask
 */
export const onceFor = (bench, ask) => h('span', { key: bench.work.files, hidden: true, mounted: ask });
