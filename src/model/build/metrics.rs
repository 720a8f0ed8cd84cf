//! Metrics, the result columns that they give, and which two are compared.

use super::names::{Names, name_of};
use super::scope::Scope;
use crate::language::arithmetic::Op;
use crate::language::count::{Quantity, quantity};
use crate::language::diagnostic::{Result, map_all};
use crate::language::origin::Origin;
use crate::language::rewrite::{Replacement, Rewrite};
use crate::model::check::structure::Checker;
use crate::model::game::ids::MetricId;
use crate::model::game::tree::{Aggregate, CampaignStat, Expr, Kind, Piece, Stmt, Target};
use crate::model::game::{Aggregation, Column, Compare, Game, Metric, Name, OUT_MARGIN, Unit};
use crate::model::merge::draft::{Draft, Facets, Layered, key};
use crate::model::read::keys;
use crate::model::read::node::Node;

const FINISHED_MARGIN: f64 = 0.10;

pub fn add(game: &mut Game, draft: &Draft, names: &Names) -> Result<()> {
    let mut metrics = built_in(game);
    let mut checker = Checker::new(game);
    let declared = map_all(&draft.metrics, |(key, item)| {
        if metrics.iter().any(|metric| metric.name.key == *key) {
            return Err(item
                .name
                .error(format!("`{key}` is a built-in metric"))
                .help("remove this one, or rename it"));
        }
        declared(game, name_of(key, item), &item.body, names, &mut checker)
    })?;
    metrics.extend(declared);
    for (index, metric) in metrics.iter().enumerate() {
        let members = game.member_ids().filter(|_| metric.per_member).map(Some);
        let column = |member| Column { metric: MetricId(index), member };
        game.columns.0.extend([None].into_iter().chain(members).map(column));
    }
    game.metrics = metrics.into();
    game.compare = compare(game, &draft.compare)?;
    mark_cost(game, draft)
}

/// Less of a cost is better, whether or not its metric says so. One that says the opposite, such
/// as the money left, would turn the ranking upside down.
fn mark_cost(game: &mut Game, draft: &Draft) -> Result<()> {
    let Some(compare) = game.compare.filter(|it| it.cost != it.effect) else { return Ok(()) };
    let index = game.columns[compare.cost].metric;
    let cost = &game.metrics[index];
    let better = draft.metrics.get(&cost.name.key).and_then(|it| it.body.node.given("better"));
    let error =
        match better {
            _ if cost.lower_is_better => None,
            Some(better) => Some(better.error(format!(
                "`{}` is the cost, so more of it cannot be better",
                cost.name.text()
            ))),
            None => is_money_left(game, cost).then(|| {
                cost.name
                    .at
                    .complaint("is the cost, but it looks like the money left")
                    .note("if less of it really is better, give it `better: lower`")
            }),
        };
    game.metrics[index].lower_is_better = true;
    error.map_or(Ok(()), |error| {
        Err(error.help("as the cost, measure what is spent and not what is left"))
    })
}

/// Whether it is a sum of money that starts with something in it, and that the rules take from.
fn is_money_left(game: &Game, metric: &Metric) -> bool {
    let read = metric.value.as_ref().map(|value| match &value.kind {
        Kind::Over(Aggregate::Sum, inner) => &inner.kind,
        kind => kind,
    });
    let Some(&Kind::Value(id)) = read else { return false };
    let (value, mut is_taken_from) = (game.value(id), false);
    game.walk(&mut |piece| {
        is_taken_from |= matches!(piece, Piece::Stmt(Stmt::Assign { target: Target::Value(changed), op: Some(Op::Subtract), .. }) if *changed == id);
    });
    is_taken_from
        && [&metric.unit, &value.unit].contains(&&Unit::Money)
        && value.starts.iter().any(|start| !matches!(start.kind, Kind::Number(0)))
}

fn built_in(game: &Game) -> Vec<Metric> {
    let at = |name| Origin::loose("the built-in metrics", name);
    let metric = |name: &'static str, value, unit, doc: &str| Metric {
        name: Name { key: name.into(), at: at(name) },
        value,
        unit,
        lower_is_better: name != "finished",
        per_member: name == "out",
        party: Aggregation::Any,
        per: None,
        reads_member: [name == "out", false],
        doc: doc.into(),
    };
    let stat = |name, stat| Some(Expr { kind: Kind::CampaignStat(stat), at: at(name) });
    let played = stat("days", CampaignStat::DaysPlayed);
    let mut metrics = vec![
        metric("days", played, Unit::Word(game.days_name()), "How many were played"),
        metric("finished", None, Unit::Chance, "Downtime was over by the end"),
    ];
    metrics.extend(game.out.iter().map(|out| {
        metric("out", Some(out.clone()), Unit::Chance, "A member was dead or gone at the end")
    }));
    metrics.extend(game.lost.iter().map(|_| {
        let value = stat("lost", CampaignStat::Lost);
        metric("lost", value, Unit::Chance, "The party met its bad ending")
    }));
    metrics
}

fn declared(
    game: &Game,
    name: Name,
    part: &Layered,
    names: &Names,
    checker: &mut Checker,
) -> Result<Metric> {
    let node = &part.node;
    let value = if node.is_map() {
        node.only_keys("a metric", &keys::names(keys::METRIC))?;
        node.get("value").ok_or_else(|| {
            name.error(format!("the metric `{}` has no `value`", name.text()))
                .help("add `value:` with what to measure")
        })?
    } else {
        node
    };
    let value = Scope::new(names, part.layer).expr_in(value)?;
    let unit = match (unit(node.given("unit"))?, &value.kind) {
        (Unit::Plain, Kind::Value(id)) => game.value(*id).unit.clone(),
        (unit, _) => unit,
    };
    let per =
        node.given("per").map(|per| Scope::new(names, part.layer).expr_in(per)).transpose()?;
    check_not_a_quotient(game, node, &value)?;
    let mut reads_member = [false; 2];
    for (reads, expr) in reads_member.iter_mut().zip([&value].into_iter().chain(&per)) {
        *reads = checker.without_dice(expr, "a metric")?.needs_member.is_some();
    }
    Ok(Metric {
        name,
        per_member: reads_member.contains(&true),
        party: aggregation(node, &unit)?,
        value: Some(value),
        unit,
        lower_is_better: one_of(node, "better", &["higher", "lower"])? == Some("lower"),
        per,
        reads_member,
        doc: node.doc()?,
    })
}

/// Refuses a metric such as `spent / healed`, which is most likely meant as a ratio of means.
fn check_not_a_quotient(game: &Game, metric: &Node, value: &Expr) -> Result<()> {
    let Kind::Chain(first, rest) = &value.kind else { return Ok(()) };
    let [(Op::Divide, divisor)] = &rest[..] else { return Ok(()) };
    let varies = matches!(divisor.kind, Kind::Day | Kind::CampaignStat(_))
        || !game.values_read([divisor]).is_empty();
    if !varies {
        return Ok(());
    }
    let (above, below) = (first.at.text(), divisor.at.text());
    let keys = vec![("value", above.to_owned()), ("per", below.to_owned())];
    let keys = if metric.is_map() { Replacement::Beside(keys) } else { Replacement::Mapping(keys) };
    let spelling = format!("{{ value: {above}, per: {below} }}");
    let ratio = Rewrite {
        edits: vec![(value.at.clone(), keys)],
        ..Rewrite::new(&value.at, spelling, "for the ratio of the two means")
    };
    let floored =
        Rewrite::new(&value.at, format!("floor({})", value.at.text()), "to round it in each run");
    let error = value
        .error("this quotient would be rounded down in each run, and fail where it divides by 0");
    let ratio = metric.get("per").is_none().then_some(ratio);
    Err(error.offer(ratio.into_iter().chain([floored.keeping_figures()])))
}

fn aggregation(metric: &Node, unit: &Unit) -> Result<Aggregation> {
    use Aggregation::{All, Any, Mean, Sum};
    let given = match one_of(metric, "party", &["sum", "mean", "any", "all"])? {
        Some("mean") => Mean,
        Some("any") => Any,
        Some("all") => All,
        _ => Sum,
    };
    let is_ratio = metric.given("per").is_some();
    let is_chance = *unit == Unit::Chance && !is_ratio;
    match (metric.given("party"), given) {
        (None, _) => Ok(if is_chance { Any } else { Sum }),
        (Some(party), Mean | Any | All) if is_ratio => {
            let error = party.error("a ratio for the party is one sum over another");
            Err(error.help("remove `party`"))
        }
        (Some(party), Sum | Any | All) if is_chance == (given == Sum) => {
            let error = party.error("a chance is `any`, `all` or `mean` for the party, and any other metric is `sum` or `mean`");
            Err(error.help("correct `unit`, or remove `party`"))
        }
        _ => Ok(given),
    }
}

fn one_of<'w>(node: &Node, key: &str, words: &[&'w str]) -> Result<Option<&'w str>> {
    node.given(key).map(|given| given.one_of(key, "a word", words)).transpose()
}

pub fn unit(node: Option<&Node>) -> Result<Unit> {
    let Some(node) = node else { return Ok(Unit::Plain) };
    let word = node.word("a unit")?;
    Ok(match word.folded.as_str() {
        "money" => Unit::Money,
        "chance" => Unit::Chance,
        _ => Unit::Word(word.written().into()),
    })
}

fn compare(game: &Game, facets: &Facets) -> Result<Option<Compare>> {
    let Some((_, any)) = facets.first() else { return Ok(None) };
    let column = |role: &str| {
        let missing = || {
            any.node
                .error(format!("`compare` has no `{role}`"))
                .help("write it like `compare: { cost: spent, effect: days }`")
        };
        let part = facets.get(role).ok_or_else(missing)?;
        let name = part.node.word("a metric's name")?;
        let column =
            game.column(&key(&name, part.layer), None).ok_or_else(|| game.unknown_metric(&name))?;
        game.check_not_ratio(column, &name.at, &format!("be the {role}")).map(|()| column)
    };
    let margin = |key: &str, usual: f64| {
        let Some(part) = facets.get(key) else { return Ok(usual) };
        let text = part.node.text("a percentage")?;
        match quantity(text, &game.currency)? {
            Quantity::Percentage(share) => Ok(share),
            Quantity::Amount(points) if points == 0.0 || points >= 1.0 => Ok(points / 100.0),
            Quantity::Amount(_) => {
                Err(text.error("this could be a share or a percentage").help("write it with `%`"))
            }
        }
    };
    Ok(Some(Compare {
        cost: column("cost")?,
        effect: column("effect")?,
        out_margin: margin("out_margin", OUT_MARGIN)?,
        finished_margin: margin("finished_margin", FINISHED_MARGIN)?,
    }))
}
