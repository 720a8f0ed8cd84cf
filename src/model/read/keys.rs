//! The keys that each part of a file takes, with a line on each for editors to show.

pub type Keys = &'static [(&'static str, &'static str)];

/// The format version that this build reads and writes.
pub const FORMAT: u32 = 1;

pub const SCENARIO: Keys = &[
    ("format", "The format's version: 1"),
    ("title", "The heading of reports"),
    ("doc", "The question that this scenario asks"),
    ("rules", "A built-in rulebook's name, a path from this file, or a rulebook in place"),
    (
        "set",
        "Overrides by path: a param, choice.option.field, party.value, members.name.value, days or cycles",
    ),
    ("params", "Named constants of the scenario's own, such as a plan's threshold"),
    ("days", "The most days played, in each cycle"),
    ("cycles", "How many adventures, each with its downtime: 1 if left out"),
    ("adventure", "Rules that run at the start of each cycle, added to the rulebook's"),
    ("lost", "The party's bad ending, in place of the rulebook's"),
    ("until", "When downtime is over, in place of the rulebook's; `never` plays every day"),
    ("runs", "How many times each plan is played, such as 250k or 1M"),
    ("seed", "Picks the dice"),
    ("party", "Starts of the party's values"),
    ("members", "Each member's name, with their starts, traits and `count`, in acting order"),
    ("parties", "Several parties to answer for: each one's name, and how it differs"),
    ("plans", "Each plan's name and its row, or list of rows"),
    ("metrics", "More things to measure"),
    ("compare", "Which metrics count as cost and effect"),
    ("search", "What `optimize` aims for, and may pick and see, added to the rulebook's"),
    ("expect", "Design intents, such as `inn.days < barn.days`"),
    ("tolerance", "How far each metric may move before it counts as changed"),
];

pub const PARTY: Keys = &[
    ("party", "Starts of the party's values, over the scenario's"),
    ("members", "Its members, in place of the scenario's"),
    ("set", "Overrides by path, over the scenario's"),
    ("days", "The most days played, in each cycle"),
    ("cycles", "How many adventures, each with its downtime"),
    ("expect", "Design intents for this party alone"),
    ("doc", "Free text"),
];

pub const RULEBOOK: Keys = &[
    ("format", "The format's version: 1"),
    ("title", "The rulebook's name"),
    ("doc", "What it models, and whom to credit"),
    ("extends", "The rulebook that this one changes: a built-in name or a path"),
    ("day_name", "What reports call a day"),
    ("currency", "Each coin's worth in the smallest coin"),
    ("params", "Named constants"),
    ("dice", "Custom dice, each a list of faces"),
    ("decks", "Decks of cards, which are drawn without replacement"),
    ("party", "Values that the party shares"),
    ("member", "Values that each member has"),
    ("choices", "What plans pick from: choice, then option, then field"),
    ("party_choices", "As choices, with one pick a day for everyone"),
    ("traits", "As choices, but given to a member by the scenario, and changed only by rules"),
    ("allowed", "For a choice, the condition that an option must meet to be picked"),
    ("formulas", "Named expressions: `name` or `name(a, b)`"),
    ("procedures", "Named blocks: `name` or `name(a, b)`"),
    ("setup", "Rules that run once, before the first day"),
    ("adventure", "Rules that run at the start of each cycle: loot, wounds, levels"),
    ("rules", "Rules that run every day, in order"),
    ("out", "When a member is dead or gone"),
    ("until", "When downtime is over for the party"),
    ("lost", "The party's bad ending, after which nothing more is played"),
    ("metrics", "What is measured at the end"),
    ("compare", "Which metrics count as cost and effect"),
    ("search", "What `optimize` aims for, and may pick and see"),
];

pub const SEARCH: Keys = &[
    ("choices", "What the players decide; the rest are as in the first plan"),
    ("forbid", "Options that are not theirs to pick, as choice.option"),
    ("allow", "Lifts a rulebook's ban"),
    ("sees", "The values and formulas that a row may test"),
    ("hides", "Those that it may not"),
    ("worth", "The worths of a unit of effect at which options are judged"),
    ("maximize", "The goal: the metric whose mean is to be highest"),
    ("minimize", "The goal: the metric whose mean is to be lowest"),
    ("want", "Conditions on the plan found, such as `out < 1%`"),
    ("rows", "The most rows in a plan found"),
    ("effort", "Multiplies the work that the search may do"),
];

pub const PARAM: Keys = &[
    ("value", "The constant"),
    ("doc", "What it means"),
    ("range", "Its plausible values, as low..high"),
    ("assumed", "Why it is a guess, and not the book's word"),
];

pub const VALUE: Keys = &[
    ("start", "What it starts at; 0 if left out"),
    ("min", "It never goes below this"),
    ("max", "It never goes above this"),
    ("unit", "`money`, or any word"),
    ("doc", "What it means"),
];

pub const METRIC: Keys = &[
    ("value", "What is measured"),
    ("unit", "`money`, `chance`, or any word"),
    ("better", "`lower` or `higher`"),
    ("party", "The party's figure: the `sum` or the `mean`; for a chance, `any` member or `all`"),
    ("per", "Makes it a ratio: the mean of `value` over the mean of this"),
    ("doc", "What it means"),
];

pub const COMPARE: Keys = &[
    ("cost", "The metric that a plan pays"),
    ("effect", "The metric that it pays for"),
    ("out_margin", "How much more often than the best a plan may lose a member: 1%"),
    ("finished_margin", "How much less often than the best a plan may finish: 10%"),
];

const COLUMN: (&str, &str) = ("column", "With a table's file, the heading of the column to read");

pub const BLOCK: Keys = &[
    ("for", "`member`: each in turn. `party`: once"),
    ("best", "With `for: member`, visit only the member with the most of this"),
    ("if", "A condition"),
    ("else", "The block for when the condition fails"),
    ("repeat", "At most this many passes"),
    ("while", "With `repeat`, stop when this is false"),
    ("do", "The block to run"),
    ("cases", "A list of `if` with `do`, of which the first that holds runs"),
    ("roll", "What selects the table's row"),
    (
        "table",
        "Rows such as `1-3 poor` or `4+`, each with its block; a list of weights; or a table's file",
    ),
    COLUMN,
    ("name", "A label for traces and counts"),
    ("doc", "Free text"),
];

pub const FORMULA: Keys = &[
    ("roll", "What selects the table's row"),
    ("rows", "With `columns`, what selects the row of a table with two axes"),
    ("columns", "What selects its column"),
    ("table", "Rows, each with its expression; a list of weights; or a table's file"),
    COLUMN,
    ("doc", "Free text"),
];

/// What a weighted row takes besides `do` or `value`.
pub const WEIGHTED: Keys = &[
    ("weight", "How often it comes up beside the others: a number or a percentage"),
    ("label", "Its name in traces and counts"),
    ("doc", "Free text"),
];

pub const DECK: Keys = &[
    ("cards", "A list of faces, or of `{ cards, face }` for several alike"),
    ("for", "`member`: a deck each. `party`: one for all"),
    ("doc", "Free text"),
];

/// What a rule takes besides the keys of a block.
pub const RULE: Keys = &[
    ("off", "`true` keeps the rule in the file, and out of play"),
    ("before", "Put this rule before that one"),
    ("after", "Put this rule after that one"),
    (
        "even_when_out",
        "`true` if a party's rule is meant to go on charging once every member is out",
    ),
];

/// What a plan's row takes besides choices.
pub const ROW: Keys = &[
    ("if", "A condition, read for the member"),
    ("who", "A member's name, or a list of names"),
    ("set", "Overrides that hold for this whole plan"),
    ("doc", "Free text"),
];

/// What a plan's row also takes, unless a choice has the name.
pub const LIKE: Keys = &[("like", "Another plan, whose rows this row stands for")];

pub fn names(keys: Keys) -> Vec<&'static str> {
    keys.iter().map(|(name, _)| *name).collect()
}
