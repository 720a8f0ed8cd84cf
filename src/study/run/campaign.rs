//! How a campaign's money and losses develop from cycle to cycle, in sentences and charts.

use indexmap::IndexSet;

use super::charts::highlighted;
use super::measure::Run;
use super::time_axis::{TimeAxis, lines_note, sample_note};
use crate::analysis::audit::ledger::{chief_values, flows_of};
use crate::analysis::audit::money_trend::{MoneyTrend, Trend};
use crate::answer::chart::{Axis, Chart, Ink, Mark, Panel};
use crate::answer::names::{named, plan_named};
use crate::answer::words::{amount, capitalised, column_name, in_unit, percent};
use crate::language::text::spoken;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::game::{DAYS_COLUMN, FINISHED_COLUMN, Unit};

pub const TREND_KEY: &str = "How money grows or shrinks is measured over the later half of the adventures, as an average of all parties, any lost ones too.";
const MOST_PANELS: usize = 6;
const MOST_BARS: usize = 60;

/// Where the money is heading under the first few plans that the charts highlight.
pub fn headline(run: &Run) -> Option<String> {
    const MOST_TOLD: usize = 3;
    let scenario = &run.standing.results.scenario;
    let plans =
        highlighted(&run.standing).plans.into_iter().filter(|_| scenario.game.is_campaign());
    let clause = |plan| Some(format!("with {} {}", plan_named(scenario, plan), story(run, plan)?));
    let clauses = Vec::from_iter(plans.filter_map(clause).take(MOST_TOLD));
    (!clauses.is_empty()).then(|| capitalised(&clauses.join("; ")) + ".")
}

fn story(run: &Run, plan: PlanId) -> Option<String> {
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let MoneyTrend { trend, half_lost_by } =
        MoneyTrend::of(game, &run.timelines[plan], run.audited);
    let money = trend.zip(game.purse_column()).map(|(trend, column)| {
        let (name, show) = (column_name(game, column), |sum| rounded(run, column, sum));
        match trend {
            Trend::Moving { each_cycle, was_otherwise } => format!(
                "the {name} {} by about {} an adventure{}",
                if each_cycle > 0.0 { "grows" } else { "shrinks" },
                show(each_cycle.abs()),
                if was_otherwise { " in the long run" } else { "" }
            ),
            Trend::Steady(level) => format!("the {name} holds at about {}", show(level)),
            Trend::Empty(cycle) => {
                format!("the {name} runs out, for half of all parties by adventure {cycle}")
            }
            Trend::Drained => format!("the {name} runs out"),
        }
    });
    let lost = game.lost_column().map_or(0.0, |column| results.mean(plan, column));
    let loss = match half_lost_by {
        Some(cycle) => Some(format!("half of all parties are lost by adventure {cycle}")),
        None => (lost >= 0.01)
            .then(|| format!("{} of parties are lost by adventure {}", percent(lost), game.cycles)),
    };
    match (money, loss) {
        (Some(money), Some(loss)) => Some(format!("{money}, and {loss}")),
        (money, loss) => money.or(loss),
    }
}

/// Rounds to two significant figures, in the largest coin that gives as many.
fn rounded(run: &Run, column: ColumnId, sum: f64) -> String {
    let game = &run.standing.results.scenario.game;
    let mut coins = game.currency.coins().iter().map(|coin| f64::from(coin.worth));
    let coin = coins.find(|worth| 10.0 * worth <= sum.abs()).unwrap_or(1.0);
    let step = coin * 10_f64.powf((sum.abs() / coin).max(1e-9).log10().floor() - 1.0);
    amount(game, column, (sum / step).round() * step)
}

pub fn chart(run: &Run) -> Option<Chart> {
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let (highlighted, steps) =
        (highlighted(&run.standing), game.is_campaign().then(|| TimeAxis::cycles(game))?);
    let moves = |column: &ColumnId| {
        let of_cycle =
            |cycle| run.timelines.iter().filter_map(move |it| it.after_cycle(cycle, *column));
        let mut means = (1..=game.cycles).flat_map(of_cycle).map(|it| it.mean);
        means.next().is_some_and(|first| means.any(|mean| mean != first))
    };
    let rest = game.party_columns().filter(|it| ![DAYS_COLUMN, FINISHED_COLUMN].contains(it));
    let others =
        game.lost_column().into_iter().chain(game.compared_columns()).chain(rest).filter(moves);
    let mut columns: IndexSet<ColumnId> = game.purse_column().into_iter().chain(others).collect();
    columns.extend(columns.is_empty().then_some(DAYS_COLUMN));
    let panels = columns.into_iter().take(MOST_PANELS).map(|it| steps.panel(run, &highlighted, it));
    let title = headline(run).unwrap_or_else(|| {
        format!("How the party stands after each of {} adventures", game.cycles)
    });
    let chart =
        Chart::new("cycles", "cycles.csv", title, lines_note(run, "lost"), panels.collect());
    let height = if chart.panels.len() > 2 { 380 } else { chart.height };
    Some(Chart { height, ..chart }.with_legend(highlighted.legend(&results.scenario)))
}

/// What each rule adds to the money and takes from it, cycle by cycle.
pub fn sources(run: &Run) -> Option<Chart> {
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    run.audited.filter(|_| game.is_campaign())?;
    let in_hand = game.purse_column().map(|it| game.values_read(&game.metric_of(it).value));
    let mut values = in_hand.into_iter().flatten().chain(chief_values(game, &run.ledgers().raw));
    let value = values.find(|&it| game.value(it).unit == Unit::Money)?;
    let (highlighted, name) = (highlighted(&run.standing), game.value(value).name.text());
    let plans = || highlighted.plans.iter().copied().take(MOST_PANELS);
    let totals: Vec<_> =
        plans().flat_map(|plan| flows_of(&run.ledgers()[plan].flows, value)).collect();
    let rules: IndexSet<&str> = totals.iter().map(|(rule, _)| *rule).collect();
    let stride = (game.cycles as usize).div_ceil(MOST_BARS);
    let mut heights = vec![0.0];
    let mut bars = |plan: PlanId| {
        let mut marks = Vec::new();
        for (ledger, cycle) in run.ledgers()[plan].cycles().zip(1_u32..).step_by(stride) {
            let [left, right] = [-0.4, 0.4].map(|it| f64::from(cycle) + it * stride as f64);
            let mut ends = [0.0; 2];
            for (rule, flows) in flows_of(&ledger, value) {
                let ink = Ink::nth(rules.get_index_of(rule).unwrap_or(0));
                let sides = [(0, 1.0, "adds"), (1, -1.0, "takes")];
                for (side, sign, verb) in sides.into_iter().filter(|(side, ..)| flows[*side] > 0.0)
                {
                    let sum = in_unit(game, &Unit::Money, flows[side]);
                    let tip = format!("Cycle {cycle}: {rule} {verb} {sum}");
                    let from = ends[side];
                    ends[side] += sign * flows[side];
                    marks.extend(Mark::bar((left, from), (right, ends[side]), ink, tip));
                }
            }
            heights.extend(ends);
        }
        (plan, marks)
    };
    let drawn: Vec<_> = plans().map(&mut bars).collect();
    let panel = |(plan, marks): (PlanId, Vec<Mark>)| Panel {
        title: results.plan_name(plan).into(),
        x: Axis::new("cycle".into(), game, &Unit::Plain, [0.7, f64::from(game.cycles) + 0.3])
            .whole(),
        y: Axis::new("taken (below) and added (above)".into(), game, &Unit::Money, heights.clone()),
        marks,
    };
    let largest = |side: usize| {
        let all = totals.iter().filter(|(_, flows)| flows[side] > 0.0);
        all.max_by(|a, b| a.1[side].total_cmp(&b.1[side])).map_or("nothing", |(rule, _)| rule)
    };
    let title = format!(
        "The {} gains most from {}, and loses most to {}",
        spoken(name),
        named(&spoken(largest(0))),
        named(&spoken(largest(1)))
    );
    let subtitle = format!(
        "What each rule did in each cycle, on average over all parties, the lost among them. {}",
        sample_note(run)
    );
    let chart = Chart::new(
        "sources",
        "ledger.csv",
        title,
        subtitle,
        drawn.into_iter().map(panel).collect(),
    );
    Some(Chart { height: 400, ..chart }.with_plans(rules.into_iter()))
}
