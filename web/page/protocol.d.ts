// Generated from the Rust types. To refresh it: cargo test --lib typescript

export type Aim = "frontier" | { "worth": string } | { "most": string } | { "least": string };

export type Ask = { "ask": "gallery" } | { "ask": "read" } | { "ask": "edit", edit: Edit, } | { "ask": "merge" } & Versions | { "ask": "zip" } | { "ask": "unzip", name: string, zip: Content, } | { "ask": "glimpse" } & RunTerms | { "ask": "run", shares?: Array<string>,
/**
 * Work out exact odds instead of sampling, if the scenario is small enough
 */
is_exact: boolean,
/**
 * What one unit of effect is worth, to name the best buy
 */
worth: string | null,
/**
 * Group every run by this metric, or metric[member]; may be given twice
 */
by: Array<string>,
/**
 * Answer for only the runs that meet this, such as "not finished" or "days > 14 and spent < £10"
 */
condition: string | null, } | { "ask": "share", from: number, to: number, } | { "ask": "compare", is_rough: boolean, } | { "ask": "study", study: StudyRequest, };

export type BalanceQuestion = {
/**
 * What may change, as in `bed.*.price` or `bed.inn.price=1gp..5gp`; may be given more than once [default: every price, from 0 to four times today's]
 */
vary: Array<string>,
/**
 * An intent that must hold; may be given more than once [default: the scenario's `expect`, or that every option with a price is needed]
 */
wants: Array<string>,
/**
 * Each intent must also hold in this share of the ways that the guesses could turn out, such as 90%
 */
robust?: string,
/**
 * Multiplies the work that the search may do [default: the file's, or 1]
 */
effort: number | null, };

/**
 * A scenario's entry in a list.
 */
export type Card = { path: string, title: string, doc: string, };

export type Chart = {
/**
 * Its files' name, without the extension.
 */
name: string,
/**
 * The file that holds its figures.
 */
csv: string,
/**
 * States the finding.
 */
title: string,
/**
 * Says how to read it.
 */
subtitle: string, };

export type Choice = { name: string, options: Array<string>, };

export type Clash = {
/**
 * Where it starts in our text, from 1. None for a file that is not text.
 */
line: number | null, ours: string, theirs: string, };

/**
 * UTF-8 travels as itself, with any byte-order mark. Other bytes travel as base64.
 */
export type Content = string;

export type Control = "slider" | "switch" | "menu" | "text";

export type Edit = { "op": "turn", knob: string, value: string, } | { "op": "reprice", values: Array<[string, string]>, } | { "op": "rewrite" } & OfferedRewrite | { "op": "set", path: (string | number)[], value: unknown, } | { "op": "remove", path: (string | number)[], } | { "op": "rename", path: (string | number)[], name: string, } | { "op": "lower", path: (string | number)[], } | { "op": "add", section: string, name: string, like?: string, value?: unknown, };

export type Form = { title: string, doc: string, knobs: Array<Knob>, parties: Array<string>, members: Array<string>,
/**
 * Where the scenario gives a starting value that the rules do not declare.
 */
strays: Array<Array<string>>, choices: Array<Choice>, plans: Array<Plan>, intents: Array<string>, metrics: Array<Metric>,
/**
 * Such as "a day saved". None if no cost is set against an effect.
 */
unit_of_effect: string | null, built_in: { [key in string]: string }, search: SearchStart, };

export type Gallery = { examples: Array<Template>, starters: Array<Template>, glossary: Array<[string, string]>,
/**
 * What each part of a file takes.
 */
keys: Array<[string, Array<[string, string]>]>, };

/**
 * What the page learns from having its files read.
 */
export type Inspection = { problems: Array<Problem>,
/**
 * Every file that the scenario rests on, whether or not the project has it.
 */
paths: Array<string>,
/**
 * The text of each file that is in UTF-16.
 */
decoded: { [key in string]: string },
/**
 * None if the text is too broken to show.
 */
form: Form | null, };

export type Item = { "kind": "text", "it": string } | { "kind": "list", "it": Array<string> } | { "kind": "table", "it": Table } | { "kind": "chart", "it": Chart } | { "kind": "code", "it": [string, string] } | { "kind": "log", "it": [string, unknown] };

export type Knob = {
/**
 * Its value in the saved file, if it is there.
 */
saved: string | null,
/**
 * Its path, as `--set` takes it.
 */
path: string, kind: SettingKind,
/**
 * The member or the choice that it belongs to.
 */
owner: string, name: string, value: string, doc: string,
/**
 * Why it is a guess.
 */
guess: string | null, control: Control, stops: Array<string>,
/**
 * A param's plausible values, in words.
 */
range: string | null,
/**
 * The low end, the high end and the step that a sweep of it starts from.
 */
sweep: [string, string, string] | null, };

export type Listing = { root: string, first: string | null, scenarios: Array<Card>, };

export type Merged = {
/**
 * Both sets of changes, with our lines wherever they clash.
 */
ours: Content,
/**
 * The same with their lines. It is `ours` if nothing clashes.
 */
theirs: Content, clashes: Array<Clash>, };

export type Metric = { path: string, name: string, doc: string, };

/**
 * A spelling that would mend a mistake. The page sends it back as an edit.
 */
export type OfferedRewrite = { spelling: string, purpose: string, file: string, byte: number, };

export type OptimizeQuestion = {
/**
 * The goal as the page gives it. The terminal has the next three flags instead.
 */
aim: Aim | null,
/**
 * A condition on the plan found, such as "out < 1%", in place of the file's; may be given more than once
 */
wants: Array<string> | null,
/**
 * Ban an option; may be given more than once
 */
forbidden: Array<string>,
/**
 * Multiplies the work that the search may do [default: the file's, or 1]
 */
effort: number | null, };

export type Page = { title: string,
/**
 * The scenario's own question.
 */
question: string,
/**
 * The answer in plain words. The first sentence is the headline.
 */
finding: Array<string>,
/**
 * Which plan to choose at each worth. It follows the headline.
 */
choices: Table | null,
/**
 * What the figures rest on.
 */
basis: string, sections: Array<Section>, };

export type Plan = { name: string, rows: Array<Row>, };

export type Problem = { is_error: boolean, message: string, notes: Array<string>, place: TextSpan | null, rewrites: Array<OfferedRewrite>, };

export type Project = {
/**
 * The scenario's path.
 */
main: string, files: { [key in string]: Content }, };

export type Reply = { "reply": "gallery" } & Gallery | { "reply": "reading" } & Inspection | { "reply": "edited", files: { [key in string]: Content }, } | { "reply": "merged" } & Merged | { "reply": "zipped", zip: Content, } | { "reply": "unzipped" } & Project | { "reply": "progress", share: number, } | { "reply": "stage", text: string, } | { "reply": "settled", answer: Page, drawn: { [key in string]: string }, } | { "reply": "answer",
/**
 * As `--json` prints it.
 */
answer: Page & { set?: Record<string, unknown> },
/**
 * Each chart's SVG, by its name, and each log's text, by its title.
 */
drawn: { [key in string]: string }, is_final: boolean, } | { "reply": "files", files: { [key in string]: string }, too_large: Array<string>, } | { "reply": "found", plans: [string, unknown][], } | { "reply": "wants", from: number, to: number, } | { "reply": "share", tally: string, } | { "reply": "warnings", problems: Array<Problem>, } | { "reply": "failed", problems: Array<Problem>, };

export type Request = { project?: Project,
/**
 * What changes are measured against.
 */
saved?: Project,
/**
 * Which of the scenario's parties is meant. The first, if it has none of this name.
 */
party?: string,
/**
 * The room for a chart, in the page's pixels.
 */
width?: number, } & ({ "ask": "gallery" } | { "ask": "read" } | { "ask": "edit", edit: Edit, } | { "ask": "merge" } & Versions | { "ask": "zip" } | { "ask": "unzip", name: string, zip: Content, } | { "ask": "glimpse" } & RunTerms | { "ask": "run", shares?: Array<string>,
/**
 * Work out exact odds instead of sampling, if the scenario is small enough
 */
is_exact: boolean,
/**
 * What one unit of effect is worth, to name the best buy
 */
worth: string | null,
/**
 * Group every run by this metric, or metric[member]; may be given twice
 */
by: Array<string>,
/**
 * Answer for only the runs that meet this, such as "not finished" or "days > 14 and spent < £10"
 */
condition: string | null, } | { "ask": "share", from: number, to: number, } | { "ask": "compare", is_rough: boolean, } | { "ask": "study", study: StudyRequest, });

export type Row = { who: Array<string>, condition: string,
/**
 * A choice and its option, each spelt as in the menus if it is known.
 */
picks: Array<[string, string]>,
/**
 * The row's `set`, which only the text can change.
 */
sets: Array<string>, };

/**
 * As it is typed, in flags or in the page.
 */
export type RunTerms = {
/**
 * Work out exact odds instead of sampling, if the scenario is small enough
 */
is_exact: boolean,
/**
 * What one unit of effect is worth, to name the best buy
 */
worth: string | null,
/**
 * Group every run by this metric, or metric[member]; may be given twice
 */
by: Array<string>,
/**
 * Answer for only the runs that meet this, such as "not finished" or "days > 14 and spent < £10"
 */
condition: string | null, };

export type Save = { path: string, text: Content,
/**
 * What the page believes is there now. None for a new file.
 */
was?: Content, };

/**
 * What the files ask of a search, for its panel to start from.
 */
export type SearchStart = { most: string | null, least: string | null, wants: Array<string>, effort: number | null, };

export type Section = { heading: string, items: Array<Item>,
/**
 * Shown on the terminal too.
 */
is_brief: boolean, };

export type SensitivityQuestion = {
/**
 * How many ways to draw all the guesses at once; 0 to move each only alone [default: 1,024]
 */
worlds: string | null,
/**
 * What one unit of effect is worth [default: a few amounts along the frontier]
 */
worth: string | null,
/**
 * Also try the plans that a search for the best play finds
 */
optimize: boolean, };

export type SettingKind = "length" | "party" | "member" | "own" | "field" | "param" | "sampling";

export type StudyRequest = { "kind": "optimize" } & OptimizeQuestion | { "kind": "balance" } & BalanceQuestion | { "kind": "sweep" } & SweepQuestion | { "kind": "tune" } & TuneQuestion | { "kind": "sensitivity" } & SensitivityQuestion | { "kind": "trace", plan: string,
/**
 * Which trajectory, counted from 1 [default: 1]
 */
run: string | null,
/**
 * The trajectory with the min, median or max of a metric, as in days=max or injury[scout]=min
 */
pick: string | null, } | { "kind": "roll", rolls: Array<string>, } | { "kind": "rules" } | { "kind": "lint" };

export type SweepQuestion = {
/**
 * What one unit of effect is worth, to find the best buy at each point
 */
worth: string | null,
/**
 * A path as for --set, and its values: a,b,c or low..high or low..high:step
 */
vary: Array<string>, };

export type Table = { header: Array<string>, rows: Array<Array<TableCell>>, };

/**
 * One cell of a table.
 */
export type TableCell = { text: string,
/**
 * What a figure sorts by. Words have none.
 */
number: number | null, };

/**
 * A shipped scenario with all its files, ready to open.
 */
export type Template = { game: string, has_own_rules: boolean, project: Project, path: string, title: string, doc: string, };

export type TextSpan = { file: string, line: number,
/**
 * In UTF-16 units of the text, with each line's end counted as one.
 */
from: number, to: number, };

export type TuneQuestion = {
/**
 * An intent that must hold [default: the scenario's `expect`]
 */
wants: Array<string>,
/**
 * A path as for --set, and its values: a,b,c or low..high or low..high:step
 */
vary: Array<string>, };

export type Versions = { path: string,
/**
 * What both started from. None if each was made apart.
 */
base: Content | null, ours: Content, theirs: Content, };
