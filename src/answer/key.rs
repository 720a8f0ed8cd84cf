//! Explains terms of art: in a key under a table, and in a glossary for the page.

use super::page::{Item, Table};
use super::words::{ALWAYS, NEVER, percent, rounded_up};
use crate::analysis::stats::interval::Confidence;

const TERMS: [(&str, &str); 7] = [
    ("frontier", "Frontier: the best buy at some worth."),
    ("dominated", "Dominated: another plan costs no more and does no worse."),
    ("extended", "Extended: a mix of two others does better."),
    ("not comparable", "Not comparable: too often loses a member, is lost or fails to finish."),
    ("(lost)", "(lost): too often loses the party to be compared."),
    ("(out)", "(out): too often loses a member to be compared."),
    ("(unfinished)", "(unfinished): too seldom finishes to be compared."),
];

/// The table and its key. `runs` are those behind its chances, or none if they are exact.
pub fn keyed(table: Table, runs: Option<u64>) -> Vec<Item> {
    let cells =
        || table.rows.iter().flat_map(|row| row.iter().skip(1)).map(|cell| cell.text.as_str());
    let uses = |term: &str| cells().any(|text| text.trim_end_matches('?').ends_with(term));
    let terms = TERMS.iter().filter(|(term, _)| uses(term));
    let mut lines: Vec<String> = terms.map(|(_, meaning)| meaning.to_string()).collect();
    if cells().any(|text| text.ends_with('?') && !text.contains('±')) {
        lines.push("?: luck could change it.".into());
    }
    if runs.is_some() && cells().any(|text| text.starts_with(NEVER) || text.starts_with(ALWAYS)) {
        let bound = percent(rounded_up(Confidence::new(runs, 1).around_chance(0.0).high));
        lines.push(format!(
            "Never and always are what the runs showed: the exception has a chance under {bound}."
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
        (
            "trajectories",
            "A trajectory is one party's whole downtime, played once with its own dice.",
        ),
        ("trajectory", "One party's whole downtime, played once with its own dice."),
        ("seed", "Picks the dice. The same seed always gives the same figures."),
        (
            "margins",
            "The figure after ±: with endless runs, the true average would very likely lie that close.",
        ),
        ("intents", "What you mean to be true of your game, written so that it can be checked."),
        ("tolerance", "How far a figure may move before it counts as changed."),
        ("metric", "Something that is measured at the end of each trajectory."),
        ("median", "Half of all trajectories give less, and half give more."),
        ("sd", "Standard deviation: how far a result typically lies from the mean."),
        ("horizon", "The most days that are played."),
        ("cycle", "One adventure, and the downtime after it."),
        ("param", "A named number in the rules."),
    ];
    TERMS.into_iter().filter(|(term, _)| !term.starts_with('(')).chain(others).collect()
}
