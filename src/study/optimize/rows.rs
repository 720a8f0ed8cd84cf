//! Describes each row of a plan found: how often it applies, what it gains, and its wording.

use crate::analysis::judging::goal::Goal;
use crate::analysis::stats::interval::Interval;
use crate::language::diagnostic::Result;
use crate::language::text::listing;
use crate::model::game::Game;
use crate::model::game::ids::{ChoiceId, Offer, OptionId};
use crate::model::game::written::{self, WrittenRow};
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, ledger_of};
use crate::study::search::regrets;

const AUDITED: u64 = 8_192;

#[derive(Debug)]
pub struct FoundRow {
    pub written: WrittenRow,
    /// Of the times that a choice is made, those in which this row makes it.
    pub share: f64,
    /// None if the plan would then fall back on an option that is forbidden.
    pub loss_if_dropped: Option<Interval>,
}

/// Plays each plan again without each of its rows, to see what that row gains.
pub fn weigh(
    scenario: &Scenario,
    plans: &[(Goal, Vec<WrittenRow>)],
    is_forbidden: impl Fn(Offer) -> bool,
    progress: &dyn Progress,
) -> Result<Vec<Vec<FoundRow>>> {
    let read =
        |rows: &[WrittenRow]| scenario.read_plan("found", &written::to_json(&scenario.game, rows));
    let (mut variants, mut pairs) = (Vec::new(), Vec::new());
    for (goal, rows) in plans.iter().filter(|(_, rows)| !rows.is_empty()) {
        let whole = variants.len();
        variants.push(read(rows)?);
        for place in 0..rows.len() {
            pairs.push((*goal, [variants.len(), whole]));
            variants.push(read(&[&rows[..place], &rows[place + 1..]].concat())?);
        }
    }
    let mut losses = regrets(scenario, variants, &pairs, progress)?.into_iter();
    let mut of_plan = |rows: &Vec<WrittenRow>| {
        let row = |(written, share): (&WrittenRow, f64)| {
            let uncovers = |choice| is_forbidden(Offer { choice, option: OptionId(0) });
            let is_required = written.is_unconditional() && written.choices().any(uncovers);
            FoundRow {
                written: written.clone(),
                share,
                loss_if_dropped: losses.next().filter(|_| !is_required),
            }
        };
        Ok(rows.iter().zip(shares(scenario, rows)?).map(row).collect())
    };
    plans.iter().map(|(_, rows)| of_plan(rows)).collect()
}

/// Plays the plan with a row for each pick, and one for each default, so that all are counted.
fn shares(scenario: &Scenario, rows: &[WrittenRow]) -> Result<Vec<f64>> {
    let game = &scenario.game;
    let mut single: Vec<WrittenRow> =
        rows.iter().flat_map(|row| row.choices().map(|choice| row.only(choice))).collect();
    let choices: Vec<ChoiceId> = single.iter().flat_map(WrittenRow::choices).collect();
    for choice in (0..game.choices.len()).map(ChoiceId).filter(|it| choices.contains(it)) {
        // Where the first option is not allowed, a later one is the default.
        let most = if game.choices[choice.0].allowed.is_some() { usize::MAX } else { 1 };
        let default = |offer| WrittenRow { picks: vec![offer], ..WrittenRow::default() };
        single.extend(game.offers(choice).take(most).map(default));
    }
    let plan = scenario.read_plan("found", &written::to_json(game, &single))?;
    let ledger = ledger_of(scenario, &plan, scenario.runs.min(AUDITED))?;
    let times: Vec<f64> =
        ledger.counts.iter().filter(|it| it.rule.is_none()).map(|it| it.times).collect();
    let total = |choice| {
        let own = single.iter().zip(&times).filter(|(row, _)| row.choices().eq([choice]));
        own.map(|(_, times)| times).sum::<f64>()
    };
    let mut each = choices.iter().zip(&times).map(|(&choice, times)| times / total(choice));
    Ok(rows
        .iter()
        .map(|row| each.by_ref().take(row.choices().count()).fold(0.0, f64::max))
        .collect())
}

/// When a row applies, and what it picks: "scout, if hp < 3" and "lodging inn and food stew".
pub fn in_words(game: &Game, rows: &[&WrittenRow]) -> Vec<[String; 2]> {
    let words = |(place, row): (usize, &&WrittenRow)| {
        let is_named_above =
            |choice| rows[..place].iter().flat_map(|it| it.choices()).any(|it| it == choice);
        let may_be_refused = |pick: &Offer| game.choices[pick.choice.0].allowed.is_some();
        let when = match (listing(&row.names(game)), &row.condition) {
            (who, None) if !row.who.is_empty() => who,
            (who, Some(condition)) if !row.who.is_empty() => format!("{who}, if {condition}"),
            (_, Some(condition)) => format!("if {condition}"),
            (_, None) if row.choices().any(is_named_above) => "otherwise".into(),
            (_, None) if row.picks.iter().any(may_be_refused) => "when allowed".into(),
            (_, None) => "always".into(),
        };
        let picks: Vec<String> = row.pick_names(game).iter().map(|names| names.join(" ")).collect();
        [when, picks.join(", ")]
    };
    rows.iter().enumerate().map(words).collect()
}
