//! Describes each row of a plan found: how often it applies, what it gains, and its wording.

use std::sync::Arc;

use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Judgement;
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::stats::interval::Interval;
use crate::answer::names::named;
use crate::language::diagnostic::{Result, map_all};
use crate::language::text::{listing, spoken};
use crate::model::game::Game;
use crate::model::game::ids::{ChoiceId, Offer, PlanId};
use crate::model::game::written::{self, WrittenRow};
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Wanted, ledger_of, play_one};
use crate::study::search::{Explorer, Question};

pub const ALL_DEFAULTS: &str = "Take the first option of every choice.";
const AUDITED: u64 = 8_192;

/// A row's gain is measured on this share of the scenario's runs, or on all if they are few.
const RUNS_DIVISOR: u64 = 4;
const FEW_RUNS: u64 = 200_000;

#[derive(Debug)]
pub struct FoundRow {
    pub written: WrittenRow,
    /// Of the times that a choice is made, those in which this row makes it.
    pub share: f64,
    pub purpose: Purpose,
}

/// Why a row is in its plan.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// The plan loses this much without it.
    Gains(Interval),
    /// It loses this much without it, and also breaks a limit or misses what is wanted.
    GainsSafely(Interval),
    /// Without it, the plan would fall back on an option that is forbidden.
    KeepsBan,
    /// It gains nothing, but without it the plan would break a limit or miss what is wanted.
    KeepsLimit,
}

impl Purpose {
    pub fn gain(self) -> Option<Interval> {
        if let Purpose::Gains(gain) | Purpose::GainsSafely(gain) = self { Some(gain) } else { None }
    }
}

pub struct Weighed(pub Vec<FoundRow>);

impl Weighed {
    pub fn written(&self) -> Vec<WrittenRow> {
        self.0.iter().map(|row| row.written.clone()).collect()
    }
}

/// Plays a plan again without each of its rows, to see what that row gains. Any that it would pay to
/// drop are dropped.
pub fn weigh(
    explorer: &Explorer,
    scenario: &Scenario,
    question: &Question,
    (goal, rows): (Goal, &[WrittenRow]),
    progress: &dyn Progress,
) -> Result<Weighed> {
    let (game, runs) =
        (&scenario.game, scenario.runs.min(FEW_RUNS).max(scenario.runs / RUNS_DIVISOR));
    let without =
        |place: usize| [&rows[..place], rows.get(place + 1..).unwrap_or_default()].concat();
    // The last is the whole plan.
    let variants = map_all(0..=rows.len(), |place| {
        scenario.read_plan("found", &written::to_json(game, &without(place)))
    })?;
    let (whole, variants) = (PlanId(rows.len()), Arc::new(scenario.with_plans(variants)));
    let mut wanted = Wanted::judged(variants.clone(), &question.wants, &[goal.column(game)]);
    wanted.pairs.extend(variants.plans.keys().flat_map(|plan| goal.pairs(game, [plan, whole])));
    wanted.context = Some("this plan was made by the search".into());
    progress.expect(runs.saturating_mul(variants.plans.len() as u64));
    let results = play_one(wanted, runs, progress)?;
    let purpose = |(place, row): (usize, &WrittenRow)| {
        let uncovers = |choice: ChoiceId| {
            let fallbacks = if game.choices[choice.0].allowed.is_some() { usize::MAX } else { 1 };
            game.offers(choice).take(fallbacks).any(|offer| explorer.is_forbidden(offer))
        };
        let is_met = |want: &Judgement| want.verdict == Verdict::Holds;
        let is_sound = |plan: PlanId| {
            explorer.broken_limit(&results, plan).is_none()
                && question.judge(&results, plan).iter().all(is_met)
        };
        match goal.regret(&results, PlanId(place), whole) {
            _ if row.is_unconditional() && row.choices().any(uncovers) => Purpose::KeepsBan,
            gain if gain.value <= 0.0 && !is_sound(PlanId(place)) => Purpose::KeepsLimit,
            gain if is_sound(whole) && !is_sound(PlanId(place)) => Purpose::GainsSafely(gain),
            gain => Purpose::Gains(gain),
        }
    };
    let purposes: Vec<Purpose> = rows.iter().enumerate().map(purpose).collect();
    let gains =
        purposes.iter().enumerate().filter_map(|(place, it)| Some((place, it.gain()?.value)));
    if let Some((place, _)) =
        gains.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, gain)| *gain <= 0.0)
    {
        return weigh(explorer, scenario, question, (goal, &without(place)), progress);
    }
    let row = |((written, share), purpose): ((&WrittenRow, f64), Purpose)| FoundRow {
        written: written.clone(),
        share,
        purpose,
    };
    Ok(Weighed(rows.iter().zip(shares(scenario, rows)?).zip(purposes).map(row).collect()))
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

/// "hp is under 3", from `hp < 3`. The search writes only comparisons, joined by `and`.
pub fn condition_in_words(game: &Game, condition: &str) -> String {
    // A name that the game declares hides the built-in one.
    let names = game.values.iter().map(|it| &it.name);
    let mut names = names.chain(game.formulas.iter().map(|it| &it.name));
    let is_cycle_built_in = !names.any(|name| name.key == "cycle");
    let signs = [
        ("<=", "is at most"),
        (">=", "is at least"),
        ("==", "is"),
        ("!=", "is not"),
        ("<", "is under"),
        (">", "is over"),
    ];
    let said = |word: &str| match word.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((end @ ("lowest" | "highest"), value)) => {
            format!("the party's {end} {}", spoken(value))
        }
        Some(("sum", value)) => format!("the party's total {}", spoken(value)),
        Some(("left", deck)) => format!("the number of cards left in {}", spoken(deck)),
        _ if word == "cycle" && is_cycle_built_in => "the adventure's number".into(),
        _ => signs.iter().find(|(sign, _)| *sign == word).map_or(spoken(word), |it| it.1.into()),
    };
    Vec::from_iter(condition.split(' ').map(said)).join(" ")
}

/// When a row applies, and what it picks: "for “scout”, if hp is under 3" and "lodging: inn, food: stew".
pub fn in_words(game: &Game, rows: &[&WrittenRow]) -> Vec<[String; 2]> {
    let words = |(place, row): (usize, &&WrittenRow)| {
        let is_named_above =
            |choice| rows[..place].iter().flat_map(|it| it.choices()).any(|it| it == choice);
        let may_be_refused = |pick: &Offer| game.choices[pick.choice.0].allowed.is_some();
        let condition = row.condition.as_deref().map(|it| condition_in_words(game, it));
        let when =
            match (listing(&Vec::from_iter(row.names(game).into_iter().map(named))), condition) {
                (who, None) if !row.who.is_empty() => format!("for {who}"),
                (who, Some(condition)) if !row.who.is_empty() => {
                    format!("for {who}, if {condition}")
                }
                (_, Some(condition)) => format!("if {condition}"),
                (_, None) if row.choices().all(is_named_above) => "otherwise".into(),
                (_, None) if row.choices().any(is_named_above) => {
                    "for what is not picked above".into()
                }
                (_, None) if row.picks.iter().any(may_be_refused) => "when allowed".into(),
                (_, None) => "always".into(),
            };
        let picks: Vec<String> = row
            .pick_names(game)
            .iter()
            .map(|[choice, option]| format!("{}: {option}", spoken(choice)))
            .collect();
        [when, picks.join(", ")]
    };
    rows.iter().enumerate().map(words).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_said_without_code() {
        assert_eq!(
            condition_in_words(&Game::default(), "lowest(hit_points) <= 2 and cycle > 8"),
            "the party's lowest hit points is at most 2 and the adventure's number is over 8"
        );
    }
}
