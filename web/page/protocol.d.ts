// Generated from the Rust types. To refresh it: cargo test --lib typescript

export type Aim = "frontier" | { "worth": string } | { "most": string } | { "least": string };

export type Ask = { "ask": "gallery" } | { "ask": "read",
/**
 * Whether the page shows the game's editor.
 */
wants_outline?: boolean, } | { "ask": "uses", path: Array<PathSegment>, } | { "ask": "echo", text: string, is_money: boolean, } | { "ask": "paste", source: PasteSource, } | { "ask": "edit", edit: Edit, } | { "ask": "merge" } & Versions | { "ask": "zip" } | { "ask": "unzip", name: string, zip: Content, } | { "ask": "glimpse" } & RunTerms | { "ask": "run", shares?: Array<string>,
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

export type Block = { path: Array<PathSegment>,
/**
 * Those of its keys that hold one text, such as `if` and `roll`.
 */
keys: { [key in string]: string },
/**
 * What it does, unless it has a table. With `cases`, each is a block.
 */
steps: Steps, has_cases: boolean, table: Rolls | null, otherwise: Steps | null, };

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

export type Choice = { name: string, options: Array<string>,
/**
 * Each option as an intent must write it.
 */
spelt: Array<string>, };

export type Clash = {
/**
 * Where it starts in our text, from 1. None for a file that is not text.
 */
line: number | null, ours: string, theirs: string, };

export type Completion = { text: string, meaning: string,
/**
 * For an option, the choice that it must follow.
 */
after: string | null,
/**
 * Whether a statement can change it.
 */
is_target: boolean, };

/**
 * UTF-8 travels as itself, with any byte-order mark. Other bytes travel as base64.
 */
export type Content = string;

export type Control = "slider" | "switch" | "menu" | "text";

/**
 * A value, a param or a metric.
 */
export type Declared = { name: string,
/**
 * The text of each key that it has.
 */
keys: { [key in string]: string }, };

/**
 * Each `path` is an address: see `model/address.rs`.
 */
export type Edit = { "op": "turn", knob: string, value: string, } | { "op": "reprice", values: Array<[string, string]>, } | { "op": "rewrite" } & OfferedRewrite | { "op": "set", path: Array<PathSegment>, value: unknown, } | { "op": "insert", path: Array<PathSegment>, value: unknown, } | { "op": "write", path: Array<PathSegment>, text: string, } | { "op": "effect", path: Array<PathSegment>, place: number, effect: Effect | null, } | { "op": "row", path: Array<PathSegment>, results: string, label: string, } | { "op": "remove", path: Array<PathSegment>, } | { "op": "rename", path: Array<PathSegment>, name: string, } | { "op": "lower", path: Array<PathSegment>, } | { "op": "add", path: Array<PathSegment>, name: string, like?: string, value?: unknown, } | { "op": "new_rule", section: string, kind: RuleKind, } | { "op": "paste_options", source: PasteSource, section: string, name: string, fields: Array<string>, } | { "op": "paste_rolls", source: PasteSource, section: string, name: string, roll: string, } | { "op": "inline", path: Array<PathSegment>, } | { "op": "all", edits: Array<Edit>, };

export type Effect = {
/**
 * The value or choice that it changes. Empty for any other statement.
 */
target: string,
/**
 * `=`, `+=`, `-=` or `*=`.
 */
sign: string,
/**
 * With no target, the statement itself.
 */
amount: string, condition: string, };

export type Ending = { key: string, text: string,
/**
 * Each condition with its words. The one in force is among them.
 */
offered: Array<[string, string]>, };

export type Form = { title: string, doc: string, knobs: Array<Knob>, parties: Array<PartyForm>,
/**
 * What an expression may name.
 */
names: Array<Completion>, members: Array<string>,
/**
 * Where the scenario gives a starting value that the rules do not declare.
 */
strays: Array<Array<string>>, choices: Array<Choice>, plans: Array<Plan>, intents: Array<string>,
/**
 * Each that can be read and has no `*`, in words, by its text.
 */
meanings: { [key in string]: string }, metrics: Array<Metric>,
/**
 * Such as "a day saved". None if no cost is set against an effect.
 */
unit_of_effect: string | null, built_in: { [key in string]: string }, search: SearchStart, };

export type Gallery = { examples: Array<Template>, starters: Array<Template>, glossary: Array<[string, string]>,
/**
 * What each part of a file takes.
 */
keys: Array<[string, Array<[string, string]>]>, };

export type Grid = { section: string, name: string, fields: Array<string>,
/**
 * Each with a cell for each field, and then its note.
 */
options: Array<[string, Array<string>]>, allowed: string,
/**
 * The table's file, if it is in one.
 */
file: string | null, };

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
form: Form | null, outline: Outline | null, };

export type Item = { "kind": "text", "it": string } | { "kind": "list", "it": Array<string> } | { "kind": "table", "it": Table } | { "kind": "chart", "it": Chart } | { "kind": "code", "it": [string, string] } | { "kind": "log", "it": [string, unknown] };

export type Knob = {
/**
 * Its value in the saved file, if it is there.
 */
saved: string | null,
/**
 * Whether the scenario's question is about it.
 */
is_featured: boolean,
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

export type Metric = { path: string, name: string, doc: string, lower_is_better: boolean, };

/**
 * A kind of rule that suits the game as it is.
 */
export type Offered = { label: string, kind: RuleKind, };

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

export type Outline = { title: string, day_name: string,
/**
 * Each with its worth.
 */
coins: Array<[string, string]>, party: Array<Declared>, member: Array<Declared>, params: Array<Declared>, choices: Array<Grid>, rules: Array<Rule>, kinds: Array<Offered>,
/**
 * What no form covers.
 */
texts: Array<Written>, endings: Array<Ending>, metrics: Array<Declared>, compare: { [key in string]: string }, };

export type Page = { title: string,
/**
 * The scenario's own question.
 */
question: string,
/**
 * The rates of the game's coins, if they are not decimal.
 */
coins: string,
/**
 * The answer in plain words, with what matters most first. The first sentence is the headline.
 */
finding: Array<string>,
/**
 * What else is worth knowing. It is folded away, or left to the end.
 */
notes: Array<string>,
/**
 * Which plan to choose at each worth. It follows the headline.
 */
choices: Table | null,
/**
 * What the figures rest on.
 */
basis: string, sections: Array<Section>, };

export type PartyForm = { name: string,
/**
 * Each knob that it sets, with its value and where that is written.
 */
differences: Array<[string, string, Array<PathSegment>]>,
/**
 * Its whole entry, if that has more than these, such as members of its own.
 */
text: string | null, };

export type PasteSource = { "text": string } | { "file": string };

export type PastedOptions = {
/**
 * What the heading over the names suggests for the choice.
 */
name: string,
/**
 * Each column's heading, and the field that it suggests. Text is `doc`.
 */
columns: Array<[string, string]>,
/**
 * Each option's name, and its cells as the rules would hold them.
 */
rows: Array<[string, Array<string>]>, };

export type PastedRolls = { name: string, roll: string,
/**
 * The results, the label, and a statement if the words make one.
 */
rows: Array<[string, string, string]>, };

/**
 * One segment of a path into a file. Where a list may be, a lone item is its item 0.
 */
export type PathSegment = number | string;

export type Plan = { name: string,
/**
 * As an intent must write it.
 */
spelt: string, rows: Array<Row>, };

/**
 * Both ways to read some cells, each with why not if it cannot be.
 */
export type Preview = { looks_rolled: boolean, options: { Ok : PastedOptions } | { Err : string }, rolls: { Ok : PastedRolls } | { Err : string }, };

export type Problem = { is_error: boolean,
/**
 * Whether it is less than a warning.
 */
is_note?: boolean, message: string, notes: Array<string>, place: TextSpan | null, rewrites: Array<OfferedRewrite>,
/**
 * The address of the control that shows it, and the path of the knob.
 */
path?: Array<PathSegment>, knob?: string, };

export type Project = {
/**
 * The scenario's path.
 */
main: string, files: { [key in string]: Content }, };

export type Reply = { "reply": "gallery" } & Gallery | { "reply": "reading" } & Inspection | { "reply": "edited", files: { [key in string]: Content }, news: string | null, } | { "reply": "uses", uses: Array<Use>, } | { "reply": "echo", said: string | null, } | { "reply": "pasted" } & Preview | { "reply": "merged" } & Merged | { "reply": "zipped", zip: Content, } | { "reply": "unzipped" } & Project | { "reply": "progress", share: number, } | { "reply": "stage", text: string, } | { "reply": "settled", answer: Page, drawn: { [key in string]: string }, } | { "reply": "answer",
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
width?: number, } & ({ "ask": "gallery" } | { "ask": "read",
/**
 * Whether the page shows the game's editor.
 */
wants_outline?: boolean, } | { "ask": "uses", path: Array<PathSegment>, } | { "ask": "echo", text: string, is_money: boolean, } | { "ask": "paste", source: PasteSource, } | { "ask": "edit", edit: Edit, } | { "ask": "merge" } & Versions | { "ask": "zip" } | { "ask": "unzip", name: string, zip: Content, } | { "ask": "glimpse" } & RunTerms | { "ask": "run", shares?: Array<string>,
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

export type RollRow = { path: Array<PathSegment>,
/**
 * Or its weight.
 */
results: string, label: string, odds: string,
/**
 * Such as "overlaps 3-4".
 */
fault: string, steps: Steps, };

export type Rolls = { path: Array<PathSegment>, is_weighted: boolean, rows: Array<RollRow>,
/**
 * The results that no row has, each as a row's key would give them.
 */
gaps: Array<string>,
/**
 * The results of a row to add.
 */
next: string,
/**
 * Whose odds they are, where that matters.
 */
note: string,
/**
 * The table's file, if it is in one.
 */
file: string | null, };

export type Row = { who: Array<string>, condition: string,
/**
 * A choice and its option, each spelt as in the menus if it is known.
 */
picks: Array<[string, string]>,
/**
 * The row's `set`, which only the text can change.
 */
sets: Array<string>,
/**
 * The row above that always makes this one's picks first, counted from 1.
 */
beaten_by: number | null, };

export type Rule = { section: string, sentence: string, is_off: boolean, block: Block, name: string, path: Array<PathSegment>,
/**
 * The whole entry, with its key. Empty if it comes through an alias.
 */
text: string, };

export type RuleKind = { "is": "pay_for", choice: string, field: string, } | { "is": "pay" } | { "is": "recover", amount: string, } | { "is": "table" } | { "is": "mishap" } | { "is": "clock" } | { "is": "places", choice: string, };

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

export type Step = { "kind": "text", path: Array<PathSegment>, text: string, effects: Array<Effect> | null, } | { "kind": "block" } & Block;

export type Steps = {
/**
 * Of the list. A step that stands alone has the same.
 */
path: Array<PathSegment>, all: Array<Step>, };

export type StudyRequest = { "kind": "optimize" } & OptimizeQuestion | { "kind": "balance" } & BalanceQuestion | { "kind": "sweep" } & SweepQuestion | { "kind": "tune" } & TuneQuestion | { "kind": "sensitivity" } & SensitivityQuestion | { "kind": "trace", plan: string,
/**
 * Which trajectory, counted from 1 [default: 1]
 */
run: string | null,
/**
 * The trajectory with the min, median or max of a metric, as in days=max or injury[scout]=min
 */
pick: string | null, } | { "kind": "roll", rolls: Array<string>, } | { "kind": "rules" } | { "kind": "book" } | { "kind": "lint" };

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

/**
 * Something that names a thing which is to be removed.
 */
export type Use = {
/**
 * Such as "the rule “sleep”".
 */
user: string,
/**
 * Whether it goes too. If not, it is left with a mistake.
 */
goes: boolean, };

export type Versions = { path: string,
/**
 * What both started from. None if each was made apart.
 */
base: Content | null, ours: Content, theirs: Content, };

export type Written = { name: string, path: Array<PathSegment>,
/**
 * The whole entry, with its key. Empty if it comes through an alias.
 */
text: string, };
