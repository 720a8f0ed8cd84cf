//! Searches for best play before and after a change, to show what it does to players who adapt.

use std::sync::Arc;

use serde_json::Value;

use super::describe::PRODUCTS;
use crate::analysis::judging::appraisal::Appraisal;
use crate::analysis::judging::goal::Goal;
use crate::analysis::results::{Cell, margin};
use crate::analysis::stats::interval::Interval;
use crate::answer::Answer;
use crate::answer::metrics::given_worth;
use crate::answer::options::{figure_name, goal_name};
use crate::answer::page::{Item, Page, Table, TableCell};
use crate::answer::sheet::{Sheet, row};
use crate::answer::summary::ends;
use crate::answer::words::{amount, between, counted, signed, uncapitalised};
use crate::language::diagnostic::{Error, Result, map_all};
use crate::model::game::Game;
use crate::model::game::ids::PlanId;
use crate::model::game::written::WrittenRow;
use crate::model::scenario::Scenario;
use crate::study::optimize::in_words;
use crate::study::play::{Progress, Wanted, play};
use crate::study::search::{Explorer, Request};

/// Best play before and after.
pub struct BestPlayChange {
    sides: [Side; 2],
    /// For each goal: its figure on each side, and the change in it.
    figures: Vec<([f64; 2], Interval)>,
}

/// A goal, an option's names, and its verdict on each side where it has one.
type Verdicts<'a> = (Goal, [&'a str; 2], [Option<&'static str>; 2]);

struct Side {
    /// With the expert for each goal, and as many runs as experts are played for.
    scenario: Arc<Scenario>,
    /// The best plan found for each goal.
    plans: Vec<Vec<WrittenRow>>,
    goals: Vec<Goal>,
    appraisals: Vec<Appraisal>,
}

/// Each side starts from the other's plans too, so that a lucky find is not taken for a change.
pub fn shift(
    old: &Arc<Scenario>,
    new: &Arc<Scenario>,
    request: &Request,
    progress: &dyn Progress,
) -> Result<BestPlayChange> {
    let questions = [request.read(old)?, request.read(new)?];
    let [was, is] =
        [(old, &questions[0]), (new, &questions[1])].map(|(it, asked)| match asked.any_goal() {
            goal @ Goal::Worth(_) => figure_name(&it.game, goal),
            goal => goal_name(&it.game, goal),
        });
    if was != is {
        return Err(Error::new(format!("the goal is {was} before the change, and {is} after"))
            .help("name one metric with `--maximize` or `--minimize`"));
    }
    let mut before = Explorer::new(old.clone(), questions[0].clone(), progress)?;
    let old_goals = before.survey(false)?;
    let new_goals = questions[1].goal.map_or(old_goals.clone(), |goal| vec![goal]);
    let mut after = Explorer::new(new.clone(), questions[1].clone(), progress)?;
    after.learn(&before.bests(&old_goals)?);
    after.search_at(&new_goals)?;
    before.learn(&after.bests(&new_goals)?);
    let side = |explorer: &mut Explorer,
                scenario: &Scenario,
                goals: Vec<Goal>|
     -> Result<(Side, Vec<Value>)> {
        let offers = if request.skips_verdicts { Vec::new() } else { explorer.offers() };
        let (mut appraisals, mut experts, mut runs) = (Vec::new(), Vec::new(), scenario.runs);
        for mut expertise in explorer.train(&goals)? {
            explorer.check_wants(expertise.goal)?;
            appraisals.extend(explorer.appraise(&mut expertise, &offers, &offers)?);
            experts.push(expertise.plan());
            runs = runs.min(expertise.fresh_runs(scenario.runs));
        }
        let (bests, plans) =
            (explorer.bests(&goals)?, map_all(&goals, |&goal| explorer.best(goal))?);
        let scenario = Scenario { runs, ..scenario.with_plans(experts) }.into();
        Ok((Side { scenario, plans, goals, appraisals }, bests))
    };
    let (before, learned) = side(&mut before, old, old_goals)?;
    after.learn(&learned);
    let sides = [before, side(&mut after, new, new_goals)?.0];
    Ok(BestPlayChange { figures: figures(&sides, progress)?, sides })
}

impl Side {
    fn cells(&self, place: usize) -> Vec<(Cell, f64)> {
        let (goal, plan) = (self.goals[place], PlanId(place));
        let terms = goal.terms(&self.scenario.game).into_iter();
        terms.map(|(column, by)| (Cell { plan, column }, goal.sign() * by)).collect()
    }

    fn plan(&self, place: usize) -> String {
        let words = in_words(&self.scenario.game, &self.plans[place].iter().collect::<Vec<_>>());
        let rows: Vec<String> = words.into_iter().map(|row| row.join(": ")).collect();
        if rows.is_empty() { "the first option of every choice".into() } else { rows.join("; ") }
    }
}

fn figures([old, new]: &[Side; 2], progress: &dyn Progress) -> Result<Vec<([f64; 2], Interval)>> {
    let (places, runs) = (0..new.goals.len(), new.scenario.runs);
    let pairs = |place| old.cells(place).into_iter().zip(new.cells(place));
    let across: Vec<_> = places
        .clone()
        .flat_map(pairs)
        .map(|((before, _), (after, _))| (before, 1, after))
        .collect();
    let wanted = [old, new].map(|side| Wanted::searched(side.scenario.clone(), side.goals[0]));
    progress.expect(runs.saturating_mul(2 * places.len() as u64));
    let results = play(wanted.into(), &across, runs, progress)?;
    let of_goal = |place| {
        let (mut figures, mut change) = ([0.0; 2], Interval::exactly(0.0));
        // The margins of cost and effect are added whole, which can only widen the range.
        for ((before, by), (after, _)) in pairs(place) {
            let part =
                results[1].difference(after, &results[0], before).interval(results[1].confidence);
            let [below, above] =
                margin::signed([part.value - part.low, part.high - part.value], by);
            let value = by * part.value;
            change = Interval {
                value: change.value + value,
                low: change.low + value - below,
                high: change.high + value + above,
            };
            figures = [
                figures[0] + by * results[0].of(before).mean,
                figures[1] + by * results[1].of(after).mean,
            ];
        }
        (figures, change)
    };
    Ok(places.map(of_goal).collect())
}

impl BestPlayChange {
    fn game(&self) -> &Game {
        &self.sides[1].scenario.game
    }

    fn verdicts(&self) -> Vec<Verdicts<'_>> {
        let mut all: Vec<Verdicts> = Vec::new();
        for (when, side) in self.sides.iter().enumerate() {
            for appraisal in &side.appraisals {
                let place = side.goals.iter().position(|goal| *goal == appraisal.goal).unwrap_or(0);
                let goal = self.sides[1].goals[place];
                let names = side.scenario.game.offer_names(appraisal.offer);
                let known = all.iter().position(|row| (row.0, row.1) == (goal, names));
                let index = known.unwrap_or_else(|| {
                    all.push((goal, names, [None; 2]));
                    all.len() - 1
                });
                all[index].2[when] = Some(appraisal.role().name());
            }
        }
        all
    }

    fn headline(&self, moved: usize) -> Vec<String> {
        let (game, new) = (self.game(), &self.sides[1]);
        let size = |place: usize| {
            self.figures[place].1.value.abs()
                / self.figures[place].0[0].abs().max(f64::MIN_POSITIVE)
        };
        let most =
            (0..self.figures.len()).max_by(|&a, &b| size(a).total_cmp(&size(b))).unwrap_or(0);
        let (goal, ([was, is], change)) = (new.goals[most], self.figures[most]);
        let [was_shown, is_shown] = [was, is].map(|figure| amount(game, goal.column(game), figure));
        let tolerance = Goal::tolerance(&new.scenario, was, None);
        let how = match (change.low > tolerance, change.high < -tolerance) {
            (false, false) if change.high <= tolerance && change.low >= -tolerance => {
                "barely moves"
            }
            (false, false) => "may not have moved",
            (rose, _) if rose == (goal.sign() > 0.0) => "gets worse",
            _ => "gets better",
        };
        let when = goal
            .worth()
            .map_or(String::new(), |worth| uncapitalised(&given_worth(game, worth)) + ", ");
        let at_most = if new.goals.len() > 1 { "at most, " } else { "" };
        let mut sentences = vec![format!(
            "The best play found {how}: {at_most}{when}{} goes from {was_shown} to {is_shown}.",
            figure_name(game, goal)
        )];
        sentences.extend((!new.appraisals.is_empty()).then(|| match moved {
            0 => "No verdict on an option moved.".to_owned(),
            moved => format!("{} on options moved.", counted(moved, "verdict")),
        }));
        sentences
    }

    /// Puts itself ahead of what the change did to the plans typed.
    pub fn add_to<Facts>(&self, answer: &mut Answer<Facts>) {
        let (game, [old, new], verdicts) = (self.game(), &self.sides, self.verdicts());
        let places = || new.goals.iter().copied().enumerate();
        let figures = places().map(|(place, goal)| {
            let ((figures, change), column) = (self.figures[place], goal.column(game));
            let [was, is] = figures.map(|it| TableCell::figure(amount(game, column, it), it));
            let change =
                TableCell::figure(between(change, |it| signed(game, column, it)), change.value);
            vec![goal_name(game, goal).into(), was, is, change]
        });
        let plans = places().map(|(place, goal)| {
            vec![goal_name(game, goal).into(), old.plan(place).into(), new.plan(place).into()]
        });
        let moved =
            verdicts.iter().filter(|(.., [was, is])| was != is).map(|(goal, names, roles)| {
                let [was, is] = roles.map(|role| TableCell::from(role.unwrap_or("(none)")));
                vec![names.join(": ").into(), goal_name(game, *goal).into(), was, is]
            });
        let lead = if new.goals[0].worth().is_some() { "worth" } else { "goal" };
        let moved = Table::new(["option", lead, "before", "after"], moved);
        let mut own = Page { finding: self.headline(moved.rows.len()), ..Page::default() };
        own.add_brief(
            "Best play",
            [Item::from(Table::new([lead, "before", "after", "change"], figures))],
        );
        own.add_brief("The plans found", [Table::new([lead, "before", "after"], plans).into()]);
        own.add_brief("Verdicts that moved", [moved.into()]);
        let page = &mut answer.page;
        page.finding[0] = format!("Among your own plans: {}", uncapitalised(&page.finding[0]));
        page.finding.splice(0..0, own.finding);
        page.choices = None;
        page.sections.splice(0..0, own.sections);

        let figures = places().map(|(place, goal)| {
            let ([was, is], change) = self.figures[place];
            [row![goal.worth(), was, is], ends(change), row![old.plan(place), new.plan(place)]]
                .concat()
        });
        let header = "worth,old,new,difference,ci_low,ci_high,old_plan,new_plan".split(',');
        answer.sheets.push(
            Sheet::new(PRODUCTS.tables[1], header, figures).printed_as("best").in_coins_of(game),
        );
        let rows = verdicts.iter().map(|(goal, [choice, option], [was, is])| {
            row![goal.worth(), *choice, *option, *was, *is]
        });
        let header = "worth,choice,option,old,new".split(',');
        answer.sheets.push(
            Sheet::new(PRODUCTS.tables[2], header, rows).printed_as("options").in_coins_of(game),
        );
    }
}
