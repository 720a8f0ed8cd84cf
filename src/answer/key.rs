//! Explains terms of art: in a key under a table, and in a glossary for the page.

use super::page::{Item, Table};
use super::words::{ALWAYS, NEVER, capitalised, column_name, number, percent, rounded_up};
use crate::analysis::stats::interval::Confidence;
use crate::model::game::campaign::Loss;
use crate::model::game::ids::ColumnId;
use crate::model::game::{DAYS_COLUMN, FINISHED_COLUMN, Game};

const RULED_OUT: &str = "ruled out";
const TERMS: [(&str, &str); 7] = [
    (
        "best buy",
        "A best buy: the best value for at least some players, be they thrifty or free-spending.",
    ),
    (
        "beaten by a mix",
        "Beaten by a mix: no one plan beats it on both counts, but for any player either a cheaper plan or a dearer one is better value.",
    ),
    ("beaten by", "Beaten by a plan: that plan costs no more, and does no worse."),
    (RULED_OUT, "Ruled out: too many of its runs go wrong."),
    ("(lost)", "(lost): ruled out, since it too often loses the party."),
    ("(out)", "(out): ruled out, since it too often loses a member."),
    ("(unfinished)", "(unfinished): ruled out, since it too seldom finishes."),
];

/// What the metrics among a table's headings mean.
fn headings(game: &Game, table: &Table) -> Vec<String> {
    let ending = game.lost.as_ref().map_or("", |it| it.at.text().trim());
    let lost =
        format!("the party met the bad ending that you set (`{ending}`), and played no further");
    let meaning = |column| match column {
        DAYS_COLUMN if game.is_campaign() => "how long all the downtimes took together",
        DAYS_COLUMN if game.until.is_some() => {
            "how long downtime took, where one that never finishes counts as all the time allowed"
        }
        FINISHED_COLUMN if game.until.is_some() && game.is_campaign() => {
            "the party was done with its last downtime before the time allowed ran out"
        }
        FINISHED_COLUMN if game.until.is_some() => {
            "the party was done with its downtime, by the rules' own test, before the time allowed ran out"
        }
        _ if game.out_column() == Some(column) => "a member died or left",
        _ if game.lost_column() == Some(column) => &lost,
        _ if column > FINISHED_COLUMN => game.metric_of(column).doc.trim_end_matches('.'),
        _ => "",
    };
    let all = game.party_columns().map(|column| (column_name(game, column), meaning(column)));
    let shown = all.filter(|(name, meaning)| table.header.contains(name) && !meaning.is_empty());
    shown.map(|(name, meaning)| format!("{}: {meaning}.", capitalised(&name))).collect()
}

/// The first of [`TERMS`] that a cell uses.
fn term_in(cell: &str) -> Option<&'static str> {
    TERMS.iter().map(|(term, _)| *term).find(|term| cell.contains(term))
}

/// What those of [`TERMS`] mean that a table has anywhere in it.
pub fn terms_in(game: &Game, table: &Table) -> Vec<String> {
    let cells = || table.rows.iter().flatten().flat_map(|cell| cell.text.split("; "));
    let used = TERMS.iter().filter(|(term, _)| cells().any(|text| term_in(text) == Some(term)));
    let explained = |&(term, meaning): &(&str, &str)| match term {
        RULED_OUT => format!("Ruled out: {}.", why_ruled_out(game)),
        _ => meaning.into(),
    };
    used.map(explained).collect()
}

/// The limits that a plan must keep to, if it is to be ranked.
pub fn why_ruled_out(game: &Game) -> String {
    let Some(compare) = game.compare else { return "too many of its runs go wrong".into() };
    let is_limited = |column: Option<ColumnId>| column.is_some_and(|it| it != compare.effect);
    let losses = Loss::ALL.into_iter().filter(|&loss| is_limited(game.loss_column(loss)));
    let losses = Vec::from_iter(losses.map(Loss::of_whom)).join(" or ");
    let more =
        |margin: f64| format!("in at least {} more of every 100 runs", number(100.0 * margin));
    let limits = [
        (!losses.is_empty()).then(|| format!("loses {losses} {}", more(compare.out_margin))),
        is_limited(game.until.as_ref().map(|_| FINISHED_COLUMN))
            .then(|| format!("fails to finish, for any reason, {}", more(compare.finished_margin))),
    ];
    let limits = Vec::from_iter(limits.into_iter().flatten()).join(", or ");
    format!(
        "it is too risky. Either most of its runs go wrong, or it falls behind the safest plan: it {limits}"
    )
}

/// The table and its key. `runs` are those behind its chances, or none if they are exact.
pub fn keyed(game: &Game, table: Table, runs: Option<u64>) -> Vec<Item> {
    let cells =
        || table.rows.iter().flat_map(|row| row.iter().skip(1)).map(|cell| cell.text.as_str());
    let mut lines = [headings(game, &table), terms_in(game, &table)].concat();
    if cells().any(|text| text.ends_with('?') && !text.contains('±')) {
        lines.push("A question mark: luck could change that status.".into());
    }
    if runs.is_some() && cells().any(|text| text.starts_with(NEVER) || text.starts_with(ALWAYS)) {
        let bound = percent(rounded_up(Confidence::new(runs, 1).around_chance(0.0).high));
        lines.push(format!(
            "Never and always are what these runs showed. A rare exception is possible, with a chance under {bound}."
        ));
    }
    let key = (!lines.is_empty()).then(|| Item::Text(lines.join(" ")));
    [table.into()].into_iter().chain(key).collect()
}

/// Terms of art, in lower case, for a page that can explain each where it stands.
pub fn glossary() -> Vec<(&'static str, &'static str)> {
    let others = [
        (
            "best buy",
            "The plan with the lowest cost, once its effect is counted at what that is worth to you.",
        ),
        ("worth", "What you, or your players, would pay for one unit of the effect."),
        ("runs", "A run is one party's whole downtime, played once with its own dice."),
        (
            "total cost",
            "What a plan costs, once its effect is counted at what that is worth to you.",
        ),
        ("seed", "Picks the dice. The same seed always gives the same figures."),
        (
            "margins",
            "The figure after ±: with endless runs, the true average would very likely lie that close.",
        ),
        ("intents", "What you mean to be true of your game, written so that it can be checked."),
        ("tolerance", "How far a figure may move before it counts as changed."),
        ("metric", "Something that is measured at the end of each run."),
        ("median", "Half of all runs give less, and half give more."),
        ("sd", "Standard deviation: how far a result typically lies from the mean."),
        ("cycle", "One adventure, and the downtime after it."),
        ("param", "A named number in the rules."),
    ];
    TERMS
        .into_iter()
        .filter(|(term, _)| ["beaten by a mix", RULED_OUT].contains(term))
        .chain(others)
        .collect()
}
